#include "analyze/memory/trend.h"

#include "analyze/memory/load.h"
#include "analyze/memory/parameters.h"
#include "analyze/stats/regression.h"

enum {
    BLOCKS = 32,
    FEWEST_LOWS = 3,
    LIFETIMES = 12, /* Each is three fifths of the one before, from half the floor's length down. */
    CACHE_SIZES = 5,      /* The same, for the part of the floor in which two thirds of it fill. */
    SLOW_CACHE_SIZES = 3, /* Those above LARGEST_CACHE. */
    NOISES = 4
};

/* How alike the noise of neighbouring blocks may be. */
static const double noise_correlations[NOISES] = {0, 0.5, 0.8, 0.95};

/* The share of a normal distribution that lies more than one standard deviation up. */
#define ONE_DEVIATION 0.16
/* A model this much less probable than the best changes no figure. */
#define NEGLIGIBLE 1e-5

/* The lowest reading of each block. Blocks are equal in time and work taken together. */
struct lows {
    size_t count;
    const struct reading *readings[BLOCKS];
    double correlations[NOISES][BLOCKS]; /* With the low before. */
    double precedents[BLOCKS];           /* For a rise from each low on. */
    struct regression_prior prior;
    const struct observations *observed;
    double cycle;
};

struct bounded_part {
    enum {
        PART_NONE,
        PART_BEND,
        PART_STEP,
        PART_CACHE,
        PART_RECENT_WORK
    } kind;
    size_t bend;  /* The low at which it bends, steps or is nearly full; or 0. */
    double prior; /* Each kind has 1 to share out. */
    double values[BLOCKS];
};

/* One model with the leak's term. Its rises are over the whole extent of the lows. */
struct sloped_model {
    double weight; /* A logarithm, until the posterior is normalized. */
    double rise;
    double rise_deviation;
    double earlier_rise;
    double end_bytes;
    size_t bend;
};

struct posterior {
    enum axis axis;
    double log_evidence;  /* Of all the models, also those without a leak. */
    double log_levelling; /* Of those left out for levelling off too late. */
    const struct sloped_model *best;
    size_t count;
    struct sloped_model
        models[NOISES * (2 * BLOCKS + SLOW_CACHE_SIZES + CACHE_SIZES + LIFETIMES + 1)];
};

static int block_of(const struct reading *reading, struct span window, double cycle)
{
    /* With cycles enough, each block is a whole number of them, and so its low is a night. */
    if (cycle > 0 && span_length(window) >= FEWEST_CYCLES * cycle) {
        double width = cycle * ceil(span_length(window) / cycle / BLOCKS);
        double last = fmin(floor(span_length(window) / width), BLOCKS) - 1;
        return (int)fmax(last - floor((span_last(window)->at - reading->at) / width), 0);
    }
    double time = (reading->at - window.readings[0].at) / span_length(window);
    double work = reading->allocated_bytes - window.readings[0].allocated_bytes;
    double share = span_work(window) > 0 ? (time + work / span_work(window)) / 2 : time;
    return (int)fmin(share * BLOCKS, BLOCKS - 1);
}

static void pick_lows(struct lows *lows, const struct observations *observed, struct span window,
                      double cycle)
{
    int blocks[BLOCKS];
    for (size_t i = 0; i < window.count && span_length(window) > 0; i++) {
        const struct reading *reading = &window.readings[i];
        int block = block_of(reading, window, cycle);
        if (lows->count == 0 || block > blocks[lows->count - 1]) {
            blocks[lows->count] = block;
            lows->readings[lows->count++] = reading;
        } else if (reading->bytes <= lows->readings[lows->count - 1]->bytes) {
            lows->readings[lows->count - 1] = reading;
        }
    }
    double highest = fmax(observed->resolution, 1);
    for (size_t i = 0; i < lows->count; i++) {
        highest = fmax(highest, lows->readings[i]->bytes);
        for (size_t noise = 0; i > 0 && noise < NOISES; noise++)
            lows->correlations[noise][i] =
                pow(noise_correlations[noise], blocks[i] - blocks[i - 1]);
    }
    /* The fewer readings a low is chosen from, the more of the floor's ups and downs it shares. */
    double scatter = SHARED_SCATTER * largest_fall(window, 0) * (double)lows->count /
                     fmax((double)window.count, 1);
    lows->prior = (struct regression_prior){
        .error = hypot(observed->resolution / 2, fmax(USUAL_NOISE * highest, scatter)),
        .error_weight = USUAL_NOISE_WEIGHT,
        .width = highest,
    };
    lows->observed = observed;
    lows->cycle = cycle;
}

