/* Rows on their way to one table, and the quickest way that SQLite has of taking them in. */
#ifndef STORE_BATCH_H
#define STORE_BATCH_H

#include "store/tables.h"

/* A text cell holds its offset in `text` and its length, or GCLOG_UNKNOWN for NULL. */
struct batch {
    size_t table;
    size_t width;
    int64_t *cells;
    size_t cell_count;
    char *text;
    size_t text_length;
    size_t text_capacity;
};

static inline int64_t text_cell(size_t offset, size_t length)
{
    return (int64_t)(offset << 32 | length);
}

struct inserter;

gclog_status inserter_new(struct inserter **out, gclog_db *db, gclog_error *error);
gclog_status inserter_insert(struct inserter *inserter, const struct batch *batch,
                             gclog_error *error);
void inserter_free(struct inserter *inserter);

#endif
