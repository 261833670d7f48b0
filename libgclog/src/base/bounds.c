#include "base/bounds.h"

#include "base/common.h"

/* These count all that was ever allocated, in -gc_info's histograms. */
#define LARGEST_TOTAL (INT64_C(1) << 50)
#define LARGEST_REGION GIB
#define MOST_REGIONS (LARGEST_SIZE / MIB)

#define BOUND(figure, bound) ((figure) = bounded(figure, bound))

static bool is_absurd(int64_t figure, int64_t bound)
{
    return figure != bounded(figure, bound);
}

static void bound_pool(gclog_pool *pool, int64_t bound)
{
    BOUND(pool->before, bound);
    BOUND(pool->after, bound);
    BOUND(pool->capacity, bound);
}

static void bound_arrays(gclog_pause *pause, struct pause_arrays *arrays)
{
    for (size_t i = 0; i < pause->age_count; i++)
        arrays->age_bytes[i] = bounded(pause->age_bytes[i], LARGEST_SIZE);
    if (pause->age_count > 0)
        pause->age_bytes = arrays->age_bytes;
    /* A phase is there for its duration, so one without is left out. */
    size_t kept = 0;
    for (size_t i = 0; i < pause->phase_count; i++)
        if (gclog_known(bounded(pause->phases[i].duration_ns, LONGEST_DURATION)))
            arrays->phases[kept++] = pause->phases[i];
    if (pause->phase_count > 0)
        pause->phases = arrays->phases;
    pause->phase_count = kept;
}

static void bound_pause(gclog_pause *pause)
{
    int64_t pool_bound = pause->flags & GCLOG_IN_REGIONS ? MOST_REGIONS : LARGEST_SIZE;
    bound_pool(&pause->heap, LARGEST_SIZE);
    bound_pool(&pause->young, pool_bound);
    bound_pool(&pause->survivor, pool_bound);
    bound_pool(&pause->old, pool_bound);
    bound_pool(&pause->humongous, pool_bound);
    bound_pool(&pause->metaspace, LARGEST_SIZE);
    BOUND(pause->user_ns, LONGEST_DURATION);
    BOUND(pause->sys_ns, LONGEST_DURATION);
    BOUND(pause->real_ns, LONGEST_DURATION);
    BOUND(pause->workers, UINT16_MAX);
    /* JDK 6 and 7 took thresholds above the oldest age. */
    BOUND(pause->tenuring_threshold, UINT16_MAX);
    BOUND(pause->max_tenuring_threshold, UINT16_MAX);
    BOUND(pause->desired_survivor_bytes, LARGEST_SIZE);
}

static void bound_cycle(gclog_cycle *cycle)
{
    bound_pool(&cycle->heap, LARGEST_SIZE);
    BOUND(cycle->heap_before_percent, 100);
    BOUND(cycle->live_bytes, LARGEST_SIZE);
    BOUND(cycle->allocated_bytes, LARGEST_SIZE);
    BOUND(cycle->reclaimed_bytes, LARGEST_SIZE);
    BOUND(cycle->promoted_bytes, LARGEST_SIZE);
    BOUND(cycle->generation_after_bytes, LARGEST_SIZE);
    BOUND(cycle->metaspace_bytes, LARGEST_SIZE);
    BOUND(cycle->metaspace_committed_bytes, LARGEST_SIZE);
    BOUND(cycle->tenuring_threshold, UINT16_MAX);
}

static bool bound_class_count(gclog_class_count *row)
{
    BOUND(row->store_left, LARGEST_TOTAL);
    BOUND(row->freed_instances, LARGEST_TOTAL);
    BOUND(row->freed_bytes, LARGEST_TOTAL);
    return !is_absurd(row->rank, LARGEST_COUNT) && !is_absurd(row->instances, LARGEST_TOTAL) &&
           !is_absurd(row->bytes, LARGEST_TOTAL);
}

bool bound_event(gclog_event *event, struct pause_arrays *arrays)
{
    BOUND(event->gc_id, LARGEST_COUNT);
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        bound_pause(&event->pause);
        bound_arrays(&event->pause, arrays);
        return !is_absurd(event->pause.duration_ns, LONGEST_DURATION);
    case GCLOG_EVENT_CYCLE:
        bound_cycle(&event->cycle);
        return !is_absurd(event->cycle.duration_ns, LONGEST_DURATION);
    case GCLOG_EVENT_CONCURRENT_PHASE:
        bound_pool(&event->concurrent_phase.heap, LARGEST_SIZE);
        return !is_absurd(event->concurrent_phase.duration_ns, LONGEST_DURATION);
    case GCLOG_EVENT_SAFEPOINT:
        BOUND(event->safepoint.reach_ns, LONGEST_DURATION);
        return !is_absurd(event->safepoint.total_ns, LONGEST_DURATION);
    case GCLOG_EVENT_STALL:
        return !is_absurd(event->stall.duration_ns, LONGEST_DURATION);
    case GCLOG_EVENT_NOTICE:
        BOUND(event->notice.bytes, LARGEST_SIZE);
        return true;
    case GCLOG_EVENT_SAMPLE:
        return !is_absurd(event->sample.bytes, LARGEST_SIZE);
    case GCLOG_EVENT_CLASS_COUNT:
        return bound_class_count(&event->class_count);
    default:
        return true;
    }
}

void bound_jvm(gclog_jvm *jvm)
{
    BOUND(jvm->jdk, UINT16_MAX);
    BOUND(jvm->cpus, UINT16_MAX);
    BOUND(jvm->memory_bytes, LARGEST_SIZE);
    BOUND(jvm->heap_initial_bytes, LARGEST_SIZE);
    BOUND(jvm->heap_max_bytes, LARGEST_SIZE);
    BOUND(jvm->metaspace_max_bytes, LARGEST_SIZE);
    BOUND(jvm->region_bytes, LARGEST_REGION);
    BOUND(jvm->inferred_region_bytes, LARGEST_REGION);
}
