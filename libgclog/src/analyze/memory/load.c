#include "analyze/memory/load.h"

#include "analyze/memory/parameters.h"

enum {
    LOAD_STEPS = CELLS_IN_LENGTH,
    LOAD_BLOCKS = 8
};

double work_by(struct span history, double at)
{
    const struct reading *left = history.readings, *right = span_last(history);
    while (right - left > 1 && at > left->at && at < right->at) {
        const struct reading *middle = left + (right - left) / 2;
        *(middle->at < at ? &left : &right) = middle;
    }
    if (right->at <= left->at)
        return right->allocated_bytes;
    return left->allocated_bytes + (right->allocated_bytes - left->allocated_bytes) *
                                       (at - left->at) / (right->at - left->at);
}

/* The mean load over `length`, up to `before` the end. */
static double rate_over(struct span history, double before, double length)
{
    double end = span_last(history)->at - before;
    return (work_by(history, end) - work_by(history, end - length)) / length;
}

/* The lags at which the load is like itself again, after it has been unlike itself. */
static void find_periods(struct load *load)
{
    struct span history = load->history;
    double step = span_length(history) / LOAD_STEPS,
           mean = span_work(history) / span_length(history);
    double rates[LOAD_STEPS];
    for (int i = 0; i < LOAD_STEPS; i++)
        rates[i] = rate_over(history, i * step, step) - mean;

    double best = CYCLE_CORRELATION;
    bool was_unlike = false, past_first = false;
    for (int lag = 1; lag <= LOAD_STEPS / 2; lag++) {
        double products = 0, squares = 0;
        for (int i = lag; i < LOAD_STEPS; i++) {
            products += 2 * rates[i] * rates[i - lag];
            squares += rates[i] * rates[i] + rates[i - lag] * rates[i - lag];
        }
        was_unlike |= products < 0;
        past_first |= products < 0 && load->period > 0;
        if (was_unlike && products > best * squares && rate_over(history, 0, lag * step) > 0) {
            best = products / squares;
            load->period = lag * step;
            if (!past_first)
                load->shortest_period = load->period;
        }
    }
}

struct load load_of(struct span history)
{
    struct load load = {.history = history};
    double length = span_length(history);
    if (!(length > 0 && span_work(history) > 0))
        return load;
    find_periods(&load);
    if (load.period > 0) {
        load.rate = rate_over(history, 0, load.period);
        load.drift = fabs(rate_over(history, load.period, load.period) / load.rate - 1);
        return load;
    }

    /* A line through the blocks. Its slope counts as far as it stands out from their scatter. */
    double block = length / LOAD_BLOCKS, mean = span_work(history) / length;
    double products = 0, spread = 0, squares = 0;
    for (int i = 0; i < LOAD_BLOCKS; i++) {
        double place = (LOAD_BLOCKS - 1) / 2.0 - i,
               rate = rate_over(history, i * block, block) - mean;
        products += place * rate;
        spread += place * place;
        squares += rate * rate;
    }
    double explained = products * products / spread;
    double variance = fmax(squares - explained, 0) / (LOAD_BLOCKS - 2);
    double trust = explained > 0 ? fmax(1 - LOAD_TREND_RATIO * variance / explained, 0) : 0;
    double shift = trust * products / spread * LOAD_BLOCKS / 2;
    load.rate = fmax(mean + shift, mean / 2);
    /* A rising load is as likely to level off as to go on. */
    load.growth = fmax(shift, 0) / length;
    load.drift = hypot(sqrt(variance / LOAD_BLOCKS), shift / 2) / load.rate;
    load.scatter = sqrt(variance * block) / load.rate;
    return load;
}

double time_for_work(const struct load *load, double work)
{
    if (!isfinite(work) || load->rate == 0)
        return INFINITY;
    if (load->period == 0)
        return 2 * work / (load->rate + sqrt(load->rate * load->rate + 2 * load->growth * work));
    /* Whole cycles, and then the latest cycle once more, as far as it takes. */
    double cycles = floor(work / (load->rate * load->period));
    double start = span_last(load->history)->at - load->period;
    double goal = work_by(load->history, start) + work - cycles * load->rate * load->period;
    int steps = 0;
    while (steps < LOAD_STEPS &&
           work_by(load->history, start + load->period * steps / LOAD_STEPS) < goal)
        steps++;
    return load->period * (cycles + (double)steps / LOAD_STEPS);
}

double load_doubt(const struct load *load, double time)
{
    double shortest = span_length(load->history) / LOAD_BLOCKS;
    return load->rate > 0 ? hypot(load->drift, load->scatter / sqrt(fmax(time, shortest))) : 0;
}
