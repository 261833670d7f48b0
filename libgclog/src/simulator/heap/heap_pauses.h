/* Safepoints and pauses: the clock, the totals and the listener. */
#ifndef SIMULATOR_HEAP_HEAP_PAUSES_H
#define SIMULATOR_HEAP_HEAP_PAUSES_H

#include <gclog/collector.h>

void heap_raise(gclog_heap *heap, const gclog_heap_event *event);
void heap_raise_exhausted(gclog_heap *heap, gclog_memory_area area);
void heap_enter_safepoint(gclog_heap *heap, gclog_safepoint_reason reason);
void heap_leave_safepoint(gclog_heap *heap);
void heap_begin_pause(gclog_heap *heap, gclog_collection *pause, gclog_pause_kind kind,
                      gclog_cause cause);
/* Moves the clock by the pause's phases, counts it and tells the listener. */
void heap_end_pause(gclog_heap *heap, gclog_collection *pause, int64_t gc_id);
/* Makes the young pause that has just ended count as part of the full one that follows. */
void heap_carry_pause(gclog_heap *heap, const gclog_collection *young);

#endif
