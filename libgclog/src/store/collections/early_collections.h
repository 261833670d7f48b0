/*
 * Stores the collections of a long new log along with its events, so that those need not be read
 * back. It leaves checkpoints, as an earlier ingest would have. So whatever it has missed, or has
 * done on a wrong guess about the JVM, is found and done again before the commit.
 */
#ifndef STORE_COLLECTIONS_EARLY_COLLECTIONS_H
#define STORE_COLLECTIONS_EARLY_COLLECTIONS_H

#include "store/collections/checkpoint.h"
#include "store/collections/collection_writer.h"
#include "store/read/early_replay.h"

struct early_collections {
    struct early_replay replay;
    struct collection_writer writer;
    struct interpreter interpreter;
    int64_t jvm_hash;
    int64_t part_id;
    int64_t checkpoint_line; /* The next. */
    int64_t latest_ids[EVENT_TABLES];
    bool has_ended;
    gclog_status status; /* Of the replay's callbacks, which can only say that they failed. */
    gclog_error error;
};

/* Before the source is read. The caller releases it. */
void early_collections_start(struct early_collections *early, gclog_db *db,
                             struct recorder *recorder, const struct source *source,
                             const struct log_reading *reading);
/* Takes each event of the file's first part, which must be new, after it has been recorded. */
gclog_status early_collections_take(struct early_collections *early, int64_t part_id,
                                    const gclog_event *event, gclog_error *error);
void early_collections_release(struct early_collections *early);

#endif
