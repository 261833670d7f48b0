#include "parse/edges.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

void edges_start(struct edges *edges, int64_t offset)
{
    edges->head.length = edges->tail.length = 0;
    edges->head.lost = offset > 0;
    edges->tail.lost = false;
    edges->head_end = GCLOG_UNKNOWN;
    edges->position = offset;
}

static bool append(struct edge *edge, const char *bytes, size_t length)
{
    edge->lost |= edge->length + length > MAX_EDGE_BYTES;
    if (edge->lost || length == 0)
        return true;
    if (!RESERVE(edge->bytes, edge->capacity, edge->length + length))
        return false;
    memcpy(edge->bytes + edge->length, bytes, length);
    edge->length += length;
    return true;
}

static bool keep_head(struct edges *edges, const char *bytes, size_t length)
{
    int64_t wanted = known_or(edges->head_end, INT64_MAX) - edges->position;
    if (wanted > 0)
        return append(&edges->head, bytes, (size_t)min_i64(wanted, (int64_t)length));
    edges->head.length = (size_t)min_i64(edges->head_end, (int64_t)edges->head.length);
    return true;
}

static bool keep_tail(struct edges *edges, const char *bytes, size_t length, int64_t start)
{
    struct edge *tail = &edges->tail;
    if (start >= edges->position) {
        size_t skipped = (size_t)(start - edges->position);
        tail->length = 0;
        tail->lost = false;
        return skipped >= length || append(tail, bytes + skipped, length - skipped);
    }
    size_t earlier = (size_t)(edges->position - start);
    if (!tail->lost && earlier < tail->length) {
        memmove(tail->bytes, tail->bytes + tail->length - earlier, earlier);
        tail->length = earlier;
    }
    return append(tail, bytes, length);
}

bool edges_keep(struct edges *edges, const char *bytes, size_t length, int64_t tail_start)
{
    bool kept = keep_head(edges, bytes, length) && keep_tail(edges, bytes, length, tail_start);
    edges->position += (int64_t)length;
    return kept;
}

void edges_free(struct edges *edges)
{
    free(edges->head.bytes);
    free(edges->tail.bytes);
}
