/*
 * Replays the first part of a file while that is being parsed. A replay needs to know the run, so
 * this foresees it from the first few thousand events and the file's last lines. Whoever receives
 * the events must check in the end that it was right.
 */
#ifndef STORE_READ_EARLY_REPLAY_H
#define STORE_READ_EARLY_REPLAY_H

#include "store/ingest/log_reading.h"
#include "store/read/event_sorter.h"
#include "store/runs/run_rows.h"

/* The caller sets the first five, and zeroes the rest. */
struct early_replay {
    void *context;
    /* Told of the run before its first event. Sets what the outlet wants, or returns false. */
    bool (*start)(void *context, const gclog_run *run, struct event_outlet *outlet);
    gclog_event_fn receive;
    const struct source *source;
    const struct log_reading *reading;

    struct stored_run stored; /* The run that was passed to `start`. */
    bool has_started;
    int64_t final_ns; /* Once it has: the clock at the end of the file, which may be unknown. */

    /* The rest is its own. */
    struct event_sorter sorter;
    struct event_outlet outlet;
    int64_t flushed_line;
    bool has_pauses, lacks_zone;
};

/* Takes the parser's next event. GCLOG_STOPPED if it cannot go on, or its receiver will not. */
gclog_status early_replay_take(struct early_replay *replay, const gclog_event *event,
                               gclog_error *error);
/* Passes on the rest, as part of the run that it has turned out to be. False if that is another. */
bool early_replay_finish(struct early_replay *replay, struct stored_run run);
/* The events' names last until this. */
void early_replay_release(struct early_replay *replay);

#endif
