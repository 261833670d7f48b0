/* The user's inputs: which files to read, which to pass over, and what to say about those. */
#include "base/job_ring.h"
#include "input/files/sqlite_files.h"
#include "store/ingest/family.h"
#include "store/ingest/ingest.h"
#include "store/ingest/path_table.h"
#include "store/ingest/read_ahead.h"
#include "store/ingest/skip_notes.h"
#include "store/ingest/strays.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Each thread compiles the patterns anew. */
#define FEWEST_BYTES_FOR_THREADS (256 * KIB)
#define FLEET_FILES 1000

/* A file's size and time of change when it was last read. */
struct path_state {
    const char *path;
    int64_t bytes;
    int64_t modified_ns;
    bool fresh; /* Read in this walk. */
};

struct walk {
    struct ingest *ingest;
    struct strays *strays;
    struct path_table seen;   /* Of struct path_state. */
    struct path_state opened; /* The file on disk that the current source is, or is in. */
    bool has_seen_any, has_listing;
    struct read_ahead *ahead;
    bool found_log;
    /* Why the first source was no log. It is the error if no other is one, and else a note. */
    gclog_error first_stray;
    size_t stray_count;
    struct skip_notes skip_notes;
};

static gclog_status load_seen(struct walk *walk, gclog_error *error)
{
    gclog_db *db = walk->ingest->db;
    sqlite3_stmt *rows;
    TRY(db_prepare(&rows, db, error, "SELECT path, bytes, modified_ns FROM seen_paths"));
    while (sqlite3_step(rows) == SQLITE_ROW) {
        const char *path = column_text(rows, 0);
        struct path_state *state = path ? path_table_get(&walk->seen, path) : NULL;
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
        const struct path_state *state = (struct path_state *)walk->seen.records + i;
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

/* The database that is being written often lies among its inputs, with the files beside it. */
static bool is_own_file(gclog_db *db, const char *path)
{
    static const char *const suffixes[] = {"", WAL_SUFFIX, SHM_SUFFIX};
    struct stat file, own;
    if (db->temporary || stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (stat(companion_path(sqlite3_db_filename(db->sqlite, "main"), suffixes[i]).text, &own) ==
                0 &&
            own.st_dev == file.st_dev && own.st_ino == file.st_ino)
            return true;
    return false;
}

static bool unchanged(void *context, const char *path, int64_t bytes, int64_t modified_ns)
{
    struct walk *walk = context;
    char resolved[PATH_MAX];
    walk->opened.path = NULL;
    if (walk->strays)
        strays_leave_file(walk->strays, true);
    if (walk->ingest->db->temporary && !walk->strays)
        return false;
    const char *canonical = canonical_path(path, resolved);
    const struct path_state *state = canonical ? path_table_get(&walk->seen, canonical) : NULL;
    if (state)
        walk->opened = (struct path_state){state->path, bytes, modified_ns, .fresh = true};
    bool same = state && bytes > 0 && state->bytes == bytes && state->modified_ns == modified_ns;
    walk->found_log |= same;
    return same || is_own_file(walk->ingest->db, path) ||
           (walk->strays && strays_pass_over(walk->strays, path, bytes, modified_ns));
}

static void note_stray(struct walk *walk, const char *name, int64_t bytes, const gclog_error *why)
{
    if (walk->strays) {
        /* While following, an empty file is a log that has yet to start. */
        if (bytes != 0 && strays_is_news(walk->strays, name))
            skip_notes_add(&walk->skip_notes, walk->ingest, why->message);
        return;
    }
    if (walk->stray_count++ == 0) {
        walk->first_stray = *why;
        return;
    }
    if (walk->stray_count == 2)
        skip_notes_add(&walk->skip_notes, walk->ingest, walk->first_stray.message);
    skip_notes_add(&walk->skip_notes, walk->ingest, why->message);
}

static void skipped(void *context, const char *name, const char *reason)
{
    gclog_error why;
    set_error(&why, "%s: %s", name, reason);
    note_stray(context, name, GCLOG_UNKNOWN, &why);
}

static gclog_status note_source(struct walk *walk, const char *name, int64_t disk_bytes,
                                bool is_log, const gclog_error *why, gclog_error *error)
{
    if (walk->strays)
        strays_note_source(walk->strays, is_log);
    if (!is_log) {
        note_stray(walk, name, disk_bytes, why);
        return GCLOG_OK;
    }
    walk->found_log = true;
    if (!walk->opened.path || !gclog_known(disk_bytes))
        return GCLOG_OK;
    struct path_state *state = path_table_get(&walk->seen, walk->opened.path);
    if (!state)
        return FAIL_NO_MEMORY(error);
    *state = walk->opened;
    return GCLOG_OK;
}

static gclog_status visit(void *context, struct source *source, gclog_error *error)
{
    struct walk *walk = context;
    bool is_log;
    gclog_error why;
    gclog_status status = intake_source(&is_log, walk->ingest, source, &why);
    if (status != GCLOG_OK)
        return FAIL(error, status, "%s", why.message);
    return note_source(walk, source->name, source->disk_bytes, is_log, &why, error);
}

/* A path that was read before has most likely only grown, or been rotated to. */
static bool is_new_path(void *context, const struct listed_file *file)
{
    struct walk *walk = context;
    if (is_own_file(walk->ingest->db, file->path))
        return false;
    if (!walk->has_seen_any)
        return true;
    char resolved[PATH_MAX];
    const char *canonical = canonical_path(file->path, resolved);
    const struct path_state *state = canonical ? path_table_get(&walk->seen, canonical) : NULL;
    return state && state->bytes == 0;
}

static bool is_worth_threads(const struct listing *listing)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < listing->count; i++)
        bytes += known_or(listing->files[i].bytes, 0);
    return listing->count > 1 && bytes >= FEWEST_BYTES_FOR_THREADS && usable_cores() > 1;
}

static gclog_status plan_for(struct walk *walk, const struct listing *listing, gclog_error *error)
{
    walk->has_listing = true;
    if (listing->count > FLEET_FILES) {
        TRY(recorder_drain(&walk->ingest->recorder, error));
        TRY(db_spare_memory(walk->ingest->db, error));
    }
    if (walk->strays || !is_worth_threads(listing))
        return GCLOG_OK;
    walk->ahead = read_ahead_new(listing, usable_cores(), is_new_path, walk);
    return walk->ahead ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static gclog_status take_read(bool *is_read, void *context, const struct listing *listing,
                              size_t index, gclog_error *error)
{
    struct walk *walk = context;
    if (!walk->has_listing)
        TRY(plan_for(walk, listing, error));
    gclog_error why;
    struct log_reading *reading =
        walk->ahead ? read_ahead_take(walk->ahead, index, &walk->ingest->catalog, &why) : NULL;
    if (!(*is_read = reading))
        return GCLOG_OK;
    TRY(intake_reading(walk->ingest, reading, error));
    const struct listed_file *file = &listing->files[index];
    return note_source(walk, file->path, file->bytes, reading->outcome != READ_NO_LOG, &why, error);
}

static void stop_reading_ahead(void *context)
{
    read_ahead_free(((struct walk *)context)->ahead);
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
        if (is_own_file(walk->ingest->db, inputs[i]))
            continue;
        bool is_database;
        TRY(check_for_database(&is_database, inputs[i], error));
        if (is_database) {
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
    struct source_visitor visitor = {walk,     visit,     unchanged,         skipped,
                                     progress, take_read, stop_reading_ahead};
    size_t log_count = 0;
    TRY(load_seen(walk, error));
    walk->has_seen_any = walk->seen.paths.count > 0;
    TRY(import_databases(walk, inputs, count, logs, &log_count, error));
    gclog_status status = source_walk(logs, log_count, &visitor, error);
    skip_notes_finish(&walk->skip_notes, walk->ingest);
    TRY(status);
    if (walk->strays)
        strays_leave_file(walk->strays, true);
    if (!walk->found_log && !walk->strays) {
        if (walk->stray_count == 1)
            return FAIL(error, GCLOG_EFORMAT, "%s", walk->first_stray.message);
        return FAIL(error, GCLOG_EFORMAT, "%s%s: no GC log found", count ? inputs[0] : "no input",
                    count > 1 ? " and the other inputs" : "");
    }
    if (walk->stray_count == 1)
        skip_notes_add(&walk->skip_notes, walk->ingest, walk->first_stray.message);
    return save_seen(walk, error);
}

gclog_status walk_inputs(struct ingest *ingest, const char *const *inputs, size_t count,
                         struct strays *strays, gclog_error *error)
{
    struct walk walk = {
        .ingest = ingest, .strays = strays, .seen.record_size = sizeof(struct path_state)};
    const char **logs = calloc(count + 1, sizeof *logs);
    gclog_status status =
        logs ? walk_all(&walk, inputs, count, logs, error) : FAIL_NO_MEMORY(error);
    free(logs);
    path_table_free(&walk.seen);
    return status;
}
