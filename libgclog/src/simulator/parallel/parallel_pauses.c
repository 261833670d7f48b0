/* Parallel's two kinds of pause, and what the size policy learns from each. */
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"
#include "simulator/parallel/parallel_heap.h"

enum {
    /* So many full collections in a row past the limit end in an OutOfMemoryError. */
    OVERHEAD_COLLECTIONS = 5,
    LAST_JDK_THAT_RESIZES_FOR_METADATA = 8
};

/* A worker copies so many times as slowly as Serial, as it claims objects and shares its work. */
static const double copying_slowness = 3;
/* Waking the workers and waiting for the last, as a share of a young pause's fixed cost. */
static const double rallying_share = 1.5;

static void begin_pause(gclog_heap *heap, gclog_collection *pause, gclog_pause_kind kind,
                        gclog_cause cause)
{
    heap_begin_pause(heap, pause, kind, cause);
    pause->workers = active_workers(&heap->config, pause->before.heap.capacity);
}

static bool is_timed(const gclog_heap *heap, gclog_cause cause)
{
    return cause != GCLOG_CAUSE_SYSTEM_GC || heap->config.sizing.heeds_system_gc;
}

/* A collection that no full generation has brought on says little about the generations' sizes. */
static bool guides_sizes(const gclog_heap *heap, gclog_cause cause)
{
    bool for_metadata = cause == GCLOG_CAUSE_METADATA || cause == GCLOG_CAUSE_METADATA_LAST_RESORT;
    return for_metadata ? heap->config.jdk <= LAST_JDK_THAT_RESIZES_FOR_METADATA
                        : is_timed(heap, cause);
}

static int64_t eden_limit(const struct generations *spaces, int64_t young_limit)
{
    return young_limit - spaces->from->capacity - spaces->to->capacity;
}

/* Where free ratios hold old back, young keeps in proportion to it. */
static int64_t young_limit(const gclog_heap *heap)
{
    const gclog_heap_config *config = &heap->config;
    const struct generations *spaces = heap->policy;
    bool follows_old = config->min_free_percent > 0 || config->max_free_percent < 100;
    return follows_old ? min_i64(spaces->old->capacity / config->new_ratio, config->young_max_bytes)
                       : config->young_max_bytes;
}

static void adapt_after_young(gclog_heap *heap, gclog_collection *pause)
{
    struct parallel_heap *parallel = heap->policy;
    struct generations *spaces = &parallel->spaces;
    struct size_policy *sizes = &parallel->sizes;
    /* What overflowed would have survived too. */
    int64_t overflow = spaces->survivor_overflowed ? pause->promoted_bytes : 0;
    average_add(&sizes->survived, (double)(spaces->from->used + overflow));
    int step = size_policy_plan_survivors(sizes, spaces->survivor_overflowed, young_limit(heap));
    int64_t threshold = spaces->tenuring_threshold + step;
    if (threshold >= 1 && threshold <= min_i64(heap->config.max_tenuring_threshold, MARK_AGE_MASK))
        spaces->tenuring_threshold = threshold;
    pause->tenuring_threshold = spaces->tenuring_threshold;
    pause->desired_survivor_bytes = sizes->wanted_survivor;
    if (guides_sizes(heap, pause->cause)) {
        size_policy_plan_eden(sizes, spaces->eden, eden_limit(spaces, young_limit(heap)),
                              heap->now_ns);
        size_policy_fade_young_growth(sizes);
    }
    parallel_resize_young(heap);
}

