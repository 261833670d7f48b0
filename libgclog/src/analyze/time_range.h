/* The part of a run that is looked at, from one time up to but not including another. */
#ifndef ANALYZE_TIME_RANGE_H
#define ANALYZE_TIME_RANGE_H

#include "base/common.h"

struct time_range {
    int64_t from_ns; /* Open ends are the extremes of int64_t. */
    int64_t to_ns;
};

#define WHOLE_RUN ((struct time_range){INT64_MIN, INT64_MAX})

/* Here and below, what has no time lies in every range. */
static inline bool starts_in(struct time_range range, int64_t start_ns)
{
    return !gclog_known(start_ns) || (start_ns >= range.from_ns && start_ns < range.to_ns);
}

static inline int64_t time_inside(struct time_range range, int64_t start_ns, int64_t length_ns)
{
    if (!gclog_known(start_ns))
        return length_ns;
    int64_t from_ns = max_i64(start_ns, range.from_ns),
            to_ns = min_i64(start_ns + length_ns, range.to_ns);
    return to_ns > from_ns ? to_ns - from_ns : 0;
}

static inline bool touches(struct time_range range, int64_t start_ns, int64_t length_ns)
{
    return starts_in(range, start_ns) || time_inside(range, start_ns, length_ns) > 0;
}

#endif
