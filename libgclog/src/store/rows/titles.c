#include "store/rows/titles.h"

#include "base/string_set.h"
#include "store/record_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TITLES = 1000000
};

struct title {
    const char *kind;
    const char *name;
    const char *cause;
    unsigned flags;
    int64_t utc_offset_s; /* Here it costs a row nothing. */
    size_t phase_count;
    const char **phase_names;
    int code;         /* Of `kind`; -1 until a replay needs it. */
    size_t successor; /* The id that came after it last time: logs repeat themselves. */
};

struct titles {
    struct string_set words;
    struct string_set keys; /* The number of a title's key is its id less one. */
    struct title *items;
    size_t count;
    size_t capacity;
    size_t saved_count;
    size_t latest[EVENT_TABLES];
};

static const char *kind_name(gclog_event_type type, int code)
{
    switch (type) {
    case GCLOG_EVENT_PAUSE:
        return gclog_pause_kind_name((gclog_pause_kind)code);
    case GCLOG_EVENT_NOTICE:
        return gclog_notice_kind_name((gclog_notice_kind)code);
    case GCLOG_EVENT_SAMPLE:
        return gclog_measure_name((gclog_measure)code);
    case GCLOG_EVENT_CLASS_COUNT:
        return gclog_histogram_kind_name((gclog_histogram_kind)code);
    default:
        return NULL;
    }
}

/* The result borrows the event's strings, and `phase_names` for the array. */
static struct title title_of(const gclog_event *event, const char **phase_names)
{
    struct title title = {.utc_offset_s = event->utc_offset_s, .phase_names = phase_names};
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        title.code = (int)event->pause.kind;
        title.flags = event->pause.flags;
        title.name = event->pause.name;
        title.cause = event->pause.cause;
        for (; title.phase_count < event->pause.phase_count; title.phase_count++)
            phase_names[title.phase_count] = event->pause.phases[title.phase_count].name;
        break;
    case GCLOG_EVENT_CYCLE:
        title.flags = event->cycle.flags |
                      (event->cycle.within_collection ? WITHIN_COLLECTION : 0u) |
                      (event->cycle.aborted ? ABORTED : 0u);
        title.name = event->cycle.name;
        title.cause = event->cycle.cause;
        break;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        title.flags = event->concurrent_phase.flags;
        title.name = event->concurrent_phase.name;
        break;
    case GCLOG_EVENT_SAFEPOINT:
        title.name = event->safepoint.operation;
        break;
    case GCLOG_EVENT_STALL:
        title.name = event->stall.kind;
        break;
    case GCLOG_EVENT_NOTICE:
        title.code = (int)event->notice.kind;
        break;
    case GCLOG_EVENT_SAMPLE:
        title.code = (int)event->sample.measure;
        break;
    case GCLOG_EVENT_SETTING:
        title.name = event->setting.name;
        break;
    case GCLOG_EVENT_CLASS_COUNT:
        title.code = (int)event->class_count.kind;
        title.name = event->class_count.name;
        break;
    default:
        break;
    }
    title.kind = kind_name(event->type, title.code);
    return title;
}

