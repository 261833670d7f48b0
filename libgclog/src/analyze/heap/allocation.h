/* Allocation: what the heap grows by from the end of one collection to the start of the next. */
#ifndef ANALYZE_HEAP_ALLOCATION_H
#define ANALYZE_HEAP_ALLOCATION_H

#include "analyze/heap/change.h"
#include "analyze/heap/rate.h"

struct allocation {
    const struct scope *scope;
    struct rate rate;
    struct level last; /* Unknown where the chain is broken. */
    int64_t last_ns;
    bool estimated;
    /* Plain -Xlog:gc of Shenandoah from JDK 26 does not, and so would give far too little. */
    bool shows_falls;
};

bool allocation_init(struct allocation *allocation, const struct scope *scope);
void allocation_free(struct allocation *allocation);
/* Log is missing here, so nothing is measured across this point. */
void allocation_break(struct allocation *allocation);
/* Returns the interval that this change ends. */
struct interval allocation_add(struct allocation *allocation, const gclog_event *event,
                               const struct heap_change *change);
json_t *json_allocation(const struct allocation *allocation);

#endif
