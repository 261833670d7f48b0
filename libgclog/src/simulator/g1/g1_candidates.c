/* The old regions that mixed collections will evacuate, most garbage first. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>
#include <string.h>

static int by_falling_liveness(const void *left, const void *right)
{
    const struct mixed_candidate *a = left, *b = right;
    if (a->live != b->live)
        return a->live < b->live ? 1 : -1;
    return a->region < b->region ? 1 : -1;
}

static int64_t tolerated_waste(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    return percent_of(g1_committed(heap) * g1->region_bytes, heap->config.heap_waste_percent);
}

static int64_t reclaimable(const struct mixed_candidate *candidate)
{
    return candidate->region->capacity - candidate->live;
}

/* The fullest regions cost the most and give the least, so some garbage is left in them. */
static void prune(gclog_heap *heap, size_t kept_at_least)
{
    struct g1_heap *g1 = heap->policy;
    int64_t allowance = tolerated_waste(heap);
    size_t pruned = 0;
    while (pruned + kept_at_least < g1->candidate_count &&
           (allowance -= reclaimable(&g1->candidates[pruned])) >= 0)
        pruned++;
    g1->candidate_count -= pruned;
    memmove(g1->candidates, g1->candidates + pruned, g1->candidate_count * sizeof *g1->candidates);
}

static int64_t share_of_one_pause(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    return divide_up((int64_t)g1->candidate_count, heap->config.mixed_count_target);
}

void g1_choose_candidates(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    int64_t live_limit = percent_of(g1->region_bytes, heap->config.mixed_live_percent);
    for (size_t i = 0; i < heap->space_count; i++) {
        struct space *region = &heap->spaces[i];
        int64_t live = region->used - g1->marking.garbage[i];
        if (region->role == ROLE_OLD && region != g1->old && !region->tracked && live < live_limit)
            g1->candidates[g1->candidate_count++] = (struct mixed_candidate){region, live};
    }
    qsort(g1->candidates, g1->candidate_count, sizeof *g1->candidates, by_falling_liveness);
    /* Before JDK 17 nothing is pruned ahead: mixed pauses stop when so little garbage is left. */
    bool ahead = heap->config.jdk >= JDK_17;
    int64_t share_of_all = share_of_one_pause(heap);
    prune(heap, ahead ? (size_t)share_of_all : 0);
    g1->min_mixed_regions = ahead ? share_of_one_pause(heap) : share_of_all;
    /* JDK 8 finds out only in the next pause that it has nothing to mix. */
    if (g1->candidate_count > 0 || heap->config.jdk == JDK_8)
        g1->phase = G1_BEFORE_MIXED;
    if (g1->candidate_count == 0)
        return;
    for (size_t i = 0; i < g1->candidate_count; i++)
        g1->candidates[i].region->tracked = true;
    heap_remember_anew(heap);
}

void g1_drop_candidates(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    while (g1->candidate_count > 0)
        g1->candidates[--g1->candidate_count].region->tracked = false;
    g1->phase = G1_YOUNG_ONLY;
}
