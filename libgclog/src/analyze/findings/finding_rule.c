#include "analyze/findings/finding_rule.h"

/* From here on, what is live leaves little of an old generation free. */
#define CROWDED_SHARE 0.6

void advise(struct finding *finding, const struct summary *run, enum advice advice)
{
    tell(&finding->advice, "%s", advice_for(&run->run->jvm, advice));
}

bool has_advice(const struct summary *run, enum advice advice)
{
    return *advice_for(&run->run->jvm, advice);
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

bool leaks(const struct area_summary *area)
{
    return area->verdict == VERDICT_LEAKING ||
           (area->verdict == VERDICT_EXHAUSTED && area->pattern == PATTERN_LEAK);
}

bool heap_is_the_cause(const struct summary *run)
{
    const struct area_summary *heap = heap_of(run);
    return heap->verdict == VERDICT_EXHAUSTED ||
           (leaks(heap) && heap->live_bytes >= CROWDED_SHARE * heap->limit_bytes);
}
