/* Findings about the log itself: what it lacks, and how to get it. */
#include "analyze/findings/finding_rule.h"

#define FEWEST_PAUSES 8 /* Two cycles of a concurrent collector. */

/* What more detail would add, or NULL. */
static const char *missing_detail(const struct summary *run)
{
    const struct collector_traits *traits = run->traits;
    if (!run->pauses.logged)
        return traits->allocation_needs_detail ? "pauses or allocation" : "pauses";
    if (traits->allocation_needs_detail && run->pauses.all.count > FEWEST_PAUSES &&
        run->allocation.count == 0)
        return "allocation";
    if (!traits->low_latency && run->promotion.unmeasured_count > 0 &&
        !gclog_known(run->promotion.old_growth_bytes))
        return traits->logs_humongous     ? "promotion, humongous objects or metaspace"
               : traits->loads_no_classes ? "promotion"
                                          : "promotion or metaspace";
    return NULL;
}

static enum severity longest_pauses_only(struct finding *finding)
{
    tell(&finding->title, "The log has only the longest pause of each second");
    tell(&finding->evidence, "So there is no throughput, and counts and percentiles are of those "
                             "pauses alone.");
    tell(&finding->advice, "`gclog pauses` sums up the others among the concurrent phases.");
    return INFO;
}

static enum severity thin_log(struct finding *finding, const struct summary *run)
{
    if (run->traits->logs_longest_pauses_only)
        return longest_pauses_only(finding);
    const char *missing = missing_detail(run);
    bool timeless = run->run->jvm.clock == GCLOG_CLOCK_NONE;
    if ((!missing && !timeless) || !has_advice(run, ADVICE_LOG_DETAIL))
        return NO_FINDING;
    tell(&finding->title, "The log leaves some questions open");
    if (missing)
        tell(&finding->evidence, "It does not show %s.", missing);
    if (timeless)
        tell(&finding->evidence, "It has no timestamps, so there are no rates and no throughput.");
    advise(finding, run, ADVICE_LOG_DETAIL);
    return INFO;
}

static enum severity log_gap(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_GAP];
    if (tally->count == 0)
        return NO_FINDING;
    double missing_s =
        known_or_nan(known_difference(run->to_ns, run->from_ns)) / NS_PER_S - covered_s(run);
    tell(&finding->title, "Part of the log is missing");
    tell(&finding->evidence, "It has %s%s%s. No figure here covers what happened then.",
         counted(tally->count, "gap").text, missing_s > 0 ? ", of " : "",
         missing_s > 0 ? gclog_format_time(missing_s).text : "");
    finding->where = tally->first;
    tell(&finding->advice, "Give gclog all the files of a rotated set.");
    return INFO;
}

static enum severity messages_dropped(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_MESSAGES_DROPPED];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Asynchronous logging lost lines");
    tell(&finding->evidence, "It says so %s, so counts and totals may be too low.",
         counted(tally->count, "time").text);
    finding->where = tally->first;
    advise(finding, run, ADVICE_LOG_WITHOUT_LOSS);
    return INFO;
}

const struct finding_rule logging_findings[] = {
    {"log-gap", log_gap},
    {"messages-dropped", messages_dropped},
    {"thin-log", thin_log},
    {0},
};
