#include "analyze/memory/forecast.h"

#include "analyze/memory/parameters.h"
#include "base/common.h"

static double time_at_slope(const struct outlook *outlook, double bytes, double now)
{
    const struct trend *trend = &outlook->trend;
    double distance = fmax(bytes - trend->end.bytes - outlook->crest_bytes, 0) / trend->slope;
    if (trend->axis == AXIS_CLOCK)
        return fmax(trend->end.at + distance - now, 0);
    /* Since the last collection, too little work has been done to cause another. */
    double done = span_last(outlook->load.history)->allocated_bytes - trend->end.allocated_bytes;
    return time_for_work(&outlook->load, fmax(distance - done, 0));
}

/*
 * The doubts about the slope, the load and the size are independent on the early side. On the late
 * side they add up: garbage in the floor makes the slope too steep, and the room too small.
 * However sure all that is, a JVM may thrash for a good while before it throws.
 */
struct estimate time_to_reach(const struct outlook *outlook, struct estimate bytes, double now)
{
    const struct trend *trend = &outlook->trend;
    double likely = time_at_slope(outlook, bytes.likely, now);
    double doubt = hypot(SLOPE_DRIFT, trend->slope_deviation / trend->slope);
    if (trend->axis == AXIS_WORK)
        doubt = hypot(doubt, load_doubt(&outlook->load, likely));
    double factor = exp(RANGE_DEVIATIONS * fmin(doubt, 1));
    double earliest = time_at_slope(outlook, bytes.low, now);
    double latest = time_at_slope(outlook, bytes.high, now);
    double late = fmax(likely * factor + latest - likely,
                       likely + outlook->thrashing_share * (now + likely - outlook->onset.at));
    return (struct estimate){fmax(likely - hypot(likely - likely / factor, likely - earliest), 0),
                             likely, late};
}

/* Collections come ever more often as the room shrinks, and leave ever less time to leak in. */
double thrashing_share_of(struct span history)
{
    if (history.count < 2)
        return 0;
    const struct reading *last = span_last(history);
    struct span before = span_take(&history, last->at - SMALL_PART * span_length(history));
    double cost = ratio(last->collecting_s - span_last(before)->collecting_s,
                        last->at - span_last(before)->at);
    return cost > 0 ? fmin(fmax(THRASHING_PER_COST * cost, LEAST_THRASHING), MOST_THRASHING) : 0;
}

/* A peak counts if both halves of the climb had it, and the floor came down from it. */
double crest_of(struct span climb, const struct trend *trend)
{
    double crest = INFINITY, middle = climb.readings[0].at + span_length(climb) / 2;
    const struct span halves[] = {span_between(climb, -INFINITY, middle),
                                  span_between(climb, middle, INFINITY)};
    for (size_t half = 0; half < COUNT_OF(halves); half++) {
        double peak = 0;
        for (size_t i = 0; i < halves[half].count; i++) {
            const struct reading *reading = &halves[half].readings[i];
            peak = fmax(peak, reading->bytes - trend_at(trend, reading));
        }
        crest = fmin(crest, fmin(peak, largest_fall(halves[half], 0)));
    }
    return crest;
}
