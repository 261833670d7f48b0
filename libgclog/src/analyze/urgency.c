#include "analyze/urgency.h"

#include "analyze/json.h"
#include "base/common.h"

#include <stdlib.h>

enum {
    KEY_COUNT = 4
};

struct ranked {
    json_t *run;
    double keys[KEY_COUNT]; /* The smaller comes first. */
};

static double trouble_of(const json_t *run, const json_t *oom)
{
    const bool troubles[] = {
        text_is(oom, "verdict", "exhausted"), text_is(oom, "verdict", "leaking"),
        text_is(run, "severity", "critical"), text_is(run, "severity", "warning"),
        text_is(oom, "verdict", "rising"),    text_is(oom, "verdict", "unknown"),
    };
    size_t worst = 0;
    while (worst < COUNT_OF(troubles) && !troubles[worst])
        worst++;
    return (double)worst;
}

static struct ranked ranked_of(json_t *run)
{
    const json_t *oom = json_object_get(run, "oom"), *pauses = json_object_get(run, "pauses");
    /* fmin() puts what is unknown last. */
    return (struct ranked){run,
                           {trouble_of(run, oom), fmin(number_in(oom, "remaining_s"), INFINITY),
                            fmin(number_in(pauses, "throughput_percent"), INFINITY),
                            number_in(run, "id")}};
}

static int more_urgent_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return 0;
}

bool rank_by_urgency(json_t *runs)
{
    size_t count = json_array_size(runs);
    struct ranked *order = calloc(count, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = ranked_of(json_array_get(runs, i));
    qsort(order, count, sizeof *order, more_urgent_first);
    bool complete = true;
    for (size_t i = 0; complete && i < count; i++)
        complete = put(order[i].run, "urgency", json_integer((json_int_t)i + 1));
    free(order);
    return complete;
}
