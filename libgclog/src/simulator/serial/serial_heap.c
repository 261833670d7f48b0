/* The Serial collector: eden and two survivors that are copied, and an old space that is slid. */
#include "simulator/heap/compact.h"
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/evacuate.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_EXPANSION = 128 * 1024,
    NEARLY_FULL_BYTES = 10000,
    DEAD_SPACE_PERCENT = 5,
    ALWAYS_COMPACT_EVERY = 4,
    PROMOTION_WEIGHT_PERCENT = 25,
    PROMOTION_PADDING = 3,
    LARGE_OBJECTS_PER_EDEN = 16,
    FIRST_JDK_WITHOUT_SKIPPED_PAUSES = 25
};

struct serial_heap {
    struct space *eden, *from, *to, *old;
    int64_t old_initial, old_max;
    int64_t tenuring_threshold;
    int64_t young_collections, full_collections;
    double average_promotion, promotion_deviation;
    int64_t shrink_percent;
    /* The last full collection left eden occupied and old too full: skip young collections. */
    bool overfull;
};

static int64_t young_capacity(const struct serial_heap *serial)
{
    return serial->eden->capacity + serial->from->capacity + serial->to->capacity;
}

/* Both survivors must be empty. */
static void lay_out_young(gclog_heap *heap, int64_t bytes)
{
    struct serial_heap *serial = heap->policy;
    int64_t survivor =
        max_i64(round_down(bytes / (heap->config.survivor_ratio + 2), GENERATION_ALIGNMENT),
                GENERATION_ALIGNMENT);
    if (bytes - 2 * survivor < serial->eden->used)
        return;
    serial->eden->address = heap->address;
    serial->eden->capacity = bytes - 2 * survivor;
    serial->from->address = heap->address + serial->eden->capacity;
    serial->to->address = serial->from->address + survivor;
    serial->from->capacity = serial->to->capacity = survivor;
}

static bool serial_open(gclog_heap *heap)
{
    static const enum space_role roles[] = {ROLE_EDEN, ROLE_SURVIVOR, ROLE_SURVIVOR, ROLE_OLD};
    const gclog_heap_config *config = &heap->config;
    struct serial_heap *serial = heap->policy = malloc(sizeof *serial);
    if (!serial || !heap_create_spaces(heap, COUNT_OF(roles)))
        return false;
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        space_set_role(heap, &heap->spaces[i], roles[i]);
    *serial = (struct serial_heap){
        .eden = &heap->spaces[0],
        .from = &heap->spaces[1],
        .to = &heap->spaces[2],
        .old = &heap->spaces[3],
        .old_max = config->heap_max_bytes - config->young_max_bytes,
        .tenuring_threshold = min_i64(config->max_tenuring_threshold, MARK_AGE_MASK),
    };
    serial->old_initial = clamp_i64(config->heap_initial_bytes - config->young_initial_bytes,
                                    GENERATION_ALIGNMENT, serial->old_max);
    serial->old->address = heap->address + config->young_max_bytes;
    serial->old->capacity = serial->old_initial;
    lay_out_young(heap, config->young_initial_bytes);
    return true;
}

static void serial_close(gclog_heap *heap)
{
    free(heap->policy);
}

/* Makes room for as much of `wanted` as it may. False if that is less than `size`. */
static bool expand_old(struct serial_heap *serial, int64_t size, int64_t wanted)
{
    struct space *old = serial->old;
    if (old->used + size > serial->old_max)
        return false;
    if (space_free(old) < wanted) {
        int64_t more = round_up(wanted - space_free(old), MIN_EXPANSION);
        old->capacity = min_i64(old->capacity + more, serial->old_max);
    }
    return true;
}

static struct space *destination(gclog_heap *heap, enum space_role role, int64_t size,
                                 int64_t wanted)
{
    struct serial_heap *serial = heap->policy;
    if (role == ROLE_SURVIVOR)
        return space_free(serial->to) >= size ? serial->to : NULL;
    return expand_old(serial, size, wanted) ? serial->old : NULL;
}

/* The promotion guarantee: old can take all of young, or at least the usual promotion. */
static bool young_collection_is_safe(const struct serial_heap *serial)
{
    double expected = serial->average_promotion + PROMOTION_PADDING * serial->promotion_deviation;
    int64_t available = serial->old_max - serial->old->used;
    return serial->to->used == 0 &&
           ((double)available >= expected || available >= serial->eden->used + serial->from->used);
}

