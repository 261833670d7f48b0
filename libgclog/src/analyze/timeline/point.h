/* An event, cut down to what a chart draws and tells of it. */
#ifndef ANALYZE_TIMELINE_POINT_H
#define ANALYZE_TIMELINE_POINT_H

#include "analyze/moment.h"
#include "jvm/collection.h"

enum point_size {
    SIZE_HEAP_BEFORE,
    SIZE_HEAP_AFTER,
    SIZE_HEAP_COMMITTED,
    SIZE_YOUNG_AFTER,
    SIZE_OLD_AFTER,
    SIZE_HUMONGOUS_BEFORE,
    SIZE_HUMONGOUS_AFTER,
    SIZE_METASPACE,
    SIZE_COUNT
};

/* What many points have in common. Equal texts of a replay have equal addresses. */
struct point_title {
    const char *type;
    const char *kind; /* Of a pause. */
    const char *name;
    const char *cause;
    const char *failure;
    bool collects; /* The heap after it is what a collection left. */
};

struct point {
    int64_t number; /* Its place among the run's points. */
    struct moment moment;
    int64_t gc_id;
    int64_t duration_ns;
    struct point_title title;
    int64_t bytes[SIZE_COUNT];
};

/* Fills in all but the number. False for an event that no chart shows. */
bool point_read(struct point *point, const gclog_event *event, const struct collection *collection);

#endif
