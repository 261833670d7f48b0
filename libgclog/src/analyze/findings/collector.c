/* Findings about a collector that falls behind, or is made to run. */
#include "analyze/findings/rule.h"

/* Full collections are how Serial and Parallel work: they matter from this share of the time. */
#define COSTLY_TIME_SHARE 0.02
#define NOTICEABLE_MS 200

static bool old_generation_is_cramped(const struct facts *facts)
{
    double live = number_in(facts->heap_verdict, "live_bytes");
    double old = number_in(facts->heap, "old_committed_bytes");
    return live >= old / 2 && old <= number_in(facts->heap, "committed_bytes") / 2;
}

/* How to give a collector more headroom, unless no tuning would help. */
static void advise_headroom(struct finding *finding, const struct facts *facts)
{
    const gclog_jvm *jvm = facts->jvm;
    if (heap_is_the_cause(facts))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else if (number_in(facts->heap, "committed_bytes") <= number_in(facts->heap, "max_bytes") / 2)
        tell(&finding->advice, "The heap never grew past %s of the %s allowed: raise -Xms.",
             size_in(facts->heap, "committed_bytes").text, size_in(facts->heap, "max_bytes").text);
    else if (jvm->collector != GCLOG_G1 && old_generation_is_cramped(facts))
        tell(&finding->advice,
             "The old generation has only %s of the heap: lower -Xmn, or raise -XX:NewRatio.",
             size_in(facts->heap, "old_committed_bytes").text);
    else if (jvm->collector == GCLOG_G1)
        tell(&finding->advice, "Raise -Xmx, or have marking start sooner with a higher "
                               "-XX:G1ReservePercent and end sooner with more -XX:ConcGCThreads.");
    else if (jvm->collector == GCLOG_CMS)
        tell(&finding->advice,
             "Raise -Xmx, or have CMS start sooner with a lower "
             "-XX:CMSInitiatingOccupancyFraction and -XX:+UseCMSInitiatingOccupancyOnly.");
    else if (jvm->collector == GCLOG_ZGC || jvm->collector == GCLOG_SHENANDOAH)
        tell(&finding->advice, "Raise -Xmx or -XX:ConcGCThreads, or allocate less.");
    else
        tell(&finding->advice, "Raise -Xmx, or promote less (see `gclog promotion`).");
}

static enum severity fell_behind(struct finding *finding, const struct facts *facts,
                                 const json_t *tally, const char *noun, const char *title)
{
    if (!json_is_object(tally))
        return NO_FINDING;
    tell(&finding->title, "%s", title);
    cite(finding, tally, noun);
    advise_headroom(finding, facts);
    return WARNING;
}

static enum severity full_gc(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "full_gc");
    const json_t *unexplained = symptom(facts, "full_gc_without_cause");
    if (!tally || number_in(unexplained, "total_ms") > number_in(tally, "total_ms"))
        tally = unexplained;
    bool costly = time_share(facts, tally) >= COSTLY_TIME_SHARE;
    if (!tally || !(costly || avoids_full_collections(facts->jvm)))
        return NO_FINDING;
    if (costly)
        tell(&finding->title, "Full collections take %.0f%% of the time",
             100 * time_share(facts, tally));
    else
        tell(&finding->title, "Full collections, which this collector is meant to avoid");
    cite(finding, tally, "full collection");
    if (tally == unexplained && !heap_is_the_cause(facts)) {
        tell(&finding->evidence, "The log gives no cause, so they may have been asked for.");
        tell(&finding->advice, "-XX:+PrintGCCause (JDK 7u40 and later) logs the cause.");
        if (!costly)
            return number_in(tally, "max_ms") >= LONG_PAUSE_MS ? WARNING : INFO;
    }
    advise_headroom(finding, facts);
    return WARNING;
}

static enum severity evacuation_failure(struct finding *finding, const struct facts *facts)
{
    return fell_behind(finding, facts, symptom(facts, "evacuation_failure"), "such pause",
                       "G1 found no free region to copy live objects into");
}

static enum severity promotion_failure(struct finding *finding, const struct facts *facts)
{
    return fell_behind(finding, facts, symptom(facts, "promotion_failure"), "such pause",
                       facts->jvm->collector == GCLOG_CMS
                           ? "Promotion failed: the old generation was full or fragmented"
                           : "Promotion failed: the old generation was full");
}

