/* The figures of a distribution of durations, which is settled and in nanoseconds. */
#ifndef ANALYZE_PAUSES_DURATIONS_H
#define ANALYZE_PAUSES_DURATIONS_H

#include "analyze/stats/distribution.h"

struct durations {
    int64_t count;
    double total_ms;
    double mean_ms;
    double p50_ms;
    double p90_ms;
    double p99_ms;
    double p999_ms;
    double max_ms;
};

enum {
    MOST_DURATION_BINS = 48
};

struct duration_bin {
    int64_t up_to_ns;
    int64_t count;
};

/* In steps of 1, 2, 5, 10 from the shortest to the longest. */
struct duration_histogram {
    struct duration_bin bins[MOST_DURATION_BINS];
    size_t bin_count;
};

double percentile_ms(const struct distribution *times, double percent);
struct durations durations_of(const struct distribution *times);
void fill_histogram(struct duration_histogram *histogram, const struct distribution *times);

#endif
