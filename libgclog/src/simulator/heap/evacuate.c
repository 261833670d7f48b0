#include "simulator/heap/evacuate.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>

static void push_gray(struct evacuation *evacuation, gclog_object *object)
{
    object->next_gray = evacuation->gray;
    evacuation->gray = object;
}

static struct space *destination_for(const struct evacuation *evacuation,
                                     const gclog_object *object, int64_t count)
{
    int64_t size = object->size;
    struct space *space = NULL;
    if (space_is_young(object->space) &&
        object_age(object) < evacuation->collection->tenuring_threshold)
        space = evacuation->destination(evacuation->heap, ROLE_SURVIVOR, size, count * size);
    return space ? space : evacuation->destination(evacuation->heap, ROLE_OLD, size, count * size);
}

static void settle(struct evacuation *evacuation, gclog_object *copy, struct space *space)
{
    const struct space *source = copy->space;
    int64_t bytes = object_bytes(copy);
    copy->address = space_bump(evacuation->heap, space, bytes);
    space_append(space, copy);
    tally_add(&evacuation->copied, copy->count, copy->size);
    if (space->role == ROLE_SURVIVOR) {
        evacuation->collection->age_bytes[object_age(copy)] += bytes;
        copy->mark += 1 << MARK_AGE_SHIFT;
    } else if (space_is_young(source)) {
        evacuation->collection->promoted_bytes += bytes;
    }
    push_gray(evacuation, copy);
}

static void leave_in_place(struct evacuation *evacuation, gclog_object *object)
{
    object->mark |= MARK_SELF_FORWARDED;
    object->space->failed = evacuation->failed = true;
    push_gray(evacuation, object);
}

/* Moves one object, a crowd in as many parts as it takes. Returns the last part. */
static gclog_object *move(struct evacuation *evacuation, gclog_object **slot)
{
    gclog_object *object = *slot, *last = NULL;
    if (object->space->role == ROLE_EDEN)
        evacuation->eden_survivor_bytes += object_bytes(object);
    for (int64_t left = object->count; left > 0; left -= last->count) {
        struct space *space = destination_for(evacuation, object, left);
        int64_t count = space ? min_i64(left, space_free(space) / object->size) : left;
        gclog_object *part =
            space || last ? object_copy_part(evacuation->heap, object, last, count) : NULL;
        if (!part)
            break;
        if (space) {
            settle(evacuation, part, space);
        } else {
            part->address += (object->count - left) * object->size;
            space_append(object->space, part);
            leave_in_place(evacuation, part);
        }
        if (!last)
            *slot = part;
        last = part;
    }
    if (!last) {
        leave_in_place(evacuation, object);
        return object;
    }
    object_forward(object, *slot);
    return last;
}

static void update(struct evacuation *evacuation, gclog_object **slot)
{
    while (*slot) {
        gclog_object *object = *slot;
        object->space->reached = true;
        if (!object->space->collecting)
            return;
        if (object_is_forwarded(object)) {
            *slot = object_forwardee(object);
            return;
        }
        if (object->mark & MARK_SELF_FORWARDED)
            return;
        gclog_object *last = move(evacuation, slot);
        if (!last->crowd)
            return;
        /* Moving the rest next puts the parts side by side, where they can be joined. */
        slot = &last->references[CROWD_REST];
    }
}

static void scan(struct evacuation *evacuation, gclog_object *object)
{
    for (uint32_t i = 0; i < object->reference_count; i++)
        update(evacuation, &object->references[i]);
    heap_remember_if_needed(evacuation->heap, object);
}

static void drain(struct evacuation *evacuation)
{
    while (evacuation->gray) {
        gclog_object *object = evacuation->gray;
        evacuation->gray = object->next_gray;
        scan(evacuation, object);
    }
}

static gclog_object *if_evacuated(const gclog_heap *heap, gclog_object *object)
{
    (void)heap;
    if (object_is_forwarded(object))
        return object_forwardee(object);
    return object->mark & MARK_SELF_FORWARDED ? object : NULL;
}

void heap_evacuate(struct evacuation *evacuation)
{
    gclog_heap *heap = evacuation->heap;
    /* The remembered objects are roots. Scanning remembers again those that still need it. */
    for (gclog_object *object = heap->remembered; object; object = object->next_remembered)
        if (!object->space->collecting)
            push_gray(evacuation, object);
    heap_forget_all(heap);
    soft_references_release(heap, CLEAR_IDLE_YOUNG);
    for (size_t i = 0; i < heap->root_count; i++)
        update(evacuation, &heap->roots[i]);
    drain(evacuation);
    soft_references_settle(heap, if_evacuated);
    evacuation->collection->copied_bytes = evacuation->copied.bytes;
    heap_drop_garbage(heap);
}

int64_t space_keep_unmoved(struct space *space)
{
    int64_t kept = 0;
    for (gclog_object *object = space_detach(space), *next; object; object = next) {
        next = object->next;
        if (!object_is_forwarded(object) && object->mark & MARK_SELF_FORWARDED) {
            object->mark &= ~(uintptr_t)MARK_SELF_FORWARDED;
            kept += object_bytes(object);
            space_append(space, object);
        } else {
            free(object);
        }
    }
    space->collecting = space->failed = false;
    return kept;
}

int64_t heap_tenuring_threshold(const gclog_heap *heap, const int64_t *age_bytes, int64_t desired)
{
    int64_t limit = min_i64(heap->config.max_tenuring_threshold, MARK_AGE_MASK);
    int64_t total = 0;
    for (int64_t age = 1; age < limit; age++) {
        total += age_bytes[age - 1];
        if (total > desired)
            return age;
    }
    return limit;
}
