/* One flag over several values, and the smallest heap that is good enough. */
#ifndef WHATIF_SWEEP_H
#define WHATIF_SWEEP_H

#include "whatif/reliability.h"

/* The caller releases *out, also after a failure. Sets the baseline's swept flag. */
gclog_status sweep_run(json_t **out, struct baseline *baseline, const gclog_whatif_options *options,
                       gclog_error *error);

#endif
