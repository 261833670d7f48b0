/* Events to rows. */
#ifndef STORE_WRITE_RECORDER_H
#define STORE_WRITE_RECORDER_H

#include "store/rows/titles.h"
#include "store/write/writer.h"

struct recorder {
    struct writer *writer;
    struct titles *titles;
    int64_t latest_ids[EVENT_TABLES];
};

/* The caller closes the recorder, also after a failure. */
gclog_status recorder_open(struct recorder *recorder, gclog_db *db, gclog_error *error);
void recorder_close(struct recorder *recorder);

gclog_status record_event(struct recorder *recorder, int64_t part_id, int64_t line,
                          const gclog_event *event, gclog_error *error);
/* For EDGE_TABLE or CHECKPOINT_TABLE. */
gclog_status record_blob(struct recorder *recorder, size_t table, int64_t id, const void *bytes,
                         size_t length, gclog_error *error);
/* Call before any other use of the database. */
gclog_status recorder_drain(struct recorder *recorder, gclog_error *error);

#endif
