/* The fitted workload on a changed JVM. */
#ifndef WHATIF_EXPERIMENT_H
#define WHATIF_EXPERIMENT_H

#include "whatif/outcome.h"

struct experiment {
    const gclog_fit *fit;
    gclog_change change;
    int64_t duration_ns; /* After the workload's lead. */
    /* Running it gives these. */
    gclog_heap_config config;
    struct replay_outcome outcome;
};

enum {
    MAX_EXPERIMENTS = 32
};

gclog_status experiment_run(struct experiment *experiment, gclog_error *error);
/* experiment_threads.c: runs them side by side. Fails as the first that fails. */
gclog_status experiments_run(struct experiment *experiments, size_t count, gclog_error *error);

#endif
