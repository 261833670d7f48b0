/* Findings about what fills the heap and metaspace. */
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

/* The verdict's own sentence is the report's first line, so a finding gives what lies behind it. */
static void cite_verdict(struct finding *finding, const json_t *area)
{
    finding->where = json_array_get(json_object_get(area, "evidence"), 0);
    const char *text = text_in(finding->where, "text");
    tell(&finding->evidence, "%s", text ? text : text_in(area, "summary"));
}

static enum severity severity_of_leak(const json_t *area)
{
    if (text_is(area, "verdict", "leaking"))
        return CRITICAL;
    return text_is(area, "pattern", "leak") && text_is(area, "verdict", "exhausted") ? CRITICAL
                                                                                     : NO_FINDING;
}

static void cite_growth(struct finding *finding, const json_t *area, const char *what)
{
    const json_t *began = json_object_get(area, "began");
    if (isnan(number_in(area, "growth_bytes_per_s")) || isnan(number_in(began, "time_s"))) {
        cite_verdict(finding, area);
        return;
    }
    double per_s = number_in(area, "growth_bytes_per_s");
    bool slow = per_s < (double)MIB / 10;
    tell(&finding->evidence, "%s grew by %s %s, from %s on.", what,
         gclog_format_size(slow ? per_s * 3600 : per_s).text, slow ? "an hour" : "a second",
         gclog_format_time(number_in(began, "time_s")).text);
    finding->where = began;
}

static enum severity heap_exhausted(struct finding *finding, const struct facts *facts)
{
    const json_t *heap = facts->heap_verdict;
    if (!text_is(heap, "verdict", "exhausted"))
        return NO_FINDING;
    tell(&finding->title, "The heap ran out");
    cite_verdict(finding, heap);
    if (text_is(heap, "pattern", "heap-too-small"))
        tell(&finding->advice, "Raise -Xmx: the live set does not fit.");
    else if (text_is(heap, "pattern", "oversized-request"))
        tell(&finding->advice, "Look for one very large array in the error's stack trace.");
    else if (text_is(heap, "pattern", "spike"))
        tell(&finding->advice, "Look at what the application was asked to do just then.");
    tell(&finding->advice,
         "-XX:+HeapDumpOnOutOfMemoryError records what fills the heap next time.");
    return CRITICAL;
}

static enum severity heap_leak(struct finding *finding, const struct facts *facts)
{
    enum severity severity = severity_of_leak(facts->heap_verdict);
    if (severity == NO_FINDING)
        return NO_FINDING;
    tell(&finding->title, "The heap leaks");
    cite_growth(finding, facts->heap_verdict, "What survives collection");
    tell(&finding->advice,
         "Save `jcmd PID GC.class_histogram` twice, some time apart; `gclog "
         "classes` then names the type that grows. A larger -Xmx only buys time.");
    return severity;
}

static enum severity metaspace_exhausted(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->metaspace_verdict, "verdict", "exhausted"))
        return NO_FINDING;
    bool permanent = has_permanent_generation(facts->jvm);
    tell(&finding->title, "%s ran out", permanent ? "The permanent generation" : "Metaspace");
    cite_verdict(finding, facts->metaspace_verdict);
    tell(&finding->advice, "Raise %s, unless classes leak.",
         permanent ? "-XX:MaxPermSize" : "-XX:MaxMetaspaceSize or -XX:CompressedClassSpaceSize");
    return CRITICAL;
}

static enum severity metaspace_leak(struct finding *finding, const struct facts *facts)
{
    enum severity severity = severity_of_leak(facts->metaspace_verdict);
    if (severity == NO_FINDING)
        return NO_FINDING;
    tell(&finding->title, "Classes leak");
    cite_growth(finding, facts->metaspace_verdict, "Class metadata");
    tell(
        &finding->advice,
        "Look for class loaders that pile up, with `%s`, and for classes made at run time, with "
        "%s.",
        log_flag(facts, "jcmd PID VM.classloader_stats",
                 has_permanent_generation(facts->jvm) ? "jmap -permstat PID" : "jmap -clstats PID"),
        log_flag(facts, "-Xlog:class+load,class+unload", "-verbose:class"));
    return severity;
}

