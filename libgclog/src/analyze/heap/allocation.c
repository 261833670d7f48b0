#include "analyze/heap/allocation.h"

#include "base/common.h"

bool allocation_init(struct allocation *allocation, const struct scope *scope)
{
    const gclog_jvm *jvm = &scope->run->jvm;
    *allocation = (struct allocation){
        .scope = scope,
        .last_ns = scope->from_ns,
        .estimated = jvm->collector == GCLOG_ZGC || jvm->collector == GCLOG_SHENANDOAH,
        .shows_falls = jvm->collector != GCLOG_SHENANDOAH,
    };
    if (!begins_at_launch(scope))
        allocation_break(allocation);
    return step_series_init(&allocation->rate.series, scope);
}

void allocation_free(struct allocation *allocation)
{
    step_series_free(&allocation->rate.series);
}

void allocation_break(struct allocation *allocation)
{
    allocation->last = (struct level){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    allocation->last_ns = GCLOG_UNKNOWN;
}

static int64_t growth_since_last(struct allocation *allocation, const struct level *now)
{
    const struct level *last = &allocation->last;
    if (!gclog_known(last->total))
        return GCLOG_UNKNOWN;
    if (allocation->scope->run->jvm.collector == GCLOG_CMS) {
        /* A sweep shrinks the old generation between pauses, which would hide allocation. */
        if (gclog_known(now->young) && gclog_known(last->young))
            return max_i64(now->young - last->young, 0) + max_i64(now->old - last->old, 0);
        allocation->estimated = true;
    }
    return max_i64(now->total - last->total, 0);
}

/* ZGC frees old objects between the young collections that make up the chain. */
static void note_old_cycle(struct allocation *allocation, const gclog_event *event)
{
    const gclog_cycle *cycle = &event->cycle;
    if (event->type == GCLOG_EVENT_CYCLE && cycle->within_collection &&
        gclog_known(allocation->last.total))
        allocation->last.total -= known_or(cycle->reclaimed_bytes, 0);
}

struct interval allocation_add(struct allocation *allocation, const gclog_event *event,
                               const struct heap_change *change)
{
    struct interval interval = {allocation->last_ns, change->end_ns, GCLOG_UNKNOWN};
    if (!gclog_known(change->allocated_during)) {
        note_old_cycle(allocation, event);
        return interval;
    }
    if (event->type == GCLOG_EVENT_CONCURRENT_PHASE)
        allocation->shows_falls |= change->after.total < change->before.total;
    interval.bytes =
        known_sum(growth_since_last(allocation, &change->before), change->allocated_during);
    if (gclog_known(interval.bytes))
        rate_add(&allocation->rate, interval);
    allocation->last = change->after;
    allocation->last_ns = change->end_ns;
    return interval;
}

json_t *json_allocation(const struct allocation *allocation)
{
    return json_rate(allocation->shows_falls ? &allocation->rate : &(struct rate){0},
                     allocation->estimated);
}
