/* Reads a part's rows from all their tables, merged into the order of the log. */
#ifndef STORE_READ_SCANNER_H
#define STORE_READ_SCANNER_H

#include "store/rows/batch.h"

struct scanner;

/* The caller frees *out, also after a failure. */
gclog_status scanner_new(struct scanner **out, gclog_db *db, gclog_error *error);
void scanner_free(struct scanner *scanner);

/* Takes a batch of rows, each after a cell that names its table. A failure ends the scan. */
typedef gclog_status (*batch_fn)(void *context, const struct batch *batch, gclog_error *error);

/*
 * `wanted` has GCLOG_WANT bits. A long part is read on another thread while `take` runs on this
 * one, so `take` must not use the database.
 */
gclog_status scan_part(struct scanner *scanner, int64_t part_id, unsigned wanted, batch_fn take,
                       void *context, gclog_error *error);

#endif