static void note_promotion(struct serial_heap *serial, int64_t bytes)
{
    double weight = fmax(1 / (double)++serial->young_collections, PROMOTION_WEIGHT_PERCENT / 100.0);
    serial->average_promotion += weight * ((double)bytes - serial->average_promotion);
    if (bytes > 0)
        serial->promotion_deviation += weight * (fabs((double)bytes - serial->average_promotion) -
                                                 serial->promotion_deviation);
}

static void evacuate_young(gclog_heap *heap, gclog_collection *pause)
{
    struct serial_heap *serial = heap->policy;
    struct evacuation evacuation = {.heap = heap, .destination = destination, .collection = pause};
    pause->tenuring_threshold = serial->tenuring_threshold;
    serial->eden->collecting = serial->from->collecting = true;
    heap_evacuate(&evacuation);
    if (evacuation.failed) {
        pause->flags |= GCLOG_PROMOTION_FAILED;
        space_keep_unmoved(serial->eden);
        space_keep_unmoved(serial->from);
    } else {
        space_empty(heap, serial->eden);
        space_empty(heap, serial->from);
        pause->desired_survivor_bytes =
            percent_of(serial->to->capacity, heap->config.target_survivor_percent);
        pause->tenuring_threshold = serial->tenuring_threshold =
            heap_tenuring_threshold(heap, pause->age_bytes, pause->desired_survivor_bytes);
    }
    struct space *filled = serial->to;
    serial->to = serial->from;
    serial->from = filled;
    space_join_crowds(filled);
    note_promotion(serial, pause->promoted_bytes);
    heap_charge_young(heap, pause, evacuation.copied, 0, 1);
}

/* Whether it went through, so that no full collection has to follow. */
static bool collect_young(gclog_heap *heap)
{
    static const double skipped_pause_share = 0.1;
    struct serial_heap *serial = heap->policy;
    bool early_jdk = heap->config.jdk < FIRST_JDK_WITHOUT_SKIPPED_PAUSES;
    bool safe = young_collection_is_safe(serial);
    if (early_jdk ? serial->overfull : !safe)
        return false;
    gclog_collection pause;
    heap_begin_pause(heap, &pause, GCLOG_PAUSE_YOUNG, GCLOG_CAUSE_ALLOCATION_FAILURE);
    if (safe) {
        evacuate_young(heap, &pause);
    } else {
        pause.skipped = true;
        heap_charge_brief(heap, &pause, skipped_pause_share, 0);
    }
    bool old_is_tight = serial->old->capacity > pause.before.old.capacity ||
                        space_free(serial->old) < NEARLY_FULL_BYTES;
    bool enough = safe && !(pause.flags & GCLOG_PROMOTION_FAILED) && !(early_jdk && old_is_tight);
    if (!enough)
        pause.flags |= GCLOG_ESCALATED;
    heap_end_pause(heap, &pause, heap->next_gc_id++);
    return enough;
}

static void resize_old(gclog_heap *heap)
{
    struct serial_heap *serial = heap->policy;
    struct space *old = serial->old;
    int64_t least = heap_capacity_for(old->used, heap->config.min_free_percent);
    int64_t most =
        max_i64(heap_capacity_for(old->used, heap->config.max_free_percent), serial->old_initial);
    int64_t shrink_percent = serial->shrink_percent;
    serial->shrink_percent = 0;
    if (old->capacity < least) {
        old->capacity = min_i64(round_up(least, GENERATION_ALIGNMENT), serial->old_max);
    } else if (old->capacity > most) {
        /* By 0, 10, 40 and then 100% of the excess, in case the room is soon needed again. */
        old->capacity -=
            round_down(percent_of(old->capacity - most, shrink_percent), GENERATION_ALIGNMENT);
        serial->shrink_percent = shrink_percent == 0 ? 10 : min_i64(shrink_percent * 4, 100);
    }
}

static void resize_young(gclog_heap *heap)
{
    const struct serial_heap *serial = heap->policy;
    const gclog_heap_config *config = &heap->config;
    int64_t desired = round_up(serial->old->capacity / config->new_ratio, GENERATION_ALIGNMENT);
    desired = clamp_i64(desired, config->young_initial_bytes, config->young_max_bytes);
    bool survivors_empty = serial->from->used == 0 && serial->to->used == 0;
    if (survivors_empty && (desired > young_capacity(serial) ||
                            (desired < young_capacity(serial) && serial->eden->used == 0)))
        lay_out_young(heap, desired);
}

