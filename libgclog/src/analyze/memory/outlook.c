#include "analyze/memory/outlook.h"

#include "analyze/memory/parameters.h"

/* Each closer look is at this part of the one before, and must find a climb as much steeper. */
#define ZOOM 4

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
    return (struct estimate){fmax(likely - hypot(likely - likely / factor, likely - earliest), 0),
                             likely, likely * factor + latest - likely};
}

/* A peak counts if both halves of the climb had it, and the floor came down from it. */
static double crest_of(struct span climb, const struct trend *trend)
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

static double rise_between(const struct trend *trend, const struct reading *from,
                           const struct reading *to)
{
    return trend_at(trend, to) - trend_at(trend, from);
}

/* 1 or more if a climb up to `last` has taken too much room, or held too long, for a warm-up. */
static double earned_by(struct span climb, const struct reading *last, const struct trend *trend,
                        const struct situation *situation)
{
    const struct reading *first = climb.readings;
    double taken = fmin(rise_between(trend, first, last), last->bytes - lowest_of(climb)->bytes);
    double room = fmax(situation->full_bytes - last->bytes, 0);
    double turnovers = (last->allocated_bytes - first->allocated_bytes) / situation->heap_bytes;
    double seconds = situation->has_clock ? last->at - first->at : 0;
    return (taken > 0 ? taken / (taken + room) / LEAK_ROOM_SHARE : 0) +
           fmax(turnovers / LEAK_TURNOVERS, seconds / LEAK_SECONDS);
}

static enum course kind_of_climb(struct span climb, const struct trend *trend,
                                 const struct situation *situation)
{
    const struct reading *first = NULL, *last = NULL;
    for (size_t i = 0; i < climb.count; i++) {
        if (climb.readings[i].tested) {
            last = &climb.readings[i];
            first = first ? first : last;
        }
    }
    if (!last || first == last)
        return COURSE_UNTESTED;
    double tested_rise = rise_between(trend, climb.readings, last);
    if (rise_between(trend, first, last) < TESTED_SHARE * tested_rise)
        return COURSE_UNTESTED;
    bool may_be_over = trend->is_levelling && last->bytes < NEAR_CEILING * situation->full_bytes;
    if (trend->leak_probability >= LEAK_PROBABILITY && !trend->has_precedent && !may_be_over &&
        earned_by(climb, last, trend, situation) >= 1)
        return COURSE_LEAK;
    return rise_between(trend, last, &trend->end) > tested_rise ? COURSE_UNTESTED : COURSE_FILLING;
}

static bool climbs(const struct trend *trend, const struct situation *situation)
{
    double rise = rise_between(trend, &trend->onset, &trend->end);
    double room = fmax(situation->full_bytes - trend->end.bytes, 0);
    double material = fmin(MATERIAL_SHARE * room, situation->growth_share * trend->end.bytes);
    return rise > fmax(material, 2 * situation->observed.resolution) &&
           trend->leak_probability >= (trend->has_precedent ? LEAK_PROBABILITY : CLIMB_PROBABILITY);
}

/* A night or a lull is no end to a climb, but a rest that is longer than the climb was is. */
static bool has_stopped(struct span climb, const struct trend *trend,
                        const struct situation *situation)
{
    double last_bit = START_UP_SHARE * rise_between(trend, climb.readings, &trend->end);
    const struct reading *top = climb.readings;
    while (top < span_last(climb) && rise_between(trend, top, &trend->end) > last_bit)
        top++;
    /* The floor may end with the latest test, while the application works on. */
    struct span since = span_between(situation->observed.history, trend->end.at, INFINITY);
    if (span_work(since) > START_UP_SHARE * span_work(climb))
        top = span_last(since);
    return situation->now - top->at > top->at - climb.readings[0].at;
}

/* The outlook of the floor from `from` on, but for whether it is level. */
static struct outlook look_from(const struct situation *situation, const struct load *load,
                                double from)
{
    struct outlook outlook = {.course = COURSE_TOO_FEW, .load = *load, .rate = NAN};
    const struct trend *trend = &outlook.trend;
    if (!fit_trend(&outlook.trend, &situation->observed, from, load->shortest_period))
        return outlook;
    struct span window = span_between(situation->observed.floor, from, INFINITY);
    struct span course = span_between(window, trend->onset.at, INFINITY);
    double pace = trend->axis == AXIS_WORK ? span_work(course) / span_length(course) : 1;
    outlook.onset = trend->onset;
    outlook.from_start = course.count == window.count;
    outlook.course = COURSE_UNSETTLED;
    outlook.rate = trend->mean_slope * pace;
    if (!climbs(trend, situation))
        return outlook;

    /* A slope that has fallen counts as if it had always been as low. */
    struct span climb = trend->has_slowed ? window : course;
    outlook.course = has_stopped(climb, trend, situation) ? COURSE_STOPPED
                                                          : kind_of_climb(climb, trend, situation);
    outlook.rate = trend->slope * pace;
    outlook.crest_bytes = crest_of(course, trend);
    outlook.can_forecast = outlook.course == COURSE_LEAK ||
                           earned_by(climb, span_last(climb), trend, situation) >= FORECAST_EARNED;
    return outlook;
}

