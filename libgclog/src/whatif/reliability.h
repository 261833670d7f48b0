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

/* The real JVM died, and its replay never would. So no simulation shows that memory lasts. */
static inline bool misses_death(const struct baseline *baseline)
{
    const struct replay_outcome *replay = &baseline->replay.outcome;
    return !isnan(baseline->log.oom_s) && isnan(replay->oom_s) && isnan(replay->full_s);
}

/* Whether a flag of the change is news to this JVM, and yet has no effect on the simulation. */
bool is_ignored_change(const struct experiment *prediction, const char *text);
/* The outcome's figures, and under "ranges" the "low", "high" and "trusted" of each. */
json_t *json_prediction(const struct baseline *baseline, const struct experiment *prediction);
/* "trusted", "replay_matches", "misses_death", "change", "summary" and "matches". */
json_t *json_check(const struct baseline *baseline, const struct experiment *prediction);

#endif
