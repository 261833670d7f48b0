#include "analyze/urgency.h"

struct urgency urgency_of(const struct summary *summary)
{
    const struct area_summary *area = worse_area(&summary->memory);
    /* fmin() puts what is unknown last. */
    return (struct urgency){{summary->health.status, fmin(area->remaining_s.likely, INFINITY),
                             fmin(summary->pauses.throughput_percent, INFINITY),
                             (double)summary->run->id}};
}

int compare_urgency(const struct urgency *a, const struct urgency *b)
{
    for (size_t i = 0; i < URGENCY_KEYS; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return 0;
}
