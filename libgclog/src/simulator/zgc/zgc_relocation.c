/*
 * Relocation, in slices between which the program runs and finds the memory that has come free.
 * An object keeps its cell, which stands for the load barrier: no reference needs to be updated.
 */
#include "simulator/heap/trace.h"
#include "simulator/zgc/zgc_heap.h"

enum {
    SLICES = 6
};

gclog_tally zgc_plan_slice(struct zgc_relocation *relocation)
{
    gclog_tally live = {0};
    while (relocation->slice_end < relocation->count &&
           live.bytes * SLICES < relocation->live.bytes)
        tally_merge(&live, relocation->set[relocation->slice_end++].page->live);
    return live;
}

static void retire_target(struct space **target)
{
    if (*target)
        space_join_crowds(*target);
    *target = NULL;
}

/* Moves one object, a crowd in as many parts as it takes. */
static void move(gclog_heap *heap, gclog_object *object, struct space **target,
                 gclog_page_type type, int age)
{
    for (gclog_object *rest; object; object = rest) {
        if (!*target || space_free(*target) < object->size) {
            retire_target(target);
            *target = zgc_new_page(heap, type, age, zgc_page_bytes(heap->policy, type));
        }
        int64_t fitting = space_free(*target) / object->size;
        rest = object->count > fitting
                   ? object_copy_part(heap, object, object, object->count - fitting)
                   : NULL;
        object->count = min_i64(object->count, fitting);
        object->address = space_bump(heap, *target, object_bytes(object));
        object_set_age(object, age);
        space_append(*target, object);
        heap_remember_if_needed(heap, object);
    }
}

/* Its memory is given up first, so in a full heap it is compacted into itself. */
static void relocate_page(gclog_heap *heap, struct zgc_generation *generation,
                          struct zgc_page *page)
{
    int age = zgc_next_age(generation, page->age);
    struct space **target = &generation->relocation.targets[page->type][age];
    if ((!*target || space_free(*target) < page->live.bytes) &&
        zgc_free(heap) < zgc_page_bytes(heap->policy, page->type))
        generation->cycle.pages[page->age][page->type].in_place++;
    generation->freed += page->bytes;
    zgc_resize_page(heap, page, 0);
    for (gclog_object *object = space_detach(page->space), *next; object; object = next) {
        next = object->next;
        move(heap, object, target, page->type, age);
    }
    if (age == ZGC_OLD_AGE && !zgc_is_old(generation))
        generation->promoted += page->live.bytes;
    else
        generation->compacted += page->live.bytes;
    zgc_free_page(heap, page);
    zgc_note_usage(heap->policy);
}

void zgc_relocate_slice(gclog_heap *heap, struct zgc_generation *generation)
{
    struct zgc_relocation *relocation = &generation->relocation;
    while (relocation->done < relocation->slice_end)
        relocate_page(heap, generation, relocation->set[relocation->done++].page);
    if (relocation->done < relocation->count)
        return;
    /* The next cycle starts pages of its own, however little is in these. */
    for (size_t type = 0; type < COUNT_OF(relocation->targets); type++)
        for (size_t age = 0; age < GCLOG_MAX_AGE; age++)
            retire_target(&relocation->targets[type][age]);
}
