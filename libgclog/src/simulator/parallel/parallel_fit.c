/* Fitting to Parallel. A replay sizes its own spaces, so only their limits have to be found. */
#include "simulator/parallel/size_policy.h"
#include "whatif/fit/collector_fit.h"

/* By default young is a third of the heap, and starts with an eighth in each survivor space. */
#define YOUNG_SHARE (1.0 / 3)
#define SPARE_SHARE (1.0 / 8)

static struct heap_layout parallel_layout(const struct survey *survey,
                                          const gclog_heap_config *usual)
{
    const struct heap_geometry *geometry = &survey->geometry;
    const gclog_jvm *jvm = &survey->run->jvm;
    double with_spare = 1 / (1 - YOUNG_SHARE * SPARE_SHARE);
    double old = (double)geometry->largest_old, logged_young = (double)geometry->largest_young;
    double young = logged_young / (1 - SPARE_SHARE);
    double largest = old > 0 ? old + young : with_spare * (double)geometry->largest_capacity;
    if (old > 0 && is_near(largest, old / (1 - YOUNG_SHARE)))
        largest = old / (1 - YOUNG_SHARE);
    double most = gclog_known(jvm->heap_max_bytes) ? (double)jvm->heap_max_bytes : largest;
    double initial = survey->from_launch && gclog_known(jvm->heap_initial_bytes)
                         ? (double)jvm->heap_initial_bytes
                         : with_spare * (double)geometry->first_capacity;

    /* A generation that has outgrown its usual share proves that the division was given. */
    bool given = logged_young > YOUNG_SHARE * most + SPACE_ALIGNMENT ||
                 old > (1 - YOUNG_SHARE) * most + SPACE_ALIGNMENT;
    young = !given ? 0 : is_near(initial, most) ? most - old : fmin(young, most - old);
    return (struct heap_layout){initial > young ? initial : largest, largest, young,
                                usual->survivor_ratio};
}

/* Live objects fill eden and old. The survivor spaces keep the size that they last needed. */
static int64_t empty_survivors(const gclog_heap_config *config)
{
    return config->sizing.enabled
               ? 2 * SPACE_ALIGNMENT
               : 2 * config->young_max_bytes / config->sizing.initial_survivor_ratio;
}

static const char *const flag_prefixes[] = {
    "UseAdaptiveSizePolicy", "AdaptiveSizePolicyWeight", "GCTime",
    "GCHeapFreeLimit",       "UseGCOverheadLimit",       "MaxGCPauseMillis",
    "SurvivorRatio",         "InitialSurvivorRatio",     "MinSurvivorRatio",
    "MinHeapFreeRatio",      "MaxHeapFreeRatio",         "InitialTenuringThreshold",
    "MaxTenuringThreshold",  "ScavengeBeforeFullGC",     NULL};

const struct collector_fit parallel_fit = {
    .replayed_on = GCLOG_PARALLEL,
    .layout = parallel_layout,
    .flag_prefixes = flag_prefixes,
    .logs_no_ages = true,
    .parallel_full = true,
    .usual = {.fixed = 1.7, .copying = 0.8, .full = 1.2},
    .young_is_a_third = true,
    .spare_bytes = empty_survivors,
};
