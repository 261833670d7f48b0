#include "analyze/why/stop.h"

static enum stop_cause occasion_of(const gclog_pause *pause, const struct collection *collection)
{
    /* A concurrent collector's pauses are no longer for having been asked for. */
    if (is_requested(collection->cause) && pause->kind <= GCLOG_PAUSE_DEGENERATED)
        return STOP_EXPLICIT_GC;
    if (pause->kind == GCLOG_PAUSE_FULL || pause->kind == GCLOG_PAUSE_DEGENERATED)
        return STOP_FULL_COLLECTION;
    return collection->failures ? STOP_EVACUATION_FAILURE : STOP_UNEXPLAINED;
}

void profile_pause(struct stop *stop, struct phase_meanings *meanings, const gclog_event *event,
                   const struct collection *collection)
{
    const gclog_pause *pause = &event->pause;
    struct divided_pause divided = divide_pause(meanings, pause);
    double *figures = stop->figures;
    stop->kind = (enum stop_kind)pause->kind;
    stop->occasion = occasion_of(pause, collection);
    for (size_t work = 0; work < WORK_COUNT; work++)
        figures[work] = (double)divided.work_ns[work];
    bool timed = gclog_known(pause->user_ns) && gclog_known(pause->sys_ns);
    figures[FIGURE_DURATION] = (double)pause->duration_ns;
    figures[FIGURE_USER] = timed ? (double)pause->user_ns : NAN;
    figures[FIGURE_SYS] = timed ? (double)pause->sys_ns : NAN;
    figures[FIGURE_SHARED] = (double)divided.shared_ns;
    figures[FIGURE_COPIED_BYTES] =
        known_or_nan(known_sum(collection->survivor_bytes, collection->promoted_bytes));
    figures[FIGURE_WORKERS] = known_or_nan(pause->workers);
}

void profile_wait(struct stop *stop, enum stop_kind kind, int64_t duration_ns)
{
    static const enum stop_cause occasions[STOP_KIND_COUNT] = {
        [STOP_OF_REACHING] = STOP_TIME_TO_SAFEPOINT,
        [STOP_OF_OPERATION] = STOP_OTHER_SAFEPOINT,
        [STOP_OF_STALL] = STOP_ALLOCATION_STALL,
    };
    stop->kind = kind;
    stop->occasion = occasions[kind];
    double *figures = stop->figures;
    for (size_t work = 0; work < WORK_COUNT; work++)
        figures[work] = 0;
    figures[WORK_UNKNOWN] = figures[FIGURE_DURATION] = (double)duration_ns;
    figures[FIGURE_SHARED] = 0;
    figures[FIGURE_USER] = figures[FIGURE_SYS] = NAN;
    figures[FIGURE_COPIED_BYTES] = figures[FIGURE_WORKERS] = NAN;
}

static const struct {
    const char *id;
    const char *title;
} cause_names[STOP_CAUSE_COUNT] = {
    [STOP_UNEXPLAINED] = {"unexplained", "a cause that the log does not show"},
    [STOP_OBJECT_COPY] = {"object-copy", "copying objects"},
    [STOP_REFERENCE_PROCESSING] = {"reference-processing", "reference processing"},
    [STOP_ROOT_SCANNING] = {"root-scanning", "scanning roots"},
    [STOP_REMEMBERED_SETS] = {"remembered-sets", "scanning remembered sets"},
    [STOP_CLASS_UNLOADING] = {"class-unloading", "unloading classes"},
    [STOP_EVACUATION_FAILURE] = {"evacuation-failure", "a lack of room to copy into"},
    [STOP_FULL_COLLECTION] = {"full-collection", "full collections"},
    [STOP_EXPLICIT_GC] = {"explicit-gc", "collections that were asked for"},
    [STOP_CPU_STARVED] = {"cpu-starved", "waiting for the machine"},
    [STOP_KERNEL_TIME] = {"kernel-time", "time in the kernel"},
    [STOP_TIME_TO_SAFEPOINT] = {"time-to-safepoint", "threads that were slow to stop"},
    [STOP_OTHER_SAFEPOINT] = {"other-safepoint", "safepoints that were not the collector's"},
    [STOP_ALLOCATION_STALL] = {"allocation-stall", "threads waiting for memory"},
};

const char *stop_cause_id(enum stop_cause cause)
{
    return cause_names[cause].id;
}

const char *stop_cause_title(enum stop_cause cause)
{
    return cause_names[cause].title;
}

const char *stop_kind_name(enum stop_kind kind)
{
    static const char *const waits[] = {"time-to-safepoint", "safepoint", "around-pause", "stall"};
    return is_pause_kind(kind) ? gclog_pause_kind_name((gclog_pause_kind)kind)
                               : waits[kind - STOP_OF_REACHING];
}
