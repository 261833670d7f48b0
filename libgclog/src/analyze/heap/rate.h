/* Bytes measured over intervals, and the rate that they make. */
#ifndef ANALYZE_HEAP_RATE_H
#define ANALYZE_HEAP_RATE_H

#include "analyze/stats/step_series.h"

/* From the end of one collection to the end of the next. Any field may be unknown. */
struct interval {
    int64_t from_ns;
    int64_t to_ns;
    int64_t bytes;
};

int64_t length_of(struct interval interval); /* 0 if unknown. */

struct rate {
    int64_t count;
    double bytes;
    double timed_bytes; /* Of the intervals whose length is known. */
    double timed_ns;
    struct step_series series;
};

void rate_add(struct rate *rate, struct interval interval);

/* {"bytes", "bytes_per_s", "bytes_per_s_series", "estimated"} */
json_t *json_rate(const struct rate *rate, bool estimated);

#endif
