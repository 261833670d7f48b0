/* The Parallel collector: Serial's spaces, collected by many workers and sized as it goes. */
#ifndef SIMULATOR_PARALLEL_PARALLEL_HEAP_H
#define SIMULATOR_PARALLEL_PARALLEL_HEAP_H

#include "simulator/heap/heap.h"
#include "simulator/parallel/size_policy.h"

/* Each JDK is taken as one of its late updates. The first releases of 17 and 21 behaved as 11. */
enum {
    /* It runs a full collection as soon as a young one has left old too full for the next. */
    LAST_JDK_THAT_LOOKS_AHEAD = 11,
    /* It lets a young collection grow old, and no longer runs a full one for that. */
    FIRST_JDK_THAT_COUNTS_UNCOMMITTED = 21,
    /* It has no cause Ergonomics, no young pause before a full one, and other phases. */
    REWORKED_JDK = 25
};

struct parallel_heap {
    struct generations spaces;
    struct size_policy sizes;
    int64_t full_collections;
    int64_t last_thorough; /* The number of the last full collection that left no dead space. */
    /* Objects that may still go straight to old, as the last collection left no room in eden. */
    int64_t spills_left;
    bool overhead_exceeded;
};

/* parallel_spaces.c */
gclog_status parallel_resolve(gclog_heap_config *config, gclog_error *error);
void parallel_lay_out(gclog_heap *heap);
/* As near to the policy's wishes as the limits and the objects in from-space allow. */
void parallel_resize_young(gclog_heap *heap);
void parallel_resize_old(gclog_heap *heap, int64_t capacity);

/* parallel_pauses.c */
/* False if it was not worth trying, or if promotion failed. */
bool parallel_collect_young(gclog_heap *heap, gclog_cause cause);
void parallel_collect_all(gclog_heap *heap, gclog_cause cause, bool last_resort);

/* dense_prefix.c: after a trace, the garbage that may stay at the start of old. */
int64_t parallel_dead_allowance(gclog_heap *heap, int64_t live_bytes, bool thorough);

#endif
