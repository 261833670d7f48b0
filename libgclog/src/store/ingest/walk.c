/* The user's inputs: which files to read, which to pass over, and what to say about those. */
#include "base/string_set.h"
#include "store/ingest/ingest.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Paths, each with its file's size and time of change when it was last read. */
struct path_set {
    struct string_set paths;
    struct path_state {
        const char *path;
        int64_t bytes;
        int64_t modified_ns;
        bool fresh; /* Read in this walk. */
    } * states;
    size_t capacity;
};

struct strays {
    struct path_set set;
};

struct walk {
    struct ingest *ingest;
    struct strays *strays;
    struct path_set seen;
    struct path_state opened; /* The file on disk that the current source is, or is in. */
    bool found_log;
    /* Why the first source was no log. It is the error if no other is one, and else a note. */
    gclog_error first_stray;
    size_t stray_count;
};

/* Adds the path if it is new, with an unknown size. NULL without memory. */
static struct path_state *state_of(struct path_set *set, const char *path)
{
    size_t count = set->paths.count;
    const struct interned_string *word = RESERVE(set->states, set->capacity, count + 1)
                                             ? string_set_intern(&set->paths, path, strlen(path))
                                             : NULL;
    if (word && word->number == count)
        set->states[count] = (struct path_state){word->text, .bytes = GCLOG_UNKNOWN};
    return word ? &set->states[word->number] : NULL;
}

static void path_set_free(struct path_set *set)
{
    string_set_free(&set->paths);
    free(set->states);
}

struct strays *strays_new(void)
{
    return calloc(1, sizeof(struct strays));
}

void strays_free(struct strays *strays)
{
    if (strays)
        path_set_free(&strays->set);
    free(strays);
}

static gclog_status load_seen(struct walk *walk, gclog_error *error)
{
    gclog_db *db = walk->ingest->db;
    sqlite3_stmt *rows;
    TRY(db_prepare(&rows, db, error, "SELECT path, bytes, modified_ns FROM seen_paths"));
    while (sqlite3_step(rows) == SQLITE_ROW) {
        struct path_state *state = state_of(&walk->seen, column_text(rows, 0));
        if (!state)
            return db_finish(db, rows, FAIL_NO_MEMORY(error), error);
        state->bytes = column_integer(rows, 1);
        state->modified_ns = column_integer(rows, 2);
    }
    return db_finish(db, rows, GCLOG_OK, error);
}

static gclog_status save_seen(struct walk *walk, gclog_error *error)
{
    gclog_db *db = walk->ingest->db;
    sqlite3_stmt *save;
    TRY(recorder_drain(&walk->ingest->recorder, error));
    TRY(db_prepare(&save, db, error, "INSERT OR REPLACE INTO seen_paths VALUES (?, ?, ?)"));
    for (size_t i = 0; i < walk->seen.paths.count; i++) {
        const struct path_state *state = &walk->seen.states[i];
        if (!state->fresh)
            continue;
        sqlite3_bind_text(save, 1, state->path, -1, SQLITE_STATIC);
        sqlite3_bind_int64(save, 2, state->bytes);
        sqlite3_bind_int64(save, 3, state->modified_ns);
        if (sqlite3_step(save) != SQLITE_DONE)
            break;
        sqlite3_reset(save);
    }
    return db_finish(db, save, GCLOG_OK, error);
}

/* Closing any descriptor of the database's files would drop the locks that SQLite holds on them. */
static bool is_own_file(gclog_db *db, const char *resolved)
{
    const char *own = sqlite3_db_filename(db->sqlite, "main");
    size_t length = own ? strlen(own) : 0;
    if (length == 0 || strncmp(resolved, own, length) != 0)
        return false;
    const char *suffix = resolved + length;
    return !*suffix || strcmp(suffix, "-wal") == 0 || strcmp(suffix, "-shm") == 0;
}

/* A log may start with a long silence of the collector, so a stray that grows is tried again. */
static bool is_known_stray(struct walk *walk, const char *name, int64_t bytes)
{
    const struct path_state *stray = walk->strays ? state_of(&walk->strays->set, name) : NULL;
    enum {
        ALWAYS_READ_BYTES = 1 << 20
    };
    return stray && stray->bytes > ALWAYS_READ_BYTES && bytes >= stray->bytes &&
           bytes < 2 * stray->bytes;
}

/* logrotate removes "gc.log.1" once "gc.log.1.gz" is whole, which can take minutes. */
static bool is_being_compressed(const char *path, int64_t modified_ns)
{
    enum {
        LONGEST_STALL_S = 30
    };
    char original[PATH_MAX];
    snprintf(original, sizeof original, "%s", path);
    return modified_ns / NS_PER_S > time(NULL) - LONGEST_STALL_S &&
           cut_compression_suffix(original) && access(original, F_OK) == 0;
}

