/* A stop is any time in which the application, or one of its threads, was held. docs/why.md. */
#ifndef ANALYZE_WHY_STOP_H
#define ANALYZE_WHY_STOP_H

#include "analyze/moment.h"
#include "jvm/collection.h"
#include "jvm/pause_work.h"

enum stop_cause {
    STOP_UNEXPLAINED,
    STOP_OBJECT_COPY,
    STOP_REFERENCE_PROCESSING,
    STOP_ROOT_SCANNING,
    STOP_REMEMBERED_SETS,
    STOP_CLASS_UNLOADING,
    STOP_EVACUATION_FAILURE,
    STOP_FULL_COLLECTION,
    STOP_EXPLICIT_GC,
    STOP_CPU_STARVED,
    STOP_KERNEL_TIME,
    STOP_TIME_TO_SAFEPOINT,
    STOP_OTHER_SAFEPOINT,
    STOP_ALLOCATION_STALL,
    STOP_CAUSE_COUNT
};

/* Stops that are compared with each other. The first are the values of gclog_pause_kind. */
enum stop_kind {
    STOP_OF_REACHING = GCLOG_PAUSE_OTHER + 1,
    STOP_OF_OPERATION, /* A safepoint that is not the collector's. */
    STOP_AROUND_PAUSE, /* What the collector's safepoint took beyond its pauses. */
    STOP_OF_STALL,
    STOP_KIND_COUNT
};

/* In nanoseconds, but for the last two. The first are the values of enum pause_work. */
enum stop_figure {
    FIGURE_DURATION = WORK_COUNT,
    FIGURE_USER,
    FIGURE_SYS,
    FIGURE_SHARED, /* As in struct divided_pause. */
    FIGURE_COPIED_BYTES,
    FIGURE_WORKERS,
    FIGURE_COUNT
};

/* One stop, or the mean of several that are alike. A figure that the log lacks is NAN. */
struct stop {
    enum stop_kind kind;
    enum stop_cause occasion; /* Why it happened at all, if that explains its length. */
    double figures[FIGURE_COUNT];
};

/* These fill in all of `stop`. The pause's duration must be known. */
void profile_pause(struct stop *stop, struct phase_meanings *meanings, const gclog_event *event,
                   const struct collection *collection);
void profile_wait(struct stop *stop, enum stop_kind kind, int64_t duration_ns);

struct explanation {
    double usual_ns;
    double lost_ns; /* 0 for a stop that is about as long as usual. */
    double by_cause_ns[STOP_CAUSE_COUNT];
    enum stop_cause main_cause;
};

/*
 * Shares out the time beyond the usual stop of its kind. `usual` has one for each kind; NULL
 * explains all of the time. `count` is the number of stops that this one is the mean of.
 */
struct explanation explain_stop(const struct stop *usual, const struct stop *stop, double count);

const char *stop_cause_id(enum stop_cause cause);    /* "object-copy" */
const char *stop_cause_title(enum stop_cause cause); /* "copying objects" */
const char *stop_kind_name(enum stop_kind kind);     /* "young", "time to safepoint" */

static inline bool is_pause_kind(enum stop_kind kind)
{
    return kind < STOP_OF_REACHING;
}

#endif
