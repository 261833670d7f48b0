/* Short replays under the log's own flags, by which a fit finds what the log does not show. */
#ifndef WHATIF_FIT_PILOT_REPLAYS_H
#define WHATIF_FIT_PILOT_REPLAYS_H

#include "whatif/fit/fit.h"

/* The first young pauses of a replay. Its bytes are those that a log would show as copied. */
struct pilot {
    struct cost_sums young;
    struct trimmed_mean eden;
};

gclog_status run_pilot(struct pilot *pilot, const gclog_fit *fit, gclog_error *error);
/* How far the replay's eden is from the log's, as the logarithm of their ratio. */
gclog_status eden_error(double *off, const gclog_fit *fit, gclog_error *error);

#endif
