#include "parse/edges.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

static void start_edge(struct edge *edge, int64_t line, bool lost)
{
    edge->length = 0;
    edge->next_line = line;
    edge->lost = lost;
}

void edges_start(struct edges *edges, bool with_head)
{
    start_edge(&edges->head, INT64_MAX, !with_head);
    start_edge(&edges->tail, 1, false);
    edges->head_end_line = edges->tail_line = GCLOG_UNKNOWN;
}

static bool append(struct edge *edge, const struct line *line)
{
    size_t others = (size_t)(line->number - min_i64(edge->next_line, line->number));
    size_t needed = edge->length + others + line->after_nuls + line->length + 1;
    if ((edge->lost |= needed > MAX_EDGE_BYTES))
        return true;
    if (needed > edge->capacity && !RESERVE(edge->bytes, edge->capacity, needed))
        return false;
    char *at = edge->bytes + edge->length;
    if (others > 0)
        at = (char *)memset(at, '\n', others) + others;
    if (line->after_nuls)
        *at++ = '\0';
    at = mempcpy(at, line->text, line->length);
    bool whole = line->text[line->length] != '\0';
    *at = '\n';
    edge->length = (size_t)(at - edge->bytes) + whole;
    edge->next_line = line->number + whole;
    return true;
}

static bool append_all(struct edge *edge, const struct line *lines, size_t count, int64_t end_line)
{
    for (size_t i = 0; i < count && !edge->lost && lines[i].number < end_line; i++)
        if (!append(edge, &lines[i]))
            return false;
    /* A head reaches up to its end line, so that the number of its first can be worked out. */
    return end_line == INT64_MAX || edge->next_line >= end_line ||
           append(edge, &(struct line){"\n", .number = end_line - 1});
}

bool edges_keep(struct edges *edges, const struct line *lines, size_t count, int64_t tail_line)
{
    size_t first = 0;
    if (tail_line != edges->tail_line) {
        edges->tail_line = tail_line;
        start_edge(&edges->tail, tail_line, false);
        for (first = count; first > 0 && lines[first - 1].number >= tail_line;)
            first--;
    }
    return append_all(&edges->head, lines, count, known_or(edges->head_end_line, INT64_MAX)) &&
           append_all(&edges->tail, lines + first, count - first, INT64_MAX);
}

void edges_free(struct edges *edges)
{
    free(edges->head.bytes);
    free(edges->tail.bytes);
}
