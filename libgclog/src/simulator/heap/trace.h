/* Reachability: the remembered set, marking from the roots, and the census by type. */
#ifndef SIMULATOR_HEAP_TRACE_H
#define SIMULATOR_HEAP_TRACE_H

#include "simulator/heap/space.h"

void heap_remember(gclog_heap *heap, gclog_object *object);
void heap_remember_if_needed(gclog_heap *heap, gclog_object *object);
void heap_forget_all(gclog_heap *heap);
/* Builds the remembered set from a walk over the whole heap. */
void heap_remember_anew(gclog_heap *heap);
/* Drops from the remembered set the objects that are about to be freed. */
void heap_forget_if(gclog_heap *heap, bool (*doomed)(const gclog_heap *, const gclog_object *));
bool object_is_unreached(const gclog_heap *heap, const gclog_object *object);
/* Marks what the roots reach, and sets each space's `live`. */
gclog_tally heap_trace(gclog_heap *heap);
/* The same for a collection of the old generation, which clears idle soft references, or all. */
gclog_tally heap_trace_clearing(gclog_heap *heap, bool all);
/* Objects that were allocated without a cell have been collected. */
void heap_drop_garbage(gclog_heap *heap);
void heap_take_census(gclog_heap *heap, gclog_type_census *rows);

#endif
