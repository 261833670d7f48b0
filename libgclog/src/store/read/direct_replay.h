/*
 * Replays a file as it is parsed, in place of storing it. That works for one JVM's lines in one
 * file, if the first few thousand events tell all about that JVM. For anything else it gives up.
 */
#ifndef STORE_READ_DIRECT_REPLAY_H
#define STORE_READ_DIRECT_REPLAY_H

#include "store/read/early_replay.h"

/* The caller sets the first three members of `early`, and zeroes the rest. */
struct direct_replay {
    struct early_replay early;

    /* Unless it is complete, all that was received is void. */
    bool is_complete; /* Then `early.stored` is the run as a database would have it. */
    gclog_input_totals totals;

    /* The rest is its own. */
    struct log_reading *reading;
    struct run_key key;
    bool gave_up;
    const gclog_ingest_options *options;
};

/* The events' names and the run last until it is released, which it needs also after a failure. */
gclog_status replay_directly(struct direct_replay *replay, const char *path,
                             const gclog_ingest_options *options, gclog_error *error);
void direct_replay_release(struct direct_replay *replay);

#endif
