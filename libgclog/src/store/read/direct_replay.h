/*
 * Replays a file as it is parsed, without rows. That works for one JVM's lines in one file, if the
 * first few thousand events tell all about that JVM. For anything else it gives up.
 */
#ifndef STORE_READ_DIRECT_REPLAY_H
#define STORE_READ_DIRECT_REPLAY_H

#include "store/read/event_sorter.h"
#include "store/runs/run_rows.h"

/* The caller sets the first three, and zeroes the rest. */
struct direct_replay {
    void *context;
    /* Told of the run as it is foreseen, before its first event. Sets the GCLOG_WANT bits, or gives
     * up. */
    bool (*start)(void *context, const gclog_run *run, unsigned *wanted);
    gclog_event_fn receive;

    /* The result. Unless it is complete, all that was received is void. */
    bool is_complete;
    struct stored_run stored; /* The run that was passed to `start`, as a database would have it. */
    gclog_input_totals totals;

    /* The rest is its own. */
    const struct source *source;
    struct log_reading *reading;
    struct event_sorter sorter;
    struct event_outlet outlet;
    struct run_key key;
    int64_t flushed_line;
    int64_t final_ns; /* The latest that the clock can reach, by the end of the file. */
    bool has_pauses, lacks_zone, gave_up;
    const gclog_ingest_options *options;
};

/* The events' names and the run last until it is released, which it needs also after a failure. */
gclog_status replay_directly(struct direct_replay *replay, const char *path,
                             const gclog_ingest_options *options, gclog_error *error);
void direct_replay_release(struct direct_replay *replay);

#endif
