/* G1's full collection. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/compact.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

#include <string.h>

enum {
    DENSE_PERCENT = 95
};

/* Lists the regions to compact. The dense and humongous ones only lose their dead objects. */
static void choose_regions(gclog_heap *heap, struct region_list *set, bool dense_too)
{
    const struct g1_heap *g1 = heap->policy;
    set->count = 0;
    for (size_t i = 0; i < heap->space_count; i++) {
        struct space *region = &heap->spaces[i];
        if (region->role == ROLE_HUMONGOUS) {
            space_sweep(heap, region);
            if (!region->first)
                g1_free_region(heap, region);
        }
        if (region->role != ROLE_FREE && region->role != ROLE_OLD && !space_is_young(region))
            continue;
        space_set_role(heap, region, ROLE_OLD);
        if (!dense_too && region->live > percent_of(g1->region_bytes, DENSE_PERCENT))
            space_sweep(heap, region);
        else
            region_list_add(set, region);
    }
}

/* Lists the humongous objects anew; since JDK 21 the last resort also slides them together. */
static int64_t gather_humongous(gclog_heap *heap, bool slide)
{
    struct g1_heap *g1 = heap->policy;
    int64_t moved = 0;
    g1->humongous.count = 0;
    for (size_t i = 0; i < heap->space_count; i++) {
        struct space *region = &heap->spaces[i];
        if (region->role != ROLE_HUMONGOUS)
            continue;
        if (!slide) {
            region_list_add(&g1->humongous, region);
            continue;
        }
        gclog_object *object = space_detach(region);
        g1_free_region(heap, region);
        struct space *lowest = g1_take_humongous(heap, object->size);
        moved += lowest == region ? 0 : object->size;
        object->address = lowest->address;
        space_append(lowest, object);
    }
    return moved;
}

static void forget_young_and_marking(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    g1_drop_candidates(heap);
    g1->eden = g1->survivor = g1->old = NULL;
    g1->young.count = g1->retained.count = 0;
    g1->marking.aborted = g1->marking.action != NULL;
    memset(g1->marking.garbage, 0, heap->space_count * sizeof *g1->marking.garbage);
    heap_forget_all(heap);
}

void g1_collect_all(gclog_heap *heap, gclog_cause cause, enum g1_full_kind kind)
{
    struct g1_heap *g1 = heap->policy;
    bool maximal = kind == G1_FULL_MAXIMAL;
    gclog_collection pause;
    g1_await_root_scan(heap);
    heap_begin_pause(heap, &pause, GCLOG_PAUSE_FULL, cause);
    forget_young_and_marking(heap);

    gclog_tally live = heap_trace_clearing(heap, kind != G1_FULL_ORDINARY);
    choose_regions(heap, &g1->scratch, maximal || heap->config.jdk < JDK_17);
    int64_t moved = heap_compact(heap, g1->scratch.items, g1->scratch.count, 0);
    for (size_t i = 0; i < g1->scratch.count; i++)
        if (g1->scratch.items[i]->used == 0)
            g1_free_region(heap, g1->scratch.items[i]);
    moved += gather_humongous(heap, maximal && heap->config.jdk > JDK_17);
    if (g1->humongous.count > 0)
        heap_remember_anew(heap);

    g1_resize(heap);
    g1_size_young(heap);
    g1->marking_wanted = heap->config.jdk > JDK_8 && g1_should_start_marking(heap, 0);
    pause.flags = maximal ? GCLOG_LAST_RESORT : 0;
    pause.upgraded = kind == G1_FULL_UPGRADED;
    pause.workers = heap->config.jdk == JDK_8 ? 1 : g1_workers(heap);
    heap_charge_full(heap, &pause, live, moved);
    g1_end_pause(heap, &pause, heap->next_gc_id++);
}
