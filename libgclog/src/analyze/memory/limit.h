/* How much an area can hold. */
#ifndef ANALYZE_MEMORY_LIMIT_H
#define ANALYZE_MEMORY_LIMIT_H

#include "analyze/analyzer.h"
#include "analyze/memory/memory_summary.h"
#include "analyze/memory/meter.h"

/* The first limit that an area will reach. All NAN if the source is unknown. */
struct limit {
    enum limit_source source;
    double bytes;
    struct estimate full_bytes; /* What the floor will read when nothing more fits. */
    struct estimate end_bytes;  /* What its trend will have reached at the OutOfMemoryError. */
    double old_bytes;           /* What the old generation holds; 0 if it has no size of its own. */
    bool may_grow;              /* The heap has been growing, and may go on. */
};

struct limit heap_limit(const struct meter *meter, const struct analysis_setup *setup);
struct limit metaspace_limit(const struct meter *meter, const struct analysis_setup *setup);

#endif
