#include "jvm/measure.h"

#include "base/common.h"

/* The summary of a unified log is cut down to whole MiB, and each pool to whole KiB. */
#define POOL_ROUNDING (2 * KIB)

static bool adds_up(int64_t pools, int64_t summary)
{
    return pools > summary - POOL_ROUNDING && pools < summary + MIB;
}

/*
 * The pools are finer than the summary, but around a young pause that turned into a full one they
 * are from different moments: young is right before it, and old after it.
 */
static struct occupancy occupancy_of(int64_t total, int64_t young, int64_t old, bool trust_young)
{
    int64_t pools = known_sum(young, old);
    if (!gclog_known(total) || (gclog_known(pools) && adds_up(pools, total)))
        return (struct occupancy){pools, young, old};
    if (gclog_known(young) && (trust_young || !gclog_known(old)))
        return (struct occupancy){total, young, total - young};
    return (struct occupancy){total, known_difference(total, old), old};
}

void measure_generations(const gclog_pause *pause, struct collection *collection)
{
    const gclog_pool *heap = &pause->heap, *young = &pause->young, *old = &pause->old;
    collection->before = occupancy_of(heap->before, young->before, old->before, true);
    collection->after = occupancy_of(heap->after, young->after, old->after, false);
    collection->capacity_bytes = heap->capacity;
    collection->has_sizes =
        gclog_known(collection->before.total) && gclog_known(collection->after.total);
    collection->collected = collection->has_sizes && pause->kind <= GCLOG_PAUSE_DEGENERATED;
}

void measure_heap(const gclog_pool *heap, struct collection *collection)
{
    collection->before.total = heap->before;
    collection->after.total = heap->after;
    collection->capacity_bytes = heap->capacity;
    collection->has_sizes = gclog_known(heap->before) && gclog_known(heap->after);
}

void measure_live(const struct interpreter *interpreter, const gclog_pause *pause,
                  struct collection *collection)
{
    /*
     * A young pause that failed, or gave way to a full one, leaves garbage that it would have
     * freed. One that frees nothing because all is alive has emptied eden, as any other does.
     */
    bool gave_way = pause->heap.after >= known_or(pause->heap.before, INT64_MAX) &&
                    interpreter->traits.fixed_generations &&
                    !(pause->young.after < pause->young.before);
    bool worked = pause->kind <= GCLOG_PAUSE_DEGENERATED && !gave_way &&
                  !(collection->failures & (FAILED_EVACUATION | FAILED_PROMOTION));
    if (collection->examined_old || worked)
        collection->live_bytes = pause->heap.after;
    collection->ends_marking =
        pause->kind == GCLOG_PAUSE_REMARK && collection->scope != SCOPE_YOUNG;
}

int64_t heap_growth(const struct interpreter *interpreter, const struct collection *collection)
{
    int64_t growth = known_difference(collection->before.total, interpreter->memory.last.total);
    return gclog_known(growth) ? max_i64(growth, 0) : growth;
}

void measure_allocation(struct interpreter *interpreter, int64_t bytes,
                        struct collection *collection)
{
    struct interpreter_memory *memory = &interpreter->memory;
    collection->allocated = (struct timed_bytes){memory->last_ns, collection->end_ns, bytes};
    memory->last = collection->after;
    memory->last_ns = collection->end_ns;
}

int64_t old_growth(const gclog_pause *pause, const struct collection *collection)
{
    if (pause->kind != GCLOG_PAUSE_YOUNG || collection->failures & FAILED_PROMOTION)
        return GCLOG_UNKNOWN;
    return known_difference(collection->after.old, collection->before.old);
}

static void measure_survivors(const struct collector_traits *traits, const gclog_pause *pause,
                              struct collection *collection)
{
    collection->tenuring_threshold = pause->tenuring_threshold;
    collection->survivor_bytes = known_or(pause->survivor.after, pause->young.after);
    collection->survivor_capacity_bytes = pause->survivor.capacity;
    /* The others aim at half of a survivor space, and print that as the desired size. */
    if (!gclog_known(pause->survivor.capacity) && !traits->adaptive_survivors)
        collection->survivor_capacity_bytes =
            known_sum(pause->desired_survivor_bytes, pause->desired_survivor_bytes);
}

void measure_promotion(const struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    if (!collection->collected)
        return;
    collection->promotes = true;
    /* If the old generation shrank, the pause collected some of it too. */
    int64_t growth = old_growth(pause, collection);
    if (growth >= -POOL_ROUNDING)
        collection->promoted_bytes = max_i64(growth, 0);
    if (pause->kind != GCLOG_PAUSE_FULL)
        measure_survivors(&interpreter->traits, pause, collection);
}

void measure_pause_without_promotion(struct interpreter *interpreter, const gclog_pause *pause,
                                     struct collection *collection)
{
    measure_generations(pause, collection);
    measure_live(interpreter, pause, collection);
    if (collection->has_sizes)
        measure_allocation(interpreter, heap_growth(interpreter, collection), collection);
}

void measure_pause(struct interpreter *interpreter, const gclog_pause *pause,
                   struct collection *collection)
{
    measure_pause_without_promotion(interpreter, pause, collection);
    measure_promotion(interpreter, pause, collection);
}

void measure_final_sweep(const gclog_pause *pause, struct collection *collection)
{
    if (pause->kind != GCLOG_PAUSE_REMARK)
        return;
    collection->scope = SCOPE_HEAP;
    collection->collected = collection->has_sizes;
    collection->examined_old = true;
    collection->ends_marking = false;
    collection->live_bytes = pause->heap.after;
}
