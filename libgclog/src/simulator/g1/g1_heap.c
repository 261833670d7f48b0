/* G1 as the heap sees it: setting up, and what happens when an allocation does not fit. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/heap_pauses.h"

#include <stdlib.h>

/*
 * Archived objects come on top of the initial heap. JDK 17 maps them into two regions of their own,
 * and later JDKs into old ones.
 */
enum {
    ARCHIVE_REGIONS = 2,
    ARCHIVE_BYTES_EACH = 488 * 1024,
    ARCHIVE_BYTES = 1100 * 1024
};

enum {
    TARGET_REGIONS = 2048,
    MIN_REGIONS = 4,
    MAX_REGIONS = 256 * 1024,
    GC_TIME_RATIO = 12,
    JDK_8_GC_TIME_RATIO = 9
};

static const int64_t largest_chosen_region = 32 * MIB;

/* Up to JDK 11 it follows the mean of the heap's bounds, and is rounded down. */
static int64_t region_size(const gclog_heap_config *config)
{
    bool early = config->jdk <= JDK_11;
    int64_t heap_bytes =
        early ? (config->heap_initial_bytes + config->heap_max_bytes) / 2 : config->heap_max_bytes;
    int64_t wanted = config->region_bytes ? config->region_bytes : heap_bytes / TARGET_REGIONS;
    if (early || !config->region_bytes)
        wanted = min_i64(wanted, largest_chosen_region);
    int64_t size = MIB;
    while (early ? 2 * size <= wanted : size < wanted)
        size *= 2;
    return size;
}

static gclog_status g1_resolve(gclog_heap_config *config, gclog_error *error)
{
    /* JDK 8 takes any size, and uses the nearest that it can. */
    if (config->jdk > JDK_8 && config->jdk <= JDK_17 &&
        config->region_bytes > largest_chosen_region)
        return FAIL(error, GCLOG_EARGUMENT, "G1HeapRegionSize is at most 32m on JDK %lld",
                    (long long)config->jdk);
    if (config->young_min_percent > config->young_max_percent)
        return FAIL(error, GCLOG_EARGUMENT, "G1NewSizePercent is above G1MaxNewSizePercent");
    if (config->gc_time_ratio == 0)
        config->gc_time_ratio = config->jdk == JDK_8 ? JDK_8_GC_TIME_RATIO : GC_TIME_RATIO;
    config->region_bytes = region_size(config);
    align_heap(config, config->region_bytes);
    int64_t regions = config->heap_max_bytes / config->region_bytes;
    if (regions < MIN_REGIONS)
        return FAIL(error, GCLOG_EARGUMENT, "the JVM cannot start with fewer than %d G1 regions",
                    MIN_REGIONS);
    if (regions > MAX_REGIONS)
        return FAIL(error, GCLOG_ELIMIT,
                    "this heap has %lld regions, and the limit is %d: raise -XX:G1HeapRegionSize",
                    (long long)regions, MAX_REGIONS);
    return GCLOG_OK;
}

static bool create_tables(struct g1_heap *g1, size_t count)
{
    struct region_list *lists[] = {&g1->young, &g1->humongous, &g1->scratch, &g1->retained};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!(lists[i]->items = calloc(count, sizeof(struct space *))))
            return false;
    g1->examined = calloc(count, sizeof *g1->examined);
    g1->candidates = calloc(count, sizeof *g1->candidates);
    g1->marking.garbage = calloc(count, sizeof *g1->marking.garbage);
    return g1->examined && g1->candidates && g1->marking.garbage;
}

static bool g1_open(gclog_heap *heap)
{
    const gclog_heap_config *config = &heap->config;
    size_t count = (size_t)(config->heap_max_bytes / config->region_bytes);
    struct g1_heap *g1 = heap->policy = calloc(1, sizeof *g1);
    if (!g1 || !heap_create_spaces(heap, count) || !create_tables(g1, count))
        return false;
    g1->region_bytes = config->region_bytes;
    for (size_t i = 0; i < count; i++) {
        heap->spaces[i].address = heap->address + (int64_t)i * g1->region_bytes;
        heap->spaces[i].capacity = g1->region_bytes;
    }
    g1_commit(heap, config->heap_initial_bytes / g1->region_bytes);
    if (config->archived_objects && config->jdk == JDK_17 && count > ARCHIVE_REGIONS) {
        for (size_t i = count - ARCHIVE_REGIONS; i < count; i++) {
            space_set_role(heap, &heap->spaces[i], ROLE_ARCHIVE);
            space_bump(heap, &heap->spaces[i], ARCHIVE_BYTES_EACH);
        }
    }
    g1_init_policy(heap);
    if (config->archived_objects && config->jdk > JDK_17)
        g1_commit(heap, divide_up(ARCHIVE_BYTES, g1->region_bytes));
    g1->idle_check_ns = config->periodic_gc_ms * NS_PER_MS;
    return true;
}

