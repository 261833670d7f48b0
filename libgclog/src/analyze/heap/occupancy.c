/* How full the heap gets, and how much of it is committed. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"
#include "jvm/measure.h"

/* Less than this is what empty survivor spaces account for. */
#define ROOM_TO_GROW 1.15

enum {
    /* A concurrent cycle has freed what it found after so many collections. */
    SETTLING_COLLECTIONS = 8
};

/* The least that has been in use since the old generation was last collected or marked. */
struct old_low {
    bool open;
    int collections;
    int64_t old_bytes;
    int64_t live_bytes;
    struct moment moment;
};

struct occupancy_state {
    bool fixed_generations;
    struct old_low low;
    int64_t most_after_bytes;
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
        .old_live_bytes = GCLOG_UNKNOWN,
        .old_collected = NO_MOMENT,
        .old_used_bytes = GCLOG_UNKNOWN,
        .most_old_live_bytes = GCLOG_UNKNOWN,
        .most_live_bytes = GCLOG_UNKNOWN,
    };
    occupancy->fixed_generations = setup->traits.fixed_generations;
    occupancy->most_after_bytes = GCLOG_UNKNOWN;
    return time_series_init(&occupancy->least_after, SERIES_OF_LEAST, setup->from_ns,
                            setup->series_points);
}

static void close_low(struct occupancy_state *occupancy)
{
    struct heap_summary *heap = &occupancy->heap;
    const struct old_low *low = &occupancy->low;
    if (low->open && low->collections > 0) {
        heap->old_live_bytes = low->old_bytes;
        heap->old_collected = low->moment;
        heap->most_old_live_bytes = max_i64(heap->most_old_live_bytes, low->old_bytes);
        heap->most_live_bytes = max_i64(heap->most_live_bytes, low->live_bytes);
    }
    occupancy->low = (struct old_low){0};
}

static void follow_old(struct occupancy_state *occupancy, const gclog_event *event,
                       const struct collection *collection)
{
    struct old_low *low = &occupancy->low;
    if (collection->ends_marking)
        close_low(occupancy);
    low->open |= collection->ends_marking || collection->examined_old;
    if (!gclog_known(collection->live_bytes))
        return;
    occupancy->most_after_bytes = max_i64(occupancy->most_after_bytes, collection->live_bytes);
    if (!low->open)
        return;
    int64_t old_bytes =
        occupancy->fixed_generations ? collection->after.old : collection->live_bytes;
    if (low->collections == 0 || collection->examined_old ||
        collection->live_bytes < low->live_bytes)
        *low = (struct old_low){true, 0, old_bytes, collection->live_bytes, moment_of(event)};
    if (++low->collections == SETTLING_COLLECTIONS || collection->examined_old)
        close_low(occupancy);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct occupancy_state *occupancy = state;
    struct heap_summary *heap = &occupancy->heap;
    if (collection)
        follow_old(occupancy, event, collection);
    if (!collection || !collection->has_sizes)
        return;
    heap->peak_bytes = max_i64(heap->peak_bytes, collection->before.total);
    heap->committed_bytes = max_i64(heap->committed_bytes, collection->capacity_bytes);
    if (event->type == GCLOG_EVENT_PAUSE)
        heap->old_committed_bytes = max_i64(heap->old_committed_bytes, event->pause.old.capacity);
    if (!collection->collected)
        return;
    heap->after_bytes = collection->after.total;
    if (occupancy->fixed_generations)
        heap->old_used_bytes = collection->after.old;
    time_series_offer(&occupancy->least_after, collection->end_ns, collection->after.total);
}

/* A heap that has not grown to its limit will give the old generation its share of the rest. */
static int64_t old_limit(const struct heap_summary *heap, bool fixed_generations)
{
    if (!fixed_generations)
        return known_or(heap->max_bytes, heap->committed_bytes);
    double growth = ratio(SHARE_WITHOUT_A_SURVIVOR * known_or_nan(heap->max_bytes),
                          known_or_nan(heap->committed_bytes));
    if (!gclog_known(heap->old_committed_bytes) || !(growth > ROOM_TO_GROW))
        return heap->old_committed_bytes;
    return (int64_t)fmin(growth * (double)heap->old_committed_bytes, (double)heap->max_bytes);
}

static bool summarize(void *state, struct summary *summary)
{
    struct occupancy_state *occupancy = state;
    summary->heap = occupancy->heap;
    summary->heap.old_limit_bytes = old_limit(&occupancy->heap, occupancy->fixed_generations);
    summary->heap.most_live_bytes =
        known_or(occupancy->heap.most_live_bytes, occupancy->most_after_bytes);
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
