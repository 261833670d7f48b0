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

/* Beside the GCLOG_WANT bits. */
enum {
    WANT_ONLY_HEAP_SIZES =
        1 << 24, /* Of a pause, only the title and the columns that tell occupancy. */
    WANT_ONE_THREAD = 1 << 25,
    PUBLIC_WANTS = WANT_ONLY_HEAP_SIZES - 1
};

/*
 * Many rows are read on another thread while `take` runs on this one. So it must not use the
 * database, unless one thread is wanted.
 */
gclog_status scan_lines(struct scanner *scanner, struct line_range lines, unsigned wanted,
                        batch_fn take, void *context, gclog_error *error);

#endif
