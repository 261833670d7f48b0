/* Chance that repeats. */
#ifndef TESTS_SEEDED_H
#define TESTS_SEEDED_H

#include <stdint.h>
#include <stdlib.h>

/* 1, unless GCLOG_TEST_SEED chooses another. */
static inline uint64_t test_seed(void)
{
    const char *seed = getenv("GCLOG_TEST_SEED");
    return seed ? strtoull(seed, NULL, 10) : 1;
}

static inline int random_below(uint64_t *random, int bound)
{
    *random = *random * 6364136223846793005u + 1442695040888963407u;
    return (int)((*random >> 33) % (uint64_t)bound);
}

#endif
