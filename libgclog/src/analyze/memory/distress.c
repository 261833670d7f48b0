#include "analyze/memory/distress.h"

#include "base/common.h"

void distress_init(struct distress_watch *watch, const gclog_jvm *jvm,
                   const struct collector_traits *traits)
{
    struct distress calm = {
        .pool = {GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN},
        .humongous_bytes = GCLOG_UNKNOWN,
        .request_bytes = GCLOG_UNKNOWN,
    };
    *watch = (struct distress_watch){
        .heap = calm,
        .metaspace = calm,
        .jvm = jvm,
        .traits = traits,
        .first_at = NAN,
        .first_humongous_allocated = NAN,
    };
}

/* One event, as it concerns one area. */
struct sighting {
    struct distress *area;
    const struct reading *now;
    double log_length;
    const struct collection *collection; /* Or NULL. */
};

static struct mark new_mark(struct sighting seen, enum sign sign)
{
    return (struct mark){sign, seen.now->moment, seen.now->at, seen.area->pool, 1, seen.now->at};
}

static void mark(struct sighting seen, enum stage stage, enum sign sign)
{
    struct mark *mark = &seen.area->stages[stage];
    bool lapsed = seen.now->at - mark->last_at > EPISODE_GAP * seen.log_length;
    if (mark->sign == SIGN_NONE || (lapsed && !has_failed(seen.area)))
        *mark = new_mark(seen, sign);
    else
        mark->count++;
    mark->last_at = seen.now->at;
}

static void run_out(struct sighting seen, enum sign sign)
{
    if (!has_failed(seen.area))
        seen.area->failure = new_mark(seen, sign);
    else if (seen.area->is_relieved) {
        int64_t earlier = seen.area->relapse.count;
        seen.area->relapse = new_mark(seen, sign);
        seen.area->relapse.count += earlier;
    }
    seen.area->is_relieved = false;
}

static void prove(struct sighting seen, enum sign sign)
{
    mark(seen, STAGE_ERROR, sign);
    run_out(seen, sign);
}

static bool is_fruitless(gclog_pool pool)
{
    return known_or_nan(known_difference(pool.before, pool.after)) <=
           NEXT_TO_NOTHING * known_or_nan(pool.capacity);
}

/* Unified logging rounds to whole MiB. */
static bool frees_nothing(gclog_pool pool)
{
    return known_or_nan(known_difference(pool.before, pool.after)) <=
           fmax(NOTHING_FREED * known_or_nan(pool.capacity), MIB);
}

static void note_occupancy(struct sighting seen, gclog_pool pool)
{
    struct distress *area = seen.area;
    if (!gclog_known(pool.after))
        return;
    area->pool = pool;
    if (!has_failed(area) || area->is_relieved ||
        !((double)pool.after < RECOVERED * known_or_nan(area->failure.pool.after)))
        return;
    area->is_relieved = true;
    if (area->stages[STAGE_RECOVERED].sign == SIGN_NONE)
        mark(seen, STAGE_RECOVERED, SIGN_RECOVERED);
}

/* The JVM collects for metaspace a second time, clearing soft references, before it gives up. */
static void note_metadata_cause(struct sighting seen)
{
    if (seen.collection->cause != CAUSE_METADATA || !seen.collection->last_resort)
        return;
    mark(seen, STAGE_LAST_RESORT, SIGN_LAST_RESORT);
    gclog_pool pool = seen.area->pool;
    double freed = known_or_nan(known_difference(pool.before, pool.after));
    if (!(freed > NEXT_TO_NOTHING * known_or_nan(pool.before)))
        run_out(seen, SIGN_LAST_RESORT);
}

static enum sign pressure_in(unsigned failures)
{
    if (failures & FAILED_EVACUATION)
        return SIGN_EVACUATION_FAILED;
    if (failures & FAILED_PROMOTION)
        return SIGN_PROMOTION_FAILED;
    if (failures & FAILED_CONCURRENT_MODE)
        return SIGN_CONCURRENT_MODE_FAILED;
    return failures & FAILED_DEGENERATED ? SIGN_DEGENERATED : SIGN_NONE;
}

static bool is_brimful(const gclog_pause *pause)
{
    int64_t usable = known_difference(pause->heap.capacity, pause->survivor.capacity);
    return known_or_nan(pause->heap.after) >= BRIMFUL * known_or_nan(usable);
}

static void fail_last_resort(struct distress_watch *watch, struct sighting seen,
                             const gclog_pause *pause)
{
    bool first = !has_failed(seen.area);
    run_out(seen, SIGN_LAST_RESORT);
    if (!first)
        return;
    double since_first_humongous = seen.now->allocated_bytes - watch->first_humongous_allocated;
    seen.area->had_humongous =
        since_first_humongous > NEXT_TO_NOTHING * (double)pause->heap.capacity;
    seen.area->humongous_bytes = pause->humongous.after;
    watch->failure_in_doubt =
        watch->traits->last_resort_moves_humongous && !is_nearly_full(pause->heap);
}

