#include "store/rows/batch.h"

#include <stdlib.h>
#include <string.h>

bool batch_reserve(struct batch *batch, size_t text_bytes)
{
    if (!batch->cells && !(batch->cells = malloc(BATCH_CELLS * sizeof *batch->cells)))
        return false;
    size_t needed = batch->text_length + text_bytes + MAX_TEXT_COLUMNS;
    return needed <= batch->text_capacity || RESERVE(batch->text, batch->text_capacity, needed);
}

void batch_free(struct batch *batch)
{
    free(batch->cells);
    free(batch->text);
}

int64_t batch_end_text(struct batch *batch, size_t offset)
{
    size_t length = batch->text_length - offset;
    batch->text[batch->text_length++] = '\0';
    return (int64_t)(offset << 32 | length);
}

int64_t batch_add_text(struct batch *batch, const void *text, size_t length)
{
    size_t offset = batch->text_length;
    if (length > 0)
        memcpy(batch->text + offset, text, length);
    batch->text_length += length;
    return batch_end_text(batch, offset);
}
