/*
 * Inserts rows on a thread of its own while the caller parses. From the first row until
 * writer_drain(), the database connection is the writer's alone.
 */
#ifndef STORE_WRITE_WRITER_H
#define STORE_WRITE_WRITER_H

#include "store/rows/batch.h"

struct writer;

/* The caller frees *out, also after a failure. */
gclog_status writer_new(struct writer **out, gclog_db *db, gclog_error *error);
/* Drops the rows that have not been drained. */
void writer_free(struct writer *writer);

/* The table's batch, with room for one more row and that much text. The caller appends to it. */
gclog_status writer_room(struct batch **out, struct writer *writer, size_t table, size_t text_bytes,
                         gclog_error *error);
/* Returns when every row is in the database. */
gclog_status writer_drain(struct writer *writer, gclog_error *error);

#endif
