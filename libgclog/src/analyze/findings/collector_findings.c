/* Findings about a collector that falls behind. */
#include "analyze/findings/finding_rule.h"

/* Even a short one is a warning where it is a step on the way to running out. */
static enum severity severity_of_pressure(const struct summary *run, const struct tally *tally)
{
    enum severity severity = severity_of_pauses(run, tally);
    return severity == INFO && (heap_is_the_cause(run) || leaks(heap_of(run))) ? WARNING : severity;
}

static enum severity fell_behind(struct finding *finding, const struct summary *run,
                                 const struct tally *tally, const char *noun, const char *title)
{
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "%s", title);
    cite(finding, tally, noun);
    advise_headroom(&finding->advice, run);
    return severity_of_pressure(run, tally);
}

static enum severity full_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->owned_pauses[SYMPTOM_PRESSURE_FULL];
    const struct tally *unexplained = &run->owned_pauses[SYMPTOM_UNEXPLAINED_FULL];
    if (!has_timed_requests(run) && (tally->count == 0 || unexplained->total_ns > tally->total_ns))
        tally = unexplained;
    bool costly = time_share(run, tally) >= COSTLY_TIME_SHARE;
    bool avoidable = run->traits->avoids_full_collections;
    /* For the others, a full collection is how they work. */
    if (tally->count == 0 || !(costly || avoidable || max_ms_of(tally) >= LONG_PAUSE_MS))
        return NO_FINDING;
    if (costly)
        tell(&finding->title, "Full collections take %.0f%% of the time",
             100 * time_share(run, tally));
    else if (avoidable)
        tell(&finding->title, "Full collections, which this collector is meant to avoid");
    else
        tell(&finding->title, "Full collections stop the application for up to %s",
             TIME_MS(max_ms_of(tally)));
    cite(finding, tally, "full collection");
    bool heap_had_room =
        known_or_nan(run->heap.peak_bytes) < known_or_nan(run->heap.committed_bytes) / 2;
    if (tally == unexplained && !heap_is_the_cause(run) && (avoidable || heap_had_room)) {
        tell(&finding->evidence, "The log gives no cause, so they may have been asked for.");
        advise(finding, run, ADVICE_LOG_CAUSES);
        if (!costly && max_ms_of(tally) < LONG_PAUSE_MS)
            return INFO;
    }
    if (costly || avoidable || heap_is_the_cause(run))
        advise_on_full_collections(&finding->advice, run);
    else
        advise(finding, run, ADVICE_SHORTER_FULL);
    return severity_of_pressure(run, tally);
}

static enum severity evacuation_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->owned_pauses[SYMPTOM_EVACUATION_FAILED], "such pause",
        phrase("%s found no free region to copy live objects into", run->traits->name).text);
}

static enum severity promotion_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(finding, run, &run->owned_pauses[SYMPTOM_PROMOTION_FAILED], "such pause",
                       run->traits->old_fragments
                           ? "Promotion failed: the old generation was full or fragmented"
                           : "Promotion failed: the old generation was full");
}

static enum severity concurrent_mode_failure(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->owned_pauses[SYMPTOM_CONCURRENT_MODE_FAILED], "concurrent mode failure",
        phrase("The old generation filled before %s was done", run->traits->name).text);
}

static enum severity degenerated_gc(struct finding *finding, const struct summary *run)
{
    return fell_behind(
        finding, run, &run->owned_pauses[SYMPTOM_DEGENERATED], "degenerated collection",
        phrase("%s fell behind, and stopped the application to catch up", run->traits->name).text);
}

static enum severity allocation_stall(struct finding *finding, const struct summary *run)
{
    enum severity severity = fell_behind(finding, run, &run->waits.stalls, "stall",
                                         "Threads waited for the collector to free memory");
    if (!heap_is_the_cause(run))
        advise(finding, run, ADVICE_HEADROOM_FOR_STALLS);
    return run->waits.stalled_percent >= 100 - CRITICAL_THROUGHPUT_PERCENT ? CRITICAL : severity;
}

static enum severity gc_locker(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_GC_LOCKER];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Native code held off collection until an allocation gave up");
    tell(&finding->evidence,
         "%s waited too often for the GC locker, which can end in an OutOfMemoryError with the "
         "heap far from full.",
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
    {0},
};
