/* Parallel's sizes and decisions. The exact values are those that real JVMs logged. */
#include "support/simulated_jvm.h"

#include "simulator/heap/random.h"

#include <gclog/generate.h>

#include <stdio.h>
#include <string.h>

#define PARALLEL "-XX:+UseParallelGC "

static const int64_t alignment = 512 * KIB;

static void keep_small_objects(struct jvm *jvm, int64_t bytes)
{
    for (; bytes > 0; bytes -= 64 * KIB)
        assert_true(keep(jvm, 64 * KIB) >= 0);
}

static const gclog_collection *pause_after(struct jvm *jvm, int64_t ms, int times)
{
    while (times-- > 0) {
        gclog_heap_run(jvm->heap, ms * NS_PER_MS);
        churn_until_pause(jvm);
    }
    return from_last(jvm, 0);
}

static void old_lies_below_eden_and_the_survivors(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, PARALLEL "-Xms32m -Xmx64m");
    gclog_heap_state heap = gclog_heap_measure(jvm.heap);
    assert_int_equal(heap.old.address, 0xfc000000);
    assert_int_equal(heap.old.capacity, 22016 * KIB);
    assert_int_equal(heap.eden.address, 0xfeb00000);
    assert_int_equal(heap.eden.capacity, 8704 * KIB);
    assert_int_equal(heap.spare_survivor.address, 0xff380000);
    assert_int_equal(heap.survivor.address, 0xff480000);

    /* Eden cannot grow until from-space has moved, so at first only to-space does. */
    heap = churn_until_pause(&jvm)->after;
    assert_int_equal(heap.eden.capacity, 8704 * KIB);
    assert_int_equal(heap.spare_survivor.address, 0xffd00000);
    assert_int_equal(heap.young_committed, 19 * MIB);
    quit(&jvm);
}

static void the_first_collections_size_young_as_the_jvm_did(void **state)
{
    static const struct {
        int64_t eden_k, from_k, desired, threshold;
    } logged[] = {{12288, 2048, 2097152, 7},   {24576, 2048, 2097152, 7},
                  {24576, 2048, 2097152, 7},   {28672, 2048, 2097152, 7},
                  {28672, 2048, 11010048, 6},  {11264, 2048, 11010048, 5},
                  {11264, 10752, 11010048, 4}, {11264, 10752, 11010048, 3}};
    struct jvm jvm;
    launch(&jvm, 17, PARALLEL "-Xms48m -Xmx96m");
    keep_small_objects(&jvm, 15 * MIB);
    pause_after(&jvm, 1, COUNT_OF(logged) - 1);
    for (size_t i = 0; i < COUNT_OF(logged); i++) {
        assert_int_equal(jvm.pauses[i].after.eden.capacity, logged[i].eden_k * KIB);
        assert_int_equal(jvm.pauses[i].after.survivor.capacity, logged[i].from_k * KIB);
        assert_int_equal(jvm.pauses[i].desired_survivor_bytes, logged[i].desired);
        assert_int_equal(jvm.pauses[i].tenuring_threshold, logged[i].threshold);
    }
    quit(&jvm);
}

/* Young starts at 170 MiB, and each of its pauses takes 10 ms. */
static int64_t eden_m_after(const char *flags, int64_t ms_between_pauses)
{
    char all_flags[256];
    gclog_heap_config config;
    struct jvm jvm;
    snprintf(all_flags, sizeof all_flags,
             PARALLEL "-XX:InitialHeapSize=512m -Xmx1536m -XX:ParallelGCThreads=1 %s", flags);
    assert_int_equal(configure(&config, 21, all_flags, NULL), GCLOG_OK);
    config.costs = (gclog_costs){.young.fixed_ns = 10e6};
    launch_with(&jvm, config);
    int64_t eden = pause_after(&jvm, ms_between_pauses, 200)->after.eden.capacity;
    quit(&jvm);
    return eden / MIB;
}

