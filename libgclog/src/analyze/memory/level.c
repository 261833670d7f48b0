#include "analyze/memory/level.h"

#include "analyze/memory/parameters.h"

/* However ragged the floor is, no more can have leaked than its lowest recent reading holds. */
static double fastest_leak_to(const struct reading *low, const struct situation *situation)
{
    /* At worst, all of it has leaked in the second half of the time until then. */
    double half = (low->at - situation->since) / 2;
    double rate = fmax(low->bytes, 1) / half;
    /* Or less, if the first half's tests show that much of it was always there. */
    struct span early = span_between(situation->as_logged, situation->since + START_UP_SHARE * half,
                                     situation->since + half);
    double base = INFINITY;
    for (size_t i = 0; i < early.count; i++)
        if (early.readings[i].tested)
            base = fmin(base, early.readings[i].bytes);
    return isinf(base) ? rate
                       : rate * (1 - (1 - GARBAGE_SHARE) * fmin(base / fmax(low->bytes, 1), 1));
}

static struct span late_part(struct span floor, const struct situation *situation)
{
    double age = situation->now - situation->since;
    return span_between(floor, situation->now - LATE_SHARE * age, INFINITY);
}

/*
 * How fast a leak could be hiding, by the trend and by how little a late reading found. A leak can
 * take the place of up to `masked_bytes` of garbage without showing in the trend.
 */
static double fastest_hidden_leak(const struct outlook *outlook, const struct situation *situation,
                                  double masked_bytes)
{
    const struct trend *trend = &outlook->trend;
    double rate = INFINITY, room = fmax(situation->full_bytes - trend->end.bytes, 0);
    if (outlook->course == COURSE_UNSETTLED)
        rate = trend->fastest_slope * (trend->axis == AXIS_WORK ? outlook->load.rate : 1) +
               fmin(masked_bytes, MOST_KEPT_GARBAGE * fmin(trend->end.bytes, room)) /
                   span_length(situation->observed.floor);
    struct span late = late_part(situation->as_logged, situation);
    return late.count > 0 ? fmin(rate, fastest_leak_to(lowest_of(late), situation)) : rate;
}

static double time_to_fill(const struct outlook *outlook, const struct situation *situation,
                           double rate)
{
    double level = outlook->course == COURSE_UNSETTLED ? outlook->trend.end.bytes : INFINITY;
    struct span late = late_part(situation->observed.floor, situation);
    if (late.count > 0)
        level = fmin(level, lowest_of(late)->bytes);
    /* Under a cycle of load it is a peak that would meet the limit. */
    late = late_part(situation->as_logged, situation);
    for (size_t i = 0; outlook->load.period > 0 && i < late.count; i++)
        if (late.readings[i].tested)
            level = fmax(level, late.readings[i].bytes);
    /* Such a leak has gone on since the floor was last seen. */
    double unseen = situation->now - span_last(situation->observed.floor)->at;
    return (situation->full_bytes - level) / rate - unseen;
}

/* What a test must leave to be news, after these readings. The steadier they were, the less. */
static double new_height_after(struct span before, double full_bytes)
{
    double highest_test = 0, fall = 0;
    for (size_t i = 0; i < before.count; i++) {
        if (before.readings[i].tested) {
            highest_test = fmax(highest_test, before.readings[i].bytes);
            fall = fmax(fall, highest_test - before.readings[i].bytes);
        }
    }
    double highest = highest_of(before), room = full_bytes - highest;
    double height = highest + NEW_HEIGHT_SHARE * room;
    if (fall == 0)
        return height;
    return fmin(height, highest_test + fmax(NEWS_SHARE * room, NEW_HEIGHT_FALLS * fall));
}

/*
 * A leak that has just begun shows first as tests that leave more than any did before. It takes
 * two, unless they are so rare that the next may be long in coming.
 */
static bool is_at_new_height(const struct situation *situation)
{
    struct span lately = situation->observed.floor;
    struct span before =
        span_take(&lately, span_last(lately)->at - SMALL_PART * span_length(lately));
    double height =
        new_height_after(before, situation->full_bytes) + situation->observed.resolution;
    int tests = 0, higher = 0;
    for (size_t i = 0; i < lately.count; i++) {
        if (lately.readings[i].tested) {
            tests++;
            higher = lately.readings[i].bytes > height ? higher + 1 : 0;
        }
    }
    return higher > 1 || (higher == 1 && tests <= 2 && before.count >= FEWEST_READINGS);
}

void judge_level(struct outlook *outlook, const struct situation *situation)
{
    double age = situation->now - situation->since;
    double unmasked = time_to_fill(outlook, situation, fastest_hidden_leak(outlook, situation, 0));
    outlook->fastest_rate = fastest_hidden_leak(outlook, situation, situation->kept_garbage_bytes);
    outlook->safe_time = time_to_fill(outlook, situation, outlook->fastest_rate);
    outlook->at_new_height = is_at_new_height(situation);
    if (outlook->course == COURSE_TOO_FEW)
        outlook->onset = situation->observed.floor.readings[0];
    /* The likelier a leak is, the longer it must take to matter. */
    double leak = outlook->course == COURSE_TOO_FEW
                      ? 0.5
                      : fmin(outlook->trend.leak_probability, LEAK_PROBABILITY);
    bool is_safe =
        outlook->safe_time >= SAFE_AGES * age && unmasked >= SAFE_AGES / (1 - leak) * age;
    if (situation->reading_count < FEWEST_READINGS)
        outlook->course = COURSE_TOO_FEW;
    else if (is_safe && !outlook->at_new_height)
        outlook->course = COURSE_LEVEL;
}
