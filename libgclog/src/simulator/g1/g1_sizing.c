/* How much of its heap G1 commits. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"

#include <math.h>

enum {
    PAUSES_BEFORE_GROWTH = 4
};

void g1_resize(gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    const gclog_heap_config *config = &heap->config;
    int64_t committed = g1_committed(heap), occupied = committed - heap->spaces_in[ROLE_FREE];
    if (config->jdk >= JDK_21)
        occupied -= heap->spaces_in[ROLE_EDEN];
    int64_t used = occupied * g1->region_bytes;
    int64_t least = divide_up(heap_capacity_for(used, config->min_free_percent), g1->region_bytes);
    int64_t most = divide_up(
        max_i64(heap_capacity_for(used, config->max_free_percent), config->heap_min_bytes),
        g1->region_bytes);
    if (committed < least)
        g1_commit(heap, least - committed);
    else if (committed > most && config->max_free_percent < 100)
        g1_uncommit(heap, committed - most);
}

/* The share of time that GCTimeRatio allows to pauses. */
static double time_budget(const gclog_heap *heap)
{
    return 1 / (1 + (double)heap->config.gc_time_ratio);
}

/* A heap of less than half its largest size allows them less, and so grows sooner. */
static double budget_at_this_size(const gclog_heap *heap)
{
    static const double least = 0.01;
    double share = 2 * (double)g1_committed(heap) / (double)heap->space_count;
    return share <= 1 ? fmax(least, share * time_budget(heap)) : time_budget(heap);
}

/* A step is a share of what is left, and at most doubles the heap. */
static void grow_by_steps(gclog_heap *heap, double steps)
{
    double left = (double)(heap->spaces_in[ROLE_UNCOMMITTED] * heap->config.expand_percent) / 100;
    g1_commit(heap, max_i64((int64_t)ceil(steps * fmin(left, (double)g1_committed(heap))), 1));
}

/* From a fifth of a step for a slight excess, to two for several times the budget. */
static double steps_for(double excess_in_budgets)
{
    static const double fewest = 0.2, most = 2, more_than_one_from = 1.5;
    if (excess_in_budgets <= more_than_one_from)
        return fmin(fmax(excess_in_budgets, fewest), 1);
    return fmin(1 + (excess_in_budgets - more_than_one_from) / 2, most);
}

static void grow_for(gclog_heap *heap, double excess)
{
    int64_t initial = heap->config.heap_initial_bytes / heap->config.region_bytes;
    if (g1_committed(heap) * 4 < initial)
        g1_commit(heap, divide_up(initial - g1_committed(heap), 2));
    else
        grow_by_steps(heap, steps_for(excess / time_budget(heap)));
}

/* Whether the window is still open. */
static bool judge_window(gclog_heap *heap, struct g1_overhead *overhead)
{
    double budget = budget_at_this_size(heap);
    if (overhead->latest > budget) {
        overhead->pauses_over_budget++;
        overhead->sum_over_budget += overhead->latest;
    }
    bool often = overhead->pauses_over_budget == PAUSES_BEFORE_GROWTH;
    bool closing = overhead->pauses_in_window++ == G1_PAUSE_HISTORY;
    if (closing && (often || overhead->recent > budget))
        grow_for(heap, overhead->recent - budget);
    else if (often)
        grow_for(heap, overhead->sum_over_budget / PAUSES_BEFORE_GROWTH - budget);
    return overhead->pauses_over_budget > 0 && !often && !closing;
}

void g1_grow_if_overworked(gclog_heap *heap)
{
    struct g1_overhead *overhead = &((struct g1_heap *)heap->policy)->overhead;
    if (heap->config.jdk == JDK_8) {
        if (overhead->recent > time_budget(heap))
            grow_by_steps(heap, 1);
    } else if (heap->spaces_in[ROLE_UNCOMMITTED] == 0 || !judge_window(heap, overhead)) {
        overhead->pauses_in_window = overhead->pauses_over_budget = 0;
        overhead->sum_over_budget = 0;
    }
}

static void note_pause(gclog_heap *heap, const gclog_collection *pause)
{
    struct g1_overhead *overhead = &((struct g1_heap *)heap->policy)->overhead;
    size_t oldest = (size_t)(overhead->pause_count++ % G1_PAUSE_HISTORY);
    size_t previous = (oldest + G1_PAUSE_HISTORY - 1) % G1_PAUSE_HISTORY;
    int64_t ns = pause_duration_ns(pause), end_ns = heap->now_ns + ns, sum_ns = 0;
    double span_ns = (double)max_i64(end_ns - overhead->pauses[oldest].end_ns, 1);
    /* JDK 11 holds a pause against the mean time between pauses. */
    double interval_ns = heap->config.jdk >= JDK_17
                             ? (double)max_i64(end_ns - overhead->pauses[previous].end_ns, 1)
                             : span_ns / (double)min_i64(overhead->pause_count, G1_PAUSE_HISTORY);
    overhead->pauses[oldest].end_ns = end_ns;
    overhead->pauses[oldest].duration_ns = ns;
    if (heap->config.jdk < JDK_17 && pause->kind == GCLOG_PAUSE_FULL)
        return;
    for (size_t i = 0; i < G1_PAUSE_HISTORY; i++)
        sum_ns += overhead->pauses[i].duration_ns;
    overhead->latest = (double)ns / interval_ns;
    overhead->recent = (double)sum_ns / span_ns;
}

void g1_end_pause(gclog_heap *heap, gclog_collection *pause, int64_t gc_id)
{
    struct g1_heap *g1 = heap->policy;
    bool of_marking = pause->kind == GCLOG_PAUSE_REMARK || pause->kind == GCLOG_PAUSE_CLEANUP;
    if (!(pause->flags & GCLOG_EVACUATION_FAILED) && (!of_marking || heap->config.jdk >= JDK_17))
        note_pause(heap, pause);
    heap_end_pause(heap, pause, gc_id);
    if (!of_marking)
        g1->last_collection_ns = heap->now_ns;
}
