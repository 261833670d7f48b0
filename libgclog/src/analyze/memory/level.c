#include "analyze/memory/level.h"

#include "analyze/memory/parameters.h"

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

/* A leak that has just begun shows first as two tests that leave more than any did before. */
static bool is_at_new_height(const struct situation *situation)
{
    struct span lately = situation->observed.floor;
    struct span before =
        span_take(&lately, span_last(lately)->at - SMALL_PART * span_length(lately));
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

void judge_level(struct outlook *outlook, const struct situation *situation)
{
    bound_hidden_leak(outlook, situation);
    if (outlook->course == COURSE_TOO_FEW)
        outlook->onset = situation->observed.floor.readings[0];
    /* The likelier a leak is, the longer it must take to matter. */
    double leak = outlook->course == COURSE_TOO_FEW
                      ? 0.5
                      : fmin(outlook->trend.leak_probability, LEAK_PROBABILITY);
    double ages = SAFE_AGES / (1 - leak);
    if (situation->reading_count < FEWEST_READINGS)
        outlook->course = COURSE_TOO_FEW;
    else if (outlook->safe_time >= ages * (situation->now - situation->since) &&
             !is_at_new_height(situation))
        outlook->course = COURSE_LEVEL;
}
