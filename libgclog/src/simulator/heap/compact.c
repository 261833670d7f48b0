#include "simulator/heap/compact.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>

struct compaction {
    gclog_heap *heap;
    struct space **target; /* Never passes the space that is being read, so all will fit. */
    int64_t dead_allowance;
    int64_t moved_bytes;
    gclog_object *vacated; /* Cells that hold a forwarding pointer. */
};

static void put(struct compaction *compaction, gclog_object *object)
{
    struct space *target = *compaction->target;
    object->address = space_bump(compaction->heap, target, object_bytes(object));
    space_append(target, object);
}

static bool stays(struct compaction *compaction, const gclog_object *object)
{
    struct space *target = *compaction->target;
    int64_t gap = object->address - (target->address + target->used);
    if (object->space != target || gap < 0 || gap > compaction->dead_allowance)
        return false;
    compaction->dead_allowance -= gap;
    space_bump(compaction->heap, target, gap);
    return true;
}

static void slide(struct compaction *compaction, gclog_object *object)
{
    gclog_object *first = NULL, *last = NULL;
    compaction->dead_allowance = 0;
    compaction->moved_bytes += object_bytes(object);
    for (int64_t left = object->count; left > 0; left -= last->count) {
        while (space_free(*compaction->target) < object->size)
            compaction->target++;
        int64_t count = min_i64(left, space_free(*compaction->target) / object->size);
        gclog_object *part = object_copy_part(compaction->heap, object, last, count);
        if (!part)
            break;
        put(compaction, part);
        last = part;
        first = first ? first : part;
    }
    object_forward(object, first);
    object->next = compaction->vacated;
    compaction->vacated = object;
}

static void compact_space(struct compaction *compaction, struct space *space)
{
    gclog_object *object = space_detach(space);
    space_empty(compaction->heap, space);
    for (gclog_object *next; object; object = next) {
        next = object->next;
        if (object_is_unreached(compaction->heap, object))
            free(object);
        else if (stays(compaction, object))
            put(compaction, object);
        else
            slide(compaction, object);
    }
}

static void adjust(gclog_object **slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slots[i] && object_is_forwarded(slots[i]))
            slots[i] = object_forwardee(slots[i]);
}

int64_t heap_compact(gclog_heap *heap, struct space **spaces, size_t count, int64_t dead_allowance)
{
    struct compaction compaction = {heap, spaces, dead_allowance, 0, NULL};
    for (size_t i = 0; i < count; i++)
        compact_space(&compaction, spaces[i]);

    if (compaction.vacated) {
        adjust(heap->roots, heap->root_count);
        for (size_t i = 0; i < heap->space_count; i++)
            for (gclog_object *object = heap->spaces[i].first; object; object = object->next)
                adjust(object->references, object->reference_count);
        free_objects(compaction.vacated);
    }
    for (size_t i = 0; i < count; i++)
        space_join_crowds(spaces[i]);
    heap_drop_garbage(heap);
    return compaction.moved_bytes;
}
