#include "analyze/memory/meter.h"

#include "base/common.h"
#include "base/jvm.h"

/* A stretch shorter than this share of the longest is passed over. */
#define SHORT_STRETCH 0.25
/* A few dropped lines hide less than thinning does: a gap under this share of the stretch. */
#define SLIGHT_GAP 0.005

struct stretch meter_stretch(const struct meter *meter)
{
    double length = meter->stretch.to - meter->stretch.from;
    return length >= SHORT_STRETCH * meter->longest_stretch ? meter->stretch
                                                            : meter->earlier_stretch;
}

static void note_gap(struct meter *meter, const gclog_event *gap)
{
    double missing = known_or_nan(gap->clock_ns) / NS_PER_S - meter->stretch.to;
    if (missing <= SLIGHT_GAP * (meter->stretch.to - meter->stretch.from))
        return;
    meter->earlier_stretch = meter_stretch(meter);
    meter->longest_stretch = fmax(meter->longest_stretch, meter->stretch.to - meter->stretch.from);
    meter->in_stretch = false;
}

/* A concurrent step's figures are those at its end. An unstamped event has the previous time. */
static void advance(struct meter *meter, const gclog_event *event, int64_t duration_ns)
{
    struct reading *now = &meter->now;
    int64_t previous_ns = meter->in_stretch ? now->moment.clock_ns : GCLOG_UNKNOWN;
    now->moment = moment_of(event);
    now->moment.clock_ns =
        known_or(known_sum(event->clock_ns, known_or(duration_ns, 0)), previous_ns);
    if (has_clock(meter))
        now->at = fmax(now->at, known_or_nan(now->moment.clock_ns) / NS_PER_S);
    else
        now->at = fmax(now->at + 1, now->allocated_bytes);
    if (!meter->in_stretch)
        meter->stretch.from = now->at;
    meter->in_stretch = true;
    meter->stretch.to = now->at;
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

static void take(struct meter *meter, struct gauge *gauge, int64_t bytes, bool tested)
{
    if (!gclog_known(bytes))
        return;
    struct reading reading = meter->now;
    reading.bytes = (double)bytes;
    reading.tested = tested;
    gauge_add(gauge, &reading);
}

static void note_committed(struct meter *meter, int64_t used, int64_t committed)
{
    if (!is_committed_metaspace(used, committed))
        return;
    meter->metaspace_now = (struct metaspace_use){(double)used, (double)committed};
    if (meter->first_metaspace.used_bytes == 0)
        meter->first_metaspace = meter->metaspace_now;
}

static void read_collection(struct meter *meter, const gclog_event *event,
                            const struct collection *collection)
{
    meter->metadata_collections += collection->cause == CAUSE_METADATA;
    meter->now.allocated_bytes += (double)known_or(collection->allocated.bytes, 0);
    if (event->type == GCLOG_EVENT_PAUSE)
        advance(meter, event, 0);
    else if (event->type != GCLOG_EVENT_CONCURRENT_PHASE || collection->has_sizes)
        advance(meter, event, known_difference(collection->end_ns, event->clock_ns));
    note_capacity(meter, event, collection->capacity_bytes);
    take(meter, &meter->heap, collection->live_bytes, collection->examined_old);
    take(meter, &meter->metaspace, collection->metaspace_bytes, collection->examined_old);
    note_committed(meter, collection->metaspace_bytes, collection->metaspace_committed_bytes);
    if (collection->ends_marking) {
        gauge_begin_test(&meter->heap);
        gauge_begin_test(&meter->metaspace);
    }
}

static void read_sample(struct meter *meter, const gclog_sample *sample)
{
    if (sample->measure == GCLOG_METASPACE_USED) {
        take(meter, &meter->metaspace, sample->bytes, false);
    } else if (sample->measure == GCLOG_METASPACE_COMMITTED && meter->metaspace.untested.count) {
        double used = span_last(span_of(&meter->metaspace.untested))->bytes;
        note_committed(meter, (int64_t)used, sample->bytes);
    }
}

void meter_observe(struct meter *meter, const gclog_event *event,
                   const struct collection *collection)
{
    if (collection)
        read_collection(meter, event, collection);
    else if (event->type == GCLOG_EVENT_GAP)
        note_gap(meter, event);
    else if (event->type != GCLOG_EVENT_CONCURRENT_PHASE)
        advance(meter, event, 0);
    if (event->type == GCLOG_EVENT_SAMPLE)
        read_sample(meter, &event->sample);
}
