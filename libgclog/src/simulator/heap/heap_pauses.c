#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

enum {
    REACH_SAFEPOINT_NS = 2500,
    CLEAN_UP_NS = 8000,
    LEAVE_SAFEPOINT_NS = 2200,
    BETWEEN_PAUSES_NS = 18000
};

void heap_raise(gclog_heap *heap, const gclog_heap_event *event)
{
    if (heap->status == GCLOG_OK && heap->listener && !heap->listener(heap->context, heap, event))
        heap->status = GCLOG_STOPPED;
}

void heap_raise_exhausted(gclog_heap *heap, gclog_memory_area area)
{
    if (heap->status != GCLOG_OK)
        return;
    if (heap->totals.exhausted == GCLOG_MEMORY_NONE) {
        heap->totals.exhausted = area;
        heap->totals.exhausted_ns = heap->now_ns;
    }
    heap_raise(heap, &(gclog_heap_event){.type = GCLOG_HEAP_EXHAUSTED,
                                         .start_ns = heap->now_ns,
                                         .exhausted = area});
}

void heap_enter_safepoint(gclog_heap *heap, gclog_safepoint_reason reason)
{
    gclog_heap_event *event = &heap->safepoint;
    *event = (gclog_heap_event){.type = GCLOG_HEAP_SAFEPOINT, .start_ns = heap->now_ns};
    event->safepoint.reason = reason;
    event->safepoint.since_last_ns = heap->now_ns - heap->last_safepoint_ns;
    event->safepoint.reach_ns = heap_noisy_ns(heap, REACH_SAFEPOINT_NS);
    event->safepoint.cleanup_ns = heap_noisy_ns(heap, CLEAN_UP_NS);
    event->safepoint.leave_ns = heap_noisy_ns(heap, LEAVE_SAFEPOINT_NS);
    heap->now_ns += event->safepoint.reach_ns + event->safepoint.cleanup_ns;
}

void heap_leave_safepoint(gclog_heap *heap)
{
    heap->now_ns += heap->safepoint.safepoint.leave_ns;
    heap->last_safepoint_ns = heap->now_ns;
    heap->safepoint.duration_ns = heap->now_ns - heap->safepoint.start_ns;
    heap_raise(heap, &heap->safepoint);
    if (heap->collector->leave_safepoint)
        heap->collector->leave_safepoint(heap);
}

static bool collects_young(gclog_pause_kind kind)
{
    return kind == GCLOG_PAUSE_YOUNG || kind == GCLOG_PAUSE_MIXED || kind == GCLOG_PAUSE_FULL;
}

void heap_begin_pause(gclog_heap *heap, gclog_collection *pause, gclog_pause_kind kind,
                      gclog_cause cause)
{
    *pause = (gclog_collection){.kind = kind, .cause = cause, .workers = 1};
    if (collects_young(kind))
        heap_retire_tlabs(heap);
    pause->before = gclog_heap_measure(heap);
    if (kind == GCLOG_PAUSE_FULL && heap->config.class_histograms) {
        heap_take_census(heap, heap->census);
        pause->census_before = heap->census;
    }
}

static void count_pause(gclog_heap *heap, const gclog_collection *pause, int64_t ns)
{
    gclog_heap_totals *totals = &heap->totals;
    totals->young_count += pause->kind == GCLOG_PAUSE_YOUNG || pause->kind == GCLOG_PAUSE_MIXED;
    totals->mixed_count += pause->kind == GCLOG_PAUSE_MIXED;
    totals->full_count += pause->kind == GCLOG_PAUSE_FULL;
    totals->pause_count++;
    totals->pause_ns += ns;
    totals->max_pause_ns = max_i64(totals->max_pause_ns, heap->carried_pause_ns + ns);
    heap->carried_pause_ns = 0;
    totals->allocated_bytes_at_last_gc = totals->allocated_bytes;
    totals->consumed_bytes_at_last_gc = totals->consumed_bytes;
    if (pause->kind == GCLOG_PAUSE_YOUNG && !(pause->flags & GCLOG_ESCALATED)) {
        totals->promoted_bytes += pause->promoted_bytes;
        totals->stranded_bytes += pause->stranded_bytes;
    } else {
        totals->other_promoted_bytes += pause->promoted_bytes;
    }
}

void heap_end_pause(gclog_heap *heap, gclog_collection *pause, int64_t gc_id)
{
    gclog_heap_event event = {
        .type = GCLOG_HEAP_COLLECTED,
        .gc_id = gc_id,
        .start_ns = heap->now_ns,
        .duration_ns = pause_duration_ns(pause),
        .collection = pause,
    };
    if (pause->kind == GCLOG_PAUSE_FULL || (pause->kind == GCLOG_PAUSE_REMARK && !pause->cycle))
        metaspace_move_threshold(heap);
    pause->after = gclog_heap_measure(heap);
    if (pause->census_before && !pause->census_after)
        pause->census_after = gclog_heap_census(heap, &pause->type_count);
    heap->now_ns += event.duration_ns + heap_noisy_ns(heap, BETWEEN_PAUSES_NS);
    if (!pause->cycle)
        soft_references_note_collection(heap, pause->after.heap.used);
    count_pause(heap, pause, event.duration_ns);
    heap_raise(heap, &event);
}

void heap_carry_pause(gclog_heap *heap, const gclog_collection *young)
{
    heap->totals.young_count--;
    heap->totals.pause_count--;
    heap->carried_pause_ns = pause_duration_ns(young);
}
