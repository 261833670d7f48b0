/* Class metadata: a level that rises, a threshold that causes collections, and two limits. */
#ifndef SIMULATOR_HEAP_HEAP_METASPACE_H
#define SIMULATOR_HEAP_HEAP_METASPACE_H

#include <gclog/collector.h>

struct heap_metaspace {
    int64_t loaded; /* Committed beyond what the JVM itself needs. */
    int64_t threshold;
};

void metaspace_measure(const gclog_heap *heap, gclog_heap_state *state);
int64_t metaspace_room(const gclog_heap *heap);
/* After a collection that could have unloaded classes. */
void metaspace_move_threshold(gclog_heap *heap);

#endif
