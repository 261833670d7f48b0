#include "analyze/memory/meter.h"

#include "analyze/memory/parameters.h"
#include "base/common.h"
#include "base/jvm.h"

/* A concurrent step's figures are those at its end. An unstamped event has the previous time. */
static void advance(struct meter *meter, const gclog_event *event, int64_t duration_ns)
{
    struct reading *now = &meter->now;
    int64_t previous_ns = meter->has_begun ? now->moment.clock_ns : GCLOG_UNKNOWN;
    now->moment = moment_of(event);
    now->moment.clock_ns =
        known_or(known_sum(event->clock_ns, known_or(duration_ns, 0)), previous_ns);
    if (has_clock(meter))
        now->at = fmax(now->at, known_or_nan(now->moment.clock_ns) / NS_PER_S);
    else
        now->at = fmax(now->at + 1, now->allocated_bytes);
    if (!meter->has_begun)
        meter->first_at = now->at;
    meter->has_begun = true;
}

/* A leak goes on while log is missing, and so does the work, at the mean load so far. */
static void cross_gap(struct meter *meter, const gclog_event *gap)
{
    double missing = seconds_of(gap->clock_ns) - meter->now.at;
    double rate = ratio(meter->now.allocated_bytes, meter->now.at - meter->first_at);
    if (missing > 0 && rate > 0) {
        meter->now.allocated_bytes += rate * missing;
        meter->now.at += missing;
    }
}

static void note_capacity(struct meter *meter, const gclog_event *event, int64_t capacity)
{
    if (capacity > 0) {
        meter->largest_capacity_bytes = max_i64(meter->largest_capacity_bytes, capacity);
        if (meter->first_capacity_bytes == 0)
            meter->first_capacity_bytes = capacity;
    }
    if (event->type == GCLOG_EVENT_PAUSE) {
        const gclog_pause *pause = &event->pause;
        if (pause->survivor.capacity > 0)
            meter->survivor_capacity_bytes = pause->survivor.capacity;
        if (pause->old.capacity > 0 && meter->traits->fixed_generations)
            meter->old_share = ratio((double)pause->old.capacity, known_or_nan(capacity));
    } else if (event->type == GCLOG_EVENT_CYCLE && gclog_known(event->cycle.heap.before) &&
               event->cycle.heap_before_percent > meter->fullest_percent) {
        meter->fullest_percent = event->cycle.heap_before_percent;
        meter->fullest_bytes = event->cycle.heap.before;
    }
}

static void note_humongous(struct meter *meter, int64_t bytes)
{
    if (!gclog_known(bytes))
        return;
    int64_t step = bytes - meter->humongous.latest_bytes;
    meter->humongous.latest_bytes = bytes;
    if ((double)step > GROWN * (double)meter->humongous.step_bytes) {
        meter->humongous.step_bytes = step;
        meter->humongous.growing_steps += meter->now.at > GROWN * meter->humongous.step_at;
        meter->humongous.step_at = meter->now.at;
    }
}

bool has_growing_array(const struct meter *meter)
{
    return meter->humongous.growing_steps >= GROWING_STEPS &&
           meter->humongous.step_at > meter->now.at / 2;
}

static void take(struct meter *meter, enum area area, int64_t bytes, bool tested)
{
    if (!gclog_known(bytes))
        return;
    struct reading reading = meter->now;
    reading.bytes = (double)bytes;
    reading.tested = tested;
    floor_add(&meter->floors[area], &reading);
    if (area == AREA_HEAP) {
        series_add(&meter->history, &reading);
        work_curve_add(&meter->work, reading.at, reading.allocated_bytes);
    } else {
        meter->latest_metaspace_bytes = bytes;
    }
}

static void note_committed(struct meter *meter, int64_t used, int64_t committed)
{
    /* What unloading frees stays committed for a while, and is then used again. */
    if (!is_committed_metaspace(used, committed) ||
        (double)used < meter->fullest_metaspace.used_bytes)
        return;
    meter->fullest_metaspace = (struct metaspace_use){(double)used, (double)committed};
    if (meter->first_metaspace.used_bytes == 0)
        meter->first_metaspace = meter->fullest_metaspace;
}

/*
 * A brief log of a concurrent collector does not tell what was allocated while it worked. What was
 * allocated between its cycles is too little for a rate, but still rises and falls with the load.
 */
static void note_work(struct meter *meter, const struct collection *collection)
{
    if (gclog_known(collection->allocated.bytes)) {
        meter->now.allocated_bytes += (double)collection->allocated.bytes;
        meter->knows_allocation = true;
    } else if (!meter->knows_allocation && meter->traits->allocation_needs_detail &&
               collection->has_sizes && !collection->repeats) {
        if (meter->left_bytes > 0)
            meter->now.allocated_bytes +=
                fmax((double)collection->before.total - meter->left_bytes, 0);
        meter->left_bytes = (double)collection->after.total;
    }
}

static void note_cost(struct meter *meter, const gclog_event *event, int64_t end_ns)
{
    int64_t length_ns = known_difference(end_ns, event->clock_ns);
    if (!gclog_known(length_ns) || length_ns <= 0)
        return;
    if (event->type == GCLOG_EVENT_PAUSE)
        meter->now.collecting_s += seconds_of(length_ns);
    else
        meter->now.collecting_s +=
            CONCURRENT_COST *
            seconds_of(union_add(&meter->concurrent_work, event->clock_ns, length_ns));
}

static void read_collection(struct meter *meter, const gclog_event *event,
                            const struct collection *collection)
{
    note_work(meter, collection);
    note_cost(meter, event, collection->end_ns);
    if (event->type == GCLOG_EVENT_PAUSE)
        advance(meter, event, 0);
    else if (event->type != GCLOG_EVENT_CONCURRENT_PHASE || collection->has_sizes)
        advance(meter, event, known_difference(collection->end_ns, event->clock_ns));
    if (collection->cause == CAUSE_METADATA && collection->principal) {
        meter->metadata_collections++;
        meter->last_metadata_at = meter->now.at;
    }
    note_capacity(meter, event, collection->capacity_bytes);
    if (event->type == GCLOG_EVENT_PAUSE)
        note_humongous(meter, event->pause.humongous.after);
    take(meter, AREA_HEAP, collection->live_bytes, collection->examined_old);
    take(meter, AREA_METASPACE, collection->metaspace_bytes, collection->examined_old);
    note_committed(meter, collection->metaspace_bytes, collection->metaspace_committed_bytes);
    for (size_t area = 0; collection->ends_marking && area < AREA_COUNT; area++)
        floor_begin_test(&meter->floors[area]);
}

static void read_sample(struct meter *meter, const gclog_sample *sample)
{
    if (sample->measure == GCLOG_METASPACE_USED)
        take(meter, AREA_METASPACE, sample->bytes, false);
    else if (sample->measure == GCLOG_HEAP_LIMIT)
        meter->lowered_limit_bytes = known_or(sample->bytes, 0);
    else if (sample->measure == GCLOG_METASPACE_COMMITTED && meter->latest_metaspace_bytes > 0)
        note_committed(meter, meter->latest_metaspace_bytes, sample->bytes);
}

void meter_observe(struct meter *meter, const gclog_event *event,
                   const struct collection *collection)
{
    if (collection)
        read_collection(meter, event, collection);
    else if (event->type == GCLOG_EVENT_GAP)
        cross_gap(meter, event);
    else if (event->type != GCLOG_EVENT_CONCURRENT_PHASE)
        advance(meter, event, 0);
    if (event->type == GCLOG_EVENT_SAMPLE)
        read_sample(meter, &event->sample);
}
