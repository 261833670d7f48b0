/* Runs one simulation, and adds its events up to an outcome. */
#ifndef WHATIF_REPLAY_TALLY_H
#define WHATIF_REPLAY_TALLY_H

#include "whatif/experiment.h"
#include "whatif/time_lapse.h"

struct replay_end {
    struct time_lapse wanted; /* With a speed above 1, the simulation was given up in its favour. */
    gclog_memory_area exhausted;
};

/*
 * Simulates `plan`, which has been sped up by `lapse`, for `duration_s` of real time after its
 * lead. Fills the experiment's outcome, but for what it says of memory.
 */
gclog_status tally_replay(struct replay_end *end, struct experiment *experiment,
                          const struct workload_plan *plan, struct time_lapse lapse,
                          double duration_s, gclog_error *error);

#endif
