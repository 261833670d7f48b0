/* Allocation: a pointer bump in the thread's buffer (TLAB), and the collector when that fails. */
#ifndef SIMULATOR_HEAP_ALLOCATE_H
#define SIMULATOR_HEAP_ALLOCATE_H

#include "simulator/heap/space.h"

struct tlab {
    struct allocation_grant left;
    int64_t waste_limit;
};

void heap_retire_tlabs(gclog_heap *heap);
void heap_map_archive(gclog_heap *heap);

#endif
