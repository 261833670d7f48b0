/* How far a prediction can be relied on: a range for each figure, and whether it is trusted. */
#ifndef WHATIF_RELIABILITY_H
#define WHATIF_RELIABILITY_H

#include "whatif/experiment.h"
#include "whatif/replay_check.h"

/* The replay under the log's own flags, by which every prediction is judged. */
struct baseline {
    struct replay_outcome log;
    struct experiment replay;
    struct replay_check check;
    struct flag_text swept; /* The first flag of a sweep, or empty. */
};

/* The outcome's figures, and under "ranges" the "low", "high" and "trusted" of each. */
json_t *json_prediction(const struct baseline *baseline, const struct experiment *prediction);
/* "trusted", "replay_matches", "change", "summary" and "matches". */
json_t *json_check(const struct baseline *baseline, const struct experiment *prediction);

#endif