/* Before JDK 8 a full permanent generation looks the same, but for the sizes. */
static void note_retry(struct distress_watch *watch, struct sighting heap, const gclog_pause *pause)
{
    bool permanent_generation_full =
        watch->jvm->format != GCLOG_FORMAT_UNIFIED &&
        known_or_nan(pause->metaspace.after) >= BRIMFUL * known_or_nan(pause->metaspace.capacity);
    if (permanent_generation_full && !is_nearly_full(pause->heap)) {
        struct sighting metaspace = {&watch->metaspace, heap.now, heap.log_length, heap.collection};
        mark(metaspace, STAGE_LAST_RESORT, SIGN_LAST_RESORT);
        run_out(metaspace, SIGN_LAST_RESORT);
    } else if (is_nearly_full(pause->heap) || heap.collection->names_request) {
        mark(heap, STAGE_LAST_RESORT, SIGN_LAST_RESORT);
        if (frees_nothing(pause->heap))
            fail_last_resort(watch, heap, pause);
    }
}

/* Such a collector names the request, and has nothing left to try after one full collection. */
static void note_only_full(struct distress_watch *watch, struct sighting heap,
                           const gclog_pause *pause)
{
    double free_bytes = known_or_nan(known_difference(pause->heap.capacity, pause->heap.after));
    if (known_or_nan(heap.area->request_bytes) > free_bytes ||
        (is_nearly_full(pause->heap) && frees_nothing(pause->heap))) {
        mark(heap, STAGE_LAST_RESORT, SIGN_LAST_RESORT);
        fail_last_resort(watch, heap, pause);
    }
}

/* Is this the second full collection for one request? */
static bool is_retry(const struct distress_watch *watch, struct sighting heap,
                     const gclog_pause *pause, bool at_once)
{
    double allocated = heap.now->allocated_bytes - watch->full.allocated_bytes;
    return watch->full.seen && (at_once || heap.collection->names_request) &&
           allocated <= NO_ALLOCATION * known_or_nan(pause->heap.capacity) &&
           (!watch->full.young_since || watch->traits->retries_after_young);
}

static void note_full(struct distress_watch *watch, struct sighting heap, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    /* How long the program ran since the last one, in pauses. NAN without a clock. */
    double spacing = known_or_nan(known_difference(event->clock_ns, watch->full.end_ns)) /
                     known_or_nan(watch->full.duration_ns);
    bool close =
        watch->full.seen && (isnan(spacing) ? !watch->full.young_since : spacing <= STORM_SPACING);
    bool at_once = watch->full.seen && !(spacing > 1);
    bool stuck = is_nearly_full(pause->heap) && is_fruitless(pause->heap);
    bool thrashes =
        stuck && at_once && (!(spacing > THRASHING_SPACING) || frees_nothing(pause->heap));
    watch->full.close_together = close ? watch->full.close_together + 1 : 1;
    watch->full.fruitless = thrashes ? watch->full.fruitless + 1 : stuck;
    bool old_is_full =
        known_or_nan(pause->old.after) >= BRIMFUL * known_or_nan(pause->old.capacity);
    bool over_time_limit = stuck && old_is_full && watch->traits->fixed_generations;
    watch->full.over_time_limit = over_time_limit && spacing <= NEXT_TO_NOTHING
                                      ? watch->full.over_time_limit + 1
                                      : over_time_limit;

    if (is_nearly_full(pause->heap))
        mark(heap, STAGE_POOR_RECLAIM, SIGN_POOR_RECLAIM);
    if (watch->full.close_together >= STORM_FULLS)
        mark(heap, STAGE_FULL_STORM, SIGN_FULL_STORM);
    if (watch->traits->gives_up_after_one_full)
        note_only_full(watch, heap, pause);
    else if (is_retry(watch, heap, pause, at_once) || (pause->flags & GCLOG_LAST_RESORT))
        note_retry(watch, heap, pause);
    if (watch->full.fruitless >= THRASHING_FULLS || watch->full.over_time_limit >= OVERHEAD_FULLS)
        run_out(heap, SIGN_THRASHING);
    if (watch->traits->gives_up_when_brimful && is_brimful(pause))
        run_out(heap, SIGN_NO_ROOM);

    watch->full.seen = true;
    watch->full.young_since = false;
    watch->full.end_ns = known_sum(event->clock_ns, pause->duration_ns);
    watch->full.duration_ns = pause->duration_ns;
    watch->full.allocated_bytes = heap.now->allocated_bytes;
}

