/* The heap's invariants, all in one place. Slow: for tests. */
#include "simulator/heap/heap.h"

#include <stdlib.h>

/* Every object of the heap, sorted, so that a reference is checked without following it. */
struct inventory {
    const gclog_object **objects;
    size_t count, capacity;
};

static int by_cell(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (const gclog_object *const *)left;
    uintptr_t b = (uintptr_t) * (const gclog_object *const *)right;
    return (a > b) - (a < b);
}

static int by_address(const void *left, const void *right)
{
    int64_t a = (*(const gclog_object *const *)left)->address;
    int64_t b = (*(const gclog_object *const *)right)->address;
    return (a > b) - (a < b);
}

static bool take_inventory(const gclog_heap *heap, struct inventory *all)
{
    if (!reserve(&all->objects, &all->capacity, 1, sizeof(gclog_object *)))
        return false;
    for (size_t i = 0; i < heap->space_count; i++) {
        for (const gclog_object *object = heap->spaces[i].first; object; object = object->next) {
            if (!reserve(&all->objects, &all->capacity, all->count + 1, sizeof(gclog_object *)))
                return false;
            all->objects[all->count++] = object;
        }
    }
    return true;
}

static bool is_valid(const struct inventory *all, const gclog_object *reference)
{
    return !reference ||
           bsearch(&reference, all->objects, all->count, sizeof(gclog_object *), by_cell);
}

static const char *broken_space(const struct space *space)
{
    if (space->used < 0 || space->used > space->capacity)
        return "a space uses more than it has";
    if (space->collecting || space->failed)
        return "a space is still being collected";
    if (space->role <= ROLE_FREE && space->used > 0)
        return "a free region is in use";
    const gclog_object *last = NULL;
    for (const gclog_object *object = space->first; object; last = object, object = object->next) {
        if (object->space != space || object->address < space->address ||
            object->address + object_bytes(object) > space->address + space->used)
            return "an object lies outside its space";
        if (object->address % OBJECT_ALIGNMENT || object->size % OBJECT_ALIGNMENT)
            return "an object is not aligned";
        if (object_is_forwarded(object) || object->mark & MARK_SELF_FORWARDED)
            return "an object is still forwarded";
    }
    return last == space->last ? NULL : "a space's list of objects is broken";
}

static const char *broken_spaces(const gclog_heap *heap)
{
    int64_t used[ROLE_COUNT] = {0}, count[ROLE_COUNT] = {0};
    for (size_t i = 0; i < heap->space_count; i++) {
        const char *broken = broken_space(&heap->spaces[i]);
        if (broken)
            return broken;
        used[heap->spaces[i].role] += heap->spaces[i].used;
        count[heap->spaces[i].role]++;
    }
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (used[role] != heap->used[role] || count[role] != heap->spaces_in[role])
            return "the spaces do not add up to the heap";
    return NULL;
}

static const char *broken_layout(struct inventory *all)
{
    qsort(all->objects, all->count, sizeof(gclog_object *), by_address);
    for (size_t i = 1; i < all->count; i++)
        if (all->objects[i - 1]->address + object_bytes(all->objects[i - 1]) >
            all->objects[i]->address)
            return "two objects overlap";
    return NULL;
}

static const char *broken_references(const gclog_heap *heap, struct inventory *all)
{
    qsort(all->objects, all->count, sizeof(gclog_object *), by_cell);
    for (size_t i = 0; i < heap->root_count; i++)
        if (!is_valid(all, heap->roots[i]))
            return "a handle holds a freed object";
    int64_t unlisted = 0;
    for (size_t i = 0; i < all->count; i++) {
        const gclog_object *object = all->objects[i];
        unlisted += object->remembered;
        for (uint32_t slot = 0; slot < object->reference_count; slot++) {
            const gclog_object *target = object->references[slot];
            if (!is_valid(all, target))
                return "a reference reaches a freed object";
            if (target && needs_remembering(object, target) && !object->remembered)
                return "a reference from an old object is not remembered";
        }
    }
    for (const gclog_object *listed = heap->remembered; listed; listed = listed->next_remembered) {
        if (!is_valid(all, listed))
            return "the remembered set holds a freed object";
        unlisted--;
    }
    return unlisted == 0 ? NULL : "the remembered set has lost an object";
}

gclog_status gclog_heap_verify(gclog_heap *heap, gclog_error *error)
{
    struct inventory all = {0};
    if (!take_inventory(heap, &all)) {
        free(all.objects);
        return FAIL_NO_MEMORY(error);
    }
    const char *broken = broken_spaces(heap);
    if (!broken)
        broken = broken_layout(&all);
    if (!broken)
        broken = broken_references(heap, &all);
    free(all.objects);
    return broken ? FAIL(error, GCLOG_EFORMAT, "%s", broken) : GCLOG_OK;
}
