/* What a workload does to a JVM: as its log shows it, or as a simulation does. */
#ifndef WHATIF_OUTCOME_H
#define WHATIF_OUTCOME_H

#include "whatif/fit/fit.h"

/* Each figure is defined as in the report, and NAN where it is unknown. */
struct replay_outcome {
    double covered_s;
    struct pause_counts counts;
    double promoted_bytes;
    double allocated_bytes; /* Before the collections that promoted those. */
    double promoted_percent;
    double pause_ms;
    double p99_pause_ms;
    double p99_below_ms, p99_above_ms; /* Of a replay: with a few long pauses fewer, or more. */
    double max_pause_ms;
    double stall_count; /* Only a concurrent collector has these. */
    double stalled_ms;
    double oom_s; /* On the log's clock, as are the next two. */
    const char *oom_area;
    double full_s; /* When a leak that goes on after the end would fill the heap. */
    /* When the simulated heap ran out, though the log proves no leak and no such live set. */
    double unproven_oom_s;
    bool stopped; /* Before the end, without an answer. */
    bool sampled; /* Part of the time was simulated as a time-lapse. */
};

struct replay_outcome outcome_of_log(const gclog_fit *fit);
/* In percent, had the pauses taken so long. */
double throughput_with(const struct replay_outcome *outcome, double pause_ms);
/* Whether it is paused for most of its time. */
bool is_thrashing(const struct replay_outcome *outcome);
json_t *json_outcome(const struct replay_outcome *outcome);

#endif