static bool unchanged(void *context, const char *path, int64_t bytes, int64_t modified_ns)
{
    struct walk *walk = context;
    char resolved[PATH_MAX];
    walk->opened.path = NULL;
    if (walk->ingest->db->temporary || !realpath(path, resolved))
        return false;
    const struct path_state *state = state_of(&walk->seen, resolved);
    if (!state)
        return false;
    walk->opened = (struct path_state){state->path, bytes, modified_ns, .fresh = true};
    bool same = state->bytes == bytes && state->modified_ns == modified_ns;
    walk->found_log |= same;
    return same || is_own_file(walk->ingest->db, resolved) || is_known_stray(walk, path, bytes) ||
           (walk->strays && is_being_compressed(path, modified_ns));
}

static void tell_skipped(struct walk *walk, const char *why)
{
    /* The advice that follows the reason is for someone who has no log at all. */
    const char *advice = strstr(why, ". A JVM");
    ingest_note(walk->ingest, "skipped %.*s", (int)(advice ? (size_t)(advice - why) : strlen(why)),
                why);
}

static void note_stray(struct walk *walk, const char *name, int64_t bytes, const gclog_error *why)
{
    struct path_state *stray = walk->strays ? state_of(&walk->strays->set, name) : NULL;
    if (stray) {
        bool told = stray->fresh;
        stray->bytes = bytes;
        /* While following, an empty file is a log that has yet to start. */
        stray->fresh |= bytes != 0;
        if (stray->fresh && !told)
            tell_skipped(walk, why->message);
        return;
    }
    if (walk->stray_count++ == 0) {
        walk->first_stray = *why;
        return;
    }
    if (walk->stray_count == 2)
        tell_skipped(walk, walk->first_stray.message);
    tell_skipped(walk, why->message);
}

static void skipped(void *context, const char *name, const char *reason)
{
    gclog_error why;
    set_error(&why, "%s: %s", name, reason);
    note_stray(context, name, GCLOG_UNKNOWN, &why);
}

static gclog_status visit(void *context, struct source *source, gclog_error *error)
{
    struct walk *walk = context;
    bool is_log;
    gclog_error why;
    gclog_status status = intake_source(&is_log, walk->ingest, source, &why);
    if (status != GCLOG_OK)
        return FAIL(error, status, "%s", why.message);
    if (!is_log) {
        note_stray(walk, source->name, source->disk_bytes, &why);
        return GCLOG_OK;
    }
    walk->found_log = true;
    if (walk->opened.path && gclog_known(source->disk_bytes))
        *state_of(&walk->seen, walk->opened.path) = walk->opened;
    return GCLOG_OK;
}

static bool progress(void *context, int64_t done, int64_t total)
{
    const gclog_ingest_options *options = &((struct walk *)context)->ingest->options;
    return !options->progress || options->progress(options->context, done, total);
}

/* Imports the databases among the inputs, and lists the other inputs in `logs`. */
static gclog_status import_databases(struct walk *walk, const char *const *inputs, size_t count,
                                     const char **logs, size_t *log_count, gclog_error *error)
{
    for (size_t i = 0; i < count; i++) {
        char resolved[PATH_MAX];
        if (realpath(inputs[i], resolved) && is_own_file(walk->ingest->db, resolved))
            continue;
        if (is_database_file(inputs[i])) {
            TRY(import_database(walk->ingest, inputs[i], error));
            walk->found_log = true;
        } else {
            logs[(*log_count)++] = inputs[i];
        }
    }
    return GCLOG_OK;
}

static gclog_status walk_all(struct walk *walk, const char *const *inputs, size_t count,
                             const char **logs, gclog_error *error)
{
    struct source_visitor visitor = {walk, visit, unchanged, skipped, progress};
    size_t log_count = 0;
    TRY(load_seen(walk, error));
    TRY(import_databases(walk, inputs, count, logs, &log_count, error));
    TRY(source_walk(logs, log_count, &visitor, error));
    if (!walk->found_log && !walk->strays) {
        if (walk->stray_count == 1)
            return FAIL(error, GCLOG_EFORMAT, "%s", walk->first_stray.message);
        return FAIL(error, GCLOG_EFORMAT, "%s%s: no GC log found", count ? inputs[0] : "no input",
                    count > 1 ? " and the other inputs" : "");
    }
    if (walk->stray_count == 1)
        tell_skipped(walk, walk->first_stray.message);
    return save_seen(walk, error);
}

gclog_status walk_inputs(struct ingest *ingest, const char *const *inputs, size_t count,
                         struct strays *strays, gclog_error *error)
{
    struct walk walk = {.ingest = ingest, .strays = strays};
    const char **logs = calloc(count + 1, sizeof *logs);
    gclog_status status =
        logs ? walk_all(&walk, inputs, count, logs, error) : FAIL_NO_MEMORY(error);
    free(logs);
    path_set_free(&walk.seen);
    return status;
}