static void collect_all(gclog_heap *heap, gclog_cause cause, bool last_resort)
{
    struct serial_heap *serial = heap->policy;
    gclog_collection pause;
    heap_begin_pause(heap, &pause, GCLOG_PAUSE_FULL, cause);
    bool thorough = ++serial->full_collections % ALWAYS_COMPACT_EVERY == 0 || last_resort;
    int64_t dead_allowance = thorough ? 0 : percent_of(serial->old->capacity, DEAD_SPACE_PERCENT);
    struct space *order[] = {serial->old, serial->eden, serial->from, serial->to};

    heap_forget_all(heap);
    gclog_tally live = heap_trace_clearing(heap, last_resort);
    expand_old(serial, 0, live.bytes - serial->old->used);
    int64_t moved = heap_compact(heap, order, COUNT_OF(order), dead_allowance);
    if (serial->eden->used > 0 || serial->from->used > 0 || serial->to->used > 0)
        heap_remember_anew(heap);

    resize_old(heap);
    resize_young(heap);
    serial->overfull = serial->eden->used > 0 && !young_collection_is_safe(serial);
    pause.flags |= last_resort ? GCLOG_LAST_RESORT : 0;
    heap_charge_full(heap, &pause, live, moved);
    heap_end_pause(heap, &pause, heap->next_gc_id++);
}

static void serial_collect_fully(gclog_heap *heap, gclog_cause cause)
{
    collect_all(heap, cause, cause == GCLOG_CAUSE_METADATA_LAST_RESORT);
}

static void serial_collect_some(gclog_heap *heap)
{
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    if (!collect_young(heap))
        collect_all(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, false);
    heap_leave_safepoint(heap);
}

static bool serial_claim_old(gclog_heap *heap, const struct allocation_request *request,
                             struct allocation_grant *grant)
{
    struct serial_heap *serial = heap->policy;
    return expand_old(serial, request->size, request->wanted) &&
           space_grant(heap, serial->old, request, grant);
}

/* Before JDK 25 an overfull heap also allocates in from-space and old before it collects again. */
static bool spills(const gclog_heap *heap)
{
    const struct serial_heap *serial = heap->policy;
    return serial->overfull && heap->config.jdk < FIRST_JDK_WITHOUT_SKIPPED_PAUSES;
}

static bool claim_young(gclog_heap *heap, const struct allocation_request *request,
                        struct allocation_grant *grant)
{
    struct serial_heap *serial = heap->policy;
    return space_grant(heap, serial->eden, request, grant) ||
           (spills(heap) && space_grant(heap, serial->from, request, grant));
}

static bool claim_anywhere(gclog_heap *heap, const struct allocation_request *request,
                           struct allocation_grant *grant)
{
    return claim_young(heap, request, grant) || serial_claim_old(heap, request, grant);
}

static bool collect_and_claim(gclog_heap *heap, const struct allocation_request *request,
                              struct allocation_grant *grant)
{
    if (collect_young(heap) && claim_young(heap, request, grant))
        return true;
    collect_all(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, false);
    if (claim_anywhere(heap, request, grant))
        return true;
    collect_all(heap, GCLOG_CAUSE_ALLOCATION_FAILURE, true);
    return claim_anywhere(heap, request, grant);
}

static bool serial_claim(gclog_heap *heap, const struct allocation_request *request,
                         struct allocation_grant *grant)
{
    struct serial_heap *serial = heap->policy;
    if (claim_young(heap, request, grant))
        return true;
    if ((request->size > serial->eden->capacity || spills(heap)) &&
        space_grant(heap, serial->old, request, grant))
        return true;
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    bool granted = collect_and_claim(heap, request, grant);
    heap_leave_safepoint(heap);
    return granted;
}

static gclog_usage usage_of(const struct space *space)
{
    return (gclog_usage){space->used, space->capacity, 0, space->address};
}

static void serial_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    const struct serial_heap *serial = heap->policy;
    state->eden = usage_of(serial->eden);
    state->survivor = usage_of(serial->from);
    state->spare_survivor = usage_of(serial->to);
    state->old = usage_of(serial->old);
    state->heap.used = state->eden.used + state->survivor.used + state->old.used;
    state->heap.capacity = state->eden.capacity + state->survivor.capacity + state->old.capacity;
}

static void serial_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    const struct serial_heap *serial = heap->policy;
    outlook->room_bytes = space_free(serial->eden);
    if (spills(heap))
        outlook->room_bytes += space_free(serial->from) + space_free(serial->old);
    outlook->eden_bytes = serial->eden->capacity;
    outlook->large_bytes = serial->eden->capacity / LARGE_OBJECTS_PER_EDEN;
}

const struct heap_policy serial_policy = {
    .resolve = size_generations,
    .open = serial_open,
    .close = serial_close,
    .claim = serial_claim,
    .collect_some = serial_collect_some,
    .collect_fully = serial_collect_fully,
    .measure = serial_measure,
    .look_ahead = serial_look_ahead,
    .claim_old = serial_claim_old,
    .is_jvm = true,
};