static void give_title(gclog_event *event, const struct title *title)
{
    event->utc_offset_s = title->utc_offset_s;
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        event->pause.kind = (gclog_pause_kind)title->code;
        event->pause.flags = title->flags;
        event->pause.name = title->name;
        event->pause.cause = title->cause;
        break;
    case GCLOG_EVENT_CYCLE:
        event->cycle.flags = title->flags & ~(unsigned)(WITHIN_COLLECTION | ABORTED);
        event->cycle.within_collection = title->flags & WITHIN_COLLECTION;
        event->cycle.aborted = title->flags & ABORTED;
        event->cycle.name = title->name;
        event->cycle.cause = title->cause;
        break;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        event->concurrent_phase.flags = title->flags;
        event->concurrent_phase.name = title->name;
        break;
    case GCLOG_EVENT_SAFEPOINT:
        event->safepoint.operation = title->name;
        break;
    case GCLOG_EVENT_STALL:
        event->stall.kind = title->name;
        break;
    case GCLOG_EVENT_NOTICE:
        event->notice.kind = (gclog_notice_kind)title->code;
        break;
    case GCLOG_EVENT_SAMPLE:
        event->sample.measure = (gclog_measure)title->code;
        break;
    case GCLOG_EVENT_SETTING:
        event->setting.name = title->name;
        break;
    case GCLOG_EVENT_CLASS_COUNT:
        event->class_count.kind = (gclog_histogram_kind)title->code;
        event->class_count.name = title->name;
        break;
    default:
        break;
    }
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_title(const struct title *a, const struct title *b)
{
    bool same = a->flags == b->flags && a->utc_offset_s == b->utc_offset_s &&
                a->phase_count == b->phase_count && same_text(a->name, b->name) &&
                same_text(a->cause, b->cause) && same_text(a->kind, b->kind);
    for (size_t i = 0; same && i < a->phase_count; i++)
        same = same_text(a->phase_names[i], b->phase_names[i]);
    return same;
}

/* Replaces a string by the shared copy, and adds that one's number to a key. */
static bool share(struct titles *titles, const char **text, uint32_t *key)
{
    const struct interned_string *word =
        *text ? string_set_intern(&titles->words, *text, strlen(*text)) : NULL;
    *key = word ? (uint32_t)word->number + 1 : 0;
    if (word)
        *text = word->text;
    return word || !*text;
}

static gclog_status add(size_t *id, struct titles *titles, struct title title, gclog_error *error)
{
    enum {
        FIXED_KEYS = 5
    };
    uint32_t key[FIXED_KEYS + GCLOG_MAX_PHASES] = {title.flags};
    key[4] = (uint32_t)known_or(title.utc_offset_s, INT32_MIN);
    bool shared = share(titles, &title.kind, &key[1]) && share(titles, &title.name, &key[2]) &&
                  share(titles, &title.cause, &key[3]);
    for (size_t i = 0; shared && i < title.phase_count; i++)
        shared = share(titles, &title.phase_names[i], &key[FIXED_KEYS + i]);
    const struct interned_string *found =
        shared
            ? string_set_intern(&titles->keys, key, (FIXED_KEYS + title.phase_count) * sizeof *key)
            : NULL;
    if (!found)
        return FAIL_NO_MEMORY(error);
    *id = found->number + 1;
    if (found->number < titles->count)
        return GCLOG_OK;
    if (titles->count == MAX_TITLES)
        return FAIL(error, GCLOG_ELIMIT,
                    "more than a million different names of pauses, phases and classes");
    const char **names = title.phase_names;
    if (!RESERVE(titles->items, titles->capacity, titles->count + 1) ||
        !(title.phase_names = calloc(title.phase_count + 1, sizeof(char *))))
        return FAIL_NO_MEMORY(error);
    memcpy(title.phase_names, names, title.phase_count * sizeof(char *));
    title.code = -1;
    titles->items[titles->count++] = title;
    return GCLOG_OK;
}

gclog_status titles_intern(int64_t *id, struct titles *titles, const gclog_event *event,
                           gclog_error *error)
{
    const char *phase_names[GCLOG_MAX_PHASES];
    struct title title = title_of(event, phase_names);
    size_t *latest = &titles->latest[event->type];
    size_t next = *latest ? titles->items[*latest - 1].successor : 0;
    if (!next || !same_title(&titles->items[next - 1], &title)) {
        TRY(add(&next, titles, title, error));
        if (*latest)
            titles->items[*latest - 1].successor = next;
    }
    *latest = next;
    *id = (int64_t)next;
    return GCLOG_OK;
}

