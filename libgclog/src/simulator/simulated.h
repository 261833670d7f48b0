/* The one table of what is simulated. Each collector has a folder, with a file for each part. */
#ifndef SIMULATOR_SIMULATED_H
#define SIMULATOR_SIMULATED_H

#include <gclog/events.h>

/* A part that a collector lacks is NULL. */
struct simulated_collector {
    gclog_collector collector;
    const char *name;                /* As its log has it. */
    const struct heap_policy *heap;  /* heap/heap_policy.h */
    const struct collector_log *log; /* emit/collector_log.h */
    const struct collector_fit *fit; /* whatif/fit/collector_fit.h */
};

/* Never NULL. */
const struct simulated_collector *simulated_collector(gclog_collector collector);

/* For messages. */
struct collector_list {
    char text[256];
};

enum collector_list_style {
    LIST_OPEN,      /* "Serial, G1" */
    LIST_WITH_FLAGS /* "Serial (-XX:+UseSerialGC) and G1 (-XX:+UseG1GC)" */
};

struct collector_list list_simulated_jvms(enum collector_list_style style);
/* Those to whose logs a workload can be fitted: "Serial, Parallel, CMS or G1". */
struct collector_list list_fitted_collectors(void);

#endif
