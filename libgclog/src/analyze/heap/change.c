#include "analyze/heap/change.h"

#include "base/common.h"

#include <string.h>

/* The summary of a unified log is cut down to whole MiB, and each pool to whole KiB. */
static bool adds_up(int64_t pools, int64_t summary)
{
    return pools > summary - 2 * KIB && pools < summary + MIB;
}

/*
 * The pools are finer than the summary, but around a young pause that turned into a full one they
 * are from different moments: young is right before it, and old after it.
 */
static struct level level_of(int64_t total, int64_t young, int64_t old, bool trust_young)
{
    int64_t pools = known_sum(young, old);
    if (!gclog_known(total) || (gclog_known(pools) && adds_up(pools, total)))
        return (struct level){pools, young, old};
    if (gclog_known(young) && (trust_young || !gclog_known(old)))
        return (struct level){total, young, total - young};
    return (struct level){total, known_difference(total, old), old};
}

/* Region counts are coarser than the summary, and leave out the humongous pool. */
static struct level level_of_regions(int64_t total, int64_t young, int64_t old)
{
    return (struct level){total, young, known_or(old, known_difference(total, young))};
}

static bool read_pause(struct heap_change *change, const gclog_jvm *jvm, const gclog_pause *pause)
{
    const gclog_pool *heap = &pause->heap, *young = &pause->young, *old = &pause->old;
    bool marks = pause->kind == GCLOG_PAUSE_INITIAL_MARK || pause->kind == GCLOG_PAUSE_REMARK;
    if (jvm->collector == GCLOG_ZGC || (jvm->collector == GCLOG_CMS && marks))
        return false;
    if (jvm->collector == GCLOG_G1) {
        change->before = level_of_regions(heap->before, young->before, old->before);
        change->after = level_of_regions(heap->after, young->after, old->after);
    } else {
        change->before = level_of(heap->before, young->before, old->before, true);
        change->after = level_of(heap->after, young->after, old->after, false);
    }
    change->capacity = heap->capacity;
    change->allocated_during = 0;
    change->collected = pause->kind <= GCLOG_PAUSE_DEGENERATED;
    return true;
}

static void read_pool(struct heap_change *change, const gclog_pool *heap)
{
    change->before = (struct level){heap->before, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    change->after = (struct level){heap->after, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    change->capacity = heap->capacity;
}

/* Generational ZGC tells of each collection twice, if the log has its tables. */
static bool read_cycle(struct heap_change *change, const gclog_jvm *jvm, const gclog_cycle *cycle)
{
    if (jvm->collector != GCLOG_ZGC)
        return false;
    read_pool(change, &cycle->heap);
    bool old = cycle->within_collection && cycle->flags & GCLOG_OLD_GENERATION;
    change->allocated_during = old ? GCLOG_UNKNOWN : cycle->allocated_bytes;
    change->collected = true;
    return true;
}

static bool read_phase(struct heap_change *change, const gclog_jvm *jvm,
                       const gclog_concurrent_phase *phase)
{
    if (jvm->collector != GCLOG_SHENANDOAH)
        return false;
    read_pool(change, &phase->heap);
    int64_t growth = known_or(known_difference(phase->heap.after, phase->heap.before), 0);
    change->allocated_during = max_i64(growth, 0);
    change->collected =
        growth < 0 || (gclog_known(phase->heap.after) && strstr(phase->name, "cleanup"));
    return true;
}

static bool read_sample(struct heap_change *change, const gclog_jvm *jvm,
                        const gclog_sample *sample)
{
    if (jvm->collector != GCLOG_EPSILON || sample->measure != GCLOG_HEAP_USED)
        return false;
    read_pool(change, &(gclog_pool){sample->bytes, sample->bytes, GCLOG_UNKNOWN});
    change->allocated_during = 0;
    change->collected = true;
    return true;
}

bool read_heap(struct heap_change *change, const gclog_jvm *jvm, const gclog_event *event)
{
    int64_t duration_ns = 0;
    bool read = false;
    if (event->type == GCLOG_EVENT_PAUSE) {
        read = read_pause(change, jvm, &event->pause);
        duration_ns = event->pause.duration_ns;
    } else if (event->type == GCLOG_EVENT_CYCLE) {
        read = read_cycle(change, jvm, &event->cycle);
        duration_ns = event->cycle.duration_ns;
    } else if (event->type == GCLOG_EVENT_CONCURRENT_PHASE) {
        read = read_phase(change, jvm, &event->concurrent_phase);
        duration_ns = event->concurrent_phase.duration_ns;
    } else if (event->type == GCLOG_EVENT_SAMPLE) {
        read = read_sample(change, jvm, &event->sample);
    }
    change->end_ns = known_sum(event->clock_ns, known_or(duration_ns, 0));
    return read && gclog_known(change->before.total) && gclog_known(change->after.total);
}
