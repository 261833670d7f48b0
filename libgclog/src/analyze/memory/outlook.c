#include "analyze/memory/outlook.h"

#include "analyze/memory/forecast.h"
#include "analyze/memory/level.h"
#include "analyze/memory/parameters.h"
#include "analyze/memory/sessions.h"

/* Each closer look is at this part of the one before, and must find a climb as much steeper. */
#define ZOOM 4

static double rise_between(const struct trend *trend, const struct reading *from,
                           const struct reading *to)
{
    return trend_at(trend, to) - trend_at(trend, from);
}

/* A floor that follows the hours of a day may follow the days of a week too. */
static bool rose_with_the_week(const struct reading *first, const struct reading *last,
                               const struct load *load, const struct observations *observed)
{
    const struct work_curve *work = observed->work;
    double day = load->shortest_period;
    return observed->is_evened && day > 0 && last->at - first->at < CYCLES_IN_A_WEEK * day &&
           work_within(work, day, last->at) > BUSIER * work_within(work, day, first->at + day);
}

/* 1 or more if a climb up to `last` has taken too much room, or held too long, for a warm-up. */
static double earned_by(struct span climb, const struct reading *last,
                        const struct outlook *outlook, const struct situation *situation)
{
    const struct trend *trend = &outlook->trend;
    const struct reading *first = climb.readings;
    double taken = fmin(rise_between(trend, first, last), last->bytes - lowest_of(climb)->bytes);
    double room = fmax(situation->full_bytes - last->bytes, 0);
    double turnovers = (last->allocated_bytes - first->allocated_bytes) / situation->heap_bytes;
    double seconds = situation->has_clock ? last->at - first->at : 0;
    double held = fmax(turnovers / LEAK_TURNOVERS, seconds / LEAK_SECONDS);
    /* A ragged rise has not held at all, nor has one that the load may explain. */
    if (!(trend->slope_deviation <= STEADY_SLOPE * trend->slope) ||
        rose_with_the_week(first, last, &outlook->load, &situation->observed))
        held = 0;
    return (taken > 0 ? taken / (taken + room) / LEAK_ROOM_SHARE : 0) + held;
}

static enum course kind_of_climb(struct span climb, const struct outlook *outlook,
                                 const struct situation *situation)
{
    const struct trend *trend = &outlook->trend;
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
    bool may_be_over =
        trend->is_levelling && last->bytes < situation->observed.highest_plateau_bytes;
    if (trend->leak_probability >= LEAK_PROBABILITY && !trend->has_precedent && !may_be_over &&
        earned_by(climb, last, outlook, situation) >= 1)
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
    double start = climb.readings[0].at, middle = (start + situation->now) / 2;
    /* The floor may end with the latest test, while the application works on. */
    struct span history = span_between(situation->observed.history, start, INFINITY);
    const struct reading *last = span_last(history.count ? history : climb);
    return last->at < middle ||
           (trend->axis == AXIS_WORK && history.count > 0 &&
            last->allocated_bytes - work_by(history, middle) < SMALL_PART * span_work(history));
}

/* A date alarms, so the likelier a climb is to be harmless, the further it must have come. */
static bool earns_forecast(const struct outlook *outlook, struct span climb,
                           const struct situation *situation)
{
    double needed = outlook->course == COURSE_UNTESTED ? UNTESTED_EARNED : FORECAST_EARNED;
    if (situation->is_starting_up)
        needed *= START_UP_DOUBT;
    return outlook->course == COURSE_LEAK ||
           earned_by(climb, span_last(climb), outlook, situation) >= needed;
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
    outlook.course = has_stopped(climb, trend, situation)
                         ? COURSE_STOPPED
                         : kind_of_climb(climb, &outlook, situation);
    outlook.rate = trend->slope * pace;
    outlook.thrashing_share = thrashing_share_of(
        span_between(situation->observed.history, climb.readings[0].at, INFINITY));
    outlook.crest_bytes = crest_of(course, trend);
    outlook.can_forecast = earns_forecast(&outlook, climb, situation);
    return outlook;
}

/* The end of the floor has taken much room, or has left behind all that came before it. */
static bool deserves_closer_look(struct span end, const struct situation *situation)
{
    double latest = span_last(end)->bytes, lowest = lowest_of(end)->bytes;
    struct span before = span_between(situation->observed.floor, -INFINITY, end.readings[0].at);
    double highest = highest_of(before);
    return latest - lowest >= CLOSER_LOOK_SHARE * (situation->full_bytes - lowest) ||
           latest - highest >= NEWS_SHARE * (situation->full_bytes - highest);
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
        if (!deserves_closer_look(end, situation))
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

/* What the model left out as start-up belongs to the course, as far back as it is on its line. */
static void extend_to_start(struct outlook *outlook, struct span floor)
{
    double rise = rise_between(&outlook->trend, &outlook->onset, &outlook->trend.end);
    double tolerance = SMALL_PART * (is_climb(outlook->course) ? rise : outlook->onset.bytes);
    struct span before = span_between(floor, -INFINITY, outlook->onset.at);
    for (size_t i = before.count; i-- > 0;) {
        const struct reading *reading = &before.readings[i];
        if (fabs(reading->bytes - trend_at(&outlook->trend, reading)) <= tolerance)
            outlook->onset = *reading;
    }
}

/* What a start-up allocates is no load, and would hide a rise in it. A quiet start is a lull. */
static struct span without_busy_start(struct span history, double started)
{
    struct span rest = span_between(history, started, INFINITY);
    bool was_busy = span_work(rest) * span_length(history) < span_work(history) * span_length(rest);
    return was_busy && span_work(rest) > 0 ? rest : history;
}

struct outlook outlook_of(const struct situation *given)
{
    struct situation evened = *given;
    const struct situation *situation = &evened;
    double age = situation->now - situation->since;
    double started = situation->since + START_UP_SHARE * age;
    struct load load = load_of(without_busy_start(situation->observed.history, started));
    even_out_sessions(&evened.observed, given->room, started, load.period);
    struct outlook outlook = look_from(situation, &load, started);
    if (outlook.course == COURSE_TOO_FEW)
        outlook = look_from(situation, &load, -INFINITY);
    look_closer(&outlook, situation);
    if (outlook.from_start)
        extend_to_start(&outlook, situation->observed.floor);
    if (!is_climb(outlook.course) && outlook.course != COURSE_STOPPED)
        judge_level(&outlook, situation);
    /* The onset is cited, and so must read as it does in the log. */
    if (evened.observed.is_evened)
        outlook.onset = span_between(given->as_logged, outlook.onset.at, INFINITY).readings[0];
    return outlook;
}
