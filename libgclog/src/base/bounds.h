/*
 * A figure past its bound is no JVM's: it comes from a damaged line, and is unknown. The bounds
 * leave room to add up tens of thousands of the largest figures, or to multiply one by 100.
 */
#ifndef BASE_BOUNDS_H
#define BASE_BOUNDS_H

#include <gclog/events.h>

#define LARGEST_SIZE (INT64_C(1) << 46)     /* 64 TiB. ZGC's largest heap is 16 TiB. */
#define LONGEST_DURATION (INT64_C(1) << 48) /* Three days. */
#define LARGEST_COUNT (INT64_C(1) << 32)

static inline int64_t bounded(int64_t figure, int64_t bound)
{
    return (uint64_t)figure + (uint64_t)bound <= 2 * (uint64_t)bound ? figure : GCLOG_UNKNOWN;
}

/* Room for the arrays of a pause, which are not the event's to change. */
struct pause_arrays {
    int64_t age_bytes[GCLOG_MAX_AGE];
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
};

/*
 * Afterwards the event may point into `arrays`. False if it has lost the figure that it is there
 * for, such as the duration of a pause.
 */
bool bound_event(gclog_event *event, struct pause_arrays *arrays);
void bound_jvm(gclog_jvm *jvm);

#endif
