/* What a pause spent its time on, in the same terms whatever its collector calls the phases. */
#ifndef JVM_PAUSE_WORK_H
#define JVM_PAUSE_WORK_H

#include <gclog/events.h>

enum pause_work {
    WORK_UNKNOWN,
    WORK_EVACUATION, /* Roots, remembered sets and copying, which the log does not tell apart. */
    WORK_WAITING,    /* Of workers for the slowest of them. */
    WORK_COPYING,
    WORK_REFERENCES,
    WORK_ROOTS,
    WORK_REMEMBERED_SETS,
    WORK_CLASSES,
    WORK_FAILED_EVACUATION,
    WORK_COUNT
};

enum {
    REMEMBERED_PHASES = 256
};

struct phase_meaning {
    const char *path;
    enum pause_work work;
    size_t depth;
    bool shared; /* Its time is the mean of the workers'. */
};

/* Starts zeroed. It knows a name by its address, so names must last, as those of a replay do. */
struct phase_meanings {
    struct phase_meaning slots[REMEMBERED_PHASES];
};

struct divided_pause {
    int64_t work_ns[WORK_COUNT]; /* They add up to the pause, but for rounding. */
    int64_t shared_ns;           /* The part that each worker spent at work, on average. */
};

/* The pause's duration must be known. */
struct divided_pause divide_pause(struct phase_meanings *meanings, const gclog_pause *pause);

/* Whether a safepoint for that operation is the collector's. */
bool is_collector_operation(const char *operation);

#endif
