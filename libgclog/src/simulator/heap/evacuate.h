/* Copying collection: what Serial's young pauses and G1's young and mixed ones have in common. */
#ifndef SIMULATOR_HEAP_EVACUATE_H
#define SIMULATOR_HEAP_EVACUATE_H

#include "simulator/heap/space.h"

struct evacuation {
    gclog_heap *heap;
    /* A survivor or old space with room for `size` bytes, and for `wanted` if it can; or NULL. */
    struct space *(*destination)(gclog_heap *heap, enum space_role role, int64_t size,
                                 int64_t wanted);
    gclog_collection *collection; /* Gives the tenuring threshold, and receives the ages. */
    gclog_tally copied;
    int64_t eden_survivor_bytes;
    bool failed;
    gclog_object *gray;
};

/* Copies what is reachable out of the spaces that are `collecting`. */
void heap_evacuate(struct evacuation *evacuation);
/* Frees all but the objects that could not be moved, and returns the bytes of those. */
int64_t space_keep_unmoved(struct space *space);
/* The age at which the survivors, youngest first, exceed the desired size. */
int64_t heap_tenuring_threshold(const gclog_heap *heap, const int64_t *age_bytes, int64_t desired);

#endif
