#include "simulator/heap/trace.h"
#include "simulator/heap/heap.h"

void heap_remember(gclog_heap *heap, gclog_object *object)
{
    if (object->remembered)
        return;
    object->remembered = true;
    object->next_remembered = heap->remembered;
    heap->remembered = object;
}

void heap_remember_if_needed(gclog_heap *heap, gclog_object *object)
{
    for (uint32_t i = 0; i < object->reference_count; i++)
        if (object->references[i] && needs_remembering(object, object->references[i]))
            heap_remember(heap, object);
}

void heap_forget_all(gclog_heap *heap)
{
    for (; heap->remembered; heap->remembered = heap->remembered->next_remembered)
        heap->remembered->remembered = false;
}

void heap_remember_anew(gclog_heap *heap)
{
    heap_forget_all(heap);
    for (size_t i = 0; i < heap->space_count; i++)
        for (gclog_object *object = heap->spaces[i].first; object; object = object->next)
            heap_remember_if_needed(heap, object);
}

void heap_forget_if(gclog_heap *heap, bool (*doomed)(const gclog_heap *, const gclog_object *))
{
    for (gclog_object **link = &heap->remembered; *link;) {
        gclog_object *object = *link;
        if (doomed(heap, object)) {
            object->remembered = false;
            *link = object->next_remembered;
        } else {
            link = &object->next_remembered;
        }
    }
}

bool object_is_unreached(const gclog_heap *heap, const gclog_object *object)
{
    return object->traced != heap->trace;
}

static void shade(const gclog_heap *heap, gclog_object *object, gclog_object **gray)
{
    if (object && object_is_unreached(heap, object)) {
        object->traced = heap->trace;
        object->next_gray = *gray;
        *gray = object;
    }
}

gclog_tally heap_trace(gclog_heap *heap)
{
    heap->trace++;
    for (size_t i = 0; i < heap->space_count; i++)
        heap->spaces[i].live = 0;
    gclog_object *gray = NULL;
    for (size_t i = 0; i < heap->root_count; i++)
        shade(heap, heap->roots[i], &gray);

    gclog_tally live = {0};
    while (gray) {
        gclog_object *object = gray;
        gray = object->next_gray;
        tally_add(&live, object->count, object->size);
        object->space->live += object_bytes(object);
        for (uint32_t i = 0; i < object->reference_count; i++)
            shade(heap, object->references[i], &gray);
    }
    return live;
}

static gclog_object *if_reached(const gclog_heap *heap, gclog_object *object)
{
    return object_is_unreached(heap, object) ? NULL : object;
}

gclog_tally heap_trace_clearing(gclog_heap *heap, bool all)
{
    soft_references_release(heap, all ? CLEAR_ALL : CLEAR_IDLE);
    gclog_tally live = heap_trace(heap);
    soft_references_settle(heap, if_reached);
    return live;
}

void heap_drop_garbage(gclog_heap *heap)
{
    for (size_t i = 0; i < heap->type_count; i++)
        heap->types[i].young_garbage = (gclog_tally){0};
}

void heap_take_census(gclog_heap *heap, gclog_type_census *rows)
{
    for (size_t i = 0; i < heap->type_count; i++) {
        const struct object_type *type = &heap->types[i];
        rows[i] = (gclog_type_census){
            .name = type->name,
            .array = type->array,
            .created = type->created,
            .freed = {type->created.objects - type->young_garbage.objects,
                      type->created.bytes - type->young_garbage.bytes},
        };
    }
    heap_trace(heap);
    for (size_t i = 0; i < heap->space_count; i++) {
        for (const gclog_object *object = heap->spaces[i].first; object; object = object->next) {
            tally_add(&rows[object->type].freed, -object->count, object->size);
            if (!object_is_unreached(heap, object))
                tally_add(&rows[object->type].live, object->count, object->size);
        }
    }
}

const gclog_type_census *gclog_heap_census(gclog_heap *heap, size_t *count)
{
    gclog_type_census *rows = heap->census ? heap->census + heap->type_count : NULL;
    if (rows)
        heap_take_census(heap, rows);
    *count = heap->type_count;
    return rows;
}