static void eden_follows_the_first_goal_that_is_unmet(void **state)
{
    assert_int_equal(eden_m_after("-XX:GCTimeRatio=99", 900), 511);
    assert_in_range(eden_m_after("-XX:GCTimeRatio=99", 1100), 10, 50);
    assert_in_range(eden_m_after("-XX:GCTimeRatio=19", 200), 10, 50);
    assert_int_equal(eden_m_after("-XX:MaxGCPauseMillis=11", 100), 511);
    /* A step of 5% is rounded down to the alignment, so it ends below 10 MiB. */
    assert_int_equal(eden_m_after("-XX:MaxGCPauseMillis=9", 100), 9);
    assert_int_equal(eden_m_after("-XX:-UseAdaptiveSizePolicy", 100), 128);
}

static void eden_shrinks_for_footprint_until_a_step_is_below_the_alignment(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21,
           PARALLEL "-XX:InitialHeapSize=384m -XX:MinHeapSize=96m -Xmx384m -XX:GCTimeRatio=1");
    assert_int_equal(pause_after(&jvm, 100, 8)->after.eden.capacity, 90112 * KIB);
    assert_int_equal(pause_after(&jvm, 100, 8)->after.eden.capacity, 76800 * KIB);
    assert_int_equal(pause_after(&jvm, 100, 100)->after.eden.capacity, 36864 * KIB);
    quit(&jvm);

    /* With -Xms it has to keep the memory, and so lets eden have it. */
    launch(&jvm, 21, PARALLEL "-Xms384m -Xmx384m -XX:GCTimeRatio=1");
    assert_int_equal(pause_after(&jvm, 100, 100)->after.eden.capacity, 127 * MIB);
    quit(&jvm);
}

static void without_the_policy_the_threshold_and_the_ratio_hold(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, PARALLEL "-Xms96m -Xmx96m -XX:-UseAdaptiveSizePolicy -XX:SurvivorRatio=2");
    keep_small_objects(&jvm, 6 * MIB);
    const gclog_collection *pause = pause_after(&jvm, 1, 15);
    assert_int_equal(pause->after.survivor.capacity, 8 * MIB);
    assert_int_equal(pause->after.old.used, 0);
    assert_int_equal(churn_until_pause(&jvm)->promoted_bytes, 6 * MIB);
    quit(&jvm);
}

static const gclog_collection *leak_until_full_pause(struct jvm *jvm)
{
    do
        keep_small_objects(jvm, MIB);
    while (churn_until_pause(jvm)->kind != GCLOG_PAUSE_FULL);
    return from_last(jvm, 0);
}

static void a_full_collection_grows_old_until_jdk_21(void **state)
{
    static const char flags[] = PARALLEL "-Xms24m -Xmx96m -XX:MaxTenuringThreshold=0";
    struct jvm jvm;
    launch(&jvm, 17, flags);
    const gclog_collection *pause = leak_until_full_pause(&jvm);
    assert_int_equal(pause->cause, GCLOG_CAUSE_ERGONOMICS);
    assert_true(pause->before.eden.used > 0);
    assert_int_equal(pause->before.old.capacity, 16 * MIB);
    assert_true(pause->after.old.capacity > 20 * MIB);
    quit(&jvm);

    for (int64_t jdk = 21; jdk <= 25; jdk += 4) {
        launch(&jvm, jdk, flags);
        pause = leak_until_full_pause(&jvm);
        assert_int_equal(pause->cause,
                         jdk == 21 ? GCLOG_CAUSE_ERGONOMICS : GCLOG_CAUSE_ALLOCATION_FAILURE);
        assert_true(pause->before.old.used > 62 * MIB);
        quit(&jvm);
    }
}

static void up_to_jdk_11_the_full_collection_follows_a_young_one_at_once(void **state)
{
    struct jvm jvm;
    launch(&jvm, 11, PARALLEL "-Xms24m -Xmx96m -XX:MaxTenuringThreshold=0");
    const gclog_collection *pause = leak_until_full_pause(&jvm);
    assert_int_equal(pause->cause, GCLOG_CAUSE_ERGONOMICS);
    assert_int_equal(pause->before.eden.used, 0);
    assert_int_equal(pause->before.old.capacity, 16 * MIB);
    quit(&jvm);
}

