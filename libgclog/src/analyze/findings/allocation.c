/* Findings about how the application allocates: very large objects, and middling lifetimes. */
#include "analyze/findings/rule.h"
#include "base/common.h"

/* Humongous objects are the leak, rather than a part of it, from this share of the heap on. */
#define DOMINANT_SHARE 0.4
#define CHURN_ALLOCATION_PERCENT 20
#define CHURN_PAUSE_SHARE 0.1
#define FEWEST_CHURN_PAUSES 5
/* G1 does badly with few regions, however well they fit the objects. */
#define FEWEST_REGIONS 64
#define CURED_PERCENT 90
#define FEWEST_PROMOTIONS 10
#define HEAVY_PROMOTION_PERCENT 15
#define NOTABLE_PROMOTION_PERCENT 5

static double heap_size(const struct facts *facts)
{
    return fmax(number_in(facts->heap, "max_bytes"), number_in(facts->heap, "committed_bytes"));
}

static void advise_region_size(struct finding *finding, const struct facts *facts)
{
    const json_t *sizes = json_object_get(facts->humongous, "sizes"), *row;
    if (!json_is_object(sizes)) {
        tell(&finding->advice,
             "A larger -XX:G1HeapRegionSize may make them ordinary; %s logs their "
             "sizes, and then `gclog humongous` says which.",
             log_flag(facts, "-Xlog:gc+humongous=debug", "-XX:+PrintAdaptiveSizePolicy"));
        return;
    }
    size_t i;
    json_array_foreach (json_object_get(sizes, "region_sizes"), i, row) {
        double region = number_in(row, "region_bytes"), cured = number_in(row, "ordinary_percent");
        if (cured < CURED_PERCENT)
            continue;
        tell(&finding->advice, "-XX:G1HeapRegionSize=%.0fm would make %.0f%% of them ordinary%s.",
             region / MIB, floor(cured),
             heap_size(facts) < FEWEST_REGIONS * region ? ", but needs a larger heap" : "");
        return;
    }
    tell(&finding->advice, "They are too large for any region size (up to %s).",
         size_in(sizes, "max_bytes").text);
}

/* JDK 8 counts them as old, where they are the growth that promotion does not explain. */
static double most_retained(const struct facts *facts)
{
    double counted_bytes = number_in(facts->humongous, "peak_retained_bytes");
    if (!isnan(counted_bytes) || !json_is_object(json_object_get(facts->humongous, "pauses")))
        return counted_bytes;
    return number_in(facts->promotion, "old_growth_bytes") - number_in(facts->promotion, "bytes");
}

static bool humongous_objects_leak(const struct facts *facts)
{
    if (leaks(facts->heap_verdict) && most_retained(facts) >= DOMINANT_SHARE * heap_size(facts))
        return true;
    return json_is_true(json_object_get(facts->humongous, "growing")) &&
           !text_is(facts->heap_verdict, "verdict", "stable");
}

static enum severity humongous_leak(struct finding *finding, const struct facts *facts)
{
    const json_t *humongous = facts->humongous;
    if (!humongous_objects_leak(facts))
        return NO_FINDING;
    tell(&finding->title, "Humongous objects pile up");
    const json_t *peak = json_object_get(humongous, "peak_retained_at");
    tell(&finding->evidence,
         json_is_object(peak)
             ? "Those that survive collection reached %s, %.0f%% of the heap."
             : "The old generation grew by %s, %.0f%% of the heap, beyond what was promoted.",
         gclog_format_size(most_retained(facts)).text,
         100 * most_retained(facts) / heap_size(facts));
    finding->where = json_is_object(peak)
                         ? peak
                         : json_object_get(json_object_get(humongous, "pauses"), "first");
    tell(&finding->advice, "In a heap dump, find what holds the arrays of over half a region.");
    return leaks(facts->heap_verdict) || heap_is_the_cause(facts) ? CRITICAL : WARNING;
}

