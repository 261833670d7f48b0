/* How Parallel finds room for an object, and which collections it tries for that. */
#include "simulator/parallel/parallel_heap.h"
#include "simulator/heap/heap_pauses.h"

enum {
    MOST_SPILLS = 63
};

static bool parallel_open(gclog_heap *heap)
{
    const gclog_adaptive_sizing *sizing = &heap->config.sizing;
    if (!generations_open(heap, sizeof(struct parallel_heap), SPACE_ALIGNMENT,
                          sizing->weight_percent))
        return false;
    struct parallel_heap *parallel = heap->policy;
    struct generations *spaces = &parallel->spaces;
    parallel_lay_out(heap);
    size_policy_init(&parallel->sizes, &heap->config, spaces);
    if (sizing->enabled)
        spaces->tenuring_threshold =
            min_i64(spaces->tenuring_threshold, sizing->initial_tenuring_threshold);
    return true;
}

static bool is_reworked(const gclog_heap *heap)
{
    return heap->config.jdk >= REWORKED_JDK;
}

static void collect_both(gclog_heap *heap, gclog_cause cause, bool last_resort)
{
    if (!is_reworked(heap) && heap->config.sizing.scavenge_before_full)
        parallel_collect_young(heap, cause);
    parallel_collect_all(heap, cause, last_resort);
}

static void parallel_collect_fully(gclog_heap *heap, gclog_cause cause)
{
    collect_both(heap, cause, cause == GCLOG_CAUSE_METADATA_LAST_RESORT);
}

/* Returns whether it came to a full collection. */
static bool collect_for_room(gclog_heap *heap)
{
    const struct generations *spaces = heap->policy;
    bool done = parallel_collect_young(heap, GCLOG_CAUSE_ALLOCATION_FAILURE);
    bool next_fits = average_padded(&spaces->promotion) <= (double)space_free(spaces->old);
    if (done && (next_fits || heap->config.jdk > LAST_JDK_THAT_LOOKS_AHEAD))
        return false;
    parallel_collect_all(
        heap, is_reworked(heap) ? GCLOG_CAUSE_ALLOCATION_FAILURE : GCLOG_CAUSE_ERGONOMICS, false);
    return true;
}

static void parallel_collect_some(gclog_heap *heap)
{
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    collect_for_room(heap);
    heap_leave_safepoint(heap);
}

static bool is_too_large_for_eden(const struct generations *spaces, int64_t size)
{
    return size >= spaces->eden->capacity / 2;
}

/* Old grows as far as it can for an object, even if that is not enough. */
static bool claim_old(gclog_heap *heap, const struct allocation_request *request,
                      struct allocation_grant *grant)
{
    const struct generations *spaces = heap->policy;
    if (generations_claim_old(heap, request, grant))
        return true;
    spaces->old->capacity = spaces->old_max;
    return false;
}

static bool claim_some_in_old(gclog_heap *heap, struct allocation_request request, int64_t most,
                              struct allocation_grant *grant)
{
    request.wanted = min_i64(request.wanted, most * request.size);
    return claim_old(heap, &request, grant);
}

static bool claim_without_collecting(gclog_heap *heap, const struct allocation_request *request,
                                     struct allocation_grant *grant)
{
    struct parallel_heap *parallel = heap->policy;
    if (space_grant(heap, parallel->spaces.eden, request, grant))
        return true;
    if (is_too_large_for_eden(&parallel->spaces, request->size))
        return claim_some_in_old(heap, *request, 1, grant);
    if (parallel->spills_left == 0 ||
        !claim_some_in_old(heap, *request, parallel->spills_left, grant))
        return false;
    parallel->spills_left -= grant->bytes / request->size;
    return true;
}

static void collect_before_rework(gclog_heap *heap, int64_t size)
{
    struct parallel_heap *parallel = heap->policy;
    const struct space *eden = parallel->spaces.eden;
    if (!collect_for_room(heap) && space_free(eden) < size)
        collect_both(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, false);
    /* Or else each small object would take a full collection of its own. */
    bool spills = space_free(eden) < size && !is_too_large_for_eden(&parallel->spaces, size);
    parallel->spills_left = spills ? MOST_SPILLS : 0;
}

/* The overhead limit refuses an object even if there is room for it. */
static bool claim_after_collecting(gclog_heap *heap, const struct allocation_request *request,
                                   struct allocation_grant *grant)
{
    const struct parallel_heap *parallel = heap->policy;
    return !parallel->overhead_exceeded &&
           (space_grant(heap, parallel->spaces.eden, request, grant) ||
            claim_some_in_old(heap, *request, 1, grant));
}

static bool collect_and_claim(gclog_heap *heap, const struct allocation_request *request,
                              struct allocation_grant *grant)
{
    struct parallel_heap *parallel = heap->policy;
    parallel->overhead_exceeded = false;
    if (!is_reworked(heap))
        collect_before_rework(heap, request->size);
    else if (is_too_large_for_eden(&parallel->spaces, request->size))
        parallel_collect_all(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, false);
    else
        collect_for_room(heap);
    bool granted = claim_after_collecting(heap, request, grant);
    if (!granted && !parallel->overhead_exceeded) {
        collect_both(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, true);
        granted = claim_after_collecting(heap, request, grant);
    }
    if (heap->totals.exhausted == GCLOG_MEMORY_NONE)
        heap->totals.overhead_limit_exceeded = parallel->overhead_exceeded;
    return granted;
}

static bool parallel_claim(gclog_heap *heap, const struct allocation_request *request,
                           struct allocation_grant *grant)
{
    if (claim_without_collecting(heap, request, grant))
        return true;
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    bool granted = collect_and_claim(heap, request, grant);
    heap_leave_safepoint(heap);
    return granted;
}

const struct heap_policy parallel_policy = {
    .resolve = parallel_resolve,
    .open = parallel_open,
    .close = generations_close,
    .claim = parallel_claim,
    .collect_some = parallel_collect_some,
    .collect_fully = parallel_collect_fully,
    .measure = generations_measure,
    .look_ahead = generations_look_ahead,
    .claim_old = generations_claim_old,
    .is_jvm = true,
};
