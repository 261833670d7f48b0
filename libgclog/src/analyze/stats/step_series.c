#include "analyze/stats/step_series.h"

#include "base/common.h"

#include <stdlib.h>

double series_step_ns(const struct scope *scope)
{
    double span_ns = known_or_nan(known_difference(scope->to_ns, scope->from_ns));
    return span_ns > 0 ? span_ns / (double)scope->series_points : NAN;
}

bool step_series_init(struct step_series *series, const struct scope *scope)
{
    *series =
        (struct step_series){.from_ns = scope->from_ns, .steps_per_ns = 1 / series_step_ns(scope)};
    if (isnan(series->steps_per_ns))
        return true;
    series->steps = calloc(scope->series_points, sizeof *series->steps);
    series->count = series->steps ? scope->series_points : 0;
    return series->steps;
}

void step_series_free(struct step_series *series)
{
    free(series->steps);
}

static double position_of(const struct step_series *series, int64_t clock_ns)
{
    return (double)(clock_ns - series->from_ns) * series->steps_per_ns;
}

static size_t index_at(const struct step_series *series, double position)
{
    if (position >= (double)series->count)
        return series->count - 1;
    return position > 0 ? (size_t)position : 0;
}

static struct step *step_at(const struct step_series *series, int64_t clock_ns)
{
    if (series->count == 0 || !gclog_known(clock_ns))
        return NULL;
    return &series->steps[index_at(series, position_of(series, clock_ns))];
}

void step_series_keep_most(struct step_series *series, int64_t clock_ns, int64_t value)
{
    struct step *step = step_at(series, clock_ns);
    if (step && (step->weight == 0 || (double)value > step->amount))
        *step = (struct step){(double)value, 1};
}

void step_series_keep_least(struct step_series *series, int64_t clock_ns, int64_t value)
{
    struct step *step = step_at(series, clock_ns);
    if (step && (step->weight == 0 || (double)value < step->amount))
        *step = (struct step){(double)value, 1};
}

void step_series_spread(struct step_series *series, int64_t from_ns, int64_t to_ns, int64_t amount)
{
    if (series->count == 0 || !gclog_known(from_ns) || !gclog_known(to_ns))
        return;
    to_ns = max_i64(from_ns, to_ns);
    double from = position_of(series, from_ns), to = position_of(series, to_ns);
    double seconds = (double)(to_ns - from_ns) * (1.0 / NS_PER_S);
    size_t first = index_at(series, from), last = index_at(series, to);
    for (size_t i = first; i <= last; i++) {
        double share = 1;
        if (first != last)
            share = ((i == last ? to : (double)(i + 1)) - (i == first ? from : (double)i)) /
                    (to - from);
        series->steps[i].amount += share * (double)amount;
        series->steps[i].weight += share * seconds;
    }
}

json_t *json_step_series(const struct step_series *series, int64_t divisor)
{
    json_t *values = json_array();
    bool complete = values;
    for (size_t i = 0; complete && i < series->count; i++) {
        double value = ratio(series->steps[i].amount, series->steps[i].weight);
        complete =
            append(values, divisor == 1 ? json_whole(value) : json_figure(value / (double)divisor));
    }
    return json_if(complete, values);
}
