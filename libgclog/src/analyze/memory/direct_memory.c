#include "analyze/memory/direct_memory.h"

#include "analyze/memory/parameters.h"
#include "analyze/moment.h"

static bool is_the_wait(double seconds)
{
    /* A log's times are rounded to the millisecond. */
    return seconds >= DIRECT_WAIT_S - 0.001 && seconds <= DIRECT_WAIT_S * DIRECT_WAIT_SLACK;
}

void direct_memory_observe(struct direct_memory_watch *watch, const gclog_event *event,
                           const struct collection *collection)
{
    /* A concurrent collection names its cause in its first step, or after its last. */
    if (collection->cause == CAUSE_UNKNOWN || !collection->principal) {
        if (collection->scope != SCOPE_YOUNG)
            watch->step_end_ns = max_i64(watch->step_end_ns, collection->end_ns);
        return;
    }
    if (collection->cause != CAUSE_EXPLICIT) {
        watch->in_a_row = 0;
        return;
    }
    double since_call = seconds_of(known_difference(event->clock_ns, watch->call_end_ns));
    double since_step = seconds_of(known_difference(event->clock_ns, watch->step_end_ns));
    watch->call_end_ns = watch->step_end_ns = collection->end_ns;
    /* Some collectors make two pauses of one call. */
    if (watch->in_a_row > 0 && since_call < DIRECT_WAIT_S * NEXT_TO_NOTHING)
        return;
    bool waited = is_the_wait(since_call) || is_the_wait(since_step);
    watch->in_a_row = waited ? (int)fmin(watch->in_a_row + 1, STORM_FULLS + 1) : 1;
    if (watch->in_a_row > STORM_FULLS)
        tally_add(&watch->refusals, event, 0);
}
