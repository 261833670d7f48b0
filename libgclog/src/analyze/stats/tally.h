/* How often something happened, how long it took, and where to find it in the log. */
#ifndef ANALYZE_STATS_TALLY_H
#define ANALYZE_STATS_TALLY_H

#include "analyze/moment.h"

/* Starts zeroed. The moments mean nothing while the count is 0. */
struct tally {
    int64_t count;
    int64_t max_ns;
    double total_ns;
    struct moment first;
    struct moment worst;
};

static inline void tally_add(struct tally *tally, const gclog_event *event, int64_t duration_ns)
{
    duration_ns = duration_ns > 0 ? duration_ns : 0;
    if (tally->count++ == 0)
        tally->first = tally->worst = moment_of(event);
    tally->total_ns += (double)duration_ns;
    if (duration_ns > tally->max_ns) {
        tally->max_ns = duration_ns;
        tally->worst = moment_of(event);
    }
}

static inline double total_ms_of(const struct tally *tally)
{
    return tally->total_ns / NS_PER_MS;
}

static inline double max_ms_of(const struct tally *tally)
{
    return (double)tally->max_ns / NS_PER_MS;
}

#endif
