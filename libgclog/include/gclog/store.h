/* The database: putting logs in, and getting runs and their events back. docs/database.md. */
#ifndef GCLOG_STORE_H
#define GCLOG_STORE_H

#include <gclog/events.h>

/* One thread at a time may use a gclog_db. */
typedef struct gclog_db gclog_db;
struct sqlite3;

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    void *context;
    /* Told of what was skipped or is missing, once each. Default: silence. */
    void (*note)(void *context, const char *message);
    /* Called as input is read; `total` is 0 if unknown. Returning false stops and stores nothing.
     */
    bool (*progress)(void *context, int64_t done_bytes, int64_t total_bytes);
} gclog_ingest_options;

/*
 * Opens a database for writing, and creates it if the file is missing or empty. Any other file is
 * refused and left as it is. The caller closes *out, which is NULL on failure.
 */
GCLOG_API gclog_status gclog_db_open(gclog_db **out, const char *path, gclog_error *error);

/*
 * A database to read from, holding `inputs`: logs, folders, archives, "-" or gclog databases. A
 * lone database is opened read-only; anything else is ingested into a temporary one, which
 * is empty if there are no inputs.
 */
GCLOG_API gclog_status gclog_db_load(gclog_db **out, const char *const *inputs, size_t count,
                                     const gclog_ingest_options *options, gclog_error *error);

GCLOG_API void gclog_db_close(gclog_db *db); /* Accepts NULL. */

/* Adds what is new in `inputs`, in one transaction: on failure the database is as it was. */
GCLOG_API gclog_status gclog_ingest(gclog_db *db, const char *const *inputs, size_t count,
                                    const gclog_ingest_options *options, gclog_error *error);

/* Asked a few times a second. After it returns false, what has been written is still stored. */
typedef bool (*gclog_follow_fn)(void *context);

/*
 * Ingests `inputs` and then whatever is added to them, across rotation and truncation, until
 * `go_on` returns false. A lone "-" follows standard input, and also ends when that does.
 */
GCLOG_API gclog_status gclog_follow(gclog_db *db, const char *const *inputs, size_t count,
                                    const gclog_ingest_options *options, gclog_follow_fn go_on,
                                    void *context, gclog_error *error);

/* The connection, with percentile() defined. It belongs to `db`. */
GCLOG_API struct sqlite3 *gclog_db_sqlite(gclog_db *db);

/* A query for the names of the documented views. */
#define GCLOG_VIEWS_QUERY                                                                          \
    "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB 'raw_*'"

/* One JVM process. */
typedef struct {
    int64_t id;
    const char *name; /* Its newest file. */
    const char *key;  /* The same wherever the same log is ingested. */
    gclog_jvm jvm;
    int64_t first_ns; /* The first and last stamp of its log, on the clock of a replay. */
    int64_t last_ns;
    int64_t origin_epoch_ms; /* The date at which that clock reads zero. */
    bool has_pauses;
} gclog_run;

/* The runs, by id. They belong to `db` and last until its next ingest. */
GCLOG_API gclog_status gclog_db_runs(const gclog_run **runs, size_t *count, gclog_db *db,
                                     gclog_error *error);

/* Every line read is one of parsed, knowingly ignored and unrecognized. */
typedef struct {
    int64_t files;
    int64_t lines;
    int64_t ignored_lines;
    int64_t unrecognized_lines;
} gclog_input_totals;

GCLOG_API gclog_status gclog_db_input_totals(gclog_input_totals *totals, gclog_db *db,
                                             gclog_error *error);

/* What to replay: a bit for each event type, and one for each costly detail of a pause. */
#define GCLOG_WANT(type) (1u << (type))
enum {
    GCLOG_WANT_PAUSE_PHASES = 1 << 16,
    GCLOG_WANT_PAUSE_AGES = 1 << 17
};

/*
 * Passes a run's events to `receive` in the order of its log, with region counts converted to
 * bytes. Here an event's `file` and its names (not free text) last until the next ingest.
 * `receive` runs on the caller's thread, and must not use `db`.
 */
GCLOG_API gclog_status gclog_db_replay(gclog_db *db, const gclog_run *run, unsigned wanted,
                                       gclog_event_fn receive, void *context, gclog_error *error);

#endif
