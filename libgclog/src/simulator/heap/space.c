#include "simulator/heap/heap.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>
#include <string.h>

bool heap_create_spaces(gclog_heap *heap, size_t count)
{
    heap->spaces = calloc(count, sizeof *heap->spaces);
    heap->space_count = heap->spaces ? count : 0;
    heap->spaces_in[ROLE_UNCOMMITTED] = (int64_t)heap->space_count;
    return heap->spaces != NULL;
}

bool space_grant(gclog_heap *heap, struct space *space, const struct allocation_request *request,
                 struct allocation_grant *grant)
{
    int64_t room = space_free(space);
    if (room < request->size)
        return false;
    int64_t bytes = request->buffer_bytes && space->role == ROLE_EDEN
                        ? min_i64(request->buffer_bytes, room)
                        : min_i64(request->wanted, round_down(room, request->size));
    *grant = (struct allocation_grant){space, space_bump(heap, space, bytes), bytes};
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

static bool is_rest_of(const gclog_object *crowd, const gclog_object *rest)
{
    return crowd->crowd && crowd->references[CROWD_REST] == rest && !rest->remembered &&
           rest->type == crowd->type && rest->size == crowd->size &&
           (object_age(rest) == object_age(crowd) || !space_is_young(crowd->space));
}

/* Returns the one object that two neighbours have become, or NULL. */
static gclog_object *join(gclog_object *lower, gclog_object *upper)
{
    bool lower_leads = is_rest_of(lower, upper);
    gclog_object *crowd = lower_leads ? lower : upper, *rest = lower_leads ? upper : lower;
    if (!is_rest_of(crowd, rest) || upper->address != lower->address + object_bytes(lower))
        return NULL;
    crowd->address = lower->address;
    crowd->count += rest->count;
    crowd->references[CROWD_REST] = rest->references[CROWD_REST];
    free(rest);
    return crowd;
}

void space_join_crowds(struct space *space)
{
    /* Those already passed, the latest first, as a joined pair may join the one before it. */
    gclog_object *passed = NULL;
    for (gclog_object *object = space_detach(space), *next; object; object = next) {
        next = object->next;
        while (passed) {
            gclog_object *earlier = passed->next, *joined = join(passed, object);
            if (!joined)
                break;
            object = joined;
            passed = earlier;
        }
        object->next = passed;
        passed = object;
    }
    space->last = passed;
    for (gclog_object *earlier; passed; passed = earlier) {
        earlier = passed->next;
        passed->next = space->first;
        space->first = passed;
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