bool titles_apply(struct titles *titles, int64_t id, gclog_event *event, gclog_pause_phase *phases)
{
    if (id < 1 || (size_t)id > titles->count)
        return false;
    struct title *title = &titles->items[id - 1];
    for (int code = 0; title->code < 0; code++) {
        const char *name = kind_name(event->type, code);
        if (same_text(name, title->kind))
            title->code = code;
        else if (!name)
            return false;
    }
    give_title(event, title);
    if (phases) {
        for (size_t i = 0; i < title->phase_count; i++)
            phases[i].name = title->phase_names[i];
        event->pause.phase_count = title->phase_count;
    }
    return true;
}

/* Phase names come from single lines, so a newline can stand between them. */
static gclog_status load_row(struct titles *titles, sqlite3_stmt *row, gclog_error *error)
{
    const char *phase_names[GCLOG_MAX_PHASES];
    struct title title = {.kind = column_text(row, 0),
                          .flags = (unsigned)sqlite3_column_int(row, 1),
                          .name = column_text(row, 2),
                          .cause = column_text(row, 3),
                          .utc_offset_s = column_integer(row, 5),
                          .phase_names = phase_names};
    const char *joined = column_text(row, 4);
    char *copy = joined ? strdup(joined) : NULL;
    if (joined && !copy)
        return FAIL_NO_MEMORY(error);
    for (char *rest = copy; rest && title.phase_count < GCLOG_MAX_PHASES;)
        phase_names[title.phase_count++] = strsep(&rest, "\n");
    size_t id;
    gclog_status status = add(&id, titles, title, error);
    free(copy);
    return status;
}

gclog_status titles_new(struct titles **out, gclog_error *error)
{
    return (*out = calloc(1, sizeof **out)) ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status titles_load(struct titles **out, gclog_db *db, gclog_error *error)
{
    TRY(titles_new(out, error));
    struct titles *titles = *out;
    sqlite3_stmt *rows;
    gclog_status status = db_prepare(&rows, db, error,
                                     "SELECT kind, flags, name, cause, (SELECT group_concat(value,"
                                     " char(10)) FROM json_each(phases)), utc_offset_s"
                                     " FROM titles ORDER BY id");
    while (status == GCLOG_OK && sqlite3_step(rows) == SQLITE_ROW)
        status = load_row(titles, rows, error);
    titles->saved_count = titles->count;
    return db_finish(db, rows, status, error);
}

static char *json_array_of(const char *const *names, size_t count)
{
    sqlite3_str *json = sqlite3_str_new(NULL);
    for (size_t i = 0; i < count; i++) {
        sqlite3_str_appendall(json, i == 0 ? "[\"" : ",\"");
        for (const unsigned char *at = (const unsigned char *)names[i]; *at; at++)
            sqlite3_str_appendf(json, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c",
                                *at);
        sqlite3_str_appendall(json, i + 1 == count ? "\"]" : "\"");
    }
    return sqlite3_str_finish(json);
}

gclog_status titles_save(struct titles *titles, gclog_db *db, gclog_error *error)
{
    sqlite3_stmt *insert;
    TRY(db_prepare(&insert, db, error, "INSERT INTO titles VALUES (?, ?, ?, ?, ?, ?, ?)"));
    for (; titles->saved_count < titles->count; titles->saved_count++) {
        const struct title *title = &titles->items[titles->saved_count];
        char *phases = json_array_of(title->phase_names, title->phase_count);
        if (!phases && title->phase_count > 0)
            return db_finish(db, insert, FAIL_NO_MEMORY(error), error);
        sqlite3_bind_int64(insert, 1, (int64_t)titles->saved_count + 1);
        sqlite3_bind_text(insert, 2, title->kind, -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 3, title->flags);
        sqlite3_bind_text(insert, 4, title->name, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 5, title->cause, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 6, phases, -1, sqlite3_free);
        bind_integer(insert, 7, title->utc_offset_s);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    return db_finish(db, insert, GCLOG_OK, error);
}

void titles_free(struct titles *titles)
{
    if (!titles)
        return;
    for (size_t i = 0; i < titles->count; i++)
        free(titles->items[i].phase_names);
    free(titles->items);
    string_set_free(&titles->words);
    string_set_free(&titles->keys);
    free(titles);
}
