/* G1's young and mixed pauses. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/evacuate.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

#include <string.h>

/* A worker copies this many times as slowly as Serial, for its queues and remembered sets. */
static const double copy_slowness = 5;

/* The collection set: all young regions, and the old ones whose turn has come. */
static void choose_regions(gclog_heap *heap, struct region_list *set)
{
    struct g1_heap *g1 = heap->policy;
    size_t old_count = g1->phase == G1_MIXED ? g1_count_mixed_regions(heap) : 0;
    set->count = 0;
    while (g1->young.count > 0)
        region_list_add(set, g1->young.items[--g1->young.count]);
    while (g1->retained.count > 0)
        region_list_add(set, g1->retained.items[--g1->retained.count]);
    while (old_count-- > 0)
        region_list_add(set, g1->candidates[--g1->candidate_count].region);
    for (size_t i = 0; i < set->count; i++)
        set->items[i]->collecting = true;
    g1->eden = g1->survivor = NULL;
}

static void set_tenuring(gclog_heap *heap, gclog_collection *pause)
{
    struct g1_heap *g1 = heap->policy;
    int64_t regions = divide_up(g1->young_target, heap->config.survivor_ratio);
    pause->desired_survivor_bytes =
        percent_of(regions * g1->region_bytes, heap->config.target_survivor_percent);
    pause->tenuring_threshold =
        heap_tenuring_threshold(heap, g1->age_bytes, pause->desired_survivor_bytes);
    g1->max_survivors = min_i64(regions, g1_obtainable(heap));
}

static bool is_reclaim_candidate(const gclog_heap *heap, const gclog_object *object)
{
    return heap->config.eager_reclaim && type_is_primitive_array(&heap->types[object->type]);
}

static bool is_reclaimed_eagerly(const gclog_heap *heap, const gclog_object *object)
{
    return object->space->role == ROLE_HUMONGOUS && !object->space->reached &&
           is_reclaim_candidate(heap, object);
}

/* Every reference to a humongous object is in a root, a young object or a remembered one. */
static void reclaim_humongous(gclog_heap *heap, gclog_collection *pause)
{
    struct g1_heap *g1 = heap->policy;
    if (g1->humongous.count == 0)
        return;
    heap_forget_if(heap, is_reclaimed_eagerly);
    pause->humongous = g1->examined;
    size_t count = g1->humongous.count;
    g1->humongous.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct space *region = g1->humongous.items[i];
        const gclog_object *object = region->first;
        bool reclaimed = object && is_reclaimed_eagerly(heap, object);
        if (object)
            g1->examined[pause->humongous_count++] = (gclog_humongous_object){
                .region = region - heap->spaces,
                .address = region->address,
                .bytes = object->size,
                .primitive_array = type_is_primitive_array(&heap->types[object->type]),
                .candidate = is_reclaim_candidate(heap, object),
                .reclaimed = reclaimed,
            };
        if (reclaimed)
            g1_free_region(heap, region);
        else
            region_list_add(&g1->humongous, region);
    }
}

/* A region with objects that could not be moved becomes old, garbage and all. */
static void keep_failed_region(gclog_heap *heap, struct space *region)
{
    struct g1_heap *g1 = heap->policy;
    int64_t live = space_keep_unmoved(region);
    space_set_role(heap, region, ROLE_OLD);
    g1->marking.garbage[region - heap->spaces] = region->used - live;
    if (heap->config.jdk >= JDK_25 &&
        live < percent_of(g1->region_bytes, heap->config.mixed_live_percent)) {
        region->tracked = true;
        region_list_add(&g1->retained, region);
    }
}

static void release_regions(gclog_heap *heap, const struct region_list *set,
                            gclog_collection *pause)
{
    const struct g1_heap *g1 = heap->policy;
    bool failed = pause->flags & GCLOG_EVACUATION_FAILED;
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i]->failed && space_is_young(set->items[i]))
            pause->stranded_bytes += g1->region_bytes;
        if (set->items[i]->failed)
            keep_failed_region(heap, set->items[i]);
        else
            g1_free_region(heap, set->items[i]);
    }
    for (size_t i = 0; failed && i < set->count; i++)
        for (gclog_object *object = set->items[i]->first; object; object = object->next)
            heap_remember_if_needed(heap, object);
    for (size_t i = 0; i < g1->young.count; i++)
        space_join_crowds(g1->young.items[i]);
}

static void evacuate(gclog_heap *heap, gclog_collection *pause)
{
    struct g1_heap *g1 = heap->policy;
    struct evacuation evacuation = {
        .heap = heap, .destination = g1_destination, .collection = pause};
    set_tenuring(heap, pause);
    choose_regions(heap, &g1->scratch);
    for (size_t i = 0; i < g1->humongous.count; i++)
        g1->humongous.items[i]->reached = false;
    heap_evacuate(&evacuation);
    pause->flags |= evacuation.failed ? GCLOG_EVACUATION_FAILED : 0;
    release_regions(heap, &g1->scratch, pause);
    reclaim_humongous(heap, pause);

    memcpy(g1->age_bytes, pause->age_bytes, sizeof g1->age_bytes);
    pause->workers = g1_workers(heap);
    heap_charge_young(heap, pause, evacuation.copied, (int64_t)g1->scratch.count, copy_slowness);
    g1_learn_from_pause(heap, &evacuation);
    g1_grow_if_overworked(heap);
}

static void enter_next_phase(gclog_heap *heap, gclog_collection *pause)
{
    struct g1_heap *g1 = heap->policy;
    if (g1->phase == G1_BEFORE_MIXED && g1->candidate_count > 0) {
        pause->flags |= GCLOG_PREPARES_MIXED;
        g1->phase = G1_MIXED;
        g1_note_first_mixed(heap);
    } else if (g1->candidate_count == 0) {
        g1->phase = G1_YOUNG_ONLY;
    }
}

void g1_collect_young(gclog_heap *heap, gclog_cause cause)
{
    struct g1_heap *g1 = heap->policy;
    g1_await_root_scan(heap);
    bool starts_marking = g1->marking_wanted && !g1->marking.action && g1->phase == G1_YOUNG_ONLY;
    gclog_collection pause;
    heap_begin_pause(heap, &pause, g1->phase == G1_MIXED ? GCLOG_PAUSE_MIXED : GCLOG_PAUSE_YOUNG,
                     cause);
    pause.flags = starts_marking ? GCLOG_STARTS_MARKING : 0;
    evacuate(heap, &pause);
    /* JDK 8 asks whether to mark while it is still in the phase that this pause ends. */
    bool may_ask = heap->config.jdk > JDK_8 || g1->phase == G1_YOUNG_ONLY;
    enter_next_phase(heap, &pause);
    g1_size_young(heap);
    bool over_threshold = may_ask && g1_should_start_marking(heap, 0);
    g1->marking_wanted = over_threshold && !starts_marking;
    g1_end_pause(heap, &pause, heap->next_gc_id++);
    if (starts_marking)
        g1_begin_cycle(heap, cause == GCLOG_CAUSE_HUMONGOUS && !over_threshold &&
                                 heap->config.jdk >= JDK_17);
}
