#include "analyze/urgency.h"

static double trouble_of(enum verdict verdict, enum severity severity)
{
    const bool troubles[] = {
        verdict == VERDICT_EXHAUSTED, verdict == VERDICT_LEAKING, severity == CRITICAL,
        severity == WARNING,          verdict == VERDICT_RISING,  verdict == VERDICT_UNKNOWN,
    };
    size_t worst = 0;
    while (worst < COUNT_OF(troubles) && !troubles[worst])
        worst++;
    return (double)worst;
}

struct urgency urgency_of(const struct summary *summary)
{
    const struct area_summary *area = worse_area(&summary->memory);
    /* fmin() puts what is unknown last. */
    return (struct urgency){
        {trouble_of(area->verdict, summary->severity), fmin(area->remaining_s.likely, INFINITY),
         fmin(summary->pauses.throughput_percent, INFINITY), (double)summary->run->id}};
}

int compare_urgency(const struct urgency *a, const struct urgency *b)
{
    for (size_t i = 0; i < URGENCY_KEYS; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return 0;
}