static void g1_close(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    free(g1->young.items);
    free(g1->humongous.items);
    free(g1->scratch.items);
    free(g1->retained.items);
    free(g1->examined);
    free(g1->candidates);
    free(g1->marking.garbage);
    free(g1);
}

static bool is_humongous(const struct g1_heap *g1, int64_t size)
{
    return size > g1->region_bytes / 2;
}

/* The end of a region that is too short for the next object counts as used. */
static void retire_eden_region(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    if (g1->eden) {
        heap->totals.consumed_bytes += space_free(g1->eden);
        space_bump(heap, g1->eden, space_free(g1->eden));
        g1->eden = NULL;
    }
}

static bool claim_regions(gclog_heap *heap, const struct allocation_request *request,
                          struct allocation_grant *grant)
{
    struct g1_heap *g1 = heap->policy;
    if (is_humongous(g1, request->size)) {
        struct space *first = g1_take_humongous(heap, request->size);
        if (!first)
            return false;
        heap->totals.consumed_bytes += first->used - request->size;
        *grant = (struct allocation_grant){first, first->address, request->size};
        return true;
    }
    if ((int64_t)g1->young.count >= g1->young_target)
        return false;
    g1->eden = g1_take_region(heap, ROLE_EDEN);
    return g1->eden && space_grant(heap, g1->eden, request, grant);
}

static bool expand_and_claim(gclog_heap *heap, const struct allocation_request *request,
                             struct allocation_grant *grant)
{
    if (heap->spaces_in[ROLE_FREE] == 0)
        g1_commit(heap, 1);
    return claim_regions(heap, request, grant);
}

/* Of a full collection that follows a young one which freed too little. */
static gclog_cause cause_of_compaction(const gclog_heap *heap, gclog_cause young)
{
    if (heap->config.jdk == JDK_8)
        return GCLOG_CAUSE_ALLOCATION_FAILURE;
    return heap->config.jdk == JDK_11 ? young : GCLOG_CAUSE_COMPACTION;
}

static bool collect_and_claim(gclog_heap *heap, gclog_cause cause,
                              const struct allocation_request *request,
                              struct allocation_grant *grant)
{
    g1_collect_young(heap, cause);
    if (expand_and_claim(heap, request, grant))
        return true;
    g1_collect_all(heap, cause_of_compaction(heap, cause), G1_FULL_ORDINARY);
    if (expand_and_claim(heap, request, grant))
        return true;
    g1_collect_all(heap, cause_of_compaction(heap, cause), G1_FULL_MAXIMAL);
    return expand_and_claim(heap, request, grant);
}

static void collect_without_request(gclog_heap *heap, gclog_cause cause)
{
    g1_collect_young(heap, cause);
    if (g1_obtainable(heap) == 0 && heap->config.jdk > JDK_8)
        g1_collect_all(heap, cause_of_compaction(heap, cause), G1_FULL_UPGRADED);
}

static void g1_start_marking(gclog_heap *heap, gclog_cause cause)
{
    struct g1_heap *g1 = heap->policy;
    if (g1->marking.action)
        return;
    g1_drop_candidates(heap);
    g1->marking_wanted = true;
    collect_without_request(heap, cause);
}

static bool g1_claim(gclog_heap *heap, const struct allocation_request *request,
                     struct allocation_grant *grant)
{
    struct g1_heap *g1 = heap->policy;
    gclog_cause cause = GCLOG_CAUSE_EVACUATION;
    int64_t regions = 1;
    if (is_humongous(g1, request->size)) {
        cause = GCLOG_CAUSE_HUMONGOUS;
        regions = divide_up(request->size, g1->region_bytes);
        if (g1_should_start_marking(heap, request->size)) {
            heap_enter_safepoint(heap, GCLOG_FOR_MARKING);
            g1_start_marking(heap, cause);
            heap_leave_safepoint(heap);
        }
    } else if (g1->eden && space_grant(heap, g1->eden, request, grant)) {
        return true;
    } else {
        retire_eden_region(heap);
    }

    if (g1_should_prevent_failure(heap, regions))
        cause = GCLOG_CAUSE_PREVENTIVE;
    else if (claim_regions(heap, request, grant))
        return true;
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    bool granted = collect_and_claim(heap, cause, request, grant);
    heap_leave_safepoint(heap);
    return granted;
}

static bool g1_claim_old(gclog_heap *heap, const struct allocation_request *request,
                         struct allocation_grant *grant)
{
    struct space *region = g1_destination(heap, ROLE_OLD, request->size, request->wanted);
    return region && space_grant(heap, region, request, grant);
}

