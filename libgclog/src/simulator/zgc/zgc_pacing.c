/* What ZGC learns of the allocation rate and of its own cycles, and the workers that follow. */
#include "simulator/zgc/zgc_heap.h"

#include <float.h>

enum {
    SAMPLES_PER_HEAP = 128
};

/* One value in a thousand lies so many standard deviations from the mean. */
#define RARE_DEVIATIONS 3.29
#define LATEST_WEIGHT 0.7
/* A cycle starts when it would take this share of the time until memory runs out. */
#define DEADLINE_SHARE 0.95

void zgc_average_add(struct zgc_average *average, double value)
{
    double off = average->begun ? value - average->mean : 0;
    average->mean = value - (1 - LATEST_WEIGHT) * off;
    average->variance = (1 - LATEST_WEIGHT) * (average->variance + LATEST_WEIGHT * off * off);
    average->begun = true;
}

static double at_worst(const struct zgc_average *average)
{
    return average->mean + RARE_DEVIATIONS * sqrt(average->variance);
}

double zgc_cycle_ns(const struct zgc_generation *generation)
{
    return at_worst(&generation->serial_time) + at_worst(&generation->parallel_time);
}

/* Each sample's rate is that of the window which ends with it. */
static void add_sample(struct zgc_allocation_rate *rate, double bytes, double ns)
{
    size_t slot = rate->count++ % ZGC_RATE_SAMPLES;
    rate->window_bytes += bytes - rate->samples[slot].bytes;
    rate->window_ns += ns - rate->samples[slot].ns;
    rate->samples[slot].bytes = bytes;
    rate->samples[slot].ns = ns;
    rate->samples[slot].rate = rate->window_bytes / fmax(rate->window_ns, 1);
}

/* The prediction continues a straight line through the samples. */
static void summarize(struct zgc_allocation_rate *rate)
{
    size_t count = rate->count < ZGC_RATE_SAMPLES ? rate->count : ZGC_RATE_SAMPLES;
    double n = (double)count, middle = (n - 1) / 2, sum = 0, squares = 0, moment = 0;
    for (size_t i = 0; i < count; i++) {
        double value = rate->samples[(rate->count - count + i) % ZGC_RATE_SAMPLES].rate;
        sum += value;
        squares += value * value;
        moment += value * ((double)i - middle);
    }
    double slope = count > 1 ? 12 * moment / (n * (n * n - 1)) : 0;
    rate->mean = sum / n;
    rate->deviation = sqrt(fmax(squares / n - rate->mean * rate->mean, 0));
    rate->predicted = rate->mean + slope * (middle + 1);
}

/* The program allocates for a whole step at its end, so those samples share the step's time. */
void zgc_sample_allocation(gclog_heap *heap)
{
    struct zgc_allocation_rate *rate = &((struct zgc_heap *)heap->policy)->rate;
    int64_t granule =
        round_up(divide_up(heap->config.soft_max_bytes, SAMPLES_PER_HEAP), ZGC_GRANULE);
    int64_t count = rate->unsampled_bytes / granule, ns = heap->now_ns - rate->sampled_ns;
    if (count == 0 || ns == 0)
        return;
    for (int64_t i = 0; i < min_i64(count, 2 * ZGC_RATE_SAMPLES); i++)
        add_sample(rate, (double)rate->unsampled_bytes / (double)count, (double)ns / (double)count);
    rate->unsampled_bytes = 0;
    rate->sampled_ns = heap->now_ns;
    summarize(rate);
}

int64_t zgc_usable_bytes(const gclog_heap *heap, int64_t capacity)
{
    const struct zgc_heap *zgc = heap->policy;
    return capacity - heap->config.concurrent_workers * ZGC_GRANULE - zgc->medium_bytes;
}

static double workers_to_finish_in(const struct zgc_generation *young, double ns)
{
    return at_worst(&young->parallel_time) / fmax(ns - at_worst(&young->serial_time), NS_PER_MS);
}

