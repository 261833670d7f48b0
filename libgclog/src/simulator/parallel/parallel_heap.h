/* The Parallel collector: Serial's spaces, collected by many workers and sized as it goes. */
#ifndef SIMULATOR_PARALLEL_PARALLEL_HEAP_H
#define SIMULATOR_PARALLEL_PARALLEL_HEAP_H

#include "simulator/heap/heap.h"
#include "simulator/parallel/size_policy.h"

enum {
    /*
     * It counts old's uncommitted room before a young collection, has no Ergonomics collection,
     * runs no young one before a full one, and has a simpler rule for dead space.
     */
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