static void survivors_that_old_cannot_take_stay_where_they_are(void **state)
{
    struct jvm jvm;
    launch(&jvm, 25, PARALLEL "-Xms32m -Xmx32m -Xmn24m");
    keep_small_objects(&jvm, 7 * MIB);
    gclog_heap_system_gc(jvm.heap);
    keep_small_objects(&jvm, 3 * MIB);
    churn_until_pause(&jvm);
    gclog_heap_system_gc(jvm.heap);
    assert_int_equal(from_last(&jvm, 0)->after.eden.used, 0);
    assert_int_equal(from_last(&jvm, 0)->after.survivor.used, 2 * MIB);
    quit(&jvm);
}

static void free_ratios_bound_old_after_a_full_collection(void **state)
{
    struct jvm jvm;
    launch(&jvm, 17, PARALLEL "-Xms24m -Xmx96m -XX:MaxTenuringThreshold=0 -XX:MaxHeapFreeRatio=20");
    gclog_usage old = leak_until_full_pause(&jvm)->after.old;
    assert_in_range(old.capacity, old.used * 5 / 4, old.used * 5 / 4 + alignment);
    quit(&jvm);
}

static void a_failed_promotion_is_followed_by_a_full_collection(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, PARALLEL "-Xms32m -Xmx32m -Xmn24m");
    keep_small_objects(&jvm, 14 * MIB);
    const gclog_collection *full = churn_until_pause(&jvm);
    assert_int_equal(jvm.pauses[0].flags, GCLOG_PROMOTION_FAILED | GCLOG_ESCALATED);
    assert_int_equal(jvm.pauses[0].after.eden.used, jvm.pauses[0].before.eden.used);
    assert_int_equal(full->cause, GCLOG_CAUSE_ERGONOMICS);
    assert_int_equal(full->after.old.used, 8 * MIB);
    assert_int_equal(full->after.eden.used, 6 * MIB);
    quit(&jvm);
}

/* A letter for each pause so far: Y, F, or L for a full one that is the last resort. */
static void assert_pauses(const struct jvm *jvm, const char *expected)
{
    char letters[MAX_PAUSES + 1] = "";
    for (size_t i = 0; i < jvm->pause_count && i < MAX_PAUSES; i++)
        letters[i] = "YFL"[(jvm->pauses[i].kind == GCLOG_PAUSE_FULL) +
                           !!(jvm->pauses[i].flags & GCLOG_LAST_RESORT)];
    assert_string_equal(letters, expected);
}

static void a_young_pause_precedes_each_full_one_until_jdk_25(void **state)
{
    static const struct {
        int64_t jdk;
        const char *flags, *requested, *oversized;
    } cases[] = {{21, PARALLEL "-Xmx64m", "YFYF", "YYFYL"},
                 {21, PARALLEL "-Xmx64m -XX:-ScavengeBeforeFullGC", "FF", "YFL"},
                 {25, PARALLEL "-Xmx64m", "FF", "FL"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct jvm jvm;
        launch(&jvm, cases[i].jdk, cases[i].flags);
        gclog_heap_system_gc(jvm.heap);
        assert_true(gclog_heap_load_classes(jvm.heap, 24 * MIB));
        assert_pauses(&jvm, cases[i].requested);
        assert_int_equal(jvm.pauses[0].cause, GCLOG_CAUSE_SYSTEM_GC);
        assert_int_equal(from_last(&jvm, 0)->cause, GCLOG_CAUSE_METADATA);
        jvm.pause_count = 0;
        assert_int_equal(keep(&jvm, 100 * MIB), -1);
        assert_pauses(&jvm, cases[i].oversized);
        quit(&jvm);
    }
}

static void half_of_eden_goes_to_old_without_a_pause(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, PARALLEL "-Xms96m -Xmx96m");
    assert_true(gclog_object_describe(gclog_handle_get(jvm.heap, keep(&jvm, 13 * MIB))).young);
    assert_false(gclog_object_describe(gclog_handle_get(jvm.heap, keep(&jvm, 12 * MIB))).young);
    assert_int_equal(jvm.pause_count, 0);
    assert_true(gclog_object_describe(gclog_handle_get(jvm.heap, keep(&jvm, 23 * MIB / 2))).young);
    assert_int_equal(jvm.pause_count, 1);
    quit(&jvm);
}

