#include "analyze/memory/direct_memory.h"

#include "analyze/memory/parameters.h"
#include "analyze/moment.h"

void direct_memory_observe(struct direct_memory_watch *watch, const gclog_event *event,
                           const struct collection *collection)
{
    /* The later steps of a concurrent collection name no cause, and the caller waits for them. */
    if (collection->cause == CAUSE_UNKNOWN || !collection->principal) {
        if (collection->scope != SCOPE_YOUNG)
            watch->previous_end_ns = max_i64(watch->previous_end_ns, collection->end_ns);
        return;
    }
    if (collection->cause != CAUSE_EXPLICIT) {
        watch->in_a_row = 0;
        return;
    }
    double wait = seconds_of(known_difference(event->clock_ns, watch->previous_end_ns));
    watch->previous_end_ns = collection->end_ns;
    /* Some collectors make two pauses of one call. */
    if (watch->in_a_row > 0 && wait < DIRECT_WAIT_S * NEXT_TO_NOTHING)
        return;
    bool waited = wait >= DIRECT_WAIT_S - 0.001 && wait <= DIRECT_WAIT_S * DIRECT_WAIT_SLACK;
    watch->in_a_row = waited ? (int)fmin(watch->in_a_row + 1, STORM_FULLS + 1) : 1;
    if (watch->in_a_row > STORM_FULLS)
        tally_add(&watch->refusals, event, 0);
}
