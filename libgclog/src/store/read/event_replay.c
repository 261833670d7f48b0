#include "store/read/event_replay.h"

#include "base/string_set.h"
#include "parse/scan.h"
#include "store/read/replay_form.h"
#include "store/read/scanner.h"
#include "store/read/side_rows.h"
#include "store/rows/titles.h"

#include <stdlib.h>
#include <string.h>

/* What replays share, since a folder of many runs has many. */
struct replay_cache {
    struct titles *titles;
    struct string_set file_names;
    sqlite3_stmt *parts;
    struct scanner *scanner;
};

void replay_cache_free(struct replay_cache *cache)
{
    if (!cache)
        return;
    titles_free(cache->titles);
    string_set_free(&cache->file_names);
    sqlite3_finalize(cache->parts);
    scanner_free(cache->scanner);
    free(cache);
}

static gclog_status open_cache(gclog_db *db, gclog_error *error)
{
    if (db->replay_cache)
        return GCLOG_OK;
    struct replay_cache *cache = calloc(1, sizeof *cache);
    gclog_status status = cache ? titles_load(&cache->titles, db, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = scanner_new(&cache->scanner, db, error);
    if (status == GCLOG_OK)
        status =
            db_prepare(&cache->parts, db, error,
                       "SELECT p.id, f.name, p.after_gap, p.first_line, p.first_ns, r.zero_ns,"
                       " p.beside, p.last_ns"
                       " FROM parts p JOIN files f ON f.id = p.file_id JOIN run_rows r"
                       " ON r.id = p.run_id WHERE p.run_id = ? ORDER BY p.beside DESC, p.position");
    if (status == GCLOG_OK)
        db->replay_cache = cache;
    else
        replay_cache_free(cache);
    return status;
}

/* The arrays that a pause points to. */
struct pause_detail {
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
    int64_t ages[GCLOG_MAX_AGE];
};

static size_t read_array(int64_t *numbers, size_t most, const char *json)
{
    size_t count = 0;
    while (json && *json && *json != ']' && count < most) {
        json = scan_integer(json + 1, &numbers[count++]);
        while (*json && *json != ',' && *json != ']')
            json++;
    }
    return count;
}

/* Whom events go to, and in what form. */
struct replay {
    gclog_db *db;
    const char *file;
    unsigned wanted;
    gclog_event_fn receive;
    void *context;
    int64_t zero_ns;
    const gclog_jvm *jvm; /* NULL leaves region counts as they are. */
    stored_event_fn take; /* In place of `receive`. */
    struct side_rows side;
};

static void read_pause_detail(gclog_pause *pause, struct pause_detail *detail,
                              const struct batch *batch, const int64_t *texts)
{
    int64_t phase_us[GCLOG_MAX_PHASES];
    pause->phases = detail->phases;
    pause->phase_count =
        read_array(phase_us, pause->phase_count, text_in_cell(batch, texts[PHASES_TEXT]));
    for (size_t i = 0; i < pause->phase_count; i++)
        detail->phases[i].duration_ns = in_units(phase_us[i], 0, NS_PER_US);
    pause->age_bytes = detail->ages;
    pause->age_count =
        read_array(detail->ages, GCLOG_MAX_AGE, text_in_cell(batch, texts[AGES_TEXT]));
}

static bool read_event(gclog_event *event, struct pause_detail *detail, const struct replay *replay,
                       const struct batch *batch, const int64_t *row)
{
    const struct row_table *table = &row_tables[event->type];
    const int64_t *cells = row + FIRST_FIELD_COLUMN;
    char *fields = (char *)event;
    for (size_t i = FIRST_FIELD_COLUMN, count = integer_columns(table); i < count; i++)
        *(int64_t *)(fields + table->columns[i].offset) = *cells++;
    if (text_offset(table))
        *(const char **)(fields + text_offset(table)) = text_in_cell(batch, *cells);
    event->file = replay->file;
    event->line = line_of_row(row[ID_COLUMN]);
    bool is_pause = event->type == GCLOG_EVENT_PAUSE;
    if (!titles_apply(replay->db->replay_cache->titles, row[TITLE_COLUMN], event,
                      is_pause && replay->wanted & GCLOG_WANT_PAUSE_PHASES ? detail->phases : NULL))
        return false;
    if (is_pause)
        read_pause_detail(&event->pause, detail, batch, cells);
    place_in_run(event, replay->jvm, replay->zero_ns);
    return true;
}

static gclog_status pass_on(const struct replay *replay, int64_t id, const gclog_event *event,
                            gclog_error *error)
{
    if (!(replay->wanted & GCLOG_WANT(event->type)))
        return GCLOG_OK;
    if (replay->take)
        return replay->take(replay->context, id, event, error);
    return replay->receive(replay->context, event) ? GCLOG_OK
                                                   : FAIL(error, GCLOG_STOPPED, "stopped");
}

static gclog_status raise_gap(const struct replay *replay, int64_t line, int64_t clock_ns,
                              gclog_error *error)
{
    gclog_event gap = gap_up_to(replay->file, line, clock_ns);
    return pass_on(replay, 0, &gap, error);
}

static gclog_status name_file(struct replay *replay, const char *name, gclog_error *error)
{
    struct string_set *names = &replay->db->replay_cache->file_names;
    const struct interned_string *file = name ? string_set_intern(names, name, strlen(name)) : NULL;
    replay->file = file ? file->text : NULL;
    return file ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static gclog_status lost_title(const struct replay *replay, gclog_error *error)
{
    return FAIL(error, GCLOG_EFORMAT, "%s: a row has lost its title", replay->db->name);
}

/*
 * Passes on the events beside the run's collections that end before that reading of its clock.
 * Where the GC log is missing, its pauses would seem to be unexplained safepoints: those are left
 * out.
 */
static gclog_status catch_up(struct replay *replay, int64_t until_ns, bool with_safepoints,
                             gclog_error *error)
{
    const char *file = replay->file;
    struct side_rows *side = &replay->side;
    while (side->has_row && side->end_ns <= until_ns) {
        gclog_event event;
        struct pause_detail detail;
        gclog_event_init(&event, side->type);
        TRY(name_file(replay, side->file, error));
        if (!read_event(&event, &detail, replay, &side->row, side->row.cells))
            return lost_title(replay, error);
        if (with_safepoints || event.type != GCLOG_EVENT_SAFEPOINT)
            TRY(pass_on(replay, side->row.cells[ID_COLUMN], &event, error));
        TRY(side_rows_next(side, error));
    }
    replay->file = file;
    return GCLOG_OK;
}

/* A log has its events in the order in which they end. Stamps are rounded to a millisecond. */
static int64_t just_before_end(const struct replay *replay, const gclog_event *event)
{
    int64_t duration_ns = event->type == GCLOG_EVENT_PAUSE   ? event->pause.duration_ns
                          : event->type == GCLOG_EVENT_CYCLE ? event->cycle.duration_ns
                          : event->type == GCLOG_EVENT_CONCURRENT_PHASE
                              ? event->concurrent_phase.duration_ns
                              : 0;
    return known_sum(known_sum(event->clock_ns, replay->zero_ns),
                     known_or(duration_ns, 0) - NS_PER_MS - 1);
}

static gclog_status replay_batch(void *context, const struct batch *batch, gclog_error *error)
{
    struct replay *replay = context;
    for (size_t cell = 0; cell < batch->cell_count;) {
        gclog_event event;
        struct pause_detail detail;
        gclog_event_init(&event, (gclog_event_type)batch->cells[cell++]);
        if (!read_event(&event, &detail, replay, batch, batch->cells + cell))
            return lost_title(replay, error);
        if (replay->side.has_row)
            TRY(catch_up(replay, just_before_end(replay, &event), true, error));
        if (shows_gap(&event))
            TRY(raise_gap(replay, event.line, event.clock_ns, error));
        TRY(pass_on(replay, batch->cells[cell + ID_COLUMN], &event, error));
        cell += row_tables[event.type].width;
    }
    return GCLOG_OK;
}

static gclog_status replay_lines(struct replay *replay, struct line_range lines, gclog_error *error)
{
    unsigned tables = replay->wanted | (replay->side.has_row ? WANT_ONE_THREAD : 0);
    if (tables & GCLOG_WANT(GCLOG_EVENT_GAP))
        tables |= GCLOG_WANT(GCLOG_EVENT_NOTICE);
    return scan_lines(replay->db->replay_cache->scanner, lines, tables, replay_batch, replay,
                      error);
}

static struct line_range whole_part(int64_t part_id)
{
    return (struct line_range){part_id, HEAD_LINE, TAIL_LINE};
}

gclog_status replay_part(gclog_db *db, int64_t part_id, gclog_event_fn receive, void *context,
                         gclog_error *error)
{
    TRY(open_cache(db, error));
    struct replay replay = {db, db->name, PUBLIC_WANTS & ~GCLOG_WANT(GCLOG_EVENT_GAP), receive,
                            context};
    return replay_lines(&replay, whole_part(part_id), error);
}

gclog_status replay_heap_sizes(gclog_db *db, struct line_range lines, const gclog_jvm *jvm,
                               unsigned wanted, stored_event_fn take, void *context,
                               gclog_error *error)
{
    TRY(open_cache(db, error));
    struct replay replay = {db,
                            db->name,
                            wanted | WANT_ONLY_HEAP_SIZES | WANT_ONE_THREAD,
                            .context = context,
                            .jvm = jvm,
                            .take = take};
    return replay_lines(&replay, lines, error);
}

/* The columns of the statement that lists a run's parts. */
enum {
    PART_ID,
    PART_FILE,
    PART_AFTER_GAP,
    PART_FIRST_LINE,
    PART_FIRST_NS,
    PART_ZERO_NS,
    PART_BESIDE,
    PART_LAST_NS
};

/* `covered_ns` is how far the parts before this one reach. */
static gclog_status replay_part_of_run(struct replay *replay, sqlite3_stmt *part,
                                       int64_t covered_ns, gclog_error *error)
{
    TRY(name_file(replay, column_text(part, PART_FILE), error));
    int64_t first_ns = column_integer(part, PART_FIRST_NS);
    if (sqlite3_column_int(part, PART_AFTER_GAP)) {
        TRY(catch_up(replay, known_sum(covered_ns, NS_PER_MS), true, error));
        TRY(raise_gap(replay, column_integer(part, PART_FIRST_LINE),
                      known_difference(first_ns, replay->zero_ns), error));
        TRY(catch_up(replay, known_difference(first_ns, NS_PER_MS), false, error));
    }
    return replay_lines(replay, whole_part(column_integer(part, PART_ID)), error);
}

static gclog_status replay_parts(struct replay *replay, const gclog_run *run, sqlite3_stmt *parts,
                                 gclog_error *error)
{
    int64_t covered_ns = GCLOG_UNKNOWN;
    while (sqlite3_step(parts) == SQLITE_ROW) {
        replay->zero_ns = column_integer(parts, PART_ZERO_NS);
        if (!sqlite3_column_int(parts, PART_BESIDE)) {
            TRY(replay_part_of_run(replay, parts, covered_ns, error));
            covered_ns = column_integer(parts, PART_LAST_NS);
        } else if (!replay->side.db) {
            TRY(side_rows_open(&replay->side, replay->db, run->id, replay->wanted, error));
            TRY(catch_up(replay,
                         known_sum(run->first_ns, known_difference(replay->zero_ns, NS_PER_MS)),
                         false, error));
        }
    }
    TRY(catch_up(
        replay, known_or(known_sum(run->last_ns, known_sum(replay->zero_ns, NS_PER_MS)), INT64_MAX),
        true, error));
    return catch_up(replay, INT64_MAX, false, error);
}

gclog_status gclog_db_replay(gclog_db *db, const gclog_run *run, unsigned wanted,
                             gclog_event_fn receive, void *context, gclog_error *error)
{
    TRY(open_cache(db, error));
    struct replay replay = {db, NULL, wanted & PUBLIC_WANTS, receive, context, .jvm = &run->jvm};
    sqlite3_stmt *parts = db->replay_cache->parts;
    sqlite3_bind_int64(parts, 1, run->id);
    gclog_status status = replay_parts(&replay, run, parts, error);
    side_rows_close(&replay.side);
    if (sqlite3_reset(parts) != SQLITE_OK && status == GCLOG_OK)
        return db_failure(db, error);
    return status;
}
