/* What the log could not tell, and what was assumed in its place. */
#ifndef WHATIF_ASSUMPTIONS_H
#define WHATIF_ASSUMPTIONS_H

#include "whatif/experiment.h"

json_t *json_notes(const struct experiment *prediction);

#endif
