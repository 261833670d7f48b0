/*
 * Reads one file into a result of its own: its parts, their edges and their events. It looks at
 * the catalog, to leave out what is stored already, but changes nothing outside itself. So several
 * files can be read at once, each on its thread.
 */
#ifndef STORE_INGEST_LOG_READING_H
#define STORE_INGEST_LOG_READING_H

#include "parse/log_parser.h"
#include "store/ingest/event_spool.h"
#include "store/ingest/fingerprint.h"

struct read_part {
    int64_t earlier_id; /* Of the stored part that it goes on with, or 0. */
    struct stretch stretch;
    int64_t first_collection_hash, opening_hash;
    bool follows_cut; /* Another stretch of its stream comes before it. */
    bool resumable;
    struct edge head, tail; /* Lost, unless it has one. */
};

enum reading_outcome {
    READ_NO_LOG,
    READ_NOTHING_NEW, /* `file` is the stored one, under its new name. */
    READ_PARTS
};

struct log_reading {
    /* The result. It lasts until the next file is started. */
    enum reading_outcome outcome;
    struct stored_file file; /* Its id is 0 unless it is a stored one. */
    struct fingerprint fingerprint;
    struct read_part *parts;
    size_t part_count;
    struct spool events;
    int64_t *open_ids; /* The file's stored parts that can still be read on. */
    struct bookmark bookmark;

    /* Optional. Takes events as they come, so that they need not wait in `events`. */
    part_event_fn take_early;
    void *early_context;
    size_t workers; /* How many threads may parse a large file. */

    /* The rest is its own. */
    gclog_parser *parser;
    const struct catalog *catalog;
    char *name;
    struct spool_store store;
    struct stretch *open_stretches;
    size_t part_capacity, open_id_capacity, open_stretch_capacity;
    size_t stream_start; /* The index of the stream's first part. */
    bool takes_head;
    int collections_hashed;
    gclog_status status; /* Of the parser's callbacks, which can only say that they failed. */
    gclog_error error;
};

/* The caller frees *out, also after a failure. */
gclog_status log_reading_new(struct log_reading **out, gclog_error *error);
void log_reading_free(struct log_reading *reading); /* Accepts NULL. */

/* If the outcome is READ_NO_LOG, `error` says why. A NULL catalog holds nothing. */
gclog_status read_log(struct log_reading *reading, struct source *source,
                      const struct catalog *catalog, gclog_error *error);

/* A pipe is read in rounds, each of which is committed. In the last, no log at all is an error. */
gclog_status read_pipe_start(struct log_reading *reading, const char *name, gclog_error *error);
gclog_status read_pipe_round(struct log_reading *reading, const char *bytes, size_t length,
                             bool is_last, const struct catalog *catalog, gclog_error *error);

#endif
