#include "store/replay.h"

#include "parse/scan.h"
#include "store/titles.h"
#include "store/words.h"

#include <stdlib.h>
#include <string.h>

/* What replays share, since a folder of many runs has many. */
struct replay_cache {
    struct titles *titles;
    struct words file_names;
    sqlite3_stmt *parts;
    sqlite3_stmt *rows[EVENT_TABLES];
};

void replay_cache_free(struct replay_cache *cache)
{
    if (!cache)
        return;
    titles_free(cache->titles);
    words_free(&cache->file_names);
    sqlite3_finalize(cache->parts);
    for (size_t i = 0; i < EVENT_TABLES; i++)
        sqlite3_finalize(cache->rows[i]);
    free(cache);
}

static gclog_status open_cache(gclog_db *db, gclog_error *error)
{
    if (db->replay_cache)
        return GCLOG_OK;
    struct replay_cache *cache = calloc(1, sizeof *cache);
    gclog_status status = cache ? titles_load(&cache->titles, db, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = db_prepare(&cache->parts, db, error,
                            "SELECT p.id, f.name, p.after_gap, p.first_line, p.first_ns, r.zero_ns"
                            " FROM parts p JOIN files f ON f.id = p.file_id JOIN run_rows r"
                            " ON r.id = p.run_id WHERE p.run_id = ? ORDER BY p.position");
    if (status == GCLOG_OK)
        db->replay_cache = cache;
    else
        replay_cache_free(cache);
    return status;
}

/* One table's place in the merge. */
struct cursor {
    gclog_event_type type;
    sqlite3_stmt *rows;
    int64_t id;
};

/* The arrays that a pause points to. */
struct pause_detail {
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
    int64_t ages[GCLOG_MAX_AGE];
};

static size_t read_array(int64_t *numbers, size_t most, const char *json)
{
    size_t count = 0;
    for (; json && *json && *json != ']' && count < most; json += strcspn(json, ",]"))
        json = scan_integer(json + 1, &numbers[count++]);
    return count;
}

static void read_pause_detail(gclog_pause *pause, struct pause_detail *detail, sqlite3_stmt *row,
                              unsigned wanted)
{
    int first_text = (int)integer_columns(&row_tables[GCLOG_EVENT_PAUSE]);
    if (wanted & GCLOG_WANT_PAUSE_PHASES) {
        int64_t phase_us[GCLOG_MAX_PHASES];
        pause->phases = detail->phases;
        pause->phase_count =
            read_array(phase_us, pause->phase_count, column_text(row, first_text + PHASES_TEXT));
        for (size_t i = 0; i < pause->phase_count; i++)
            detail->phases[i].duration_ns = in_units(phase_us[i], 0, NS_PER_US);
    }
    if (wanted & GCLOG_WANT_PAUSE_AGES) {
        pause->age_bytes = detail->ages;
        pause->age_count =
            read_array(detail->ages, GCLOG_MAX_AGE, column_text(row, first_text + AGES_TEXT));
    }
}

static bool read_event(gclog_event *event, struct pause_detail *detail, struct titles *titles,
                       const struct cursor *cursor, unsigned wanted)
{
    const struct row_table *table = &row_tables[cursor->type];
    char *fields = (char *)event;
    gclog_event_init(event, cursor->type);
    event->line = line_of_row(cursor->id);
    int column = FIRST_FIELD_COLUMN;
    for (size_t i = 0; i < table->field_count; i++)
        *(int64_t *)(fields + table->field_offsets[i]) = column_integer(cursor->rows, column++);
    if (table->text_offset)
        *(const char **)(fields + table->text_offset) = column_text(cursor->rows, column);
    bool is_pause = cursor->type == GCLOG_EVENT_PAUSE;
    if (!titles_apply(titles, column_integer(cursor->rows, TITLE_COLUMN), event,
                      is_pause && wanted & GCLOG_WANT_PAUSE_PHASES ? detail->phases : NULL))
        return false;
    if (is_pause)
        read_pause_detail(&event->pause, detail, cursor->rows, wanted);
    return true;
}

static bool advance(struct cursor *cursor)
{
    if (sqlite3_step(cursor->rows) != SQLITE_ROW)
        return false;
    cursor->id = sqlite3_column_int64(cursor->rows, ID_COLUMN);
    return true;
}

static gclog_status open_cursors(struct cursor *cursors, size_t *count, gclog_db *db,
                                 int64_t part_id, unsigned wanted, gclog_error *error)
{
    for (gclog_event_type type = 0; (int)type < EVENT_TABLES; type++) {
        sqlite3_stmt **rows = &db->replay_cache->rows[type];
        if (!(wanted & GCLOG_WANT(type)))
            continue;
        if (!*rows)
            TRY(db_prepare(rows, db, error, "SELECT * FROM %s WHERE id BETWEEN ? AND ?",
                           row_tables[type].name));
        sqlite3_bind_int64(*rows, 1, row_id(part_id, HEAD_LINE));
        sqlite3_bind_int64(*rows, 2, row_id(part_id, TAIL_LINE));
        cursors[*count] = (struct cursor){type, *rows};
        *count += advance(&cursors[*count]);
    }
    return GCLOG_OK;
}

gclog_status replay_part(gclog_db *db, int64_t part_id, const char *file, unsigned wanted,
                         gclog_event_fn receive, void *context, gclog_error *error)
{
    TRY(open_cache(db, error));
    struct cursor cursors[EVENT_TABLES];
    size_t count = 0;
    gclog_status status = open_cursors(cursors, &count, db, part_id, wanted, error);
    while (status == GCLOG_OK && count > 0) {
        struct cursor *next = cursors;
        for (size_t i = 1; i < count; i++)
            if (cursors[i].id < next->id)
                next = &cursors[i];
        gclog_event event;
        struct pause_detail detail;
        if (!read_event(&event, &detail, db->replay_cache->titles, next, wanted)) {
            status = FAIL(error, GCLOG_EFORMAT, "%s: a row has lost its title", db->name);
            break;
        }
        event.file = file;
        if (!receive(context, &event))
            status = FAIL(error, GCLOG_STOPPED, "stopped");
        else if (!advance(next))
            memmove(next, next + 1, (size_t)(cursors + --count - next) * sizeof *next);
    }
    for (size_t i = 0; i < EVENT_TABLES; i++)
        if (sqlite3_reset(db->replay_cache->rows[i]) != SQLITE_OK && status == GCLOG_OK)
            status = db_failure(db, error);
    return status;
}

/* Puts a part's events on its run's clock and in bytes. */
struct run_replay {
    gclog_event_fn receive;
    void *context;
    unsigned wanted;
    int64_t zero_ns;
    int64_t region_bytes;
};

static bool raise_gap(const struct run_replay *replay, const char *file, int64_t line,
                      int64_t clock_ns)
{
    gclog_event gap;
    gclog_event_init(&gap, GCLOG_EVENT_GAP);
    gap.file = file;
    gap.line = line;
    gap.clock_ns = clock_ns;
    return !(replay->wanted & GCLOG_WANT(GCLOG_EVENT_GAP)) ||
           replay->receive(replay->context, &gap);
}

static bool pass_on(void *context, const gclog_event *stored)
{
    const struct run_replay *replay = context;
    gclog_event event = *stored;
    event.clock_ns = known_difference(event.clock_ns, replay->zero_ns);
    if (event.type == GCLOG_EVENT_PAUSE)
        gclog_pause_regions_to_bytes(&event.pause, replay->region_bytes);
    if (event.type == GCLOG_EVENT_NOTICE &&
        (event.notice.kind == GCLOG_NOTICE_LINES_MISSING ||
         event.notice.kind == GCLOG_NOTICE_MESSAGES_DROPPED) &&
        !raise_gap(replay, event.file, event.line, event.clock_ns))
        return false;
    return !(replay->wanted & GCLOG_WANT(event.type)) || replay->receive(replay->context, &event);
}

static gclog_status replay_part_of_run(gclog_db *db, sqlite3_stmt *part, struct run_replay *replay,
                                       gclog_error *error)
{
    const char *name = column_text(part, 1);
    const struct word *file =
        name ? words_intern(&db->replay_cache->file_names, name, strlen(name)) : NULL;
    if (!file)
        return FAIL_NO_MEMORY(error);
    replay->zero_ns = column_integer(part, 5);
    if (sqlite3_column_int(part, 2) &&
        !raise_gap(replay, file->text, column_integer(part, 3),
                   known_difference(column_integer(part, 4), replay->zero_ns)))
        return FAIL(error, GCLOG_STOPPED, "stopped");
    unsigned wanted = replay->wanted;
    if (wanted & GCLOG_WANT(GCLOG_EVENT_GAP))
        wanted |= GCLOG_WANT(GCLOG_EVENT_NOTICE);
    return replay_part(db, column_integer(part, 0), file->text, wanted, pass_on, replay, error);
}

gclog_status gclog_db_replay(gclog_db *db, const gclog_run *run, unsigned wanted,
                             gclog_event_fn receive, void *context, gclog_error *error)
{
    TRY(open_cache(db, error));
    struct run_replay replay = {
        receive, context, wanted,
        .region_bytes = known_or(run->jvm.region_bytes, run->jvm.inferred_region_bytes)};
    sqlite3_stmt *parts = db->replay_cache->parts;
    sqlite3_bind_int64(parts, 1, run->id);
    gclog_status status = GCLOG_OK;
    while (status == GCLOG_OK && sqlite3_step(parts) == SQLITE_ROW)
        status = replay_part_of_run(db, parts, &replay, error);
    if (sqlite3_reset(parts) != SQLITE_OK && status == GCLOG_OK)
        return db_failure(db, error);
    return status;
}
