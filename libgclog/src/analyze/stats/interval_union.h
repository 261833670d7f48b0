/* The time that intervals cover together, if they come about in the order in which they end. */
#ifndef ANALYZE_STATS_INTERVAL_UNION_H
#define ANALYZE_STATS_INTERVAL_UNION_H

#include "base/common.h"

/* The latest unbroken stretch. Starts zeroed. */
struct interval_union {
    int64_t from_ns;
    int64_t to_ns;
};

/* Returns the time that this one adds. All of it, if its start is unknown. */
static inline int64_t union_add(struct interval_union *covered, int64_t start_ns, int64_t length_ns)
{
    if (!gclog_known(start_ns))
        return length_ns;
    int64_t end_ns = start_ns + length_ns, before_ns = covered->to_ns - covered->from_ns;
    if (start_ns >= covered->to_ns || end_ns <= covered->from_ns) {
        *covered = (struct interval_union){start_ns, end_ns};
        return length_ns;
    }
    *covered = (struct interval_union){min_i64(covered->from_ns, start_ns),
                                       max_i64(covered->to_ns, end_ns)};
    return covered->to_ns - covered->from_ns - before_ns;
}

#endif
