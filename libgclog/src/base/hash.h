/* FNV-1a. The hashes are stored, so it must never change. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH INT64_C(0x4bf29ce484222325)

/* Stays positive, and so is never GCLOG_UNKNOWN. */
static inline int64_t hash_bytes(int64_t hash, const void *bytes, size_t length)
{
    uint64_t state = (uint64_t)hash;
    for (const unsigned char *at = bytes; length-- > 0; at++)
        state = (state ^ *at) * UINT64_C(0x100000001b3);
    return (int64_t)(state & INT64_MAX);
}

/* The same on machines of either byte order. */
static inline int64_t hash_integer(int64_t hash, int64_t value)
{
    unsigned char bytes[sizeof value];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)((uint64_t)value >> (8 * i));
    return hash_bytes(hash, bytes, sizeof bytes);
}

#endif