static enum severity humongous_churn(struct finding *finding, const struct facts *facts)
{
    const json_t *pauses = json_object_get(facts->humongous, "pauses");
    double pause_count = number_in(pauses, "count");
    double percent = number_in(facts->humongous, "percent_of_allocation");
    bool many_pauses = pause_count >= FEWEST_CHURN_PAUSES &&
                       pause_count >= CHURN_PAUSE_SHARE * number_in(facts->pauses, "count");
    double freed_share = number_in(facts->humongous, "reclaimed_bytes") /
                         number_in(facts->humongous, "allocated_bytes");
    bool stay = isnan(freed_share) ? leaks(facts->heap_verdict) : freed_share < 0.5;
    if (!(many_pauses || percent >= CHURN_ALLOCATION_PERCENT) || stay ||
        humongous_objects_leak(facts))
        return NO_FINDING;
    tell(&finding->title, "Short-lived humongous objects drive collections");
    if (!isnan(percent))
        tell(&finding->evidence, "They are %.0f%% of all allocation.", percent);
    if (pause_count > 0)
        tell(&finding->evidence, "They caused %.0f of the %.0f pauses.", pause_count,
             number_in(facts->pauses, "count"));
    finding->where = json_object_get(pauses, "first");
    tell(&finding->advice, "Reuse large buffers, or split them.");
    advise_region_size(finding, facts);
    return many_pauses ? WARNING : INFO;
}

static void advise_young_size(struct finding *finding, const struct facts *facts, bool overflows)
{
    if (facts->jvm->collector == GCLOG_G1)
        tell(&finding->advice, "Let the young generation grow: drop -Xmn if it is set, or raise "
                               "-XX:MaxGCPauseMillis or -Xmx.");
    else
        tell(&finding->advice, "Enlarge the young generation with -Xmn.");
    if (number_in(facts->promotion, "max_tenuring_threshold") <= 1)
        tell(&finding->advice, "Raise -XX:MaxTenuringThreshold.");
    else if (overflows && facts->jvm->collector != GCLOG_PARALLEL)
        tell(&finding->advice, "A lower -XX:SurvivorRatio makes the survivor spaces larger.");
}

static enum severity premature_promotion(struct finding *finding, const struct facts *facts)
{
    const json_t *promotion = facts->promotion;
    double percent = number_in(promotion, "percent_of_allocation");
    double overflow_percent = number_in(promotion, "survivor_overflow_percent");
    bool overflows = overflow_percent >= 50, heavy = percent >= HEAVY_PROMOTION_PERCENT;
    /* What stays in the old generation belongs there: only what dies there came too early. */
    double promoted = number_in(promotion, "bytes");
    double died = 1 - fmax(number_in(promotion, "old_growth_bytes"), 0) / promoted;
    if (!(heavy || (overflows && percent >= NOTABLE_PROMOTION_PERCENT)) || !(died >= 0.5) ||
        isnan(number_in(promotion, "old_growth_bytes")) ||
        number_in(promotion, "measured_count") < FEWEST_PROMOTIONS || heap_is_the_cause(facts))
        return NO_FINDING;
    tell(&finding->title, "Objects are promoted only to die in the old generation");
    tell(&finding->evidence,
         "Young collections promoted %.0f%% of what was allocated, %s in all, and at least %.0f%% "
         "of it is gone again.",
         percent, size_in(promotion, "bytes").text, floor(100 * died));
    if (overflows)
        tell(&finding->evidence, "The survivor space overflowed in %.0f%% of them.",
             overflow_percent);
    finding->where = json_object_get(promotion, "largest");
    advise_young_size(finding, facts, overflows);
    return heavy ? WARNING : INFO;
}

const struct finding_rule allocation_findings[] = {
    {"humongous-leak", humongous_leak},
    {"humongous-churn", humongous_churn},
    {"premature-promotion", premature_promotion},
    {0},
};
