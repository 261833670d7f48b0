/* What one event says about how full the heap is, whichever collector wrote it. */
#ifndef ANALYZE_HEAP_CHANGE_H
#define ANALYZE_HEAP_CHANGE_H

#include <gclog/events.h>

/* Used bytes. The generations may be unknown. */
struct level {
    int64_t total;
    int64_t young;
    int64_t old;
};

struct heap_change {
    int64_t end_ns;
    struct level before;
    struct level after;
    int64_t capacity;
    int64_t allocated_during; /* Unknown where it ran concurrently and the log does not say. */
    bool collected;           /* `after` is what a collection left. */
};

/* False if the event has no such figures. */
bool read_heap(struct heap_change *change, const gclog_jvm *jvm, const gclog_event *event);

#endif
