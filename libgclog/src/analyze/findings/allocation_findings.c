/* Findings about how the application allocates: very large objects, and middling lifetimes. */
#include "analyze/findings/finding_rule.h"

/* Humongous objects are the leak, rather than a part of it, from this share of the heap on. */
#define DOMINANT_SHARE 0.4
#define CHURN_ALLOCATION_PERCENT 20
#define CHURN_PAUSE_SHARE 0.1
#define FEWEST_CHURN_PAUSES 5
/* A heap does badly with few regions, however well they fit the objects. */
#define FEWEST_REGIONS 64
#define CURED_PERCENT 90
#define FEWEST_PROMOTIONS 10
#define HEAVY_PROMOTION_PERCENT 15
#define NOTABLE_PROMOTION_PERCENT 5

static double heap_size(const struct summary *run)
{
    return fmax(known_or_nan(run->heap.max_bytes), known_or_nan(run->heap.committed_bytes));
}

/* A wasteful way to allocate is a warning only where the collector shows the strain. */
static bool pauses_are_costly(const struct summary *run)
{
    return run->pauses.throughput_percent < 100 * (1 - COSTLY_TIME_SHARE) ||
           run->pauses.all.max_ms >= NOTICEABLE_MS;
}

static void advise_region_size(struct finding *finding, const struct summary *run)
{
    const struct humongous_sizes *sizes = &run->humongous.sizes;
    if (sizes->count == 0) {
        advise(finding, run, ADVICE_SIZE_REGIONS);
        return;
    }
    for (const struct region_cure *cure = sizes->cures; cure < sizes->cures + sizes->cure_count;
         cure++) {
        if (cure->ordinary_percent < CURED_PERCENT)
            continue;
        bool too_few = heap_size(run) < FEWEST_REGIONS * (double)cure->region_bytes;
        tell(&finding->advice, "%s=%" PRId64 "m would make %.0f%% of them ordinary%s.",
             advice_for(&run->run->jvm, NAME_OF_REGION_SIZE), cure->region_bytes / MIB,
             floor(cure->ordinary_percent), too_few ? ", but needs a larger heap" : "");
        return;
    }
    tell(&finding->advice, "They are too large for any region size (up to %s).",
         SIZE(sizes->max_bytes));
}

/* JDK 8 counts them as old, where they are the growth that promotion does not explain. */
static double most_retained(const struct summary *run)
{
    if (gclog_known(run->humongous.peak_retained_bytes) || run->humongous.pauses.count == 0)
        return known_or_nan(run->humongous.peak_retained_bytes);
    return known_or_nan(run->promotion.old_growth_bytes) - run->promotion.rate.bytes;
}

static bool humongous_objects_leak(const struct summary *run)
{
    if (leaks(heap_of(run)) && most_retained(run) >= DOMINANT_SHARE * heap_size(run))
        return true;
    return run->humongous.growing && heap_of(run)->verdict != VERDICT_STABLE;
}

static enum severity humongous_leak(struct finding *finding, const struct summary *run)
{
    if (!humongous_objects_leak(run))
        return NO_FINDING;
    bool seen = run->humongous.peak_retained_bytes > 0;
    tell(&finding->title, "Humongous objects pile up");
    tell(&finding->evidence,
         seen ? "Those that survive collection reached %s, %.0f%% of the heap."
              : "The old generation grew by %s, %.0f%% of the heap, beyond what was promoted.",
         SIZE(most_retained(run)), 100 * most_retained(run) / heap_size(run));
    finding->where = seen ? run->humongous.peak_retained : run->humongous.pauses.first;
    tell(&finding->advice, "In a heap dump, find what holds the arrays of over half a region.");
    return leaks(heap_of(run)) || heap_is_the_cause(run) ? CRITICAL : WARNING;
}

static enum severity humongous_churn(struct finding *finding, const struct summary *run)
{
    const struct humongous_summary *humongous = &run->humongous;
    int64_t pause_count = humongous->pauses.count;
    double percent = humongous->percent_of_allocation;
    bool many_pauses = pause_count >= FEWEST_CHURN_PAUSES &&
                       (double)pause_count >= CHURN_PAUSE_SHARE * (double)run->pauses.all.count;
    double freed_share = humongous->reclaimed_bytes / humongous->allocated_bytes;
    /* Without their counts, the heap as a whole shows whether what is allocated stays. */
    bool heap_keeps =
        leaks(heap_of(run)) || known_or_nan(run->heap.after_bytes) >= run->allocation.bytes / 2;
    bool stay = isnan(freed_share) ? heap_keeps : freed_share < 0.5;
    if (!(many_pauses || percent >= CHURN_ALLOCATION_PERCENT) || stay ||
        humongous_objects_leak(run))
        return NO_FINDING;
    tell(&finding->title, "Short-lived humongous objects drive collections");
    if (!isnan(percent))
        tell(&finding->evidence, "They are %.0f%% of all allocation.", percent);
    if (pause_count > 0) {
        tell(&finding->evidence, "They caused %" PRId64 " of the %" PRId64 " pauses.", pause_count,
             run->pauses.all.count);
        finding->where = humongous->pauses.first;
    }
    tell(&finding->advice, "Reuse large buffers, or split them.");
    advise_region_size(finding, run);
    return many_pauses && pauses_are_costly(run) ? WARNING : INFO;
}

static void advise_young_size(struct finding *finding, const struct summary *run, bool overflows)
{
    advise(finding, run, ADVICE_LARGER_YOUNG);
    if (known_or_nan(run->promotion.max_tenuring_threshold) <= 1)
        advise(finding, run, ADVICE_LATER_TENURING);
    else if (overflows)
        advise(finding, run, ADVICE_LARGER_SURVIVORS);
}

static enum severity premature_promotion(struct finding *finding, const struct summary *run)
{
    const struct promotion_summary *promotion = &run->promotion;
    double percent = promotion->percent_of_allocation;
    double overflow_percent = promotion->survivor_overflow_percent;
    bool overflows = overflow_percent >= 50, heavy = percent >= HEAVY_PROMOTION_PERCENT;
    /* What stays in the old generation belongs there: only what dies there came too early. */
    double promoted = promotion->rate.bytes;
    double died = 1 - fmax(known_or_nan(promotion->old_growth_bytes), 0) / promoted;
    if (!(heavy || (overflows && percent >= NOTABLE_PROMOTION_PERCENT)) || !(died >= 0.5) ||
        !gclog_known(promotion->old_growth_bytes) || promotion->rate.count < FEWEST_PROMOTIONS ||
        heap_is_the_cause(run))
        return NO_FINDING;
    tell(&finding->title, "Objects are promoted only to die in the old generation");
    tell(&finding->evidence,
         "Young collections promoted %.0f%% of what was allocated, %s in all, and at least %.0f%% "
         "of it is gone again.",
         percent, SIZE(promoted), floor(100 * died));
    if (overflows)
        tell(&finding->evidence, "The survivor space overflowed in %.0f%% of them.",
             overflow_percent);
    finding->where = promotion->largest;
    advise_young_size(finding, run, overflows);
    return heavy && pauses_are_costly(run) ? WARNING : INFO;
}

const struct finding_rule allocation_findings[] = {
    {"humongous-leak", humongous_leak},
    {"humongous-churn", humongous_churn},
    {"premature-promotion", premature_promotion},
    {0},
};
