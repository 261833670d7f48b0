/*
 * Parallel's adaptive size policy: what it has measured, and the sizes that it would like. It
 * moves nothing itself. Of its three goals it pursues the first that is unmet: pause time,
 * throughput, footprint.
 */
#ifndef SIMULATOR_PARALLEL_SIZE_POLICY_H
#define SIMULATOR_PARALLEL_SIZE_POLICY_H

#include "simulator/heap/generations.h"

enum {
    SPACE_ALIGNMENT = 512 * 1024
};

/* The collections of one generation, and the room that the policy wants between them. */
struct generation_record {
    int64_t wanted_room;        /* Eden; or what old can take in before it is collected again. */
    int64_t supplement_percent; /* Of growth. It fades, so that only a young JVM grows fast. */
    int64_t last_end_ns;
    struct padded_average pause_ns;
    struct padded_average period_ns;
    struct padded_average time_share;
    /* Over all its pauses, to tell whether more room has made them longer. */
    double mean_room, mean_pause_ns, covariance;
};

struct size_policy {
    const gclog_adaptive_sizing *flags;
    double time_share_goal;
    struct generation_record young, old;
    int64_t wanted_survivor;
    struct padded_average survived, eden_live, old_live;
    int64_t overhead_count; /* Full collections in a row that were past the overhead limit. */
};

void size_policy_init(struct size_policy *policy, const gclog_heap_config *config,
                      const struct generations *spaces);
/* Every pause restarts its generation's clock, but only one that `counts` is measured. */
void size_policy_time_pause(struct generation_record *record, int64_t start_ns, int64_t ns,
                            bool counts);
/* After a young collection: sets `wanted_survivor`, and returns -1, 0 or 1 for the threshold. */
int size_policy_plan_survivors(struct size_policy *policy, bool overflowed, int64_t young_limit);
/* Sets the young generation's `wanted_room`. `eden_limit` is what the survivors leave. */
void size_policy_plan_eden(struct size_policy *policy, const struct space *eden, int64_t eden_limit,
                           int64_t now_ns);
void size_policy_fade_young_growth(struct size_policy *policy);
/* After a full collection: returns the capacity that old should have. */
int64_t size_policy_plan_old(struct size_policy *policy, const struct generations *spaces,
                             int64_t now_ns);
/* Whether collections take nearly all the time, and leave next to no room in eden or in old. */
bool size_policy_sees_overhead(const struct size_policy *policy, const struct generations *spaces,
                               int64_t eden_limit);

#endif
