/* Sliding compaction: the second half of Serial's and G1's full collections. */
#ifndef SIMULATOR_HEAP_COMPACT_H
#define SIMULATOR_HEAP_COMPACT_H

#include "simulator/heap/space.h"

/*
 * After a trace, slides what is live in these spaces towards the first. Up to `dead_allowance`
 * bytes of garbage stay at the start if that saves moving. Returns the bytes moved.
 */
int64_t heap_compact(gclog_heap *heap, struct space **spaces, size_t count, int64_t dead_allowance);

#endif