static int64_t whole_workers(const gclog_heap *heap, double workers)
{
    return (int64_t)fmax(fmin(ceil(workers), (double)heap->config.concurrent_workers), 1);
}

static int64_t young_workers(const gclog_heap *heap, double time_left_ns)
{
    static const double reluctance = 0.5;
    const struct zgc_heap *zgc = heap->policy;
    const struct zgc_generation *young = &zgc->young;
    if (zgc->warmups < ZGC_WARMUPS)
        return heap->config.concurrent_workers;
    int64_t needed = whole_workers(heap, workers_to_finish_in(young, time_left_ns));
    if ((double)needed >= young->last_workers)
        return needed;
    /* Fewer than last time, but only as few as the cycle after this one could do with too. */
    double longer_ns =
        at_worst(&young->parallel_time) * (1 / (double)needed - 1 / young->last_workers);
    double next_ns = time_left_ns + (double)(heap->now_ns - young->ended_ns) - longer_ns;
    double next = fmin(workers_to_finish_in(young, next_ns) + reluctance, young->last_workers);
    return max_i64(needed, whole_workers(heap, next));
}

struct zgc_pace zgc_pace_for(const gclog_heap *heap, int64_t capacity, bool expect_spikes)
{
    const struct zgc_heap *zgc = heap->policy;
    const struct zgc_allocation_rate *rate = &zgc->rate;
    if (zgc->warmups == 0 || rate->mean <= 0)
        return (struct zgc_pace){heap->config.concurrent_workers, ZGC_NEVER};
    double expected = rate->mean;
    if (expect_spikes)
        expected = fmax(rate->mean, rate->predicted) * heap->config.spike_tolerance +
                   RARE_DEVIATIONS * rate->deviation;
    expected *= 1 + rate->deviation / rate->mean;
    int64_t usable = zgc_usable_bytes(heap, capacity);
    double time_left_ns = (double)max_i64(usable - zgc_used(zgc), 0) / fmax(expected, DBL_EPSILON);
    int64_t workers = young_workers(heap, time_left_ns);
    double cycle_ns =
        at_worst(&zgc->young.serial_time) + at_worst(&zgc->young.parallel_time) / (double)workers;
    double margin = fmin(expected * cycle_ns / DEADLINE_SHARE, (double)capacity);
    return (struct zgc_pace){workers, usable - (int64_t)margin};
}

/* How much more memory a worker frees in the old generation than in the young one. */
static double old_advantage(const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    if (zgc->warmups == 0 || (zgc->young.reclaimed.mean <= 0 && zgc->old.reclaimed.mean <= 0))
        return 1;
    double young = zgc->young.reclaimed.mean / zgc_cycle_ns(&zgc->young);
    double old = zgc->old.reclaimed.mean / zgc_cycle_ns(&zgc->old);
    return fmin(young > 0 ? old / young : INFINITY, (double)heap->config.concurrent_workers);
}

struct zgc_workers zgc_share_workers(const gclog_heap *heap, int64_t young, bool starts_major)
{
    const struct zgc_heap *zgc = heap->policy;
    int64_t most = heap->config.concurrent_workers;
    bool young_runs = zgc->young.phase != ZGC_IDLE, old_runs = zgc->old.phase != ZGC_IDLE;
    if (zgc->stall.bytes > 0)
        return (struct zgc_workers){most, most};
    /* What a stall has added stays until one of the cycles ends. */
    if (young_runs && old_runs && zgc->young.cycle.workers + zgc->old.cycle.workers > most)
        return (struct zgc_workers){zgc->young.cycle.workers, zgc->old.cycle.workers};
    double advantage = old_advantage(heap);
    int64_t old = clamp_i64((int64_t)((double)young * advantage), 1, most);
    if (young + old <= most || !(starts_major || old_runs))
        return (struct zgc_workers){young, old};
    int64_t young_share = clamp_i64((int64_t)((double)most / (1 + advantage)), 1, most);
    old = max_i64(most - young_share, 1);
    return (struct zgc_workers){starts_major ? max_i64(young, old) : young_share, old};
}
