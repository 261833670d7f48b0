/* How full the heap gets, and how much of it is committed. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"
#include "jvm/interpreter.h"

struct occupancy_state {
    struct heap_summary heap;
    struct time_series least_after;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    struct occupancy_state *occupancy = state;
    occupancy->heap = (struct heap_summary){
        .max_bytes = known_or(setup->max_heap_bytes, setup->run->jvm.heap_max_bytes),
        .committed_bytes = GCLOG_UNKNOWN,
        .old_committed_bytes = GCLOG_UNKNOWN,
        .peak_bytes = GCLOG_UNKNOWN,
        .after_bytes = GCLOG_UNKNOWN,
    };
    return time_series_init(&occupancy->least_after, SERIES_OF_LEAST, setup->from_ns,
                            setup->series_points);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct occupancy_state *occupancy = state;
    struct heap_summary *heap = &occupancy->heap;
    if (!collection || !collection->has_sizes)
        return;
    heap->peak_bytes = max_i64(heap->peak_bytes, collection->before.total);
    heap->committed_bytes = max_i64(heap->committed_bytes, collection->capacity_bytes);
    if (event->type == GCLOG_EVENT_PAUSE)
        heap->old_committed_bytes = max_i64(heap->old_committed_bytes, event->pause.old.capacity);
    if (!collection->collected)
        return;
    heap->after_bytes = collection->after.total;
    time_series_offer(&occupancy->least_after, collection->end_ns, collection->after.total);
}

static bool summarize(void *state, struct summary *summary)
{
    struct occupancy_state *occupancy = state;
    summary->heap = occupancy->heap;
    summary->heap.least_after_bytes = time_series_steps(&occupancy->least_after, summary->to_ns);
    return true;
}

static void release(void *state)
{
    time_series_free(&((struct occupancy_state *)state)->least_after);
}

const struct analyzer occupancy_analyzer = {
    .wanted = INTERPRETED_EVENTS,
    .state_size = sizeof(struct occupancy_state),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
