/* The sizes of ZGC's pages, which its heap, its log and its fit all need. */
#ifndef SIMULATOR_ZGC_ZGC_SIZES_H
#define SIMULATOR_ZGC_ZGC_SIZES_H

#include "base/common.h"

#define ZGC_GRANULE (2 * MIB)

enum {
    /* An object takes at most this fraction of a small or medium page. */
    ZGC_OBJECTS_PER_PAGE = 8,
    ZGC_FIRST_JDK = 21,
    ZGC_JDK_25 = 25
};

static inline int64_t power_of_two_below(int64_t value)
{
    int64_t power = 1;
    while (power <= value / 2)
        power *= 2;
    return power;
}

/* 0 in a heap that is too small for them. */
static inline int64_t zgc_medium_page_bytes(int64_t heap_max_bytes)
{
    int64_t bytes = power_of_two_below(min_i64(heap_max_bytes / 32, 32 * MIB));
    return bytes > ZGC_GRANULE ? bytes : 0;
}

#endif
