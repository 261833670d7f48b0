#include "analyze/stats/timeline.h"

#include "base/common.h"

#include <stdlib.h>

double timeline_step_ns(const struct scope *scope)
{
    double span_ns = known_or_nan(known_difference(scope->to_ns, scope->from_ns));
    return span_ns > 0 ? span_ns / (double)scope->series_points : NAN;
}

bool timeline_init(struct timeline *timeline, const struct scope *scope)
{
    *timeline =
        (struct timeline){.from_ns = scope->from_ns, .steps_per_ns = 1 / timeline_step_ns(scope)};
    if (isnan(timeline->steps_per_ns))
        return true;
    timeline->steps = calloc(scope->series_points, sizeof *timeline->steps);
    timeline->count = timeline->steps ? scope->series_points : 0;
    return timeline->steps;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->steps);
}

static double position_of(const struct timeline *timeline, int64_t clock_ns)
{
    return (double)(clock_ns - timeline->from_ns) * timeline->steps_per_ns;
}

static size_t index_at(const struct timeline *timeline, double position)
{
    if (position >= (double)timeline->count)
        return timeline->count - 1;
    return position > 0 ? (size_t)position : 0;
}

static struct step *step_at(const struct timeline *timeline, int64_t clock_ns)
{
    if (timeline->count == 0 || !gclog_known(clock_ns))
        return NULL;
    return &timeline->steps[index_at(timeline, position_of(timeline, clock_ns))];
}

void timeline_keep_most(struct timeline *timeline, int64_t clock_ns, int64_t value)
{
    struct step *step = step_at(timeline, clock_ns);
    if (step && (step->weight == 0 || (double)value > step->amount))
        *step = (struct step){(double)value, 1};
}

void timeline_keep_least(struct timeline *timeline, int64_t clock_ns, int64_t value)
{
    struct step *step = step_at(timeline, clock_ns);
    if (step && (step->weight == 0 || (double)value < step->amount))
        *step = (struct step){(double)value, 1};
}

void timeline_spread(struct timeline *timeline, int64_t from_ns, int64_t to_ns, int64_t amount)
{
    if (timeline->count == 0 || !gclog_known(from_ns) || !gclog_known(to_ns))
        return;
    to_ns = max_i64(from_ns, to_ns);
    double from = position_of(timeline, from_ns), to = position_of(timeline, to_ns);
    double seconds = (double)(to_ns - from_ns) * (1.0 / NS_PER_S);
    size_t first = index_at(timeline, from), last = index_at(timeline, to);
    for (size_t i = first; i <= last; i++) {
        double share = 1;
        if (first != last)
            share = ((i == last ? to : (double)(i + 1)) - (i == first ? from : (double)i)) /
                    (to - from);
        timeline->steps[i].amount += share * (double)amount;
        timeline->steps[i].weight += share * seconds;
    }
}

json_t *json_timeline(const struct timeline *timeline, int64_t divisor)
{
    json_t *values = json_array();
    bool complete = values;
    for (size_t i = 0; complete && i < timeline->count; i++) {
        double value = ratio(timeline->steps[i].amount, timeline->steps[i].weight);
        complete =
            append(values, divisor == 1 ? json_whole(value) : json_figure(value / (double)divisor));
    }
    return json_if(complete, values);
}
