/* Findings about collections that something other than a full heap has started. */
#include "analyze/findings/finding_rule.h"

static void cite_collections(struct finding *finding, const struct tally *tally)
{
    if (tally->total_ns > 0) {
        cite(finding, tally, "such collection");
        return;
    }
    tell(&finding->evidence, "It started %s.", counted(tally->count, "concurrent collection").text);
    finding->where = tally->first;
}

/* One collection that was meant to happen is no warning, unless it is long. */
static enum severity severity_of_requests(const struct summary *run, const struct tally *tally)
{
    return tally->count == 1 && max_ms_of(tally) < LONG_PAUSE_MS ? INFO
                                                                 : severity_of_pauses(run, tally);
}

static enum severity periodic_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_PERIODIC];
    if (has_timed_requests(run)) {
        tally = &run->request_timer;
        tell(&finding->title, "A timer asks for a collection every %s",
             TIME(seconds_of(run->request_period_ns)));
        advise_on_requests(&finding->advice, run);
    } else if (tally->count > 0 && has_advice(run, ADVICE_OWN_TIMER)) {
        tell(&finding->title, "%s's own timer starts collections", run->traits->name);
        advise(finding, run, ADVICE_OWN_TIMER);
    } else {
        return NO_FINDING;
    }
    cite_collections(finding, tally);
    tell(&finding->evidence, "They are no sign of a full heap.");
    bool harmless = !has_timed_requests(run) && run->traits->timer_waits_for_idleness;
    return harmless ? INFO : severity_of_requests(run, tally);
}

static enum severity explicit_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_EXPLICIT];
    if (tally->count == 0 ||
        (has_timed_requests(run) && tally->worst.line == run->request_timer.worst.line))
        return NO_FINDING;
    /* Beside a timer's, only a call that cost far more than those is worth telling. */
    if (has_timed_requests(run) && tally->max_ns < 2 * run->request_timer.max_ns)
        return NO_FINDING;
    tell(&finding->title, "Something calls System.gc()");
    cite_collections(finding, tally);
    advise_on_requests(&finding->advice, run);
    return severity_of_requests(run, tally);
}

static enum severity diagnostic_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_DIAGNOSTIC];
    if (tally->total_ns == 0)
        return NO_FINDING;
    tell(&finding->title, "A tool asked for a heap dump, a histogram or a collection");
    cite(finding, tally, "such pause");
    tell(&finding->evidence, "That is no sign of a full heap.");
    return max_ms_of(tally) >= LONG_PAUSE_MS ? WARNING : INFO;
}

static enum severity metadata_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_PERMANENT_FULL];
    bool permanent = tally->count > 0;
    if (!permanent)
        tally = &run->symptoms[SYMPTOM_METADATA_FULL];
    if (total_ms_of(tally) < NOTICEABLE_MS || metaspace_of(run)->verdict == VERDICT_EXHAUSTED)
        return NO_FINDING;
    tell(&finding->title,
         permanent ? "The permanent generation fills, and each time causes a full collection"
                   : "Class metadata grew, at the price of full collections");
    cite(finding, tally, "such collection");
    advise_on_metadata(&finding->advice, run);
    /* A few, as the application starts, are how the JVM finds the size that it needs. */
    bool costly = time_share(run, tally) >= COSTLY_TIME_SHARE || max_ms_of(tally) >= LONG_PAUSE_MS;
    return costly ? severity_of_pauses(run, tally) : INFO;
}

static enum severity code_cache_gc(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_CODE_CACHE];
    /* From JDK 20, a few are how unused code is freed. */
    if (total_ms_of(tally) < NOTICEABLE_MS && !(time_share(run, tally) >= COSTLY_TIME_SHARE))
        return NO_FINDING;
    tell(&finding->title, "The code cache fills, and collections run to clean it");
    cite(finding, tally, "such collection");
    tell(&finding->evidence, "They are no sign of a full heap.");
    advise(finding, run, ADVICE_LARGER_CODE_CACHE);
    return severity_of_pauses(run, tally);
}

const struct finding_rule trigger_findings[] = {
    {"periodic-gc", periodic_gc},     {"explicit-gc", explicit_gc},
    {"metadata-gc", metadata_gc},     {"code-cache-gc", code_cache_gc},
    {"diagnostic-gc", diagnostic_gc}, {0},
};
