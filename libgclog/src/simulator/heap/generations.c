#include "simulator/heap/generations.h"
#include "simulator/heap/compact.h"
#include "simulator/heap/evacuate.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>

enum {
    PROMOTION_PADDING = 3,
    LARGE_OBJECTS_PER_EDEN = 16
};

struct generations *generations_open(gclog_heap *heap, size_t policy_bytes, int64_t old_step,
                                     int64_t promotion_weight_percent)
{
    static const enum space_role roles[] = {ROLE_EDEN, ROLE_SURVIVOR, ROLE_SURVIVOR, ROLE_OLD};
    const gclog_heap_config *config = &heap->config;
    struct generations *spaces = heap->policy = calloc(1, policy_bytes);
    if (!spaces || !heap_create_spaces(heap, COUNT_OF(roles)))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        space_set_role(heap, &heap->spaces[i], roles[i]);
    *spaces = (struct generations){
        .eden = &heap->spaces[0],
        .from = &heap->spaces[1],
        .to = &heap->spaces[2],
        .old = &heap->spaces[3],
        .old_max = config->heap_max_bytes - config->young_max_bytes,
        .old_step = old_step,
        .tenuring_threshold = min_i64(config->max_tenuring_threshold, MARK_AGE_MASK),
        .promotion = {promotion_weight_percent, PROMOTION_PADDING, .zero_is_no_deviation = true},
    };
    spaces->old->capacity =
        min_i64(config->heap_initial_bytes - config->young_initial_bytes, spaces->old_max);
    return spaces;
}

void generations_close(gclog_heap *heap)
{
    free(heap->policy);
}

bool generations_expand_old(struct generations *spaces, int64_t size, int64_t wanted)
{
    struct space *old = spaces->old;
    if (old->used + size > spaces->old_max)
        return false;
    if (space_free(old) < wanted) {
        int64_t more = round_up(wanted - space_free(old), spaces->old_step);
        old->capacity = min_i64(old->capacity + more, spaces->old_max);
    }
    return true;
}

bool generations_claim_old(gclog_heap *heap, const struct allocation_request *request,
                           struct allocation_grant *grant)
{
    struct generations *spaces = heap->policy;
    return generations_expand_old(spaces, request->size, request->wanted) &&
           space_grant(heap, spaces->old, request, grant);
}

bool promotion_is_safe(const struct generations *spaces, int64_t room)
{
    return spaces->to->used == 0 && ((double)room >= average_padded(&spaces->promotion) ||
                                     room >= spaces->eden->used + spaces->from->used);
}

static struct space *destination(gclog_heap *heap, enum space_role role, int64_t size,
                                 int64_t wanted)
{
    struct generations *spaces = heap->policy;
    if (role == ROLE_OLD)
        return generations_expand_old(spaces, size, wanted) ? spaces->old : NULL;
    if (space_free(spaces->to) >= size)
        return spaces->to;
    spaces->survivor_overflowed = true;
    return NULL;
}

bool generations_scavenge(gclog_heap *heap, gclog_collection *pause, double slowness)
{
    struct generations *spaces = heap->policy;
    struct evacuation evacuation = {.heap = heap, .destination = destination, .collection = pause};
    pause->tenuring_threshold = spaces->tenuring_threshold;
    spaces->survivor_overflowed = false;
    spaces->eden->collecting = spaces->from->collecting = true;
    heap_evacuate(&evacuation);
    if (evacuation.failed) {
        pause->flags |= GCLOG_PROMOTION_FAILED | GCLOG_ESCALATED;
        space_keep_unmoved(spaces->eden);
        space_keep_unmoved(spaces->from);
    } else {
        space_empty(heap, spaces->eden);
        space_empty(heap, spaces->from);
    }
    space_join_crowds(spaces->to);
    heap_charge_young(heap, pause, evacuation.copied, 0, slowness);
    return !evacuation.failed;
}

void generations_swap_survivors(struct generations *spaces)
{
    struct space *filled = spaces->to;
    spaces->to = spaces->from;
    spaces->from = filled;
}

void generations_compact(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                         int64_t dead_allowance)
{
    const struct generations *spaces = heap->policy;
    struct space *order[] = {spaces->old, spaces->eden, spaces->from, spaces->to};
    heap_forget_all(heap);
    int64_t moved = heap_compact(heap, order, COUNT_OF(order), dead_allowance);
    if (spaces->eden->used > 0 || spaces->from->used > 0 || spaces->to->used > 0)
        heap_remember_anew(heap);
    heap_charge_full(heap, pause, live, moved);
}

static gclog_usage usage_of(const struct space *space)
{
    return (gclog_usage){space->used, space->capacity, 0, space->address};
}

void generations_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    const struct generations *spaces = heap->policy;
    state->eden = usage_of(spaces->eden);
    state->survivor = usage_of(spaces->from);
    state->spare_survivor = usage_of(spaces->to);
    state->old = usage_of(spaces->old);
    state->young_committed = spaces->young_committed;
    state->heap.used = state->eden.used + state->survivor.used + state->old.used;
    state->heap.capacity = state->eden.capacity + state->survivor.capacity + state->old.capacity;
}

void generations_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    const struct generations *spaces = heap->policy;
    outlook->room_bytes = space_free(spaces->eden);
    outlook->eden_bytes = spaces->eden->capacity;
    outlook->large_bytes = spaces->eden->capacity / LARGE_OBJECTS_PER_EDEN;
}
