/* One transaction of an ingest. Files are read in any order, and then sorted out into runs. */
#ifndef STORE_INGEST_INGEST_H
#define STORE_INGEST_INGEST_H

#include "store/ingest/family.h"
#include "store/ingest/log_reading.h"
#include "store/write/recorder.h"

struct ingest {
    gclog_db *db;
    gclog_ingest_options options;
    struct log_reading *reading; /* Used for one file after another. */
    struct catalog catalog;
    struct recorder recorder;

    /* Of the parser's callbacks, which can only say that they failed. */
    gclog_status status;
    gclog_error error;
};

/* Starts the transaction. The caller must call ingest_end(), also after a failure. */
gclog_status ingest_begin(struct ingest *ingest, gclog_db *db, const gclog_ingest_options *options,
                          gclog_error *error);
/* Unless `status` is a failure: sorts what was read into runs, and commits. */
gclog_status ingest_end(struct ingest *ingest, gclog_status status, gclog_error *error);

/* For the callbacks of a parser or a replay: stores an event, and keeps the cause of a failure. */
static inline bool ingest_record(struct ingest *ingest, int64_t part_id, int64_t line,
                                 const gclog_event *event)
{
    ingest->status = record_event(&ingest->recorder, part_id, line, event, &ingest->error);
    return ingest->status == GCLOG_OK;
}

/* Why such a callback failed, if one did; otherwise `status`, which is that of its caller. */
gclog_status ingest_outcome(const struct ingest *ingest, gclog_status status, gclog_error *error);

/* Passes a message to the user. */
void ingest_note(const struct ingest *ingest, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* intake.c: a file's bytes to parts and rows. */
/* Stores what is new in a source. *is_log is false, and `error` says why, if it is no GC log. */
gclog_status intake_source(bool *is_log, struct ingest *ingest, struct source *source,
                           gclog_error *error);
/* The same for a file that has been read already. */
gclog_status intake_reading(struct ingest *ingest, struct log_reading *reading, gclog_error *error);
/* Stores more bytes of a pipe, whose reading has been started with read_pipe_start(). */
gclog_status intake_round(struct ingest *ingest, struct log_reading *pipe, const char *bytes,
                          size_t length, bool is_last, gclog_error *error);

/* walk.c: the user's inputs. `strays`, if not NULL, remembers what was skipped between calls. */
struct strays;
gclog_status walk_inputs(struct ingest *ingest, const char *const *inputs, size_t count,
                         struct strays *strays, gclog_error *error);

/* import.c: another gclog database. */
gclog_status import_database(struct ingest *ingest, const char *path, gclog_error *error);

/* store/runs/: decides which parts are one run, keeps each event once, and saves the catalog. */
gclog_status sort_into_runs(struct ingest *ingest, gclog_error *error);

/* A stored edge, appended to `edge`. `line` is HEAD_LINE or TAIL_LINE. */
gclog_status load_edge(struct edge *edge, gclog_db *db, int64_t part_id, int64_t line,
                       gclog_error *error);

#endif
