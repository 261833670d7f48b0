/*
 * ZGC's marking. What is reachable at Mark Start is live, and so is every page that is taken after
 * it. So the trace is made at once, and only its time is spent later.
 */
#include "simulator/heap/trace.h"
#include "simulator/zgc/zgc_heap.h"

static void shade_if_young(const gclog_heap *heap, gclog_object *object, gclog_object **gray)
{
    if (object && space_is_young(object->space) && object_is_unreached(heap, object)) {
        object->traced = heap->trace;
        object->next_gray = *gray;
        *gray = object;
    }
}

/* An old object counts as a root, whether or not it is alive itself. */
static void trace_young(gclog_heap *heap)
{
    gclog_object *gray = NULL;
    heap->trace++;
    for (gclog_object *object = heap->remembered; object; object = object->next_remembered) {
        object->next_gray = gray;
        gray = object;
    }
    heap_forget_all(heap);
    for (size_t i = 0; i < heap->root_count; i++)
        shade_if_young(heap, heap->roots[i], &gray);
    while (gray) {
        gclog_object *object = gray;
        gray = object->next_gray;
        for (uint32_t i = 0; i < object->reference_count; i++)
            shade_if_young(heap, object->references[i], &gray);
        heap_remember_if_needed(heap, object);
    }
}

static void count_live(gclog_heap *heap, struct zgc_generation *generation)
{
    generation->marking_count++;
    generation->live = (gclog_tally){0};
    for (struct zgc_page *page = LIST_FIRST(&generation->pages); page;
         page = LIST_NEXT(page, link)) {
        space_sweep(heap, page->space);
        page->marked = true;
        page->live = (gclog_tally){0};
        for (const gclog_object *object = page->space->first; object; object = object->next)
            tally_add(&page->live, object->count, object->size);
        tally_merge(&generation->live, page->live);
    }
}

void zgc_mark(gclog_heap *heap, bool with_old)
{
    struct zgc_heap *zgc = heap->policy;
    heap_retire_tlabs(heap);
    zgc_retire_page(heap, GCLOG_PAGE_SMALL);
    zgc_retire_page(heap, GCLOG_PAGE_MEDIUM);
    if (with_old) {
        heap_trace_clearing(heap, zgc->old.cycle.last_resort);
        heap_forget_if(heap, object_is_unreached);
        count_live(heap, &zgc->old);
    } else {
        trace_young(heap);
    }
    count_live(heap, &zgc->young);
    heap_drop_garbage(heap);
}
