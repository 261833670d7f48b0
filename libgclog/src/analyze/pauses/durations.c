#include "analyze/pauses/durations.h"

#include "base/common.h"

json_t *json_percentile_ms(const struct distribution *durations, double percent)
{
    return json_figure(distribution_percentile(durations, percent) / NS_PER_MS);
}

json_t *json_durations(const struct distribution *durations)
{
    double total_ms = durations->sum / NS_PER_MS;
    const struct member members[] = {
        {"count", json_integer(durations->count)},
        {"total_ms", json_figure(total_ms)},
        {"mean_ms", json_figure(ratio(total_ms, (double)durations->count))},
        {"p50_ms", json_percentile_ms(durations, 50)},
        {"p90_ms", json_percentile_ms(durations, 90)},
        {"p99_ms", json_percentile_ms(durations, 99)},
        {"p999_ms", json_percentile_ms(durations, 99.9)},
        {"max_ms", json_percentile_ms(durations, 100)},
    };
    return JSON_OBJECT_OF(members);
}

json_t *json_histogram(const struct distribution *durations)
{
    static const int64_t steps[] = {1, 2, 5};
    json_t *bins = json_array();
    bool complete = bins;
    int64_t counted = 0;
    for (int64_t decade_ns = 10 * NS_PER_US; decade_ns < INT64_MAX / 10; decade_ns *= 10) {
        for (size_t i = 0; complete && i < COUNT_OF(steps) && counted < durations->count; i++) {
            int64_t limit_ns = decade_ns * steps[i];
            int64_t within = distribution_count_up_to(durations, limit_ns);
            if (within > 0)
                complete = append(bins, json_pack("{so so}", "up_to_ms", json_ms(limit_ns), "count",
                                                  json_integer(within - counted)));
            counted = within;
        }
    }
    return json_if(complete, bins);
}