bool parallel_collect_young(gclog_heap *heap, gclog_cause cause)
{
    struct parallel_heap *parallel = heap->policy;
    struct generations *spaces = &parallel->spaces;
    int64_t old_limit = heap->config.jdk >= FIRST_JDK_THAT_COUNTS_UNCOMMITTED
                            ? spaces->old_max
                            : spaces->old->capacity;
    if (old_limit == spaces->old->used || !promotion_is_safe(spaces, old_limit - spaces->old->used))
        return false;
    gclog_collection pause;
    begin_pause(heap, &pause, GCLOG_PAUSE_YOUNG, cause);
    bool done = generations_scavenge(heap, &pause, copying_slowness);
    if (pause.workers > 1) {
        int64_t ns = heap_noisy_ns(heap, rallying_share * heap->config.costs.young.fixed_ns);
        pause.phase_ns[0] += ns;
        pause.cpu_ns += ns;
    }
    size_policy_time_pause(&parallel->sizes.young, heap->now_ns, pause_duration_ns(&pause),
                           is_timed(heap, cause));
    if (done) {
        generations_swap_survivors(spaces);
        average_add(&spaces->promotion, (double)pause.promoted_bytes);
        parallel->sizes.overhead_count = 0;
        if (heap->config.sizing.enabled)
            adapt_after_young(heap, &pause);
    }
    heap_end_pause(heap, &pause, heap->next_gc_id++);
    return done;
}

static void check_overhead(gclog_heap *heap, int64_t eden_limit)
{
    struct parallel_heap *parallel = heap->policy;
    struct size_policy *sizes = &parallel->sizes;
    bool past = heap->config.sizing.overhead_limit &&
                size_policy_sees_overhead(sizes, &parallel->spaces, eden_limit);
    sizes->overhead_count = past ? sizes->overhead_count + 1 : 0;
    if (sizes->overhead_count == OVERHEAD_COLLECTIONS) {
        parallel->overhead_exceeded = true;
        sizes->overhead_count = 0;
    }
}

static void adapt_after_full(gclog_heap *heap, gclog_cause cause)
{
    struct parallel_heap *parallel = heap->policy;
    struct generations *spaces = &parallel->spaces;
    /* This lets the other survivor space move, as after a young collection. */
    if (spaces->from->used == 0)
        generations_swap_survivors(spaces);
    int64_t limit = eden_limit(spaces, heap->config.young_max_bytes);
    size_policy_plan_eden(&parallel->sizes, spaces->eden, limit, heap->now_ns);
    parallel_resize_old(heap, size_policy_plan_old(&parallel->sizes, spaces, heap->now_ns));
    if (cause != GCLOG_CAUSE_SYSTEM_GC)
        check_overhead(heap, limit);
    parallel_resize_young(heap);
}

/* Survivors that old cannot take stay in their space, unless eden is left with objects anyway. */
static void compact(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                    int64_t dead_allowance)
{
    const struct generations *spaces = heap->policy;
    int64_t eden_capacity = spaces->eden->capacity;
    if (spaces->old->live + dead_allowance + spaces->eden->live <= spaces->old->capacity)
        spaces->eden->capacity = 0;
    generations_compact(heap, pause, live, dead_allowance);
    spaces->eden->capacity = eden_capacity;
}

void parallel_collect_all(gclog_heap *heap, gclog_cause cause, bool last_resort)
{
    struct parallel_heap *parallel = heap->policy;
    gclog_collection pause;
    begin_pause(heap, &pause, GCLOG_PAUSE_FULL, cause);
    /* The overhead limit, too, tries everything before it gives up. */
    last_resort |= parallel->sizes.overhead_count == OVERHEAD_COLLECTIONS - 1;
    pause.flags |= last_resort ? GCLOG_LAST_RESORT : 0;
    gclog_tally live = heap_trace_clearing(heap, last_resort);
    bool thorough = last_resort || cause == GCLOG_CAUSE_SYSTEM_GC;
    compact(heap, &pause, live, parallel_dead_allowance(heap, live.bytes, thorough));
    size_policy_time_pause(&parallel->sizes.old, heap->now_ns, pause_duration_ns(&pause),
                           guides_sizes(heap, cause));
    if (heap->config.sizing.enabled && guides_sizes(heap, cause))
        adapt_after_full(heap, cause);
    heap_end_pause(heap, &pause, heap->next_gc_id++);
}
