/*
 * ZGC: all its figures are on its cycles. In generational mode a detailed log tells of each
 * collection twice: in a table for each generation, and then in a summary.
 */
#include "base/common.h"
#include "jvm/advice.h"
#include "jvm/measure.h"

/* Up to this JDK it keeps a medium and a small page for itself. */
#define LAST_JDK_WITH_RESERVE 13
#define RESERVE_BYTES (34 * MIB)

struct zgc_memo {
    int64_t young_live_known;
    int64_t young_live_bytes; /* Found by the young half of the latest major collection. */
    int64_t young_told;       /* A table gave a better live set than the summary will. */
    int64_t old_told;
};
ASSERT_FITS_MEMO(struct zgc_memo);

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    (void)pause;
    if (!interpreter->jvm->generational)
        collection->scope = SCOPE_HEAP;
    collection->principal = false;
}

/* What marking found leaves out all that was allocated while the cycle ran. */
static void measure_marked(struct zgc_memo *memo, const gclog_cycle *cycle,
                           struct collection *collection)
{
    bool young = collection->scope == SCOPE_YOUNG;
    collection->examined_old = !young;
    if (!cycle->within_collection) {
        int64_t *told = young ? &memo->young_told : &memo->old_told;
        collection->repeats = *told;
        if (!*told)
            collection->live_bytes = known_or(cycle->live_bytes, cycle->heap.after);
        *told = false;
    } else if (young) {
        collection->live_bytes = known_difference(cycle->heap.after, cycle->allocated_bytes);
        memo->young_told = gclog_known(collection->live_bytes);
        memo->young_live_known = gclog_known(cycle->live_bytes);
        memo->young_live_bytes = cycle->live_bytes;
    } else {
        if (memo->young_live_known)
            collection->live_bytes = known_sum(cycle->live_bytes, memo->young_live_bytes);
        memo->old_told = gclog_known(collection->live_bytes);
    }
}

static void measure_flow(struct interpreter *interpreter, const gclog_cycle *cycle,
                         struct collection *collection)
{
    struct occupancy *last = &interpreter->memory.last;
    collection->allocation_estimated = true;
    /* The old table's allocation is not the application's. It frees between two young cycles. */
    if (collection->scope != SCOPE_OLD && gclog_known(cycle->allocated_bytes))
        measure_allocation(interpreter,
                           known_sum(heap_growth(interpreter, collection), cycle->allocated_bytes),
                           collection);
    else if (cycle->within_collection && gclog_known(last->total))
        last->total -= known_or(cycle->reclaimed_bytes, 0);
    collection->promoted_bytes = cycle->promoted_bytes;
    collection->promotes = gclog_known(cycle->promoted_bytes);
    if (collection->promotes)
        collection->tenuring_threshold = cycle->tenuring_threshold;
}

static bool read_cycle(struct interpreter *interpreter, const gclog_event *event,
                       struct collection *collection)
{
    if (event->type != GCLOG_EVENT_CYCLE)
        return false;
    const gclog_cycle *cycle = &event->cycle;
    if (cycle->flags & GCLOG_YOUNG_GENERATION)
        collection->scope = SCOPE_YOUNG;
    else
        collection->scope = cycle->within_collection ? SCOPE_OLD : SCOPE_HEAP;
    collection->principal = !cycle->within_collection;
    measure_heap(&cycle->heap, collection);
    collection->collected = collection->has_sizes;
    if (collection->has_sizes)
        measure_flow(interpreter, cycle, collection);
    if (cycle->aborted)
        return true;
    measure_marked(MEMO_OF(interpreter, struct zgc_memo), cycle, collection);
    collection->metaspace_bytes = cycle->metaspace_bytes;
    collection->metaspace_committed_bytes = cycle->metaspace_committed_bytes;
    return true;
}

static void adjust(struct collector_traits *traits, const gclog_jvm *jvm)
{
    if (known_or(jvm->jdk, INT64_MAX) <= LAST_JDK_WITH_RESERVE)
        traits->reserved_bytes = RESERVE_BYTES;
}

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, MORE_CONCURRENT_THREADS},
    {ADVICE_HEADROOM_FOR_STALLS,
     "Generational ZGC, which a flag has turned off, copes with a higher allocation rate.",
     .since_jdk = 23, .single_generation = true},
    {ADVICE_HEADROOM_FOR_STALLS, "-XX:+ZGenerational copes with a higher allocation rate.",
     .since_jdk = 21, .single_generation = true},
    {ADVICE_GET_HISTOGRAMS, "To see which type is growing, " SAVE_HISTOGRAMS_BY_HAND},
    {ADVICE_OWN_TIMER, "-XX:ZCollectionInterval sets how often.", .single_generation = true},
    {ADVICE_OWN_TIMER,
     "-XX:ZCollectionIntervalMajor and -XX:ZCollectionIntervalMinor set how often."},
    {ADVICE_END},
};

const struct collector_traits zgc_traits = {
    .name = "ZGC",
    .read_pause = read_pause,
    .read_other = read_cycle,
    .adjust = adjust,
    .advice = advice,
    .low_latency = true,
    .never_collects_fully = true,
    .full_share = {0.86, 0.95, 1.03},
    .allocation_needs_detail = true,
};