static enum severity concurrent_mode_failure(struct finding *finding, const struct facts *facts)
{
    return fell_behind(finding, facts, symptom(facts, "concurrent_mode_failure"),
                       "concurrent mode failure", "The old generation filled before CMS was done");
}

static enum severity degenerated_gc(struct finding *finding, const struct facts *facts)
{
    return fell_behind(finding, facts, symptom(facts, "degenerated_gc"), "degenerated collection",
                       "Shenandoah fell behind, and stopped the application to catch up");
}

static enum severity allocation_stall(struct finding *finding, const struct facts *facts)
{
    const gclog_jvm *jvm = facts->jvm;
    enum severity severity =
        fell_behind(finding, facts, json_object_get(facts->run, "stalls"), "stall",
                    "Threads waited for the collector to free memory");
    if (jvm->collector == GCLOG_ZGC && !jvm->generational && jvm->jdk >= 21 &&
        !heap_is_the_cause(facts))
        tell(&finding->advice, "-XX:+ZGenerational copes with a higher allocation rate.");
    return severity;
}

static enum severity explicit_gc(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "explicit_gc");
    if (!tally)
        return NO_FINDING;
    gclog_collector collector = facts->jvm->collector;
    tell(&finding->title, "Something calls System.gc()");
    if (number_in(tally, "total_ms") > 0)
        cite(finding, tally, "such collection");
    else
        tell(&finding->evidence, "It started %s.",
             counted(number_in(tally, "count"), "concurrent collection").text);
    finding->where = json_object_get(tally, "worst");
    tell(&finding->advice, "Find the caller; RMI is one, by default hourly.");
    if ((collector == GCLOG_G1 || collector == GCLOG_CMS) &&
        number_in(facts->pauses, "full_count") > 0)
        tell(&finding->advice, "-XX:+ExplicitGCInvokesConcurrent spares the full pause.");
    else
        tell(&finding->advice, "-XX:+DisableExplicitGC ignores the calls, but direct buffers rely "
                               "on them when they run short.");
    bool hurts = number_in(tally, "max_ms") >= NOTICEABLE_MS ||
                 time_share(facts, tally) >= COSTLY_TIME_SHARE;
    bool repeated = number_in(tally, "count") > 1;
    return (hurts && repeated) || number_in(tally, "max_ms") >= LONG_PAUSE_MS ? WARNING : INFO;
}

static enum severity diagnostic_gc(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "diagnostic_gc");
    if (!(number_in(tally, "total_ms") > 0))
        return NO_FINDING;
    tell(&finding->title, "A tool asked for a heap dump, a histogram or a collection");
    cite(finding, tally, "such pause");
    tell(&finding->evidence, "That is no sign of a full heap.");
    return INFO;
}

static enum severity metadata_gc(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "metadata_full_gc");
    if (!(number_in(tally, "total_ms") >= NOTICEABLE_MS) ||
        text_is(facts->metaspace_verdict, "verdict", "exhausted"))
        return NO_FINDING;
    tell(&finding->title, "Class metadata grew, at the price of full collections");
    cite(finding, tally, "such collection");
    tell(&finding->advice, "Set -XX:%s to what the application needs once it is warm.",
         has_permanent_generation(facts->jvm) ? "PermSize" : "MetaspaceSize");
    return time_share(facts, tally) >= COSTLY_TIME_SHARE ? WARNING : INFO;
}

static enum severity gc_locker(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "gc_locker");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "Native code held off collection until an allocation gave up");
    tell(&finding->evidence,
         "%s waited too often for the GC locker, which can end in an "
         "OutOfMemoryError with the heap far from full.",
         counted(number_in(tally, "count"), "allocation").text);
    finding->where = json_object_get(tally, "first");
    tell(&finding->advice,
         "Retry for longer: -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100.");
    return WARNING;
}

const struct finding_rule collector_findings[] = {
    {"full-gc", full_gc},
    {"concurrent-mode-failure", concurrent_mode_failure},
    {"evacuation-failure", evacuation_failure},
    {"promotion-failure", promotion_failure},
    {"degenerated-gc", degenerated_gc},
    {"allocation-stall", allocation_stall},
    {"gc-locker", gc_locker},
    {"explicit-gc", explicit_gc},
    {"metadata-gc", metadata_gc},
    {"diagnostic-gc", diagnostic_gc},
    {0},
};
