/* How much an area can hold, and when a climb will get there. */
#ifndef ANALYZE_MEMORY_LIMIT_H
#define ANALYZE_MEMORY_LIMIT_H

#include "analyze/analyzer.h"
#include "analyze/memory/memory_summary.h"
#include "analyze/memory/meter.h"
#include "analyze/memory/trend.h"

/* All NAN if the source is unknown. */
struct limit {
    enum limit_source source;
    double bytes;
    struct estimate full_bytes; /* What the floor will read when nothing more fits. */
    double old_bytes;           /* What the old generation holds; 0 if it has no size of its own. */
    bool may_grow;              /* The heap has been growing, and may go on. */
};

struct limit heap_limit(const struct meter *meter, const struct analysis_setup *setup);
struct limit metaspace_limit(const struct meter *meter, const struct analysis_setup *setup);

/* The slopes between which the climb is likely to go on. */
struct estimate likely_slopes(const struct climb *climb);
/* From `now` until the climb reaches the limit. NAN where there is no telling. */
struct estimate time_left(const struct climb *climb, const struct limit *limit, double now);

/* The same for the old generation alone, after which every collection is a full one. */
double time_until_old_is_full(const struct climb *climb, const struct limit *limit, double now);

#endif
