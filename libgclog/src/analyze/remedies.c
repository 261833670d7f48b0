#include "analyze/remedies.h"

#include "base/jvm.h"

/* From here on, what is live leaves little of an old generation free. */
#define CROWDED_SHARE 0.6
/* With less than this share alive, a heap is large enough for a collector that pauses. */
#define ROOMY_SHARE (1.0 / 3)
/* The JVM's own memory, its threads and the system need the rest of a machine. */
#define MOST_HEAP_OF_MEMORY 0.7
#define FEWEST_TIMED_REQUESTS 3

void tell_advice(struct prose *advice, const struct summary *run, enum advice which)
{
    tell(advice, "%s", advice_for(&run->run->jvm, which));
}

bool has_advice(const struct summary *run, enum advice which)
{
    return *advice_for(&run->run->jvm, which);
}

bool leaks(const struct area_summary *area)
{
    return area->verdict == VERDICT_LEAKING ||
           (area->verdict == VERDICT_EXHAUSTED && area->pattern == PATTERN_LEAK);
}

bool heap_is_the_cause(const struct summary *run)
{
    const struct area_summary *heap = heap_of(run);
    return heap->verdict == VERDICT_EXHAUSTED ||
           (leaks(heap) && heap->live_bytes >= CROWDED_SHARE * heap->limit_bytes);
}

bool has_timed_requests(const struct summary *run)
{
    int64_t requests =
        run->symptoms[SYMPTOM_EXPLICIT].count + run->symptoms[SYMPTOM_UNEXPLAINED_FULL].count;
    return run->request_timer.count >= FEWEST_TIMED_REQUESTS &&
           run->request_timer.count >= requests / 2;
}

void advise_more_heap(struct prose *advice, const struct summary *run)
{
    double memory = known_or_nan(run->run->jvm.memory_bytes);
    double heap = known_or_nan(known_or(run->heap.max_bytes, run->heap.committed_bytes));
    if (heap >= MOST_HEAP_OF_MEMORY * memory)
        tell(advice,
             "The heap needs more room, but already takes %s of the %s of memory: give the JVM "
             "more memory first, or keep less.",
             SIZE(heap), SIZE(memory));
    else if (isnan(memory))
        tell(advice, "Raise -Xmx, if the machine has room.");
    else
        tell(advice, "Raise -Xmx; the machine has %s.", SIZE(memory));
}

static bool old_generation_is_cramped(const struct summary *run)
{
    double old = known_or_nan(run->heap.old_committed_bytes);
    return heap_of(run)->live_bytes >= old / 2 &&
           old <= known_or_nan(run->heap.committed_bytes) / 2;
}

/* A collector that works beside the application needs room for all that is allocated meanwhile. */
static bool has_room_to_spare(const struct summary *run)
{
    return !run->traits->low_latency && known_or_nan(run->heap.most_old_live_bytes) <
                                            ROOMY_SHARE * known_or_nan(run->heap.old_limit_bytes);
}

void advise_headroom(struct prose *advice, const struct summary *run)
{
    const struct heap_summary *heap = &run->heap;
    if (heap_is_the_cause(run)) {
        tell(advice, FOLLOWS_FROM_THE_HEAP);
    } else if (known_or_nan(heap->committed_bytes) <= known_or_nan(heap->max_bytes) / 2) {
        tell(advice, "The heap never grew past %s of the %s allowed: raise -Xms.",
             SIZE(heap->committed_bytes), SIZE(heap->max_bytes));
    } else if (old_generation_is_cramped(run)) {
        tell(advice, "The old generation has only %s of the heap: %s",
             SIZE(heap->old_committed_bytes), advice_for(&run->run->jvm, ADVICE_LARGER_OLD));
    } else {
        if (has_room_to_spare(run))
            tell(advice, "The heap is not too small: at most %s stays alive.",
                 SIZE(heap->most_old_live_bytes));
        else
            advise_more_heap(advice, run);
        tell_advice(advice, run, ADVICE_HEADROOM);
    }
}

void advise_on_full_collections(struct prose *advice, const struct summary *run)
{
    advise_headroom(advice, run);
    if (!heap_is_the_cause(run) && !run->traits->avoids_full_collections)
        tell_advice(advice, run, ADVICE_SHORTER_FULL);
}

void advise_on_requests(struct prose *advice, const struct summary *run)
{
    bool can_be_concurrent = run->pauses.by_kind[GCLOG_PAUSE_FULL].count > 0 &&
                             has_advice(run, ADVICE_CONCURRENT_EXPLICIT);
    if (has_timed_requests(run))
        tell_advice(advice, run, ADVICE_REQUEST_TIMER);
    else
        tell(advice, "Find what calls System.gc().");
    tell_advice(advice, run,
                can_be_concurrent ? ADVICE_CONCURRENT_EXPLICIT : ADVICE_IGNORE_EXPLICIT);
}

void advise_on_metadata(struct prose *advice, const struct summary *run)
{
    bool permanent = run->symptoms[SYMPTOM_PERMANENT_FULL].count > 0;
    tell_advice(advice, run,
                permanent ? ADVICE_LARGER_PERMANENT_GENERATION : ADVICE_INITIAL_METASPACE);
}

void advise_on_operation(struct prose *advice, const struct summary *run, const char *operation)
{
    if (!operation)
        tell_advice(advice, run, ADVICE_LOG_OPERATIONS);
    tell(
        advice,
        "Heap dumps, thread dumps, profilers, agents and a blocked log file are the usual causes.");
}
