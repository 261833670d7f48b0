/* Stores what a reading has made of a file. Nothing else turns a log into parts and rows. */
#ifndef STORE_INGEST_COMMITTER_H
#define STORE_INGEST_COMMITTER_H

#include "store/collections/early_collections.h"
#include "store/ingest/ingest.h"
#include "store/ingest/log_reading.h"

struct committer {
    struct ingest *ingest;
    struct log_reading *reading;
    size_t opened_count; /* Of the reading's parts. */
    int64_t part_id;     /* Of the last of those. */
    int64_t first_new_id, next_new_id;
    struct early_collections *early; /* Optional. Only while the file is being parsed. */
};

/* If this comes before the file is read, events are stored as they are found. */
void committer_start(struct committer *committer, struct ingest *ingest,
                     struct log_reading *reading);
/* Stores the rest, and gives the reading's file its id. */
gclog_status committer_finish(struct committer *committer, gclog_error *error);

#endif
