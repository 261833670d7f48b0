/* Findings about a collector that falls behind, or is made to run. */
#include "analyze/findings/finding_rule.h"

/* Where full collections are how a collector works, they matter from this share of the time. */
#define COSTLY_TIME_SHARE 0.02
#define NOTICEABLE_MS 200

static bool old_generation_is_cramped(const struct summary *run)
{
    double live = heap_of(run)->live_bytes;
    double old = known_or_nan(run->heap.old_committed_bytes);
    return live >= old / 2 && old <= known_or_nan(run->heap.committed_bytes) / 2;
}

/* How to give a collector more headroom, unless no tuning would help. */
static void advise_headroom(struct finding *finding, const struct summary *run)
{
    if (heap_is_the_cause(run))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else if (known_or_nan(run->heap.committed_bytes) <= known_or_nan(run->heap.max_bytes) / 2)
        tell(&finding->advice, "The heap never grew past %s of the %s allowed: raise -Xms.",
             SIZE(run->heap.committed_bytes), SIZE(run->heap.max_bytes));
    else if (old_generation_is_cramped(run))
        tell(&finding->advice, "The old generation has only %s of the heap: %s",
             SIZE(run->heap.old_committed_bytes), advice_for(&run->run->jvm, ADVICE_LARGER_OLD));
    else
        advise(finding, run, ADVICE_HEADROOM);
}

static enum severity fell_behind(struct finding *finding, const struct summary *run,
                                 const struct tally *tally, const char *noun, const char *title)
{
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "%s", title);
    cite(finding, tally, noun);
    advise_headroom(finding, run);
    return WARNING;
}

static enum severity full_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_PRESSURE_FULL];
    const struct tally *unexplained = &run->symptoms[SYMPTOM_UNEXPLAINED_FULL];
    if (tally->count == 0 || total_ms_of(unexplained) > total_ms_of(tally))
        tally = unexplained;
    bool costly = time_share(run, tally) >= COSTLY_TIME_SHARE;
    if (tally->count == 0 || !(costly || run->traits->avoids_full_collections))
        return NO_FINDING;
    if (costly)
        tell(&finding->title, "Full collections take %.0f%% of the time",
             100 * time_share(run, tally));
    else
        tell(&finding->title, "Full collections, which this collector is meant to avoid");
    cite(finding, tally, "full collection");
    if (tally == unexplained && !heap_is_the_cause(run)) {
        tell(&finding->evidence, "The log gives no cause, so they may have been asked for.");
        advise(finding, run, ADVICE_LOG_CAUSES);
        if (!costly)
            return max_ms_of(tally) >= LONG_PAUSE_MS ? WARNING : INFO;
    }
    advise_headroom(finding, run);
    return WARNING;
}

static enum severity evacuation_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->symptoms[SYMPTOM_EVACUATION_FAILED], "such pause",
        phrase("%s found no free region to copy live objects into", run->traits->name).text);
}

static enum severity promotion_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(finding, run, &run->symptoms[SYMPTOM_PROMOTION_FAILED], "such pause",
                       run->traits->old_fragments
                           ? "Promotion failed: the old generation was full or fragmented"
                           : "Promotion failed: the old generation was full");
}

static enum severity concurrent_mode_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->symptoms[SYMPTOM_CONCURRENT_MODE_FAILED], "concurrent mode failure",
        phrase("The old generation filled before %s was done", run->traits->name).text);
}

static enum severity degenerated_gc(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->symptoms[SYMPTOM_DEGENERATED], "degenerated collection",
        phrase("%s fell behind, and stopped the application to catch up", run->traits->name).text);
}

static enum severity allocation_stall(struct finding *finding, const struct summary *run)
{
    enum severity severity = fell_behind(finding, run, &run->waits.stalls, "stall",
                                         "Threads waited for the collector to free memory");
    if (!heap_is_the_cause(run))
        advise(finding, run, ADVICE_HEADROOM_FOR_STALLS);
    return severity;
}

static enum severity explicit_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_EXPLICIT];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Something calls System.gc()");
    if (total_ms_of(tally) > 0)
        cite(finding, tally, "such collection");
    else
        tell(&finding->evidence, "It started %s.",
             counted(tally->count, "concurrent collection").text);
    finding->where = tally->worst;
    tell(&finding->advice, "Find the caller; RMI is one, by default hourly.");
    bool can_be_concurrent = run->pauses.by_kind[GCLOG_PAUSE_FULL].count > 0 &&
                             has_advice(run, ADVICE_CONCURRENT_EXPLICIT);
    advise(finding, run, can_be_concurrent ? ADVICE_CONCURRENT_EXPLICIT : ADVICE_IGNORE_EXPLICIT);
    bool hurts = max_ms_of(tally) >= NOTICEABLE_MS || time_share(run, tally) >= COSTLY_TIME_SHARE;
    bool repeated = tally->count > 1;
    return (hurts && repeated) || max_ms_of(tally) >= LONG_PAUSE_MS ? WARNING : INFO;
}

static enum severity diagnostic_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_DIAGNOSTIC];
    if (!(total_ms_of(tally) > 0))
        return NO_FINDING;
    tell(&finding->title, "A tool asked for a heap dump, a histogram or a collection");
    cite(finding, tally, "such pause");
    tell(&finding->evidence, "That is no sign of a full heap.");
    return INFO;
}

static enum severity metadata_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_METADATA_FULL];
    if (!(total_ms_of(tally) >= NOTICEABLE_MS) || metaspace_of(run)->verdict == VERDICT_EXHAUSTED)
        return NO_FINDING;
    tell(&finding->title, "Class metadata grew, at the price of full collections");
    cite(finding, tally, "such collection");
    advise(finding, run, ADVICE_INITIAL_METASPACE);
    return time_share(run, tally) >= COSTLY_TIME_SHARE ? WARNING : INFO;
}

static enum severity gc_locker(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_GC_LOCKER];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Native code held off collection until an allocation gave up");
    tell(&finding->evidence,
         "%s waited too often for the GC locker, which can end in an "
         "OutOfMemoryError with the heap far from full.",
         counted(tally->count, "allocation").text);
    finding->where = tally->first;
    advise(finding, run, ADVICE_GC_LOCKER);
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
