/* How often something happened, how long it took, and where to find it in the log. */
#ifndef ANALYZE_STATS_TALLY_H
#define ANALYZE_STATS_TALLY_H

#include "analyze/json.h"

/* Starts zeroed. */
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

/* {"count", "total_ms", "max_ms", "first", "worst"}, or null if it never happened. */
json_t *json_tally(const gclog_run *run, const struct tally *tally);

#endif
