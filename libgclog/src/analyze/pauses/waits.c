/* Waits that no pause shows: safepoints, the time to reach them, and stalled threads. */
#include "analyze/analyzer.h"
#include "analyze/stats/interval_union.h"
#include "analyze/summary.h"

struct waits {
    const struct analysis_setup *setup;
    struct tally safepoints;
    const char *worst_operation;
    struct tally reaching;
    struct tally stalls;
    struct interval_union stalled;
    double stalled_ns;
    /* In depth only. */
    struct distribution reach_times;
    struct distribution stall_times;
    struct named_tallies operations;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    ((struct waits *)state)->setup = setup;
    return true;
}

static void release(void *state)
{
    struct waits *waits = state;
    distribution_free(&waits->reach_times);
    distribution_free(&waits->stall_times);
}

static void observe_safepoint(struct waits *waits, const gclog_event *event)
{
    const gclog_safepoint *safepoint = &event->safepoint;
    if (safepoint->total_ns > waits->safepoints.max_ns)
        waits->worst_operation = safepoint->operation;
    tally_add(&waits->safepoints, event, safepoint->total_ns);
    if (safepoint->reach_ns >= 0)
        tally_add(&waits->reaching, event, safepoint->reach_ns);
    if (!waits->setup->in_depth)
        return;
    if (safepoint->operation)
        named_add(&waits->operations, safepoint->operation, event, safepoint->total_ns);
    /* In nanoseconds nearly every value would be distinct, and take an entry. */
    if (safepoint->reach_ns >= 0)
        distribution_add(&waits->reach_times, safepoint->reach_ns / NS_PER_US * NS_PER_US);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    (void)collection;
    struct waits *waits = state;
    if (event->type == GCLOG_EVENT_SAFEPOINT) {
        observe_safepoint(waits, event);
    } else if (event->type == GCLOG_EVENT_STALL && event->stall.duration_ns >= 0) {
        tally_add(&waits->stalls, event, event->stall.duration_ns);
        struct time_range range = waits->setup->range;
        waits->stalled_ns +=
            (double)union_add(&waits->stalled, max_i64(event->clock_ns, range.from_ns),
                              time_inside(range, event->clock_ns, event->stall.duration_ns));
        if (waits->setup->in_depth)
            distribution_add(&waits->stall_times, event->stall.duration_ns);
    }
}

static bool summarize(void *state, struct summary *summary)
{
    struct waits *waits = state;
    if (!distribution_settle(&waits->reach_times) || !distribution_settle(&waits->stall_times))
        return false;
    /* A log that shows collections would show stalls too. */
    bool shown = waits->stalls.count > 0 || summary->pauses.all.count > 0 ||
                 gclog_known(summary->heap.after_bytes);
    double stalled_share =
        shown ? ratio(waits->stalled_ns, known_or_nan(summary->covered_ns)) : NAN;
    summary->waits = (struct wait_summary){
        .safepoints = waits->safepoints,
        .worst_operation = waits->worst_operation,
        .reaching = waits->reaching,
        .stalls = waits->stalls,
        .stalled_percent = stalled_share > 1 ? 100 : 100 * stalled_share,
        .reach_times = durations_of(&waits->reach_times),
        .stall_times = durations_of(&waits->stall_times),
        .operations = named_rows_of(&waits->operations),
    };
    return true;
}

const struct analyzer wait_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) | GCLOG_WANT(GCLOG_EVENT_STALL),
    .coverage = TOUCHING_EVENTS,
    .state_size = sizeof(struct waits),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
