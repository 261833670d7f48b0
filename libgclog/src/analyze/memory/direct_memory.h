/*
 * When the JDK finds no room for a direct buffer, it calls System.gc(), waits half a second for
 * buffers to be freed, and throws. The next request does the same, which shows in the log.
 */
#ifndef ANALYZE_MEMORY_DIRECT_MEMORY_H
#define ANALYZE_MEMORY_DIRECT_MEMORY_H

#include "analyze/stats/tally.h"
#include "jvm/collection.h"

/* Starts as all zeros. */
struct direct_memory_watch {
    struct tally refusals;
    int64_t call_end_ns; /* Of the latest collection that System.gc() asked for. */
    int64_t step_end_ns; /* The same, with the steps that the log tells of after it. */
    int in_a_row;
};

void direct_memory_observe(struct direct_memory_watch *watch, const gclog_event *event,
                           const struct collection *collection);

#endif
