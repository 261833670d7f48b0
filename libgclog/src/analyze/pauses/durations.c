#include "analyze/pauses/durations.h"

#include "base/common.h"

double percentile_ms(const struct distribution *times, double percent)
{
    return distribution_percentile(times, percent) / NS_PER_MS;
}

struct durations durations_of(const struct distribution *times)
{
    double total_ms = times->sum / NS_PER_MS;
    return (struct durations){
        .count = times->count,
        .total_ms = total_ms,
        .mean_ms = ratio(total_ms, (double)times->count),
        .p50_ms = percentile_ms(times, 50),
        .p90_ms = percentile_ms(times, 90),
        .p99_ms = percentile_ms(times, 99),
        .p999_ms = percentile_ms(times, 99.9),
        .max_ms = percentile_ms(times, 100),
    };
}

void fill_histogram(struct duration_histogram *histogram, const struct distribution *times)
{
    static const int64_t steps[] = {1, 2, 5};
    int64_t counted = 0;
    histogram->bin_count = 0;
    for (int64_t decade_ns = 10 * NS_PER_US; decade_ns < INT64_MAX / 10; decade_ns *= 10) {
        for (size_t i = 0; i < COUNT_OF(steps) && counted < times->count; i++) {
            int64_t within = distribution_count_up_to(times, decade_ns * steps[i]);
            histogram->bins[histogram->bin_count] =
                (struct duration_bin){decade_ns * steps[i], within - counted};
            histogram->bin_count += within > 0;
            counted = within;
        }
    }
}