static void a_dense_prefix_keeps_its_garbage_unless_system_gc_asks(void **state)
{
    for (int64_t jdk = 21; jdk <= 25; jdk += 4) {
        struct jvm jvm;
        launch(&jvm, jdk, PARALLEL "-Xms96m -Xmx96m");
        int speck = keep(&jvm, 64 * KIB);
        gclog_heap_system_gc(jvm.heap);
        keep(&jvm, 10 * MIB);
        gclog_heap_system_gc(jvm.heap);
        int lump = keep(&jvm, 10 * MIB);
        gclog_heap_system_gc(jvm.heap);
        gclog_handle_free(jvm.heap, speck);
        gclog_handle_free(jvm.heap, lump);
        gclog_heap_load_classes(jvm.heap, 24 * MIB);
        assert_int_equal(from_last(&jvm, 0)->after.old.used, 10 * MIB + 64 * KIB);
        gclog_heap_system_gc(jvm.heap);
        assert_int_equal(from_last(&jvm, 0)->after.old.used, 10 * MIB);
        quit(&jvm);
    }
}

static gclog_heap_totals end_of_slow_leak(const char *flags)
{
    const gclog_stream streams[] = {
        {.bytes_per_s = 20 * MIB, .min_size = 64, .max_size = 64},
        {.bytes_per_s = 100 * KIB, .min_size = 64, .max_size = 64, .life_ns = GCLOG_FOREVER}};
    gclog_workload workload = {
        .duration_ns = 3600 * NS_PER_S, .streams = streams, .stream_count = COUNT_OF(streams)};
    gclog_heap_config config;
    gclog_heap_totals totals;
    assert_int_equal(configure(&config, 17, flags, NULL), GCLOG_OK);
    assert_int_equal(gclog_simulate(&totals, &config, &workload, NULL, NULL, NULL), GCLOG_OK);
    assert_int_equal(totals.exhausted, GCLOG_MEMORY_HEAP);
    return totals;
}

static void the_overhead_limit_ends_a_slow_leak_early(void **state)
{
    gclog_heap_totals off = end_of_slow_leak(PARALLEL "-Xms64m -Xmx64m -XX:-UseGCOverheadLimit");
    gclog_heap_totals usual = end_of_slow_leak(PARALLEL "-Xms64m -Xmx64m");
    gclog_heap_totals strict =
        end_of_slow_leak(PARALLEL "-Xms64m -Xmx64m -XX:GCTimeLimit=20 -XX:GCHeapFreeLimit=20");
    assert_false(off.overhead_limit_exceeded);
    assert_true(usual.overhead_limit_exceeded && strict.overhead_limit_exceeded);
    assert_true(strict.exhausted_ns < usual.exhausted_ns && usual.exhausted_ns < off.exhausted_ns);
    /* It is a part of the size policy. */
    assert_false(end_of_slow_leak(PARALLEL "-Xms64m -Xmx64m -XX:-UseAdaptiveSizePolicy")
                     .overhead_limit_exceeded);
}

static bool check_layout(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    if (event->type != GCLOG_HEAP_COLLECTED)
        return true;
    const gclog_heap_config *config = gclog_heap_resolved_config(heap);
    const gclog_heap_state *after = &event->collection->after;
    bool from_first = after->survivor.address < after->spare_survivor.address;
    const gclog_usage spaces[] = {after->old, after->eden,
                                  from_first ? after->survivor : after->spare_survivor,
                                  from_first ? after->spare_survivor : after->survivor};
    int64_t end = after->heap.address;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        assert_true(spaces[i].address >= end && spaces[i].used <= spaces[i].capacity);
        assert_true(spaces[i].capacity > 0 && spaces[i].capacity % alignment == 0);
        end = spaces[i].address + spaces[i].capacity;
    }
    assert_true(end <= after->eden.address + after->young_committed);
    assert_in_range(after->young_committed, config->sizing.young_min_bytes,
                    config->young_max_bytes);
    assert_in_range(after->young_committed + after->old.capacity, config->heap_min_bytes,
                    config->heap_max_bytes);
    assert_in_range(event->collection->tenuring_threshold, 0, config->max_tenuring_threshold);
    return ++*(int *)context % 1000 != 0;
}

