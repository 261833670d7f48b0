/* Rows on their way between a thread that talks to SQLite and one that deals in events. */
#ifndef STORE_ROWS_BATCH_H
#define STORE_ROWS_BATCH_H

#include "store/rows/tables.h"

enum {
    BATCH_CELLS = 32768,
    BATCH_TEXT_BYTES = 256 * 1024
};

/* A text cell holds its offset in `text` and its length. NULL is GCLOG_UNKNOWN. Starts zeroed. */
struct batch {
    size_t table; /* When writing. A batch that was read has it in a cell before each row. */
    int64_t *cells;
    size_t cell_count;
    char *text;
    size_t text_length;
    size_t text_capacity;
};

static inline bool batch_is_full(const struct batch *batch)
{
    return batch->cell_count + MAX_COLUMNS >= BATCH_CELLS || batch->text_length > BATCH_TEXT_BYTES;
}

/* Makes room for a row with that much text in a batch that is not full. False without memory. */
bool batch_reserve(struct batch *batch, size_t text_bytes);
void batch_free(struct batch *batch);

/* The cell for the text from `offset` to the end of the batch's, after which it puts a NUL. */
int64_t batch_end_text(struct batch *batch, size_t offset);
int64_t batch_add_text(struct batch *batch, const void *text, size_t length);

static inline const char *text_in_cell(const struct batch *batch, int64_t cell)
{
    return gclog_known(cell) ? batch->text + (cell >> 32) : NULL;
}

static inline int length_in_cell(int64_t cell)
{
    return (int)(cell & INT32_MAX);
}

#endif
