/* Does the replay under the log's own flags do what the log shows? */
#ifndef WHATIF_REPLAY_CHECK_H
#define WHATIF_REPLAY_CHECK_H

#include "whatif/outcome.h"

/* The figures that are checked, or that have a range. */
enum replay_figure {
    REPLAY_DEATH,
    REPLAY_YOUNG,
    REPLAY_CYCLES,
    REPLAY_FULL,
    REPLAY_PROMOTION,
    REPLAY_PAUSE_TIME,
    REPLAY_P99,
    REPLAY_LONGEST,
    REPLAY_FIGURES
};

enum replay_match {
    MATCH_UNKNOWN,
    MATCH_GOOD,
    MATCH_SLIGHT, /* They differ, but both are too small to matter. */
    MATCH_MISSED
};

struct replay_check {
    enum replay_match matches[REPLAY_FIGURES];
    struct prose missed; /* The figures, in words. Empty if the replay matches. */
};

struct replay_check check_replay(const gclog_fit *fit, const struct replay_outcome *log,
                                 const struct replay_outcome *replay);
json_t *json_matches(const struct replay_check *check);

#endif
