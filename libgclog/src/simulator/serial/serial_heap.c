/* The Serial collector: when it collects which generation, and how it sizes them. */
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/evacuate.h"
#include "simulator/heap/generations.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

enum {
    MIN_EXPANSION = 128 * 1024,
    NEARLY_FULL_BYTES = 10000,
    DEAD_SPACE_PERCENT = 5,
    ALWAYS_COMPACT_EVERY = 4,
    PROMOTION_WEIGHT_PERCENT = 25,
    LAST_JDK_WITH_NESTED_PAUSES = 11,
    FIRST_JDK_WITHOUT_SKIPPED_PAUSES = 25
};

struct serial_heap {
    struct generations spaces;
    int64_t old_initial;
    int64_t full_collections;
    int64_t shrink_percent;
    /* The last full collection left eden occupied and old too full: skip young collections. */
    bool overfull;
};

static gclog_status serial_resolve(gclog_heap_config *config, gclog_error *error)
{
    (void)error;
    size_generations(config, GENERATION_ALIGNMENT);
    return GCLOG_OK;
}

/* Both survivors must be empty. */
static void lay_out_young(gclog_heap *heap, int64_t bytes)
{
    struct generations *spaces = heap->policy;
    int64_t survivor =
        max_i64(round_down(bytes / (heap->config.survivor_ratio + 2), GENERATION_ALIGNMENT),
                GENERATION_ALIGNMENT);
    if (bytes - 2 * survivor < spaces->eden->used)
        return;
    spaces->young_committed = bytes;
    spaces->eden->address = heap->address;
    spaces->eden->capacity = bytes - 2 * survivor;
    spaces->from->address = heap->address + spaces->eden->capacity;
    spaces->to->address = spaces->from->address + survivor;
    spaces->from->capacity = spaces->to->capacity = survivor;
}

static bool serial_open(gclog_heap *heap)
{
    if (!generations_open(heap, sizeof(struct serial_heap), MIN_EXPANSION,
                          PROMOTION_WEIGHT_PERCENT))
        return false;
    struct serial_heap *serial = heap->policy;
    serial->old_initial = serial->spaces.old->capacity;
    serial->spaces.old->address = heap->address + heap->config.young_max_bytes;
    lay_out_young(heap, heap->config.young_initial_bytes);
    return true;
}

static bool young_collection_is_safe(const struct generations *spaces)
{
    return promotion_is_safe(spaces, spaces->old_max - spaces->old->used);
}

static void evacuate_young(gclog_heap *heap, gclog_collection *pause)
{
    struct generations *spaces = heap->policy;
    if (generations_scavenge(heap, pause, 1)) {
        pause->desired_survivor_bytes =
            percent_of(spaces->to->capacity, heap->config.target_survivor_percent);
        pause->tenuring_threshold = spaces->tenuring_threshold =
            heap_tenuring_threshold(heap, pause->age_bytes, pause->desired_survivor_bytes);
    }
    generations_swap_survivors(spaces);
    average_add(&spaces->promotion, (double)pause->promoted_bytes);
}

/* Whether it went through, so that no full collection has to follow. */
static bool collect_young(gclog_heap *heap)
{
    static const double skipped_pause_share = 0.1;
    const struct serial_heap *serial = heap->policy;
    const struct space *old = serial->spaces.old;
    bool early_jdk = heap->config.jdk < FIRST_JDK_WITHOUT_SKIPPED_PAUSES;
    bool safe = young_collection_is_safe(&serial->spaces);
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
    bool old_is_tight =
        old->capacity > pause.before.old.capacity || space_free(old) < NEARLY_FULL_BYTES;
    if (!safe || (early_jdk && old_is_tight))
        pause.flags |= GCLOG_ESCALATED;
    heap_end_pause(heap, &pause, heap->next_gc_id++);
    if (pause.flags & GCLOG_ESCALATED && heap->config.jdk <= LAST_JDK_WITH_NESTED_PAUSES)
        heap_carry_pause(heap, &pause);
    return !(pause.flags & GCLOG_ESCALATED);
}

