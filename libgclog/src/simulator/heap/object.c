/* What a program does with objects: fields, the mark word, and handles. */
#include "simulator/heap/heap.h"
#include "simulator/heap/random.h"
#include "simulator/heap/trace.h"

#include <endian.h>
#include <string.h>

static size_t reference_slot(const gclog_heap *heap, const gclog_object *object, size_t field)
{
    const struct object_type *type = &heap->types[object->type];
    return object->crowd || type->array ? field : type->fields[field].reference;
}

gclog_object *gclog_object_load(const gclog_heap *heap, const gclog_object *object, size_t field)
{
    return object->references[reference_slot(heap, object, field)];
}

void gclog_object_store(gclog_heap *heap, gclog_object *object, size_t field, gclog_object *value)
{
    object->references[reference_slot(heap, object, field)] = value;
    if (value && needs_remembering(object, value))
        heap_remember(heap, object);
}

void gclog_crowd_absorb(gclog_heap *heap, gclog_object *crowd, gclog_object *other)
{
    gclog_object_store(heap, crowd, CROWD_REST, other);
}

/* Where a primitive field lies in the object's cell. */
struct field_extent {
    size_t offset;
    size_t bytes;
};

static struct field_extent primitive_extent(const gclog_heap *heap, const gclog_object *object,
                                            size_t field)
{
    size_t data = sizeof *object + object->reference_count * sizeof(gclog_object *);
    if (object->crowd)
        return (struct field_extent){data, sizeof(uint64_t)};
    const struct object_type *type = &heap->types[object->type];
    return (struct field_extent){
        data + (size_t)gclog_heap_field_offset(heap, object->type, field),
        (size_t)field_bytes(heap, type->fields[type->array ? 0 : field].kind)};
}

uint64_t gclog_object_get(const gclog_heap *heap, const gclog_object *object, size_t field)
{
    struct field_extent extent = primitive_extent(heap, object, field);
    uint64_t value = 0;
    memcpy(&value, (const char *)object + extent.offset, extent.bytes);
    return le64toh(value);
}

void gclog_object_set(const gclog_heap *heap, gclog_object *object, size_t field, uint64_t value)
{
    struct field_extent extent = primitive_extent(heap, object, field);
    value = htole64(value);
    memcpy((char *)object + extent.offset, &value, extent.bytes);
}

uint32_t gclog_object_hash(gclog_heap *heap, gclog_object *object)
{
    if (object->mark >> MARK_HASH_SHIFT == 0)
        object->mark |= (uintptr_t)random_between(&heap->random, 1, MARK_HASH_MASK)
                        << MARK_HASH_SHIFT;
    return (uint32_t)(object->mark >> MARK_HASH_SHIFT);
}

void gclog_object_set_locked(gclog_object *object, bool locked)
{
    object->mark &= ~(uintptr_t)MARK_LOCK_MASK;
    object->mark |= locked ? MARK_LOCKED : MARK_UNLOCKED;
}

gclog_object_info gclog_object_describe(const gclog_object *object)
{
    return (gclog_object_info){
        .type = object->type,
        .length = object->length,
        .address = object->address,
        .size = object->size,
        .age = object_age(object),
        .young = space_is_young(object->space),
        .locked = (object->mark & MARK_LOCK_MASK) == MARK_LOCKED,
    };
}

int gclog_handle_new(gclog_heap *heap)
{
    if (heap->free_handle_count > 0)
        return heap->free_handles[--heap->free_handle_count];
    size_t count = heap->root_count + 1;
    if (!reserve(&heap->roots, &heap->root_capacity, count, sizeof(gclog_object *)) ||
        !RESERVE(heap->free_handles, heap->free_handle_capacity, count) ||
        !RESERVE(heap->soft.handles, heap->soft.capacity, count)) {
        heap->status = GCLOG_ENOMEM;
        return -1;
    }
    heap->roots[heap->root_count] = NULL;
    heap->soft.handles[heap->root_count] = (struct soft_handle){0};
    return (int)heap->root_count++;
}

void gclog_handle_free(gclog_heap *heap, int handle)
{
    heap->roots[handle] = NULL;
    heap->soft.count -= heap->soft.handles[handle].soft;
    heap->soft.handles[handle].soft = false;
    heap->free_handles[heap->free_handle_count++] = handle;
}

gclog_object *gclog_handle_get(const gclog_heap *heap, int handle)
{
    return heap->roots[handle];
}

void gclog_handle_set(gclog_heap *heap, int handle, gclog_object *object)
{
    heap->roots[handle] = object;
}
