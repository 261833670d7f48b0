#include "analyze/memory/meter.h"

#include "base/common.h"
#include "base/jvm.h"

#include <string.h>

/* A stretch shorter than this share of the longest is passed over. */
#define SHORT_STRETCH 0.25
/* A few dropped lines hide less than thinning does: a gap under this share of the stretch. */
#define SLIGHT_GAP 0.005

void meter_init(struct meter *meter, const gclog_jvm *jvm)
{
    meter->jvm = jvm;
    meter->previous_after_bytes = GCLOG_UNKNOWN;
    meter->young_live_bytes = GCLOG_UNKNOWN;
}

struct stretch meter_stretch(const struct meter *meter)
{
    double length = meter->stretch.to - meter->stretch.from;
    return length >= SHORT_STRETCH * meter->longest_stretch ? meter->stretch
                                                            : meter->earlier_stretch;
}

static void note_gap(struct meter *meter, const gclog_event *gap)
{
    meter->previous_after_bytes = GCLOG_UNKNOWN;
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

static void count_allocation(struct meter *meter, gclog_pool heap)
{
    if (!gclog_known(heap.after))
        return;
    int64_t allocated = known_difference(heap.before, meter->previous_after_bytes);
    meter->now.allocated_bytes += (double)max_i64(allocated, 0);
    meter->previous_after_bytes = heap.after;
    if (heap.capacity > 0) {
        meter->largest_capacity_bytes = max_i64(meter->largest_capacity_bytes, heap.capacity);
        if (meter->first_capacity_bytes == 0)
            meter->first_capacity_bytes = heap.capacity;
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

static void take_metaspace(struct meter *meter, int64_t used, int64_t committed, bool tested)
{
    take(meter, &meter->metaspace, used, tested);
    note_committed(meter, used, committed);
}

/* A young pause that failed, or gave way to a full one, leaves more than it found. */
static bool has_collected(const gclog_pause *pause)
{
    return !(pause->flags & (GCLOG_EVACUATION_FAILED | GCLOG_PROMOTION_FAILED)) &&
           pause->heap.after < known_or(pause->heap.before, INT64_MAX);
}

static bool ends_old_marking(const struct meter *meter, const gclog_pause *pause)
{
    return pause->kind == GCLOG_PAUSE_REMARK && meter->jvm->collector != GCLOG_ZGC &&
           !(pause->flags & GCLOG_YOUNG_GENERATION) && !meter->sweeps_logged;
}

static void read_pause(struct meter *meter, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    bool whole_heap = pause->kind == GCLOG_PAUSE_FULL || (pause->kind == GCLOG_PAUSE_DEGENERATED &&
                                                          !(pause->flags & GCLOG_YOUNG_GENERATION));
    bool evacuates = pause->kind == GCLOG_PAUSE_YOUNG || pause->kind == GCLOG_PAUSE_MIXED ||
                     pause->kind == GCLOG_PAUSE_DEGENERATED;
    count_allocation(meter, pause->heap);
    advance(meter, event, 0);
    if (pause->survivor.capacity > 0)
        meter->survivor_capacity_bytes = pause->survivor.capacity;

    if (pause->old.capacity > 0 && has_fixed_generations(meter->jvm))
        meter->old_share = ratio((double)pause->old.capacity, known_or_nan(pause->heap.capacity));

    if (whole_heap || (evacuates && has_collected(pause)))
        take(meter, &meter->heap, pause->heap.after, whole_heap);
    /* The permanent generation commits ahead of need, so its capacity is no sign of waste. */
    take_metaspace(meter, pause->metaspace.after,
                   has_metaspace(meter->jvm) ? pause->metaspace.capacity : GCLOG_UNKNOWN,
                   whole_heap);
    if (ends_old_marking(meter, pause)) {
        gauge_begin_test(&meter->heap);
        gauge_begin_test(&meter->metaspace);
    }
}

/* ZGC says what marking found, which leaves out all that was allocated while it ran. */
static void read_cycle(struct meter *meter, const gclog_event *event)
{
    const gclog_cycle *cycle = &event->cycle;
    bool young = cycle->flags & GCLOG_YOUNG_GENERATION;
    if (meter->jvm->collector != GCLOG_ZGC || cycle->aborted) {
        advance(meter, event, 0);
        return;
    }
    if (!cycle->within_collection)
        count_allocation(meter, cycle->heap);
    advance(meter, event, cycle->duration_ns);
    if (cycle->heap_before_percent > meter->fullest_percent) {
        meter->fullest_percent = cycle->heap_before_percent;
        meter->fullest_bytes = cycle->heap.before;
    }
    take_metaspace(meter, cycle->metaspace_bytes, cycle->metaspace_committed_bytes, !young);
    if (!cycle->within_collection) {
        bool *told = young ? &meter->young_told : &meter->old_told;
        if (!*told)
            take(meter, &meter->heap, known_or(cycle->live_bytes, cycle->heap.after), !young);
        *told = false;
    } else if (young) {
        int64_t kept = known_difference(cycle->heap.after, cycle->allocated_bytes);
        take(meter, &meter->heap, kept, false);
        meter->young_told = gclog_known(kept);
        meter->young_live_bytes = cycle->live_bytes;
    } else {
        int64_t live = known_sum(cycle->live_bytes, meter->young_live_bytes);
        take(meter, &meter->heap, live, true);
        meter->old_told = gclog_known(live);
    }
}

static void read_phase(struct meter *meter, const gclog_event *event)
{
    const gclog_concurrent_phase *phase = &event->concurrent_phase;
    if (meter->jvm->collector == GCLOG_SHENANDOAH && gclog_known(phase->heap.after)) {
        count_allocation(meter, phase->heap);
        advance(meter, event, phase->duration_ns);
        take(meter, &meter->heap, phase->heap.after, false);
    } else if (meter->jvm->collector == GCLOG_CMS &&
               (strcmp(phase->name, "Concurrent Sweep") == 0 ||
                strcmp(phase->name, "CMS-concurrent-sweep") == 0)) {
        meter->sweeps_logged = true;
        gauge_begin_test(&meter->heap);
        gauge_begin_test(&meter->metaspace);
    }
}

static void read_sample(struct meter *meter, const gclog_event *event)
{
    const gclog_sample *sample = &event->sample;
    advance(meter, event, 0);
    if (sample->measure == GCLOG_HEAP_USED && meter->jvm->collector == GCLOG_EPSILON) {
        /* Epsilon frees nothing, so all that it holds is there for good. */
        take(meter, &meter->heap, sample->bytes, true);
    } else if (sample->measure == GCLOG_METASPACE_USED) {
        take(meter, &meter->metaspace, sample->bytes, false);
    } else if (sample->measure == GCLOG_METASPACE_COMMITTED && meter->metaspace.untested.count) {
        double used = span_last(span_of(&meter->metaspace.untested))->bytes;
        note_committed(meter, (int64_t)used, sample->bytes);
    }
}

void meter_observe(struct meter *meter, const gclog_event *event, enum cause_class cause)
{
    meter->metadata_collections += cause == CAUSE_METADATA;
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        read_pause(meter, event);
        break;
    case GCLOG_EVENT_CYCLE:
        read_cycle(meter, event);
        break;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        read_phase(meter, event);
        break;
    case GCLOG_EVENT_SAMPLE:
        read_sample(meter, event);
        break;
    case GCLOG_EVENT_STALL:
    case GCLOG_EVENT_NOTICE:
        advance(meter, event, 0);
        break;
    case GCLOG_EVENT_GAP:
        note_gap(meter, event);
        break;
    default:
        break;
    }
}
