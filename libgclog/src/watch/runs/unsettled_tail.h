/*
 * The events of a log's last lines. Each round of parsing raises them again, perhaps more complete,
 * but an analysis can take an event only once. So they are held until a later record has begun, or
 * until the JVM has had time to write the rest of this one.
 */
#ifndef WATCH_RUNS_UNSETTLED_TAIL_H
#define WATCH_RUNS_UNSETTLED_TAIL_H

#include "watch/runs/event_queue.h"

/* Starts zeroed. An event's tag is the parser's number of its line. */
struct unsettled_tail {
    struct event_queue held;
    struct released_event *released; /* Those that the next round will raise again. */
    size_t released_count, released_capacity;
    size_t marked_line; /* The last that had come at `marked_ms`, or 0. */
    int64_t marked_ms;
    /* Which figures the last pause of each kind had, and the last of any. */
    unsigned figures_by_kind[GCLOG_PAUSE_OTHER + 1];
    unsigned last_figures;
};

/* These are false without memory. */

/* Takes all the events of a round out of `raised`, in place of those of the round before. */
bool tail_replace(struct unsettled_tail *tail, struct event_queue *raised);
/* Releases into `out` what lies before the line at which the next round starts. */
bool tail_settle(struct unsettled_tail *tail, size_t resume_line, struct event_queue *out);
/*
 * Releases what has waited long enough. Call it when all that has been written is parsed, of which
 * the last line was written `age_ms` ago.
 */
bool tail_ripen(struct unsettled_tail *tail, size_t last_line, int64_t age_ms, int64_t now_ms,
                struct event_queue *out);
bool tail_release(struct unsettled_tail *tail, struct event_queue *out); /* All that is held. */

size_t tail_last_released_line(const struct unsettled_tail *tail); /* 0 if it has settled. */
/* Leaves it zeroed. */
void tail_clear(struct unsettled_tail *tail);

#endif
