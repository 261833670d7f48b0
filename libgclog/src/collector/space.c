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
    int64_t bytes = request->buffer_bytes && space->role == ROLE_EDEN
                        ? min_i64(request->buffer_bytes, room)
                        : min_i64(request->wanted, round_down(room, request->size));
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

/* A merge sort that follows the runs it finds, as most of a list is in order already. */
static gclog_object *take_run(gclog_object **list)
{
    gclog_object *first = *list, *last = first;
    if (!first)
        return NULL;
    while (last->next && last->next->address > last->address)
        last = last->next;
    *list = last->next;
    last->next = NULL;
    return first;
}

static void append_merged(struct space *space, gclog_object *a, gclog_object *b)
{
    while (a || b) {
        gclog_object **lower = !b || (a && a->address < b->address) ? &a : &b;
        gclog_object *object = *lower;
        *lower = object->next;
        space_append(space, object);
    }
}

void space_sort(struct space *space)
{
    size_t merges;
    do {
        merges = 0;
        for (gclog_object *list = space_detach(space); list; merges++) {
            gclog_object *run = take_run(&list);
            append_merged(space, run, take_run(&list));
        }
    } while (merges > 1);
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
