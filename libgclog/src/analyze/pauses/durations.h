/* A distribution of durations, in nanoseconds, as JSON. */
#ifndef ANALYZE_PAUSES_DURATIONS_H
#define ANALYZE_PAUSES_DURATIONS_H

#include "analyze/json.h"
#include "analyze/stats/distribution.h"

json_t *json_percentile_ms(const struct distribution *durations, double percent);
/* {"count", "total_ms", "mean_ms", "p50_ms", "p90_ms", "p99_ms", "p999_ms", "max_ms"} */
json_t *json_durations(const struct distribution *durations);
/* [{"up_to_ms", "count"}], in steps of 1, 2, 5, 10 from the shortest to the longest. */
json_t *json_histogram(const struct distribution *durations);

#endif