static void spaces_never_overlap_or_leave_their_limits(void **state)
{
    static const char *const extras[] = {"-XX:GCTimeRatio=4",
                                         "-XX:MaxGCPauseMillis=1",
                                         "-XX:NewRatio=1",
                                         "-XX:NewRatio=20",
                                         "-XX:SurvivorRatio=1",
                                         "-XX:InitialSurvivorRatio=100",
                                         "-XX:MaxHeapFreeRatio=0",
                                         "-XX:MinHeapFreeRatio=100",
                                         "-XX:AdaptiveSizePolicyWeight=100",
                                         "-Xmn1m",
                                         "-Xmn1g",
                                         "-XX:MaxTenuringThreshold=0",
                                         "-XX:MaxTenuringThreshold=16",
                                         "-XX:+UseAdaptiveSizePolicyWithSystemGC",
                                         "-XX:-UseAdaptiveSizePolicy"};
    static const int64_t jdks[] = {8, 11, 17, 21, 25};
    for (uint64_t seed = 0; seed < 120; seed++) {
        uint64_t random = seed;
        int64_t heap_m = random_between(&random, 2, 48) * 2;
        char flags[256];
        snprintf(flags, sizeof flags, PARALLEL "-Xmx%dm -Xms%dm %s", (int)heap_m,
                 (int)random_between(&random, 1, heap_m), extras[seed % COUNT_OF(extras)]);
        gclog_heap_config config;
        assert_int_equal(
            configure(&config, jdks[random_next(&random) % COUNT_OF(jdks)], flags, NULL), 0);
        double rate = (double)(heap_m * MIB);
        const gclog_stream streams[] = {{.bytes_per_s = rate * random_fraction(&random) + KIB,
                                         .min_size = 16,
                                         .max_size = 4096},
                                        {.bytes_per_s = rate / 4,
                                         .min_size = 512,
                                         .max_size = 512,
                                         .life_ns = random_between(&random, 1, 3000) * NS_PER_MS,
                                         .period_ns = 20 * NS_PER_S,
                                         .swing = 1},
                                        {.bytes_per_s = rate / 50,
                                         .min_size = KIB,
                                         .max_size = heap_m * MIB / 5,
                                         .life_ns = NS_PER_S}};
        gclog_workload workload = {.duration_ns = 60 * NS_PER_S,
                                   .system_gc_every_ns = 17 * NS_PER_S,
                                   .streams = streams,
                                   .stream_count = COUNT_OF(streams)};
        gclog_heap_totals totals;
        int pauses = 0;
        gclog_status status =
            gclog_simulate(&totals, &config, &workload, check_layout, &pauses, NULL);
        assert_true((status == GCLOG_OK || status == GCLOG_STOPPED) && pauses > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_lies_below_eden_and_the_survivors),
        cmocka_unit_test(the_first_collections_size_young_as_the_jvm_did),
        cmocka_unit_test(eden_follows_the_first_goal_that_is_unmet),
        cmocka_unit_test(eden_shrinks_for_footprint_until_a_step_is_below_the_alignment),
        cmocka_unit_test(without_the_policy_the_threshold_and_the_ratio_hold),
        cmocka_unit_test(a_full_collection_grows_old_until_jdk_21),
        cmocka_unit_test(up_to_jdk_11_the_full_collection_follows_a_young_one_at_once),
        cmocka_unit_test(survivors_that_old_cannot_take_stay_where_they_are),
        cmocka_unit_test(free_ratios_bound_old_after_a_full_collection),
        cmocka_unit_test(a_failed_promotion_is_followed_by_a_full_collection),
        cmocka_unit_test(a_young_pause_precedes_each_full_one_until_jdk_25),
        cmocka_unit_test(half_of_eden_goes_to_old_without_a_pause),
        cmocka_unit_test(a_dense_prefix_keeps_its_garbage_unless_system_gc_asks),
        cmocka_unit_test(the_overhead_limit_ends_a_slow_leak_early),
        cmocka_unit_test(spaces_never_overlap_or_leave_their_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
