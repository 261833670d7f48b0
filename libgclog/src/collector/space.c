/* A space and its list of objects. */
#include "collector/heap.h"

#include <stdlib.h>
#include <string.h>

bool heap_create_spaces(gclog_heap *heap, size_t count)
{
    heap->spaces = calloc(count, sizeof *heap->spaces);
    heap->space_count = heap->spaces ? count : 0;
    heap->spaces_in[ROLE_UNCOMMITTED] = (int64_t)heap->space_count;
    return heap->spaces != NULL;
}

bool space_grant(gclog_heap *heap, struct space *space, const struct request *request,
                 struct grant *grant)
{
    int64_t room = space_free(space);
    if (room < request->size)
        return false;
    int64_t bytes = request->wanted <= room ? request->wanted : round_down(room, request->unit);
    if (request->buffer && space->role != ROLE_EDEN)
        bytes = request->size;
    *grant = (struct grant){space, space_bump(heap, space, bytes), bytes};
    return true;
}

void space_append(struct space *space, gclog_object *object)
{
    object->space = space;
    object->next = NULL;
    if (space->last)
        space->last->next = object;
    else
        space->first = object;
    space->last = object;
}

gclog_object *space_detach(struct space *space)
{
    gclog_object *list = space->first;
    space->first = space->last = NULL;
    return list;
}

void free_objects(gclog_object *list)
{
    for (gclog_object *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

void space_empty(gclog_heap *heap, struct space *space)
{
    free_objects(space_detach(space));
    space_bump(heap, space, -space->used);
    space->live = 0;
    space->collecting = space->failed = false;
}

void space_sweep(const gclog_heap *heap, struct space *space)
{
    for (gclog_object *object = space_detach(space), *next; object; object = next) {
        next = object->next;
        if (object_is_unreached(heap, object))
            free(object);
        else
            space_append(space, object);
    }
}

static bool is_followed_by_its_rest(const gclog_object *object)
{
    const gclog_object *next = object->next;
    return next && object->crowd && object->references[CROWD_REST] == next && !next->remembered &&
           next->address == object->address + object_bytes(object) &&
           object_age(next) == object_age(object);
}

void space_join_crowds(struct space *space)
{
    for (gclog_object *object = space->first; object; object = object->next) {
        while (is_followed_by_its_rest(object)) {
            gclog_object *rest = object->next;
            object->count += rest->count;
            object->references[CROWD_REST] = rest->references[CROWD_REST];
            object->next = rest->next;
            free(rest);
        }
        space->last = object;
    }
}

gclog_object *object_copy_part(gclog_heap *heap, const gclog_object *object, gclog_object *previous,
                               int64_t count)
{
    gclog_object *copy = malloc(object->cell_bytes);
    if (!copy) {
        heap->status = GCLOG_ENOMEM;
        return NULL;
    }
    memcpy(copy, object, object->cell_bytes);
    copy->count = count;
    copy->remembered = false;
    if (previous) {
        previous->references[CROWD_REST] = copy;
        copy->references[GCLOG_CROWD_LINK] = NULL;
    }
    return copy;
}
