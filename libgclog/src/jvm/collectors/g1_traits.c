/* G1: a heap of regions, marked concurrently and evacuated in pauses. */
#include "base/common.h"
#include "jvm/advice.h"
#include "jvm/measure.h"

enum {
    /* From this JDK on, the last resort moves humongous objects, and regions may be larger. */
    FLEXIBLE_JDK = 21
};

struct g1_memo {
    int64_t owed_bytes;
};
ASSERT_FITS_MEMO(struct g1_memo);

/* Region counts are coarser than the summary, and leave out the humongous pool. */
static struct occupancy occupancy_in_regions(int64_t total, int64_t young, int64_t old)
{
    return (struct occupancy){total, young, known_or(old, known_difference(total, young))};
}

/*
 * Before unified logging, the old pool is the heap less young: it holds the humongous objects, and
 * the rounding of survivors to regions and of figures such as "12.3G". A fall within that rounding
 * is owed by the next rise; a larger one is eager reclaim.
 */
static void estimate_legacy_promotion(struct interpreter *interpreter, const gclog_pause *pause,
                                      struct collection *collection)
{
    struct g1_memo *memo = MEMO_OF(interpreter, struct g1_memo);
    int64_t growth = old_growth(pause, collection);
    int64_t rounding = (collection->before.total >= 10 * GIB ? GIB / 10 : 0) +
                       known_or(interpreter->jvm->region_bytes, MIB);
    if (pause->kind != GCLOG_PAUSE_YOUNG)
        memo->owed_bytes = 0;
    collection->promotion_estimated = true;
    if (growth < -rounding)
        return;
    growth -= memo->owed_bytes;
    memo->owed_bytes = min_i64(max_i64(-growth, 0), rounding);
    collection->promoted_bytes = max_i64(growth, 0);
}

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    const gclog_pool *heap = &pause->heap, *young = &pause->young, *old = &pause->old;
    measure_heap(heap, collection);
    measure_live(interpreter, pause, collection);
    if (!collection->has_sizes)
        return;
    collection->before = occupancy_in_regions(heap->before, young->before, old->before);
    collection->after = occupancy_in_regions(heap->after, young->after, old->after);
    collection->collected = pause->kind <= GCLOG_PAUSE_FULL;
    measure_allocation(interpreter, heap_growth(interpreter, collection), collection);
    measure_promotion(interpreter, pause, collection);
    /* A region that it fails to evacuate becomes old, garbage and all. */
    collection->promotion_estimated = collection->failures & FAILED_EVACUATION;
    if (collection->promotes && interpreter->jvm->format != GCLOG_FORMAT_UNIFIED)
        estimate_legacy_promotion(interpreter, pause, collection);
}

static void adjust(struct collector_traits *traits, const gclog_jvm *jvm)
{
    traits->logs_humongous = jvm->format == GCLOG_FORMAT_UNIFIED;
    traits->last_resort_moves_humongous =
        traits->logs_humongous && known_or(jvm->jdk, FLEXIBLE_JDK) >= FLEXIBLE_JDK;
    traits->largest_region_bytes = jvm->jdk >= FLEXIBLE_JDK ? 512 * MIB : 32 * MIB;
}

#define LARGER_REGIONS(flag)                                                                       \
    "A larger -XX:G1HeapRegionSize may make them ordinary; " flag                                  \
    " logs their sizes, and then `gclog humongous` says which."
#define SPLIT_ARRAYS "Split the largest arrays, or raise -Xmx or -XX:G1HeapRegionSize."
#define SHORTER_EVACUATION                                                                         \
    "`gclog pauses` shows which phase takes the time. If it is copying, lower "                    \
    "-XX:MaxGCPauseMillis, and drop -Xmn if it is set."

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, "Raise -Xmx, or have marking start sooner with a higher "
                      "-XX:G1ReservePercent and end sooner with more -XX:ConcGCThreads."},
    {ADVICE_LARGER_YOUNG, "Let the young generation grow: drop -Xmn if it is set, or raise "
                          "-XX:MaxGCPauseMillis or -Xmx."},
    {ADVICE_SIZE_REGIONS, LARGER_REGIONS("-Xlog:gc+humongous=debug"), .since_jdk = 9},
    {ADVICE_SIZE_REGIONS, LARGER_REGIONS("-XX:+PrintAdaptiveSizePolicy")},
    {ADVICE_FRAGMENTATION, SPLIT_ARRAYS, .since_jdk = FLEXIBLE_JDK},
    {ADVICE_FRAGMENTATION,
     "From JDK 21, G1 moves humongous objects before it gives up. " SPLIT_ARRAYS},
    {ADVICE_SHORTER_YOUNG, SHORTER_EVACUATION},
    {ADVICE_SHORTER_OTHER, SHORTER_EVACUATION},
    {ADVICE_SHORTER_REMARK,
     "Remark grows with references and class unloading; -Xlog:gc+phases=debug shows which.",
     .since_jdk = 9},
    {ADVICE_SHORTER_REMARK, "Remark grows with references; try -XX:+ParallelRefProcEnabled."},
    {ADVICE_SHORTER_FULL, FULL_PAUSES_STAY_LONG},
    {ADVICE_CONCURRENT_EXPLICIT, EXPLICIT_GC_CAN_BE_CONCURRENT},
    {NAME_OF_REGION_SIZE, "-XX:G1HeapRegionSize"},
    {ADVICE_END},
};

const struct collector_traits g1_traits = {
    .name = "G1",
    .read_pause = read_pause,
    .adjust = adjust,
    .advice = advice,
    .avoids_full_collections = true,
    .full_share = {0.95, 1.0, 1.08},
    .always_logs_pauses = true,
};