static enum severity still_untested(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->heap_verdict, "verdict", "rising"))
        return NO_FINDING;
    tell(&finding->title, "The heap fills, which may be garbage or a leak");
    cite_growth(finding, facts->heap_verdict, "Occupancy after collection");
    const char *advice = text_in(facts->heap_verdict, "advice");
    tell(&finding->advice, "%s", advice ? advice : "");
    return INFO;
}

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

static enum severity fragmentation(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->heap_verdict, "pattern", "fragmentation"))
        return NO_FINDING;
    tell(&finding->title, "The free space was in pieces too small for a large object");
    tell(&finding->evidence, "%s", text_in(facts->heap_verdict, "summary"));
    finding->where = json_array_get(json_object_get(facts->heap_verdict, "evidence"), 0);
    if (facts->jvm->collector == GCLOG_G1 && facts->jvm->jdk < 21)
        tell(&finding->advice, "From JDK 21, G1 moves humongous objects before it gives up.");
    tell(&finding->advice, "Split the largest arrays, or raise -Xmx%s.",
         facts->jvm->collector == GCLOG_G1 ? " or -XX:G1HeapRegionSize" : "");
    return CRITICAL;
}

static bool humongous_objects_leak(const struct facts *facts)
{
    if (severity_of_leak(facts->heap_verdict) != NO_FINDING &&
        number_in(facts->humongous, "peak_retained_bytes") >= DOMINANT_SHARE * heap_size(facts))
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
    tell(&finding->evidence, "Those that survive collection reached %s, %.0f%% of the heap.",
         size_in(humongous, "peak_retained_bytes").text,
         100 * number_in(humongous, "peak_retained_bytes") / heap_size(facts));
    finding->where = json_object_get(humongous, "peak_retained_at");
    tell(&finding->advice, "In a heap dump, find what holds the arrays of over half a region (%s).",
         gclog_format_size(number_in(json_object_get(facts->run, "jvm"), "region_bytes") / 2).text);
    return heap_is_the_cause(facts) ? CRITICAL : WARNING;
}

static enum severity humongous_churn(struct finding *finding, const struct facts *facts)
{
    const json_t *pauses = json_object_get(facts->humongous, "pauses");
    double pause_count = number_in(pauses, "count");
    double percent = number_in(facts->humongous, "percent_of_allocation");
    bool many_pauses = pause_count >= FEWEST_CHURN_PAUSES &&
                       pause_count >= CHURN_PAUSE_SHARE * number_in(facts->pauses, "count");
    if (!(many_pauses || percent >= CHURN_ALLOCATION_PERCENT) || humongous_objects_leak(facts) ||
        (isnan(percent) && heap_is_the_cause(facts)))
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
         "Young collections promoted %s, %.0f%% of what was allocated, and at "
         "least %.0f%% of it is gone again.",
         size_in(promotion, "bytes").text, percent, floor(100 * died));
    if (overflows)
        tell(&finding->evidence, "The survivor space overflowed in %.0f%% of them.",
             overflow_percent);
    finding->where = json_object_get(promotion, "largest");
    advise_young_size(finding, facts, overflows);
    return heavy ? WARNING : INFO;
}

static enum severity other_oom(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "other_oom");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "An OutOfMemoryError that is not about the heap or metaspace");
    tell(&finding->evidence, "The log has %s.",
         counted(number_in(tally, "count"), "such error").text);
    finding->where = json_object_get(tally, "first");
    tell(&finding->advice, "That line names what ran out, such as direct buffers "
                           "(-XX:MaxDirectMemorySize) or threads. A larger -Xmx will not help.");
    return CRITICAL;
}

const struct rule memory_rules[] = {
    {"heap-exhausted", heap_exhausted},
    {"metaspace-exhausted", metaspace_exhausted},
    {"other-oom", other_oom},
    {"fragmentation", fragmentation},
    {"heap-leak", heap_leak},
    {"humongous-leak", humongous_leak},
    {"metaspace-leak", metaspace_leak},
    {"heap-rising", still_untested},
    {"humongous-churn", humongous_churn},
    {"premature-promotion", premature_promotion},
    {0},
};
