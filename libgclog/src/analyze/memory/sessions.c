#include "analyze/memory/sessions.h"

#include "analyze/memory/parameters.h"
#include "analyze/stats/regression.h"

enum {
    TERMS = 2,     /* A leak, and the sessions. */
    LIFETIMES = 24 /* Each is three quarters of the one before. */
};

struct sessions {
    double lifetime;
    double share;     /* Of the work. */
    double explained; /* Of the variance that a leak leaves in the floor's changes. */
};

struct cell_lows {
    size_t count;
    const struct reading *readings[CELLS_IN_LENGTH + 1];
};

/* Fitted to the changes from low to low, so that no warm-up, step or bend can lead it astray. */
static struct sessions fit_lifetime(const struct cell_lows *lows, const struct work_curve *work,
                                    double lifetime)
{
    struct regression_point points[CELLS_IN_LENGTH];
    size_t count = 0;
    double recent = NAN, most = 0, fallen = 0;
    for (size_t i = 0; i < lows->count; i++) {
        const struct reading *low = lows->readings[i];
        double earlier = recent;
        recent = work_within(work, lifetime, low->at);
        if (isnan(earlier))
            continue;
        const struct reading *before = lows->readings[i - 1];
        points[count++] = (struct regression_point){
            {low->allocated_bytes - before->allocated_bytes, recent - earlier},
            low->bytes - before->bytes,
            0};
        most = fmax(most, recent);
        fallen += fmax(earlier - recent, 0);
    }
    /* What has only ever risen with the load may be anything. */
    if (count < FEWEST_CHANGES || fallen < LOAD_GIVEN_BACK * most)
        return (struct sessions){0};
    struct regression_sums sums = regression_sums_of(points, count);
    struct regression_prior prior = {.error = 1, .error_weight = USUAL_NOISE_WEIGHT, .width = 1};
    struct regression fit;
    if (!regress(&fit, &sums, TERMS, &prior))
        return (struct sessions){0};
    double share = fit.coefficients[TERMS - 1];
    if (!(share > 0 && share <= 1))
        return (struct sessions){0};
    double noise = fit.last_deviation / share;
    return (struct sessions){lifetime, share, 1 / (1 + noise * noise * (double)(count - TERMS))};
}

static struct sessions fit_sessions(struct span floor, const struct work_curve *work)
{
    double width = span_length(floor) / CELLS_IN_LENGTH;
    double lifetime = LONGEST_SESSION * span_length(floor);
    struct cell_lows lows = {0};
    while (floor.count > 0 && lows.count < COUNT_OF(lows.readings))
        lows.readings[lows.count++] = lowest_of(span_take(&floor, floor.readings[0].at + width));
    struct sessions best = {0};
    for (int tried = 0; tried < LIFETIMES; tried++) {
        struct sessions sessions = fit_lifetime(&lows, work, lifetime);
        if (sessions.explained > best.explained)
            best = sessions;
        lifetime *= 0.75;
    }
    return best;
}

struct work_range {
    double least;
    double most;
};

static struct work_range recent_work_in(struct span floor, const struct work_curve *work,
                                        double lifetime, double from, double to)
{
    struct work_range range = {INFINITY, 0};
    floor = span_between(floor, from, to);
    for (size_t i = 0; i < floor.count; i++) {
        double recent = work_within(work, lifetime, floor.readings[i].at);
        range = (struct work_range){fmin(range.least, recent), fmax(range.most, recent)};
    }
    return range;
}

void even_out_sessions(struct observations *observed, struct series *room, double from,
                       double cycle)
{
    const struct work_curve *work = observed->work;
    struct span floor = span_between(observed->floor, from, INFINITY);
    struct sessions sessions = fit_sessions(floor, work);
    if (!(sessions.explained >= SESSIONS_EXPLAIN))
        return;

    /* A peak is usual if both halves had it, or if it was in the latest cycle. */
    double end = span_last(floor)->at, middle = end - span_length(floor) / 2;
    struct work_range early = recent_work_in(floor, work, sessions.lifetime, from, middle);
    struct work_range late = recent_work_in(floor, work, sessions.lifetime, middle, end);
    double peak = fmax(fmin(early.most, late.most), late.least);
    if (cycle > 0)
        peak = fmax(peak, recent_work_in(floor, work, sessions.lifetime, end - cycle, end).most);

    room->count = 0;
    for (size_t i = 0; i < observed->floor.count; i++) {
        struct reading reading = observed->floor.readings[i];
        reading.bytes += sessions.share * (peak - work_within(work, sessions.lifetime, reading.at));
        if (reading.bytes >= 0)
            series_add(room, &reading);
    }
    observed->floor = span_of(room);
    double swing = fmax(early.most, late.most) - fmin(early.least, late.least);
    observed->most_released_bytes = fmax(observed->most_released_bytes - sessions.share * swing, 0);
    observed->is_evened = true;
}
