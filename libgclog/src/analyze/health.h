/* The first line of a report: how a JVM is doing, all things considered. */
#ifndef ANALYZE_HEALTH_H
#define ANALYZE_HEALTH_H

#include "analyze/prose.h"

/* The worst first. */
enum health_status {
    HEALTH_EXHAUSTED,
    HEALTH_LEAKING,
    HEALTH_CRITICAL,
    HEALTH_WARNING,
    HEALTH_RISING,
    HEALTH_UNKNOWN,
    HEALTH_STABLE,
    HEALTH_COUNT
};

struct health {
    enum health_status status;
    struct prose headline;
};

const char *health_name(enum health_status status);
/* Of several runs, from how many have each status. */
struct health health_of_runs(const size_t counts[HEALTH_COUNT]);

#endif
