#include "simulator/heap/heap.h"

void gclog_handle_use_softly(gclog_heap *heap, int handle)
{
    struct soft_references *soft = &heap->soft;
    soft->count += !soft->handles[handle].soft;
    soft->handles[handle] = (struct soft_handle){.soft = true, .used_ns = soft->clock_ns};
}

void soft_references_note_collection(gclog_heap *heap, int64_t heap_used_bytes)
{
    heap->soft.clock_ns = heap->now_ns;
    heap->soft.heap_used_bytes = heap_used_bytes;
}

void soft_references_release(gclog_heap *heap, enum soft_clearing clearing)
{
    struct soft_references *soft = &heap->soft;
    int64_t free_mib = (heap->config.heap_max_bytes - soft->heap_used_bytes) / MIB;
    double allowed_ns = (double)free_mib * (double)heap->config.soft_ms_per_free_mib * NS_PER_MS;
    for (size_t i = 0; soft->count > 0 && i < heap->root_count; i++) {
        gclog_object *object = heap->roots[i];
        if (!soft->handles[i].soft || !object)
            continue;
        bool idle = (double)(soft->clock_ns - soft->handles[i].used_ns) > allowed_ns;
        bool in_reach = clearing != CLEAR_IDLE_YOUNG ||
                        (object->space->collecting && space_is_young(object->space));
        if (clearing == CLEAR_ALL || (idle && in_reach)) {
            soft->handles[i].released = object;
            heap->roots[i] = NULL;
        }
    }
}

void soft_references_settle(gclog_heap *heap,
                            gclog_object *(*survivor)(const gclog_heap *, gclog_object *))
{
    for (size_t i = 0; heap->soft.count > 0 && i < heap->root_count; i++) {
        struct soft_handle *handle = &heap->soft.handles[i];
        if (handle->released)
            heap->roots[i] = survivor(heap, handle->released);
        handle->released = NULL;
    }
}
