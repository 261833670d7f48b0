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
#define SOONER_END " More -XX:ConcGCThreads end it sooner."

static const struct advice_row advice[] = {
    /* From JDK 9 the threshold adapts, and aims to leave the reserve free. */
    {ADVICE_HEADROOM, "A higher -XX:G1ReservePercent starts marking sooner." SOONER_END,
     .since_jdk = 9},
    {ADVICE_HEADROOM,
     "A lower -XX:InitiatingHeapOccupancyPercent starts marking sooner." SOONER_END},
    {ADVICE_LARGER_YOUNG,
     "Let the young generation grow: drop -Xmn if it is set, or raise -XX:MaxGCPauseMillis."},
    {ADVICE_SIZE_REGIONS, LARGER_REGIONS("-Xlog:gc+humongous=debug"), .since_jdk = 9},
    {ADVICE_SIZE_REGIONS, LARGER_REGIONS("-XX:+PrintAdaptiveSizePolicy")},
    {ADVICE_FRAGMENTATION, SPLIT_ARRAYS, .since_jdk = FLEXIBLE_JDK},
    {ADVICE_FRAGMENTATION,
     "From JDK 21, G1 moves humongous objects before it gives up. " SPLIT_ARRAYS},
    {ADVICE_SHORTER_YOUNG, "Find what keeps so much alive just then. A lower -XX:MaxGCPauseMillis "
                           "bounds the young generation, unless -Xmn is set."},
    /* It is the default from JDK 11. */
    {ADVICE_FEWER_REFERENCES, PARALLEL_REFERENCES, .until_jdk = 10},
    {ADVICE_REMEMBERED_SETS,
     "Many references cross from old regions, as in a large cache or array that is rewritten. A "
     "larger -XX:G1HeapRegionSize leaves fewer of them."},
    {ADVICE_OWN_TIMER, "-XX:G1PeriodicGCInterval sets how often, and 0 turns it off. They are full "
                       "collections only under -XX:-G1PeriodicGCInvokesConcurrent."},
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
