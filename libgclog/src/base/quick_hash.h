/* A hash for tables in memory, many times as quick as base/hash.h on a line. It is never stored. */
#ifndef BASE_QUICK_HASH_H
#define BASE_QUICK_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Both halves of a product, so that every bit of either word moves the low bits too. */
static inline uint64_t mix_words(uint64_t first, uint64_t second)
{
    first ^= UINT64_C(0x9e3779b97f4a7c15);
    second ^= UINT64_C(0xc2b2ae3d27d4eb4f);
#ifdef __SIZEOF_INT128__
    /* GCC would take one product of both halves by way of the stack. */
    uint64_t low;
    __builtin_mul_overflow(first, second, &low);
    return low ^ (uint64_t)((__uint128_t)first * second >> 64);
#else
    return first * second ^ __builtin_bswap64(__builtin_bswap64(first) * __builtin_bswap64(second));
#endif
}

static inline uint64_t quick_hash(uint64_t seed, const char *bytes, size_t length)
{
    const size_t word = sizeof seed;
    uint64_t hash = seed + length * UINT64_C(0x165667b19e3779f9);
    if (length < word) {
        uint64_t all = 0;
        for (size_t i = 0; i < length; i++)
            all = all << 8 | (unsigned char)bytes[i];
        return mix_words(all, hash);
    }
    const char *end = bytes + length;
    if (length < 2 * word)
        return mix_words(word_at(bytes), word_at(end - word) ^ hash);
    for (; end - bytes > (ptrdiff_t)(2 * word); bytes += 2 * word)
        hash = mix_words(word_at(bytes), word_at(bytes + word) ^ hash);
    return mix_words(word_at(end - 2 * word), word_at(end - word) ^ hash);
}

#endif
