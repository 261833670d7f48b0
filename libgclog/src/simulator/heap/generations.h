/* What Serial and Parallel share: eden and two survivors that are copied, and an old space. */
#ifndef SIMULATOR_HEAP_GENERATIONS_H
#define SIMULATOR_HEAP_GENERATIONS_H

#include "simulator/heap/padded_average.h"
#include "simulator/heap/space.h"

/* It is the first member of the collector's own state, `heap->policy`. */
struct generations {
    struct space *eden, *from, *to, *old;
    int64_t young_committed; /* Parallel leaves gaps between the three spaces. */
    int64_t old_max;
    int64_t old_step; /* Old grows on demand by multiples of this. */
    int64_t tenuring_threshold;
    bool survivor_overflowed; /* In the last young collection. */
    struct padded_average promotion;
};

/*
 * Makes `heap->policy`, of `policy_bytes` that start out as zeros, and its four empty spaces. The
 * caller places them. NULL without memory.
 */
struct generations *generations_open(gclog_heap *heap, size_t policy_bytes, int64_t old_step,
                                     int64_t promotion_weight_percent);
void generations_close(gclog_heap *heap);

/* Makes room for as much of `wanted` as it may. False if that is less than `size`. */
bool generations_expand_old(struct generations *spaces, int64_t size, int64_t wanted);
bool generations_claim_old(gclog_heap *heap, const struct allocation_request *request,
                           struct allocation_grant *grant);
/* Whether so much room in old takes all of young, or at least the usual promotion. */
bool promotion_is_safe(const struct generations *spaces, int64_t room);

/*
 * Copies what is reachable in eden and from-space, and charges the pause for it. The survivors
 * have not changed places yet. False if promotion failed, and objects stayed where they were.
 */
bool generations_scavenge(gclog_heap *heap, gclog_collection *pause, double slowness);
void generations_swap_survivors(struct generations *spaces);
/* After a trace, slides all that is live towards old, and charges the pause for both. */
void generations_compact(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                         int64_t dead_allowance);

void generations_measure(const gclog_heap *heap, gclog_heap_state *state);
void generations_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook);

#endif
