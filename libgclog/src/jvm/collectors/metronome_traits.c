/* OpenJ9's metronome: one space, marked and swept in many short pauses. */
#include "jvm/advice.h"
#include "jvm/measure.h"

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    measure_pause_without_promotion(interpreter, pause, collection);
    collection->allocation_estimated = true;
    collection->principal = collection->scope == SCOPE_FULL;
}

/* What is allocated during the sweep cannot be told from what the sweep has not freed. */
static bool read_cycle(struct interpreter *interpreter, const gclog_event *event,
                       struct collection *collection)
{
    if (event->type != GCLOG_EVENT_CYCLE)
        return false;
    measure_heap(&event->cycle.heap, collection);
    if (!collection->has_sizes)
        return false;
    collection->scope = SCOPE_HEAP;
    collection->principal = collection->collected = collection->examined_old = true;
    collection->live_bytes = collection->after.total;
    collection->allocation_estimated = true;
    measure_allocation(interpreter, heap_growth(interpreter, collection), collection);
    return true;
}

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, "A lower -Xgc:targetUtilization gives the collector more time."},
    {ADVICE_SHORTER_FULL, "A synchronous collection cannot be made short, only prevented."},
    {ADVICE_END},
};

const struct collector_traits metronome_traits = {
    .name = "Metronome",
    .read_pause = read_pause,
    .read_other = read_cycle,
    .advice = advice,
    .avoids_full_collections = true,
    .never_collects_fully = true,
    .full_share = {0.8, 0.97, 1.05}, /* It never compacts. */
    .always_logs_pauses = true,
    .logs_longest_pauses_only = true,
};
