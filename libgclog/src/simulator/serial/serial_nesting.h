/* Up to JDK 11, the full collection that a young one leads to is logged within that pause. */
#ifndef SIMULATOR_SERIAL_SERIAL_NESTING_H
#define SIMULATOR_SERIAL_SERIAL_NESTING_H

#include "simulator/emit/log_writer.h"

/* The writer's `state`. */
struct serial_log_state {
    gclog_collection young; /* The last one that led to a full collection. */
    gclog_heap_event held;  /* Its event, while it waits to be logged. Else it has no collection. */
};

/* One stop of the application, with either collection or both. */
struct serial_stop {
    gclog_heap_event young, full; /* The `collection` of one that it lacks is NULL. */
    gclog_heap_event whole;
    gclog_collection merged;
    gclog_heap_state unresized; /* At the end, but before the generations are sized anew. */
};

/* False if this is a young pause that has to wait for its full collection. */
bool serial_stop_of(struct serial_stop *stop, gclog_writer *writer, const gclog_heap_event *event);

#endif
