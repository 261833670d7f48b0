/* The stages on the way to OutOfMemoryError, and whether an area got there. */
#ifndef ANALYZE_MEMORY_DISTRESS_H
#define ANALYZE_MEMORY_DISTRESS_H

#include "analyze/memory/memory_summary.h"
#include "analyze/memory/parameters.h"
#include "analyze/memory/series.h"

/* How the log shows a stage. */
enum sign {
    SIGN_NONE,
    SIGN_FLOOR_RISES,
    SIGN_ALREADY_RISING,
    SIGN_POOR_RECLAIM,
    SIGN_EVACUATION_FAILED,
    SIGN_PROMOTION_FAILED,
    SIGN_CONCURRENT_MODE_FAILED,
    SIGN_DEGENERATED,
    SIGN_STALL,
    SIGN_FULL_STORM,
    SIGN_LAST_RESORT,
    SIGN_THRASHING,
    SIGN_NO_ROOM,
    SIGN_ERROR,
    SIGN_OVERHEAD_LIMIT,
    SIGN_RECOVERED
};

/* The first sign of a stage in its latest episode. */
struct mark {
    enum sign sign;
    struct moment moment;
    double at;
    gclog_pool pool; /* At the latest collection. */
    int64_t count;
    double last_at;
};

struct distress {
    struct mark stages[STAGE_COUNT];
    struct mark failure; /* When memory first ran out. */
    struct mark relapse; /* The latest time that it ran out again, and how often it has. */
    bool is_relieved;    /* Memory was released since it last ran out. */
    gclog_pool pool;     /* At the latest collection. */
    /* What was known at the failure. */
    int64_t humongous_bytes;
    int64_t request_bytes;
    bool had_humongous; /* Humongous objects were allocated before the one that failed. */
};

struct distress_watch {
    struct distress heap;
    struct distress metaspace;
    const gclog_jvm *jvm;
    const struct collector_traits *traits;
    double first_at;
    /* The previous full collection that the JVM needed, and those that led up to it. */
    struct {
        bool seen;
        bool young_since;
        int64_t end_ns;
        int64_t duration_ns;
        double allocated_bytes;
        int close_together;
        int fruitless;
        int over_time_limit;
    } full;
    double first_humongous_allocated; /* The run's allocation at its first humongous pause. */
    bool failure_in_doubt;            /* The next pause may show that the request was met. */
};

static inline bool is_nearly_full(gclog_pool pool)
{
    return known_or_nan(pool.after) >= NEARLY_FULL * known_or_nan(pool.capacity);
}

static inline bool has_failed(const struct distress *distress)
{
    return distress->failure.sign != SIGN_NONE;
}

void distress_init(struct distress_watch *watch, const gclog_jvm *jvm,
                   const struct collector_traits *traits);
/* `now` places the event. */
void distress_observe(struct distress_watch *watch, const gclog_event *event,
                      const struct collection *collection, const struct reading *now);

#endif
