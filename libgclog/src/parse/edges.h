/*
 * Keeps the lines at both ends of a stream, so that a record cut by rotation can be mended. They
 * are without their wrapping. Empty lines stand for the file's other lines, so that numbers hold.
 */
#ifndef PARSE_EDGES_H
#define PARSE_EDGES_H

#include "input/lines/line.h"

enum {
    MAX_EDGE_BYTES = 1 << 20
};

struct edge {
    char *bytes;
    size_t length;
    size_t capacity;
    int64_t next_line; /* The number of the line that would start at its end. */
    bool lost;         /* It grew past MAX_EDGE_BYTES, or was not read. */
};

struct edges {
    struct edge head;
    struct edge tail;
    int64_t head_end_line; /* Unknown until it has come. */
    int64_t tail_line;
};

/* A stream that goes on from a settled line has no head. */
void edges_start(struct edges *edges, bool with_head);
/* Takes in lines that have been parsed. The tail starts at `tail_line`. False without memory. */
bool edges_keep(struct edges *edges, const struct line *lines, size_t count, int64_t tail_line);
void edges_free(struct edges *edges);

#endif