static double extent_of(const struct lows *lows, enum axis axis)
{
    return place_on(axis, lows->readings[lows->count - 1]) - place_on(axis, lows->readings[0]);
}

/* From 0 at the first low to 1 at the last. */
static double share_along(const struct lows *lows, enum axis axis, size_t i)
{
    return (place_on(axis, lows->readings[i]) - place_on(axis, lows->readings[0])) /
           extent_of(lows, axis);
}

/* The most that the floor before `until` gave back of what it had held for a part of `length`. */
static double precedent_for(const struct observations *observed, double length, double until)
{
    double held = HELD_SHARE * length;
    if (held < span_length(observed->floor) / CELLS_IN_LENGTH)
        return fmax(observed->most_released_bytes,
                    largest_fall(span_between(observed->floor, -INFINITY, until), 0));
    return largest_fall(span_between(observed->floor, -INFINITY, until), held);
}

/* A rise from that low on that few tests have seen may be just another tooth. */
static bool is_like_a_tooth(const struct lows *lows, size_t from, double rise)
{
    int tests = 0;
    for (size_t i = from + 1; i < lows->count; i++)
        tests += lows->readings[i]->tested;
    return tests < FEW_TESTS && rise < lows->observed->most_garbage_bytes;
}

static double log_sum(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* The terms of a fit are the base, the bounded part if there is one, and the leak if it is
 * `sloped`. */
static void add_model(struct posterior *posterior, const struct lows *lows,
                      const struct bounded_part *part, const struct regression *fit, bool sloped,
                      double end_bytes)
{
    double weight = fit->log_evidence + log(part->prior);
    double bounded = part->kind == PART_NONE ? 0 : fit->coefficients[1];
    double rise = fit->coefficients[part->kind == PART_NONE ? 1 : 2], earlier_rise = rise;
    if (part->kind != PART_BEND && bounded < 0)
        return;
    if (part->bend > 0) {
        double place = share_along(lows, posterior->axis, part->bend);
        double latest = fmax(share_along(lows, AXIS_WORK, part->bend),
                             share_along(lows, AXIS_CLOCK, part->bend));
        if (bounded > 0 && latest > LATEST_LEVELLING) {
            if (!sloped && fit->coefficients[0] + bounded < lows->observed->highest_plateau_bytes)
                posterior->log_levelling = log_sum(posterior->log_levelling, weight);
            return;
        }
        /* A late rise like those that the floor has given back before is part of its noise. */
        double late_rise = rise * (1 - place);
        if (bounded < 0 && sloped &&
            (late_rise < lows->precedents[part->bend] ||
             is_like_a_tooth(lows, part->bend, late_rise)))
            return;
        earlier_rise += bounded / place;
    }
    posterior->log_evidence = log_sum(posterior->log_evidence, weight);
    if (sloped)
        posterior->models[posterior->count++] = (struct sloped_model){
            weight, rise, fit->last_deviation, earlier_rise, end_bytes, part->bend};
}

static void add_models(struct posterior *posterior, const struct lows *lows,
                       const struct bounded_part *part)
{
    size_t level_terms = part->kind == PART_NONE ? 1 : 2;
    struct regression_point points[BLOCKS];
    for (size_t i = 0; i < lows->count; i++) {
        points[i] = (struct regression_point){{1, part->values[i]}, lows->readings[i]->bytes, 0};
        points[i].terms[level_terms] = share_along(lows, posterior->axis, i);
    }
    for (size_t noise = 0; noise < NOISES; noise++) {
        for (size_t i = 0; i < lows->count; i++)
            points[i].correlation = lows->correlations[noise][i];
        struct regression_sums sums = regression_sums_of(points, lows->count);
        for (size_t terms = level_terms; terms <= level_terms + 1; terms++) {
            struct regression fit;
            if (!regress(&fit, &sums, terms, &lows->prior))
                continue;
            /* Noise that persists is still there at the end. */
            double passing = (1 - noise_correlations[noise]) * fit.last_residual;
            add_model(posterior, lows, part, &fit, terms > level_terms,
                      lows->readings[lows->count - 1]->bytes - passing);
        }
    }
}

static void add_bends_and_steps(struct posterior *posterior, const struct lows *lows)
{
    for (size_t bend = 1; bend + FEWEST_LOWS <= lows->count; bend++) {
        double place = share_along(lows, posterior->axis, bend);
        if (!(place > 0 && place <= LATEST_BEND))
            continue;
        struct bounded_part part = {PART_BEND, bend, 1 / (double)lows->count, {0}};
        for (size_t i = 0; i < lows->count; i++)
            part.values[i] = fmin(share_along(lows, posterior->axis, i) / place, 1);
        add_models(posterior, lows, &part);
        part.kind = PART_STEP;
        for (size_t i = 0; i < lows->count; i++)
            part.values[i] = i >= bend;
        add_models(posterior, lows, &part);
    }
}

/*
 * A cache fills ever more slowly, as more and more of the requests find what they ask for. One that
 * is still far from full counts as levelling off too late.
 */
static void add_caches(struct posterior *posterior, const struct lows *lows)
{
    double span = LARGEST_CACHE / pow(0.6, SLOW_CACHE_SIZES);
    for (int tried = 0; tried < SLOW_CACHE_SIZES + CACHE_SIZES; tried++) {
        struct bounded_part part = {.kind = PART_CACHE, .prior = 1.0 / CACHE_SIZES};
        bool slow = tried < SLOW_CACHE_SIZES;
        while (share_along(lows, posterior->axis, part.bend) < (slow ? 1 : 2 * span))
            part.bend++;
        for (size_t i = 0; i < lows->count; i++)
            part.values[i] = -expm1(-share_along(lows, posterior->axis, i) / span);
        if (slow || part.bend + FEWEST_LOWS <= lows->count)
            add_models(posterior, lows, &part);
        span *= 0.6;
    }
}

/* Little's law: objects of one lifetime take up what was allocated within that lifetime. */
static void add_lifetime(struct posterior *posterior, const struct lows *lows, double lifetime,
                         double prior)
{
    struct span history = lows->observed->history;
    struct bounded_part part = {.kind = PART_RECENT_WORK, .prior = prior};
    double most = 1;
    for (size_t i = 0; i < lows->count; i++) {
        const struct reading *low = lows->readings[i];
        /* Nothing was allocated before the launch, where the clock begins. */
        part.values[i] = low->allocated_bytes - work_by(history, fmax(low->at - lifetime, 0));
        most = fmax(most, part.values[i]);
    }
    for (size_t i = 0; i < lows->count; i++)
        part.values[i] /= most;
    add_models(posterior, lows, &part);
}

static void add_recent_work(struct posterior *posterior, const struct lows *lows)
{
    if (!(span_work(lows->observed->history) > 0))
        return;
    double lifetime = extent_of(lows, AXIS_CLOCK) / 2;
    for (int tried = 0; tried < LIFETIMES; tried++) {
        add_lifetime(posterior, lows, lifetime, 1.0 / LIFETIMES);
        lifetime *= 0.6;
    }
    /* What is kept for a day follows the busy and the quiet days of a week. */
    if (lows->cycle > 0 && lows->observed->is_evened)
        add_lifetime(posterior, lows, lows->cycle, 1);
}

static void weigh_models(struct posterior *posterior, enum axis axis, const struct lows *lows,
                         struct span history)
{
    posterior->axis = axis;
    posterior->log_evidence = posterior->log_levelling = -INFINITY;
    posterior->count = 0;
    bool has_load = span_work(history) > 0 && span_length(history) > 0;
    if (!(extent_of(lows, axis) > 0) || (axis == AXIS_WORK && !has_load))
        return;
    add_models(posterior, lows, &(struct bounded_part){.kind = PART_NONE, .prior = 1});
    add_bends_and_steps(posterior, lows);
    add_caches(posterior, lows);
    add_recent_work(posterior, lows);
    posterior->best = posterior->models;
    for (size_t i = 0; i < posterior->count; i++) {
        struct sloped_model *model = &posterior->models[i];
        model->weight = exp(model->weight - posterior->log_evidence);
        if (model->weight > posterior->best->weight)
            posterior->best = model;
    }
}

static double chance_above(const struct posterior *posterior, double rise)
{
    double chance = 0;
    for (size_t i = 0; i < posterior->count; i++) {
        const struct sloped_model *model = &posterior->models[i];
        if (model->weight > NEGLIGIBLE * posterior->best->weight)
            chance += model->weight * erfc((rise - model->rise) / model->rise_deviation / sqrt(2));
    }
    return chance / 2;
}

/* The slope that is exceeded with that chance. It is above 0, if only just. */
static double slope_exceeded(const struct posterior *posterior, const struct lows *lows,
                             double chance)
{
    double low = 0x1p-20 * lows->prior.width, high = 0x1p10 * lows->prior.width;
    for (int halving = 0; halving < 20; halving++) {
        double middle = sqrt(low * high);
        *(chance_above(posterior, middle) > chance ? &low : &high) = middle;
    }
    return high / extent_of(lows, posterior->axis);
}

/* The most that a low fell from an earlier test. Other readings may have held garbage. */
static double fall_from_tests(const struct lows *lows)
{
    double highest = 0, fall = 0;
    for (size_t i = 0; i < lows->count; i++) {
        if (lows->readings[i]->tested)
            highest = fmax(highest, lows->readings[i]->bytes);
        fall = fmax(fall, highest - lows->readings[i]->bytes);
    }
    return fall;
}

bool fit_trend(struct trend *trend, const struct observations *observed, double from, double cycle)
{
    struct span window = span_between(observed->floor, from, INFINITY);
    struct lows lows = {0};
    pick_lows(&lows, observed, window, cycle);
    if (lows.count < FEWEST_LOWS)
        return false;
    for (size_t i = 1; i + FEWEST_LOWS <= lows.count; i++)
        lows.precedents[i] = precedent_for(
            observed, lows.readings[lows.count - 1]->at - lows.readings[i]->at, INFINITY);
    struct posterior work, clock;
    weigh_models(&work, AXIS_WORK, &lows, observed->history);
    weigh_models(&clock, AXIS_CLOCK, &lows, observed->history);
    const struct posterior *posterior =
        work.log_evidence + log(WORK_ODDS) >= clock.log_evidence ? &work : &clock;
    if (posterior->count == 0)
        return false;

    const struct sloped_model *best = posterior->best;
    double extent = extent_of(&lows, posterior->axis), mean_rise = 0;
    for (size_t i = 0; i < posterior->count; i++)
        mean_rise += posterior->models[i].weight * posterior->models[i].rise;
    double leak = chance_above(posterior, 0);
    *trend = (struct trend){
        .axis = posterior->axis,
        .leak_probability = leak,
        .mean_slope = mean_rise / extent,
        .fastest_slope = slope_exceeded(posterior, &lows, leak * HIDDEN_LEAK_CHANCE),
        .is_levelling = posterior->log_levelling > posterior->log_evidence,
        .slope = slope_exceeded(posterior, &lows, leak / 2),
        .slope_deviation = (slope_exceeded(posterior, &lows, leak * ONE_DEVIATION) -
                            slope_exceeded(posterior, &lows, leak * (1 - ONE_DEVIATION))) /
                           2,
        .end = *lows.readings[lows.count - 1],
    };
    trend->end.bytes = best->end_bytes;

    double change = best->earlier_rise / extent / trend->slope;
    size_t onset = change > 1.0 / SHARP_BEND && change < SHARP_BEND ? 0 : best->bend;
    trend->onset = onset ? *lows.readings[onset] : window.readings[0];
    trend->has_slowed = best->bend > 0 && change > 1;
    /* A line through a ragged floor can begin below all of it. */
    double lowest = lowest_of(span_between(window, trend->onset.at, INFINITY))->bytes;
    double rise = trend->end.bytes - fmax(trend_at(trend, &trend->onset), lowest);
    double fall = fmax(precedent_for(observed, trend->end.at - trend->onset.at, from),
                       fall_from_tests(&lows));
    trend->has_precedent = rise < PRECEDENT_MARGIN * fall || is_like_a_tooth(&lows, onset, rise);
    return true;
}
