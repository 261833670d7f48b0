#include "analyze/findings/finding_rule.h"

void advise(struct finding *finding, const struct summary *run, enum advice advice)
{
    tell_advice(&finding->advice, run, advice);
}

void cite(struct finding *finding, const struct tally *tally, const char *noun)
{
    if (tally->count == 1)
        tell(&finding->evidence, "1 %s took %s.", noun, TIME_MS(total_ms_of(tally)));
    else
        tell(&finding->evidence, "%s took %s in all, the longest %s.",
             counted(tally->count, noun).text, TIME_MS(total_ms_of(tally)),
             TIME_MS(max_ms_of(tally)));
    finding->where = tally->worst;
}

double time_share(const struct summary *run, const struct tally *tally)
{
    return ratio(tally->total_ns / NS_PER_S, covered_s(run));
}

enum severity severity_of_pauses(const struct summary *run, const struct tally *tally)
{
    if (max_ms_of(tally) >= CRITICAL_PAUSE_MS)
        return CRITICAL;
    bool noticeable =
        max_ms_of(tally) >= (run->traits->low_latency ? LONG_FOR_LOW_LATENCY_MS : NOTICEABLE_MS);
    return noticeable || time_share(run, tally) >= COSTLY_TIME_SHARE ? WARNING : INFO;
}
