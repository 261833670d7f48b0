#include "simulator/serial/serial_nesting.h"

static gclog_heap_state before_resizing(const gclog_collection *full)
{
    gclog_heap_state state = full->after;
    state.eden.capacity = full->before.eden.capacity;
    state.survivor.capacity = full->before.survivor.capacity;
    state.old.capacity = max_i64(full->before.old.capacity, state.old.used);
    state.heap.capacity = state.eden.capacity + state.survivor.capacity + state.old.capacity;
    return state;
}

bool serial_stop_of(struct serial_stop *stop, gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    struct serial_log_state *state = writer->state;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    if (!full && pause->flags & GCLOG_ESCALATED) {
        state->young = *pause;
        state->held = *event;
        state->held.collection = &state->young;
        return false;
    }
    *stop = (struct serial_stop){.whole = *event,
                                 .merged = *pause,
                                 .unresized = full ? before_resizing(pause) : pause->after};
    *(full ? &stop->full : &stop->young) = *event;
    if (state->held.collection) {
        stop->young = stop->whole = state->held;
        stop->whole.duration_ns += event->duration_ns;
        stop->merged.before = stop->young.collection->before;
        stop->merged.cpu_ns += stop->young.collection->cpu_ns;
        state->held.collection = NULL;
    }
    stop->whole.collection = &stop->merged;
    return true;
}
