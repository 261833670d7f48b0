/*
 * Soft references are handles that a collection may empty. It lets go of those that are due before
 * it traces, and afterwards takes back the ones whose objects were reached in another way.
 */
#ifndef SIMULATOR_HEAP_SOFT_REFERENCES_H
#define SIMULATOR_HEAP_SOFT_REFERENCES_H

#include <gclog/collector.h>

struct soft_handle {
    bool soft;
    int64_t used_ns;
    gclog_object *released; /* Its object, while a collection is deciding on it. */
};

struct soft_references {
    struct soft_handle *handles; /* One for each root. */
    size_t capacity;
    size_t count; /* Of those that are soft. */
    /* The JVM reads the clock and the heap for this only when a collection ends. */
    int64_t clock_ns;
    int64_t heap_used_bytes;
};

enum soft_clearing {
    CLEAR_IDLE_YOUNG, /* In the young spaces that are being collected. */
    CLEAR_IDLE,
    CLEAR_ALL
};

void soft_references_note_collection(gclog_heap *heap, int64_t heap_used_bytes);
void soft_references_release(gclog_heap *heap, enum soft_clearing clearing);
/* `survivor` gives where a released object now is, or NULL if it is dead. */
void soft_references_settle(gclog_heap *heap,
                            gclog_object *(*survivor)(const gclog_heap *, gclog_object *));

#endif
