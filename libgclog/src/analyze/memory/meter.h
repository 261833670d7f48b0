/* Turns collections into readings of the heap and of metaspace. */
#ifndef ANALYZE_MEMORY_METER_H
#define ANALYZE_MEMORY_METER_H

#include "analyze/memory/gauge.h"
#include "jvm/traits.h"

/* A part of the log with no gap in it. */
struct stretch {
    double from;
    double to;
};

/* The limit of metaspace counts what is committed, which may be far more than is used. */
struct metaspace_use {
    double used_bytes;
    double committed_bytes;
};

/* Starts as all zeros but for the first two. Sizes are 0 until the log shows them. */
struct meter {
    const gclog_jvm *jvm;
    const struct collector_traits *traits;
    struct gauge heap;
    struct gauge metaspace;
    struct reading now; /* Places the latest event; has no size. */

    int64_t largest_capacity_bytes;
    int64_t first_capacity_bytes;
    int64_t survivor_capacity_bytes;
    double old_share; /* Of the capacity, where the generations have sizes of their own. */
    /* Where a log gives occupancy as a percentage, its fullest moment best shows the limit. */
    int64_t fullest_percent;
    int64_t fullest_bytes;
    struct metaspace_use first_metaspace;
    struct metaspace_use metaspace_now;
    int64_t metadata_collections;

    bool in_stretch;
    struct stretch stretch;
    struct stretch earlier_stretch; /* The latest that was long enough to judge by. */
    double longest_stretch;
};

void meter_observe(struct meter *meter, const gclog_event *event,
                   const struct collection *collection);
/* No trend crosses a gap: this is the latest stretch that is not short beside the longest. */
struct stretch meter_stretch(const struct meter *meter);

static inline bool has_clock(const struct meter *meter)
{
    return meter->jvm->clock != GCLOG_CLOCK_NONE;
}

#endif
