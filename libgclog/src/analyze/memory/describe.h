/* An area's account as JSON. */
#ifndef ANALYZE_MEMORY_DESCRIBE_H
#define ANALYZE_MEMORY_DESCRIBE_H

#include "analyze/memory/words.h"

/* These return new objects, or NULL without memory. */
json_t *describe_area(const struct account *account);
/* {"floor", "forecast"} for charts, with about `points` points in the floor. */
json_t *describe_series(const struct account *account, struct span floor, size_t points);

#endif
