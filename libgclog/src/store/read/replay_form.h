/* How the events of a replay differ from the parser's, whether or not they have been rows. */
#ifndef STORE_READ_REPLAY_FORM_H
#define STORE_READ_REPLAY_FORM_H

#include "base/jvm.h"
#include "store/rows/tables.h"

/* Counts its time from `zero_ns`, and its regions in bytes. A NULL `jvm` leaves those. */
static inline void place_in_run(gclog_event *event, const gclog_jvm *jvm, int64_t zero_ns)
{
    event->clock_ns = known_difference(event->clock_ns, zero_ns);
    if (jvm)
        event->utc_offset_s = known_or(event->utc_offset_s, jvm->utc_offset_s);
    if (jvm && event->type == GCLOG_EVENT_PAUSE)
        gclog_pause_regions_to_bytes(&event->pause, region_size(jvm));
}

/* Gives `phases` the durations of the pause's, as exactly as rows keep them. */
static inline void round_phases(gclog_pause_phase *phases, const gclog_pause *pause)
{
    for (size_t i = 0; i < pause->phase_count; i++)
        phases[i].duration_ns = stored_phase_us(pause->phases[i].duration_ns) * NS_PER_US;
}

/* Whether a gap comes just before it. */
static inline bool shows_gap(const gclog_event *event)
{
    return event->type == GCLOG_EVENT_NOTICE &&
           (event->notice.kind == GCLOG_NOTICE_LINES_MISSING ||
            event->notice.kind == GCLOG_NOTICE_MESSAGES_DROPPED);
}

static inline gclog_event gap_up_to(const char *file, int64_t line, int64_t clock_ns)
{
    gclog_event gap;
    gclog_event_init(&gap, GCLOG_EVENT_GAP);
    gap.file = file;
    gap.line = line;
    gap.clock_ns = clock_ns;
    return gap;
}

#endif
