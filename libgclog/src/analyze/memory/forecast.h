/* When a climb will reach a size. */
#ifndef ANALYZE_MEMORY_FORECAST_H
#define ANALYZE_MEMORY_FORECAST_H

#include "analyze/memory/outlook.h"

/* From `now` until the climb's crests reach that size. */
struct estimate time_to_reach(const struct outlook *outlook, struct estimate bytes, double now);
/* How far above its trend a climb goes, again and again. */
double crest_of(struct span climb, const struct trend *trend);

/* As in struct outlook, from the history of the climb. */
double thrashing_share_of(struct span history);

#endif
