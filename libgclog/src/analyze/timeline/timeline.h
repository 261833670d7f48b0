/* The events that charts draw: all of a short run, and of a long one those that stand out. */
#ifndef ANALYZE_TIMELINE_TIMELINE_H
#define ANALYZE_TIMELINE_TIMELINE_H

#include "analyze/timeline/point.h"

struct log_gap {
    int64_t from_ns;
    int64_t to_ns;
};

/* In depth only. */
struct timeline {
    int64_t event_count;
    bool thinned;
    const struct point *points; /* In the order of the log. */
    size_t point_count;
    const struct log_gap *gaps;
    size_t gap_count;
};

#endif
