/* Fitting to generational ZGC. It sizes its generations as it goes, so only the heap has a size. */
#include "simulator/zgc/zgc_sizes.h"
#include "whatif/fit/fit.h"

static struct heap_layout zgc_layout(const struct survey *survey, const gclog_heap_config *usual)
{
    const struct heap_geometry *geometry = &survey->geometry;
    int64_t largest = known_or(survey->run->jvm.heap_max_bytes, geometry->largest_capacity);
    int64_t initial = known_or(survey->run->jvm.heap_initial_bytes, geometry->first_capacity);
    return (struct heap_layout){(double)initial, (double)largest, 0, usual->survivor_ratio};
}

/* A page to allocate in, and the garbage that is not worth relocating. */
static int64_t zgc_spare_bytes(const gclog_heap_config *config)
{
    return ZGC_GRANULE +
           (int64_t)((double)config->heap_max_bytes * config->old_fragmentation_percent / 100 / 2);
}

static void infer_generational(gclog_fit *fit)
{
    if (fit->jdk < ZGC_JDK_25)
        flags_set(&fit->flags, "-XX:+ZGenerational");
}

static const char *const flag_prefixes[] = {"Z", "SoftMaxHeapSize", NULL};

const struct collector_fit zgc_fit = {
    .replayed_on = GCLOG_ZGC,
    .layout = zgc_layout,
    .flag_prefixes = flag_prefixes,
    .own_flags = "Z* SoftMaxHeapSize",
    .infer_flags = infer_generational,
    .survivor_life = 2.5,
    .usual = {.marking = 2.6},
    .has_cycles = true,
    .spare_bytes = zgc_spare_bytes,
};
