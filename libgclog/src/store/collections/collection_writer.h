/* Collections to rows. */
#ifndef STORE_COLLECTIONS_COLLECTION_WRITER_H
#define STORE_COLLECTIONS_COLLECTION_WRITER_H

#include "jvm/interpreter.h"
#include "store/write/inserter.h"
#include "store/write/recorder.h"

/* With a recorder, its rows go among that one's, and it needs no opening and no flush. */
struct collection_writer {
    gclog_db *db;
    struct recorder *recorder;
    struct inserter *inserter;
    struct batch batch;
    int64_t latest_id;
    struct collection_kind *kinds; /* Those met so far. */
    size_t kind_count;
    size_t kind_capacity;
};

/* The caller closes the writer, also after a failure. */
gclog_status collection_writer_open(struct collection_writer *writer, gclog_db *db,
                                    gclog_error *error);
void collection_writer_close(struct collection_writer *writer);

/* Writes what the interpreter makes of the event, whose row has that id. */
gclog_status collection_write(struct collection_writer *writer, struct interpreter *interpreter,
                              int64_t event_id, const gclog_event *event, gclog_error *error);
gclog_status collection_writer_flush(struct collection_writer *writer, gclog_error *error);

#endif