/* A last resort may make room by moving humongous objects, and frees nothing in doing so. */
static void settle_doubt(struct distress_watch *watch, const gclog_pause *next)
{
    struct distress *heap = &watch->heap;
    bool request_met = gclog_known(next->humongous.before)
                           ? next->humongous.before > heap->humongous_bytes
                           : known_or_nan(known_difference(next->heap.after, heap->pool.after)) >
                                 NEXT_TO_NOTHING * known_or_nan(next->heap.capacity);
    if (request_met && heap->stages[STAGE_ERROR].sign == SIGN_NONE)
        heap->failure.sign = SIGN_NONE;
    watch->failure_in_doubt = false;
}

static void note_pause(struct distress_watch *watch, struct sighting heap,
                       struct sighting metaspace, const gclog_event *event)
{
    enum cause cause = heap.collection->cause;
    const gclog_pause *pause = &event->pause;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    if (watch->failure_in_doubt && (full || pause->kind == GCLOG_PAUSE_YOUNG))
        settle_doubt(watch, pause);
    note_occupancy(heap, pause->heap);
    note_occupancy(metaspace, pause->metaspace);
    if (cause == CAUSE_HUMONGOUS && isnan(watch->first_humongous_allocated))
        watch->first_humongous_allocated = heap.now->allocated_bytes;
    /* After a request that was refused with room to spare, it is enough that the program runs on.
     */
    if (pause->kind == GCLOG_PAUSE_YOUNG && has_failed(heap.area) &&
        !is_nearly_full(heap.area->failure.pool) && !is_nearly_full(pause->heap))
        heap.area->is_relieved = true;
    if (full)
        note_metadata_cause(metaspace);
    if (cause == CAUSE_METADATA || is_requested(cause))
        return;
    enum sign pressure = pressure_in(heap.collection->failures);
    if (pressure != SIGN_NONE)
        mark(heap, STAGE_EVACUATION_FAILS, pressure);
    if (full)
        note_full(watch, heap, event);
    else if (pause->kind == GCLOG_PAUSE_YOUNG)
        watch->full.young_since = true;
    else if (pause->kind == GCLOG_PAUSE_MIXED && is_nearly_full(pause->heap))
        mark(heap, STAGE_POOR_RECLAIM, SIGN_POOR_RECLAIM);
}

static void note_cycle(struct sighting heap, struct sighting metaspace, const gclog_cycle *cycle)
{
    if (!heap.collection || !heap.collection->principal)
        return;
    note_occupancy(heap, cycle->heap);
    note_metadata_cause(metaspace);
    if (heap.collection->scope != SCOPE_YOUNG && is_nearly_full(cycle->heap))
        mark(heap, STAGE_POOR_RECLAIM, SIGN_POOR_RECLAIM);
}

static void note_sample(struct distress_watch *watch, struct sighting heap,
                        const gclog_sample *sample)
{
    if (sample->measure == GCLOG_HUMONGOUS_REQUEST && !has_failed(heap.area))
        heap.area->request_bytes = sample->bytes;
    if (!heap.collection || !watch->traits->frees_nothing)
        return;
    note_occupancy(heap, (gclog_pool){GCLOG_UNKNOWN, sample->bytes, watch->jvm->heap_max_bytes});
    if ((double)sample->bytes >= BRIMFUL * known_or_nan(watch->jvm->heap_max_bytes))
        run_out(heap, SIGN_NO_ROOM);
}

static void note_notice(struct sighting heap, struct sighting metaspace, const gclog_notice *notice)
{
    if (notice->kind == GCLOG_NOTICE_HEAP_OOM)
        prove(heap, SIGN_ERROR);
    else if (notice->kind == GCLOG_NOTICE_OVERHEAD_LIMIT)
        prove(heap, SIGN_OVERHEAD_LIMIT);
    else if (notice->kind == GCLOG_NOTICE_METASPACE_OOM)
        prove(metaspace, SIGN_ERROR);
    else if (notice->kind == GCLOG_NOTICE_ALLOCATION_FAILED && !has_failed(heap.area))
        heap.area->request_bytes = notice->bytes;
}

void distress_observe(struct distress_watch *watch, const gclog_event *event,
                      const struct collection *collection, const struct reading *now)
{
    if (isnan(watch->first_at))
        watch->first_at = now->at;
    struct sighting heap = {&watch->heap, now, now->at - watch->first_at, collection};
    struct sighting metaspace = {&watch->metaspace, now, heap.log_length, collection};
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        note_pause(watch, heap, metaspace, event);
        break;
    case GCLOG_EVENT_CYCLE:
        note_cycle(heap, metaspace, &event->cycle);
        break;
    case GCLOG_EVENT_STALL:
        mark(heap, STAGE_EVACUATION_FAILS, SIGN_STALL);
        break;
    case GCLOG_EVENT_SAMPLE:
        note_sample(watch, heap, &event->sample);
        break;
    case GCLOG_EVENT_NOTICE:
        note_notice(heap, metaspace, &event->notice);
        break;
    case GCLOG_EVENT_GAP:
        watch->full.seen = false;
        break;
    default:
        break;
    }
}
