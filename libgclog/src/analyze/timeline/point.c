#include "analyze/timeline/point.h"

#include "base/phase_path.h"

static const char *failure_of(const gclog_pause *pause)
{
    if (pause->flags & GCLOG_CONCURRENT_MODE_FAILED)
        return "concurrent mode failure";
    if (pause->flags & GCLOG_PROMOTION_FAILED)
        return "promotion failure";
    return pause->flags & GCLOG_EVACUATION_FAILED ? "evacuation failure" : NULL;
}

static void keep_if_long(struct pause_costs *costs, gclog_pause_phase phase)
{
    size_t place = costs->phase_count;
    costs->phase_count += costs->phase_count < POINT_PHASES;
    for (; place > 0 && costs->phases[place - 1].duration_ns < phase.duration_ns; place--)
        if (place < POINT_PHASES)
            costs->phases[place] = costs->phases[place - 1];
    if (place < POINT_PHASES)
        costs->phases[place] = phase;
}

static void read_costs(struct pause_costs *costs, const gclog_pause *pause)
{
    costs->user_ns = pause->user_ns;
    costs->sys_ns = pause->sys_ns;
    costs->real_ns = pause->real_ns;
    costs->workers = pause->workers;
    for (size_t i = 0; i < pause->phase_count; i++) {
        gclog_pause_phase phase = {pause->phases[i].name, phase_own_ns(pause, i)};
        if (phase.duration_ns > 0)
            keep_if_long(costs, phase);
    }
}

static void read_pause(struct point *point, const gclog_pause *pause)
{
    point->title = (struct point_title){.type = "pause",
                                        .kind = gclog_pause_kind_name(pause->kind),
                                        .name = pause->name,
                                        .cause = pause->cause,
                                        .failure = failure_of(pause)};
    point->duration_ns = pause->duration_ns;
    read_costs(&point->costs, pause);
    point->bytes[SIZE_HUMONGOUS_BEFORE] = pause->humongous.before;
    point->bytes[SIZE_HUMONGOUS_AFTER] = pause->humongous.after;
    point->bytes[SIZE_METASPACE] = pause->metaspace.after;
}

static void read_cycle(struct point *point, const gclog_cycle *cycle)
{
    point->title = (struct point_title){
        .type = cycle->within_collection ? "phase" : "cycle",
        .name = cycle->name,
        .cause = cycle->cause,
        .failure = cycle->aborted ? "aborted" : NULL,
    };
    point->duration_ns = cycle->duration_ns;
    point->bytes[SIZE_METASPACE] = cycle->metaspace_bytes;
    if (cycle->flags & GCLOG_OLD_GENERATION)
        point->bytes[SIZE_OLD_AFTER] = cycle->generation_after_bytes;
    else if (cycle->flags & GCLOG_YOUNG_GENERATION)
        point->bytes[SIZE_YOUNG_AFTER] = cycle->generation_after_bytes;
}

static bool read_sample(struct point *point, const gclog_sample *sample)
{
    point->title = (struct point_title){.type = "sample"};
    switch (sample->measure) {
    case GCLOG_YOUNG_USED:
        point->bytes[SIZE_YOUNG_AFTER] = sample->bytes;
        return true;
    case GCLOG_OLD_USED:
        point->bytes[SIZE_OLD_AFTER] = sample->bytes;
        return true;
    case GCLOG_METASPACE_USED:
        point->bytes[SIZE_METASPACE] = sample->bytes;
        return true;
    default:
        return false;
    }
}

/* False if the event is only of interest for what it says of the heap. */
static bool read_event(struct point *point, const gclog_event *event)
{
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        read_pause(point, &event->pause);
        return true;
    case GCLOG_EVENT_CYCLE:
        read_cycle(point, &event->cycle);
        return true;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        point->title = (struct point_title){.type = "phase", .name = event->concurrent_phase.name};
        point->duration_ns = event->concurrent_phase.duration_ns;
        return false;
    case GCLOG_EVENT_STALL:
        point->title = (struct point_title){.type = "stall", .name = event->stall.kind};
        point->duration_ns = event->stall.duration_ns;
        return true;
    case GCLOG_EVENT_SAFEPOINT:
        point->title =
            (struct point_title){.type = "safepoint", .name = event->safepoint.operation};
        point->duration_ns = event->safepoint.total_ns;
        return true;
    case GCLOG_EVENT_SAMPLE:
        return read_sample(point, &event->sample);
    default:
        return false;
    }
}

bool point_read(struct point *point, const gclog_event *event, const struct collection *collection)
{
    point->moment = moment_of(event);
    point->gc_id = event->gc_id;
    point->duration_ns = GCLOG_UNKNOWN;
    point->costs = (struct pause_costs){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    for (size_t i = 0; i < SIZE_COUNT; i++)
        point->bytes[i] = GCLOG_UNKNOWN;
    bool shown = read_event(point, event);
    if (!collection || !collection->has_sizes)
        return shown;
    point->title.collects = collection->collected;
    point->bytes[SIZE_HEAP_BEFORE] = collection->before.total;
    point->bytes[SIZE_HEAP_AFTER] = collection->after.total;
    point->bytes[SIZE_HEAP_COMMITTED] = collection->capacity_bytes;
    if (event->type == GCLOG_EVENT_PAUSE) {
        point->bytes[SIZE_YOUNG_AFTER] = collection->after.young;
        point->bytes[SIZE_OLD_AFTER] = collection->after.old;
    }
    return true;
}
