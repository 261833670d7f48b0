/* What a workload does to a JVM: as its log shows it, or as a simulation does. */
#ifndef WHATIF_OUTCOME_H
#define WHATIF_OUTCOME_H

#include "whatif/fit/fit.h"

/* Each figure is defined as in the report, and NAN where it is unknown. */
struct replay_outcome {
    double covered_s;
    double young_count; /* Mixed ones too. */
    double full_count;
    double cycle_count; /* Concurrent cycles that reached their remark. */
    double promoted_bytes;
    double promoted_percent; /* Of what was allocated before the collections that promoted it. */
    double pause_ms;
    double max_pause_ms;
    double oom_s; /* On the log's clock. */
    const char *oom_area;
    double full_s; /* When a live set that is still growing at the end would fill the heap. */
    bool stopped;  /* The simulation reached its limit of work. */
};

struct replay_outcome outcome_of_log(const gclog_fit *fit);
/* The workload on a changed JVM, for `duration_ns` after its lead. */
struct experiment {
    const gclog_fit *fit;
    gclog_change change;
    int64_t duration_ns;
    struct replay_outcome outcome;
};

enum {
    MAX_EXPERIMENTS = 32
};

gclog_status experiment_run(struct experiment *experiment, gclog_error *error);
/* experiment_threads.c: runs them side by side. Fails as the first that fails. */
gclog_status experiments_run(struct experiment *experiments, size_t count, gclog_error *error);

double outcome_throughput(const struct replay_outcome *outcome); /* In percent. */
json_t *json_outcome(const struct replay_outcome *outcome);

/* replay_check.c: {"trusted", "summary", "figures"} */
json_t *json_check(const gclog_fit *fit, const struct replay_outcome *log,
                   const struct replay_outcome *replay);
/* assumptions.c: what the log could not tell, and what was assumed instead. */
json_t *json_notes(const gclog_fit *fit, const gclog_heap_config *changed, int64_t duration_ns);
/* sweep.c: the caller releases *out, also after a failure. */
gclog_status sweep_run(json_t **out, const gclog_fit *fit, const gclog_whatif_options *options,
                       gclog_error *error);

#endif
