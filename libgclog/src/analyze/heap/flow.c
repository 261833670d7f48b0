/* The flow of memory through the heap: its occupancy, allocation and promotion. */
#include "analyze/heap/allocation.h"
#include "analyze/heap/promotion.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>

struct flow {
    const struct scope *scope;
    struct allocation allocation;
    struct promotion promotion;
    int64_t peak_bytes;
    int64_t committed_bytes; /* The most. */
    int64_t after_bytes;
    int64_t old_committed_bytes;
    int64_t immediate_garbage_bytes; /* Announced, and not yet seen to go. */
    struct step_series least_after;
};

static void destroy(void *state)
{
    struct flow *flow = state;
    allocation_free(&flow->allocation);
    promotion_free(&flow->promotion);
    step_series_free(&flow->least_after);
    free(flow);
}

static void *create(const struct scope *scope)
{
    struct flow *flow = calloc(1, sizeof *flow);
    if (!flow)
        return NULL;
    flow->scope = scope;
    flow->peak_bytes = flow->after_bytes = GCLOG_UNKNOWN;
    flow->committed_bytes = flow->old_committed_bytes = GCLOG_UNKNOWN;
    if (allocation_init(&flow->allocation, scope) && promotion_init(&flow->promotion, scope) &&
        step_series_init(&flow->least_after, scope))
        return flow;
    destroy(flow);
    return NULL;
}

static void note_occupancy(struct flow *flow, const struct heap_change *change)
{
    flow->peak_bytes = max_i64(flow->peak_bytes, change->before.total);
    flow->committed_bytes = max_i64(flow->committed_bytes, change->capacity);
    if (!change->collected)
        return;
    flow->after_bytes = change->after.total;
    step_series_keep_least(&flow->least_after, change->end_ns, change->after.total);
}

/* From JDK 26 Shenandoah takes this garbage off the count before the phase that prints sizes. */
static void restore_hidden_fall(struct flow *flow, const gclog_event *event,
                                struct heap_change *change)
{
    if (event->type == GCLOG_EVENT_CONCURRENT_PHASE && change->before.total == change->after.total)
        change->before.total += flow->immediate_garbage_bytes;
    flow->immediate_garbage_bytes = 0;
}

static void observe_shenandoah_sample(struct flow *flow, const gclog_event *event)
{
    if (event->sample.measure == GCLOG_OLD_USED)
        promotion_add_old_sample(&flow->promotion, event);
    else if (event->sample.measure == GCLOG_IMMEDIATE_GARBAGE)
        flow->immediate_garbage_bytes = known_or(event->sample.bytes, 0);
}

static void observe(void *state, const gclog_event *event)
{
    struct flow *flow = state;
    const gclog_jvm *jvm = &flow->scope->run->jvm;
    struct heap_change change;
    if (read_heap(&change, jvm, event)) {
        restore_hidden_fall(flow, event, &change);
        note_occupancy(flow, &change);
        if (event->type == GCLOG_EVENT_PAUSE)
            flow->old_committed_bytes =
                max_i64(flow->old_committed_bytes, event->pause.old.capacity);
        struct interval allocated = allocation_add(&flow->allocation, event, &change);
        promotion_add(&flow->promotion, event, &change, allocated);
    } else if (event->type == GCLOG_EVENT_GAP) {
        allocation_break(&flow->allocation);
        promotion_break(&flow->promotion);
    } else if (event->type == GCLOG_EVENT_SAMPLE && jvm->collector == GCLOG_SHENANDOAH) {
        observe_shenandoah_sample(flow, event);
    }
}

static bool describe(void *state, json_t *run)
{
    const struct flow *flow = state;
    const struct scope *scope = flow->scope;
    const struct member heap[] = {
        {"max_bytes", json_known(known_or(scope->max_heap_bytes, scope->run->jvm.heap_max_bytes))},
        {"committed_bytes", json_known(flow->committed_bytes)},
        {"old_committed_bytes", json_known(flow->old_committed_bytes)},
        {"peak_bytes", json_known(flow->peak_bytes)},
        {"after_bytes", json_known(flow->after_bytes)},
        {"after_bytes_series", json_step_series(&flow->least_after, 1)},
    };
    return put(run, "heap", JSON_OBJECT_OF(heap)) &&
           put(run, "allocation", json_allocation(&flow->allocation)) &&
           put(run, "promotion", json_promotion(&flow->promotion, flow->allocation.shows_falls));
}

const struct subject flow_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_CONCURRENT_PHASE) | GCLOG_WANT(GCLOG_EVENT_SAMPLE) |
              GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