/* A climb of hours is lost in the blocks of weeks, so the end is looked at ever more closely. */
static void look_closer(struct outlook *outlook, const struct situation *situation)
{
    struct span end = situation->observed.floor;
    while (span_length(end) > 0) {
        double from = span_last(end)->at - span_length(end) / ZOOM;
        end = span_between(end, nextafter(from, INFINITY), INFINITY);
        if (end.count < FEWEST_READINGS)
            return;
        double lowest = lowest_of(end)->bytes;
        if (span_last(end)->bytes - lowest < CLOSER_LOOK_SHARE * (situation->full_bytes - lowest))
            return;
        struct outlook closer = look_from(situation, &outlook->load, from);
        if (is_climb(closer.course) && !closer.trend.has_precedent &&
            closer.trend.leak_probability >= LEAK_PROBABILITY &&
            (!is_climb(outlook->course) || closer.rate > ZOOM * outlook->rate)) {
            if (outlook->course == COURSE_LEAK)
                closer.course = COURSE_LEAK;
            *outlook = closer;
            outlook->from_start = false;
        }
    }
}

/* However ragged the floor is, no more can have leaked than its lowest recent reading holds. */
static double fastest_leak_to(const struct reading *low, const struct situation *situation)
{
    /* At worst, all of it has leaked in the second half of the time until then. */
    double half = (low->at - situation->since) / 2;
    double rate = fmax(low->bytes, 1) / half;
    /* Or less, if the first half's tests show that much of it was always there. */
    struct span early =
        span_between(situation->observed.floor, situation->since + START_UP_SHARE * half,
                     situation->since + half);
    double base = INFINITY;
    for (size_t i = 0; i < early.count; i++)
        if (early.readings[i].tested)
            base = fmin(base, early.readings[i].bytes);
    return isinf(base) ? rate
                       : rate * (1 - (1 - GARBAGE_SHARE) * fmin(base / fmax(low->bytes, 1), 1));
}

/* How fast a leak could be hiding, by the trend and by how little a late reading found. */
static void bound_hidden_leak(struct outlook *outlook, const struct situation *situation)
{
    const struct trend *trend = &outlook->trend;
    double age = situation->now - situation->since, level = INFINITY;
    outlook->fastest_rate = INFINITY;
    if (outlook->course == COURSE_UNSETTLED) {
        level = trend->end.bytes;
        outlook->fastest_rate =
            trend->fastest_slope * (trend->axis == AXIS_WORK ? outlook->load.rate : 1);
    }
    struct span late =
        span_between(situation->observed.floor, situation->now - LATE_SHARE * age, INFINITY);
    if (late.count > 0) {
        const struct reading *low = lowest_of(late);
        level = fmin(level, low->bytes);
        outlook->fastest_rate = fmin(outlook->fastest_rate, fastest_leak_to(low, situation));
    }
    /* Under a cycle of load it is a peak that would meet the limit. */
    for (size_t i = 0; outlook->load.period > 0 && i < late.count; i++)
        if (late.readings[i].tested)
            level = fmax(level, late.readings[i].bytes);
    /* Such a leak has gone on since the floor was last seen. */
    double unseen = situation->now - span_last(situation->observed.floor)->at;
    outlook->safe_time = (situation->full_bytes - level) / outlook->fastest_rate - unseen;
}

/* What the model left out as start-up belongs to the course, as far back as it is on its line. */
static void extend_to_start(struct outlook *outlook, struct span floor)
{
    double rise = rise_between(&outlook->trend, &outlook->onset, &outlook->trend.end);
    double tolerance = START_UP_SHARE * (is_climb(outlook->course) ? rise : outlook->onset.bytes);
    struct span before = span_between(floor, -INFINITY, outlook->onset.at);
    for (size_t i = before.count; i-- > 0;) {
        const struct reading *reading = &before.readings[i];
        if (fabs(reading->bytes - trend_at(&outlook->trend, reading)) <= tolerance)
            outlook->onset = *reading;
    }
}

/* A leak that has just begun shows first as two tests that leave more than any did before. */
static bool is_at_new_height(const struct situation *situation)
{
    struct span lately = situation->observed.floor;
    struct span before =
        span_take(&lately, span_last(lately)->at - START_UP_SHARE * span_length(lately));
    double highest = 0;
    for (size_t i = 0; i < before.count; i++)
        highest = fmax(highest, before.readings[i].bytes);
    double height = highest + NEW_HEIGHT_SHARE * (situation->full_bytes - highest) +
                    situation->observed.resolution;
    int higher = 0;
    for (size_t i = 0; i < lately.count; i++)
        if (lately.readings[i].tested)
            higher = lately.readings[i].bytes > height ? higher + 1 : 0;
    return higher > 1;
}

struct outlook outlook_of(const struct situation *situation)
{
    struct span floor = situation->observed.floor;
    struct load load = load_of(situation->observed.history);
    double age = situation->now - situation->since;
    struct outlook outlook = look_from(situation, &load, situation->since + START_UP_SHARE * age);
    if (outlook.course == COURSE_TOO_FEW)
        outlook = look_from(situation, &load, -INFINITY);
    look_closer(&outlook, situation);
    if (outlook.from_start)
        extend_to_start(&outlook, floor);
    if (is_climb(outlook.course) || outlook.course == COURSE_STOPPED)
        return outlook;

    bound_hidden_leak(&outlook, situation);
    if (outlook.course == COURSE_TOO_FEW)
        outlook.onset = floor.readings[0];
    /* The likelier a leak is, the longer it must take to matter. */
    double leak = outlook.course == COURSE_TOO_FEW
                      ? 0.5
                      : fmin(outlook.trend.leak_probability, LEAK_PROBABILITY);
    double ages = SAFE_AGES / (1 - leak);
    if (situation->reading_count < FEWEST_READINGS)
        outlook.course = COURSE_TOO_FEW;
    else if (outlook.safe_time >= ages * age && !is_at_new_height(situation))
        outlook.course = COURSE_LEVEL;
    return outlook;
}
