/*
 * The statistical model of the live set:
 *
 *     floor = base + bounded part + leak * axis + noise
 *
 * The axis is the work done, or the clock. The bounded part is nothing, a bend (a warm-up that
 * ended, or a leak that began), a step up, a cache that fills, or what the latest work left behind,
 * as sessions do. The noise is as large and as persistent as the log shows it to be. Each
 * combination is fitted with and without the leak, and counts by how well it explains the floor.
 */
#ifndef ANALYZE_MEMORY_TREND_H
#define ANALYZE_MEMORY_TREND_H

#include "analyze/memory/series.h"
#include "analyze/memory/work_curve.h"

enum axis {
    AXIS_WORK,
    AXIS_CLOCK
};

static inline double place_on(enum axis axis, const struct reading *reading)
{
    return axis == AXIS_WORK ? reading->allocated_bytes : reading->at;
}

/* What the log shows of one area. */
struct observations {
    struct span floor;
    struct span history;           /* Every reading of the heap, for the load. */
    const struct work_curve *work; /* The same load, in finer steps. */
    bool is_evened;                /* The floor is without the ups and downs of sessions. */
    double resolution;
    double most_garbage_bytes; /* These two are as in struct floor. */
    double most_released_bytes;
    double highest_plateau_bytes; /* A floor that would level off above this has not. */
};

/* Slopes are in bytes for each unit of the axis. */
struct trend {
    enum axis axis;
    double leak_probability;
    double mean_slope;    /* Over all models. It may be negative. */
    double fastest_slope; /* Of a leak that the floor leaves possible. */
    bool is_levelling;    /* It looks level of late, but not for long enough to count. */

    /* The rest holds if there is a leak. */
    double slope;
    double slope_deviation;
    struct reading end;   /* The latest low, with the bytes that the model makes of it. */
    struct reading onset; /* The likeliest bend, if it is sharp; or else the first reading. */
    bool has_slowed;      /* It was steeper before its bend. */
    bool has_precedent;   /* The floor has given back about as much as it rose since the onset. */
};

/* Fits the floor from `from` on. `cycle` is that of the load, or 0. False with too few readings. */
bool fit_trend(struct trend *trend, const struct observations *observed, double from, double cycle);

static inline double trend_at(const struct trend *trend, const struct reading *reading)
{
    return trend->end.bytes +
           trend->slope * (place_on(trend->axis, reading) - place_on(trend->axis, &trend->end));
}

#endif
