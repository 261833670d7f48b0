/* An event, cut down to what a chart draws and tells of it. */
#ifndef ANALYZE_TIMELINE_POINT_H
#define ANALYZE_TIMELINE_POINT_H

#include "analyze/moment.h"
#include "analyze/why/stop.h"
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

/* Sums from the start of the run. They count the points that a long run leaves out, too. */
enum running_total {
    TOTAL_PAUSES,
    TOTAL_PAUSED_NS,
    TOTAL_ALLOCATED_BYTES,
    TOTAL_ALLOCATION_NS, /* The time over which those bytes were measured. */
    TOTAL_PROMOTED_BYTES,
    TOTAL_PROMOTION_NS,
    TOTAL_UNMEASURED_BYTES, /* Allocated before collections that do not show their promotion. */
    TOTAL_COUNT
};

enum {
    POINT_PHASES = 8
};

/* What a pause spent its time on. */
struct pause_costs {
    int64_t user_ns;
    int64_t sys_ns;
    int64_t real_ns;
    int64_t workers;
    size_t phase_count;
    gclog_pause_phase phases[POINT_PHASES]; /* The longest first, each less the phases within it. */
};

struct point {
    int64_t number; /* Its place among the run's points. */
    struct moment moment;
    int64_t gc_id;
    int64_t duration_ns;
    struct point_title title;
    int64_t bytes[SIZE_COUNT];
    struct pause_costs costs;
    /* Of a pause. The explanation waits for the summary, which knows what is usual. */
    bool profiled;
    struct stop profile;
    double lost_ns;
    enum stop_cause main_cause;
    double totals[TOTAL_COUNT]; /* Up to and with this point. */
};

/* Fills in all but the number, the totals and the profile. False for an event that no chart shows.
 */
bool point_read(struct point *point, const gclog_event *event, const struct collection *collection);

#endif
