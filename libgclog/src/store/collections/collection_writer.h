/* Collections to rows. */
#ifndef STORE_COLLECTIONS_COLLECTION_WRITER_H
#define STORE_COLLECTIONS_COLLECTION_WRITER_H

#include "jvm/collection.h"
#include "store/write/inserter.h"

struct collection_writer {
    gclog_db *db;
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

/* `event_id` and `type` are those of the row that it was made of. */
gclog_status collection_write(struct collection_writer *writer, int64_t event_id,
                              gclog_event_type type, const struct collection *collection,
                              gclog_error *error);
gclog_status collection_writer_flush(struct collection_writer *writer, gclog_error *error);

#endif