static void resize_old(gclog_heap *heap)
{
    struct serial_heap *serial = heap->policy;
    struct space *old = serial->spaces.old;
    int64_t least = heap_capacity_for(old->used, heap->config.min_free_percent);
    int64_t most =
        max_i64(heap_capacity_for(old->used, heap->config.max_free_percent), serial->old_initial);
    int64_t shrink_percent = serial->shrink_percent;
    serial->shrink_percent = 0;
    if (old->capacity < least) {
        old->capacity = min_i64(round_up(least, GENERATION_ALIGNMENT), serial->spaces.old_max);
    } else if (old->capacity > most) {
        /* By 0, 10, 40 and then 100% of the excess, in case the room is soon needed again. */
        old->capacity -=
            round_down(percent_of(old->capacity - most, shrink_percent), GENERATION_ALIGNMENT);
        serial->shrink_percent = shrink_percent == 0 ? 10 : min_i64(shrink_percent * 4, 100);
    }
}

static void resize_young(gclog_heap *heap)
{
    const struct generations *spaces = heap->policy;
    const gclog_heap_config *config = &heap->config;
    int64_t desired = round_up(spaces->old->capacity / config->new_ratio, GENERATION_ALIGNMENT);
    desired = clamp_i64(desired, config->young_initial_bytes, config->young_max_bytes);
    bool survivors_empty = spaces->from->used == 0 && spaces->to->used == 0;
    if (survivors_empty && (desired > spaces->young_committed ||
                            (desired < spaces->young_committed && spaces->eden->used == 0)))
        lay_out_young(heap, desired);
}

static void collect_all(gclog_heap *heap, gclog_cause cause, bool last_resort)
{
    struct serial_heap *serial = heap->policy;
    struct generations *spaces = &serial->spaces;
    gclog_collection pause;
    heap_begin_pause(heap, &pause, GCLOG_PAUSE_FULL, cause);
    bool thorough = ++serial->full_collections % ALWAYS_COMPACT_EVERY == 0 || last_resort;
    int64_t dead_allowance = thorough ? 0 : percent_of(spaces->old->capacity, DEAD_SPACE_PERCENT);

    gclog_tally live = heap_trace_clearing(heap, last_resort);
    generations_expand_old(spaces, 0, live.bytes - spaces->old->used);
    generations_compact(heap, &pause, live, dead_allowance);

    resize_old(heap);
    resize_young(heap);
    serial->overfull = spaces->eden->used > 0 && !young_collection_is_safe(spaces);
    pause.flags |= last_resort ? GCLOG_LAST_RESORT : 0;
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

/* Before JDK 25 an overfull heap also allocates in from-space and old before it collects again. */
static bool spills(const gclog_heap *heap)
{
    const struct serial_heap *serial = heap->policy;
    return serial->overfull && heap->config.jdk < FIRST_JDK_WITHOUT_SKIPPED_PAUSES;
}

static bool claim_young(gclog_heap *heap, const struct allocation_request *request,
                        struct allocation_grant *grant)
{
    const struct generations *spaces = heap->policy;
    return space_grant(heap, spaces->eden, request, grant) ||
           (spills(heap) && space_grant(heap, spaces->from, request, grant));
}

static bool claim_anywhere(gclog_heap *heap, const struct allocation_request *request,
                           struct allocation_grant *grant)
{
    return claim_young(heap, request, grant) || generations_claim_old(heap, request, grant);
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
    const struct generations *spaces = heap->policy;
    if (claim_young(heap, request, grant))
        return true;
    if ((request->size > spaces->eden->capacity || spills(heap)) &&
        space_grant(heap, spaces->old, request, grant))
        return true;
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    bool granted = collect_and_claim(heap, request, grant);
    heap_leave_safepoint(heap);
    return granted;
}

static void serial_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    const struct generations *spaces = heap->policy;
    generations_look_ahead(heap, outlook);
    if (spills(heap))
        outlook->room_bytes += space_free(spaces->from) + space_free(spaces->old);
}

const struct heap_policy serial_policy = {
    .resolve = serial_resolve,
    .open = serial_open,
    .close = generations_close,
    .claim = serial_claim,
    .collect_some = serial_collect_some,
    .collect_fully = serial_collect_fully,
    .measure = generations_measure,
    .look_ahead = serial_look_ahead,
    .claim_old = generations_claim_old,
    .is_jvm = true,
};
