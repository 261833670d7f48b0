/* The arithmetic by which a JVM sizes things. */
#ifndef SIMULATOR_HEAP_HEAP_SIZES_H
#define SIMULATOR_HEAP_HEAP_SIZES_H

#include "base/common.h"

enum {
    OBJECT_ALIGNMENT = 8,
    GENERATION_ALIGNMENT = 64 * 1024
};

static inline int64_t round_down(int64_t value, int64_t unit)
{
    return value - value % unit;
}

static inline int64_t divide_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit;
}

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return divide_up(value, unit) * unit;
}

static inline int64_t clamp_i64(int64_t value, int64_t low, int64_t high)
{
    return max_i64(low, min_i64(value, high));
}

static inline int64_t percent_of(int64_t value, int64_t percent)
{
    return value * percent / 100;
}

/* The capacity of which that much is used when `free_percent` is free. */
static inline int64_t heap_capacity_for(int64_t used, int64_t free_percent)
{
    return used * 100 / max_i64(100 - free_percent, 1);
}

#endif
