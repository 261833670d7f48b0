/* Turns collections into readings of the heap and of metaspace. */
#ifndef ANALYZE_MEMORY_METER_H
#define ANALYZE_MEMORY_METER_H

#include "analyze/memory/floor.h"
#include "analyze/memory/memory_summary.h"
#include "analyze/memory/work_curve.h"
#include "analyze/stats/interval_union.h"

/* The limit of metaspace counts what is committed, which may be far more than is used. */
struct metaspace_use {
    double used_bytes;
    double committed_bytes;
};

/* Starts as all zeros but for the first two. Sizes are 0 until the log shows them. */
struct meter {
    const gclog_jvm *jvm;
    const struct collector_traits *traits;
    struct floor floors[AREA_COUNT];
    struct series history; /* Every reading of the heap. */
    struct work_curve work;
    struct interval_union concurrent_work;
    struct reading now; /* Places the latest event; has no size. */
    bool knows_allocation;
    double left_bytes; /* By the latest collection, until it does. */
    bool has_begun;
    double first_at;

    int64_t largest_capacity_bytes;
    int64_t lowered_limit_bytes; /* The JVM could not commit more, and will not try again. */
    int64_t first_capacity_bytes;
    int64_t survivor_capacity_bytes;
    double old_share; /* Of the capacity, where the generations have sizes of their own. */
    /* Where a log gives occupancy as a percentage, its fullest moment best shows the limit. */
    int64_t fullest_percent;
    int64_t fullest_bytes;
    /* The largest step by which a pause left more in humongous objects than the one before. */
    struct {
        int64_t latest_bytes;
        int64_t step_bytes;
        double step_at;
        int growing_steps; /* How many have been a good deal larger, and later, than the last. */
    } humongous;
    struct metaspace_use first_metaspace;
    struct metaspace_use fullest_metaspace;
    int64_t latest_metaspace_bytes;
    int64_t metadata_collections;
    double last_metadata_at; /* Of the latest such collection. */
};

void meter_observe(struct meter *meter, const gclog_event *event,
                   const struct collection *collection);

/* Whether an array seems to be copied to an ever larger one, as that of a list that leaks is. */
bool has_growing_array(const struct meter *meter);

static inline bool has_clock(const struct meter *meter)
{
    return meter->jvm->clock != GCLOG_CLOCK_NONE;
}

#endif
