/*
 * The live set that a workload must have, at each collection of the old generation. What the
 * collection left is more than that by the garbage that its collector leaves, as a replay will too.
 */
#ifndef WHATIF_FIT_LIVE_SAMPLES_H
#define WHATIF_FIT_LIVE_SAMPLES_H

#include "whatif/fit/survey.h"

/* A concurrent cycle frees only what was dead as it began, and does so bit by bit. */
struct logged_cycle {
    bool running;
    bool remarked;
    struct curve_point began;
    double kept;
    int collections_since_remark;
    double lowest;
    double kept_at_lowest;
};

/* Starts with its survey, and zeros. */
struct live_sampler {
    struct survey *survey;
    struct curve_point level; /* After the latest collection. */
    struct logged_cycle marking;
    bool of_full[CURVE_CAPACITY]; /* For each sample. */
};

/* A collection that did not fail, what it left, and how much of that it added. */
void sampler_add_collection(struct live_sampler *sampler, bool examined_old,
                            struct curve_point level, double kept);
/* Any pause, after its collection. */
void sampler_add_pause(struct live_sampler *sampler, const gclog_pause *pause);
void sampler_break(struct live_sampler *sampler);
void sampler_finish(struct live_sampler *sampler);

#endif