static void g1_collect_some(gclog_heap *heap)
{
    heap_enter_safepoint(heap, GCLOG_FOR_ALLOCATION);
    collect_without_request(heap, GCLOG_CAUSE_EVACUATION);
    heap_leave_safepoint(heap);
}

static void g1_collect_fully(gclog_heap *heap, gclog_cause cause)
{
    g1_collect_all(heap, cause,
                   cause == GCLOG_CAUSE_METADATA_LAST_RESORT ? G1_FULL_MAXIMAL : G1_FULL_ORDINARY);
}

/* The JVM looks once in each interval. This is the first look that can find it idle for so long. */
static int64_t next_idle_check_ns(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t interval_ns = heap->config.periodic_gc_ms * NS_PER_MS;
    if (interval_ns == 0)
        return INT64_MAX;
    int64_t earliest_ns = max_i64(g1->last_collection_ns + interval_ns, heap->now_ns);
    return g1->idle_check_ns + round_up(max_i64(earliest_ns - g1->idle_check_ns, 0), interval_ns);
}

static void collect_periodically(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    bool concurrent = heap->config.periodic_gc_concurrent;
    heap_enter_safepoint(heap, concurrent ? GCLOG_FOR_MARKING : GCLOG_FOR_FULL_COLLECTION);
    if (concurrent) {
        /* Unlike System.gc(), it waits for the mixed pauses that are pending. */
        g1->marking_wanted = true;
        collect_without_request(heap, GCLOG_CAUSE_PERIODIC);
    } else {
        g1_collect_fully(heap, GCLOG_CAUSE_PERIODIC);
    }
    heap_leave_safepoint(heap);
}

static void g1_run(gclog_heap *heap, int64_t ns)
{
    struct g1_heap *g1 = heap->policy;
    for (int64_t wait_ns;
         heap->status == GCLOG_OK && (wait_ns = next_idle_check_ns(heap) - heap->now_ns) <= ns;) {
        g1_mark_for(heap, wait_ns);
        ns -= wait_ns;
        if (!g1->marking.action)
            collect_periodically(heap);
        g1->idle_check_ns = heap->now_ns + heap->config.periodic_gc_ms * NS_PER_MS;
    }
    g1_mark_for(heap, ns);
}

static gclog_usage usage_of(const gclog_heap *heap, enum space_role role, int64_t capacity_regions)
{
    return (gclog_usage){.used = heap->used[role],
                         .capacity = capacity_regions * heap->config.region_bytes,
                         .regions = heap->spaces_in[role]};
}

static void g1_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    const struct g1_heap *g1 = heap->policy;
    state->eden = usage_of(heap, ROLE_EDEN, g1->young_target - heap->spaces_in[ROLE_SURVIVOR]);
    state->survivor = usage_of(heap, ROLE_SURVIVOR, g1->max_survivors);
    state->old = usage_of(heap, ROLE_OLD, heap->spaces_in[ROLE_OLD]);
    state->archive = usage_of(heap, ROLE_ARCHIVE, heap->spaces_in[ROLE_ARCHIVE]);
    int64_t humongous = heap->spaces_in[ROLE_HUMONGOUS] + heap->spaces_in[ROLE_HUMONGOUS_TAIL];
    state->humongous = usage_of(heap, ROLE_HUMONGOUS, humongous);
    state->humongous.regions = humongous;
    state->heap.regions = g1_committed(heap);
    state->heap.capacity = state->heap.regions * g1->region_bytes;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        state->heap.used += heap->used[role];
}

static void g1_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t regions =
        clamp_i64(g1->young_target - (int64_t)g1->young.count, 0, heap->spaces_in[ROLE_FREE]);
    outlook->room_bytes = regions * g1->region_bytes + (g1->eden ? space_free(g1->eden) : 0);
    outlook->eden_bytes = (g1->young_target - heap->spaces_in[ROLE_SURVIVOR]) * g1->region_bytes;
    outlook->large_bytes = g1->region_bytes / 2;
    if (heap->config.periodic_gc_ms > 0)
        outlook->timer_ns = max_i64(next_idle_check_ns(heap) - heap->now_ns, 1);
    if (g1->marking.action)
        outlook->quiet_ns = g1->marking.left_ns;
}

const struct heap_policy g1_policy = {
    .resolve = g1_resolve,
    .open = g1_open,
    .close = g1_close,
    .claim = g1_claim,
    .collect_some = g1_collect_some,
    .collect_fully = g1_collect_fully,
    .measure = g1_measure,
    .look_ahead = g1_look_ahead,
    .claim_old = g1_claim_old,
    .start_marking = g1_start_marking,
    .run = g1_run,
    .leave_safepoint = g1_end_aborted_cycle,
    .is_jvm = true,
};
