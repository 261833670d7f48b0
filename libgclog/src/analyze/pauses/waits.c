/* Waits that no pause shows: safepoints, the time to reach them, and stalled threads. */
#include "analyze/pauses/durations.h"
#include "analyze/pauses/named.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>

struct waits {
    const struct scope *scope;
    struct tally safepoints;
    const char *worst_operation;
    struct tally reaching;
    struct tally stalls;
    /* In depth only. */
    struct distribution reach_times;
    struct distribution stall_times;
    struct named_tallies operations;
};

static void *create(const struct scope *scope)
{
    struct waits *waits = calloc(1, sizeof *waits);
    if (waits)
        waits->scope = scope;
    return waits;
}

static void destroy(void *state)
{
    struct waits *waits = state;
    distribution_free(&waits->reach_times);
    distribution_free(&waits->stall_times);
    free(waits);
}

static void observe_safepoint(struct waits *waits, const gclog_event *event)
{
    const gclog_safepoint *safepoint = &event->safepoint;
    if (safepoint->total_ns > waits->safepoints.max_ns)
        waits->worst_operation = safepoint->operation;
    tally_add(&waits->safepoints, event, safepoint->total_ns);
    if (safepoint->reach_ns >= 0)
        tally_add(&waits->reaching, event, safepoint->reach_ns);
    if (!waits->scope->in_depth)
        return;
    if (safepoint->operation)
        named_add(&waits->operations, safepoint->operation, event, safepoint->total_ns);
    /* In nanoseconds nearly every value would be distinct, and take an entry. */
    if (safepoint->reach_ns >= 0)
        distribution_add(&waits->reach_times, safepoint->reach_ns / NS_PER_US * NS_PER_US);
}

static void observe(void *state, const gclog_event *event)
{
    struct waits *waits = state;
    if (event->type == GCLOG_EVENT_SAFEPOINT) {
        observe_safepoint(waits, event);
    } else if (event->type == GCLOG_EVENT_STALL && event->stall.duration_ns >= 0) {
        tally_add(&waits->stalls, event, event->stall.duration_ns);
        if (waits->scope->in_depth)
            distribution_add(&waits->stall_times, event->stall.duration_ns);
    }
}

/* The tally, and in depth the percentiles too. */
static json_t *describe_waits(const struct scope *scope, const struct tally *tally,
                              struct distribution *times)
{
    json_t *object = json_tally(scope->run, tally);
    if (tally->count == 0 || !scope->in_depth)
        return object;
    return json_merged(distribution_settle(times) ? json_durations(times) : NULL, object);
}

static json_t *describe_safepoints(struct waits *waits)
{
    const struct scope *scope = waits->scope;
    json_t *object = json_tally(scope->run, &waits->safepoints);
    if (waits->safepoints.count == 0)
        return object;
    bool complete =
        put(object, "worst_operation", json_text(waits->worst_operation)) &&
        put(object, "reach", describe_waits(scope, &waits->reaching, &waits->reach_times)) &&
        (!scope->in_depth || put(object, "operations", json_named(&waits->operations, scope->run)));
    return json_if(complete, object);
}

static bool describe(void *state, json_t *run)
{
    struct waits *waits = state;
    return put(run, "safepoints", describe_safepoints(waits)) &&
           put(run, "stalls", describe_waits(waits->scope, &waits->stalls, &waits->stall_times));
}

const struct subject waits_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) | GCLOG_WANT(GCLOG_EVENT_STALL),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
