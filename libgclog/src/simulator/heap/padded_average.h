/* The running average by which Serial and Parallel look ahead. */
#ifndef SIMULATOR_HEAP_PADDED_AVERAGE_H
#define SIMULATOR_HEAP_PADDED_AVERAGE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

struct padded_average {
    int64_t weight_percent; /* Of a new sample. The first few weigh more, as in a plain mean. */
    double padding;         /* In deviations. */
    bool zero_is_no_deviation;
    int64_t count;
    double mean, deviation;
};

static inline void average_add(struct padded_average *average, double sample)
{
    double weight = fmax(1 / (double)++average->count, (double)average->weight_percent / 100);
    average->mean += weight * (sample - average->mean);
    if (sample != 0 || !average->zero_is_no_deviation)
        average->deviation += weight * (fabs(sample - average->mean) - average->deviation);
}

static inline double average_padded(const struct padded_average *average)
{
    return average->mean + average->padding * average->deviation;
}

#endif
