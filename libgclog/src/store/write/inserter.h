/* The quickest way that SQLite has of taking rows in. */
#ifndef STORE_WRITE_INSERTER_H
#define STORE_WRITE_INSERTER_H

#include "store/rows/batch.h"

struct inserter;

/* The caller frees *out, also after a failure. */
gclog_status inserter_new(struct inserter **out, gclog_db *db, gclog_error *error);
gclog_status inserter_insert(struct inserter *inserter, const struct batch *batch,
                             gclog_error *error);
void inserter_free(struct inserter *inserter);

#endif
