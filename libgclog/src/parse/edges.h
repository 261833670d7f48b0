/* Keeps the raw text at both ends of a stream, so that a record cut by rotation can be mended. */
#ifndef PARSE_EDGES_H
#define PARSE_EDGES_H

#include <gclog/base.h>

enum {
    MAX_EDGE_BYTES = 1 << 20
};

struct edge {
    char *bytes;
    size_t length;
    size_t capacity;
    bool lost; /* It grew past MAX_EDGE_BYTES, or was not read. */
};

struct edges {
    struct edge head;
    struct edge tail;
    int64_t head_end; /* The offset at which the head ends; unknown until then. */
    int64_t position; /* The offset of the next block. */
};

void edges_start(struct edges *edges, int64_t offset);
/* Takes in a block that has been parsed; the tail starts at `tail_start`. False without memory. */
bool edges_keep(struct edges *edges, const char *bytes, size_t length, int64_t tail_start);
void edges_free(struct edges *edges);

#endif
