/*
 * A message's shape is its text with every digit made 0. Patterns treat all digits alike, so
 * messages of one shape match the same rule at the same offsets, and a log has few shapes.
 */
#ifndef UNIFIED_SHAPE_H
#define UNIFIED_SHAPE_H

#include "parse/unified/decorators.h"

typedef unsigned char chunk __attribute__((vector_size(16)));
typedef uint64_t chunk_halves __attribute__((vector_size(16)));

enum {
    SHORTEST_SHAPE = sizeof(uint64_t),
    LONGEST_SHAPE = 13 * sizeof(chunk)
};

/* The last chunk ends with the message, and so may overlap the one before it. So may the halves of
 * a short message's only chunk. */
struct shape {
    size_t length;
    chunk chunks[LONGEST_SHAPE / sizeof(chunk)];
};

static inline bool has_shape(struct decorator_span message)
{
    return message.length >= SHORTEST_SHAPE && message.length <= LONGEST_SHAPE;
}

static inline size_t chunk_count(const struct shape *shape)
{
    return (shape->length + sizeof(chunk) - 1) / sizeof(chunk);
}

static inline chunk without_digits(const void *text)
{
    chunk bytes;
    memcpy(&bytes, text, sizeof bytes);
    chunk values = bytes - '0';
    return bytes - (values & (chunk)(values < 10));
}

/* Returns a hash of the shape, whose high bits are the good ones. */
static inline uint64_t shape_read(struct shape *shape, struct decorator_span message)
{
    shape->length = message.length;
    size_t last = chunk_count(shape) - 1;
    chunk_halves sum = {message.length, 0};
    for (size_t i = 0; i < last; i++) {
        shape->chunks[i] = without_digits(message.text + i * sizeof(chunk));
        sum = sum + sum + (chunk_halves)shape->chunks[i];
    }
    if (message.length >= sizeof(chunk)) {
        shape->chunks[last] = without_digits(message.text + message.length - sizeof(chunk));
    } else {
        uint64_t first, second;
        memcpy(&first, message.text, sizeof first);
        memcpy(&second, message.text + message.length - sizeof second, sizeof second);
        shape->chunks[last] = without_digits(&(chunk_halves){first, second});
    }
    sum = sum + sum + (chunk_halves)shape->chunks[last];
    return (sum[0] ^ (sum[1] >> 29 | sum[1] << 35)) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline bool same_shape(const struct shape *a, const struct shape *b)
{
    if (a->length != b->length)
        return false;
    chunk_halves different = {0, 0};
    for (size_t i = 0; i < chunk_count(a); i++)
        different |= (chunk_halves)(a->chunks[i] ^ b->chunks[i]);
    return (different[0] | different[1]) == 0;
}

#endif
