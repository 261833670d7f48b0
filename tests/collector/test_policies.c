/* Sizes and decisions for which real JVMs give the expected values. */
#include "support/simulated_jvm.h"

#include <string.h>

static void fields_go_by_falling_size_and_fill_the_gap(void **state)
{
    static const gclog_field_kind fields[] = {GCLOG_FIELD_BYTE, GCLOG_FIELD_LONG,
                                              GCLOG_FIELD_REFERENCE, GCLOG_FIELD_INT,
                                              GCLOG_FIELD_SHORT};
    static const int64_t offsets[] = {26, 16, 28, 12, 24};
    struct jvm jvm;
    launch(&jvm, 21, "-Xmx32m");
    int type = gclog_heap_define_class(jvm.heap, "Mixed", fields, COUNT_OF(fields));
    gclog_object *object = gclog_heap_allocate(jvm.heap, type, 0);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        assert_int_equal(gclog_heap_field_offset(jvm.heap, type, i), offsets[i]);
    assert_int_equal(gclog_object_describe(object).size, 32);
    gclog_object_set(jvm.heap, object, 4, 0x12345);
    assert_int_equal(gclog_object_get(jvm.heap, object, 4), 0x2345);
    assert_int_equal(gclog_object_get(jvm.heap, object, 0), 0);
    quit(&jvm);
}

static void each_thread_bumps_its_own_buffer(void **state)
{
    struct jvm jvm;
    int64_t addresses[4];
    launch(&jvm, 21, "-XX:+UseSerialGC -Xms32m -Xmx32m");
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        gclog_heap_switch_thread(jvm.heap, i % 2);
        addresses[i] = gclog_object_describe(gclog_heap_allocate(jvm.heap, jvm.bytes, 5)).address;
    }
    assert_int_equal(addresses[2], addresses[0] + 24);
    assert_int_equal(addresses[3], addresses[1] + 24);
    assert_int_equal(addresses[1] - addresses[0], 8704 * KIB / 50 / 8 * 8);
    quit(&jvm);
}

static void serial_divides_its_heap_as_the_jvm_does(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, "-XX:+UseSerialGC -Xms32m -Xmx32m");
    gclog_heap_state heap = gclog_heap_measure(jvm.heap);
    assert_int_equal(heap.eden.capacity, 8704 * KIB);
    assert_int_equal(heap.survivor.capacity, 1088 * KIB);
    assert_int_equal(heap.old.capacity, 21888 * KIB);
    assert_int_equal(heap.heap.capacity / MIB, 30);
    quit(&jvm);
}

static void the_sixteenth_collection_promotes(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, "-XX:+UseSerialGC -Xms32m -Xmx32m");
    int handle = keep(&jvm, KIB);
    for (int age = 1; age <= 15; age++) {
        assert_int_equal(churn_until_pause(&jvm)->age_bytes[age - 1], KIB);
        assert_int_equal(gclog_object_describe(gclog_handle_get(jvm.heap, handle)).age, age);
    }
    assert_int_equal(churn_until_pause(&jvm)->promoted_bytes, KIB);
    assert_false(gclog_object_describe(gclog_handle_get(jvm.heap, handle)).young);
    quit(&jvm);
}

static void a_full_survivor_overflows_and_lowers_the_threshold(void **state)
{
    struct jvm jvm;
    int64_t count = 3000;
    launch(&jvm, 21, "-XX:+UseSerialGC -Xms32m -Xmx32m");
    int handle = gclog_handle_new(jvm.heap);
    gclog_handle_set(jvm.heap, handle, gclog_heap_allocate_crowd(jvm.heap, jvm.bytes, KIB, &count));
    const gclog_collection *pause = churn_until_pause(&jvm);
    assert_int_equal(pause->after.survivor.used, 1088 * KIB);
    assert_int_equal(pause->promoted_bytes, (3000 - 1088) * KIB);
    assert_int_equal(pause->desired_survivor_bytes, 557056);
    assert_int_equal(pause->tenuring_threshold, 1);
    quit(&jvm);
}

static void serial_grows_both_generations_on_demand(void **state)
{
    struct jvm jvm;
    launch(&jvm, 17, "-XX:+UseSerialGC -Xms16m -Xmx48m");
    assert_int_equal(gclog_heap_measure(jvm.heap).eden.capacity, 4416 * KIB);
    for (int i = 0; i < 100; i++)
        keep(&jvm, 256 * KIB);
    gclog_heap_system_gc(jvm.heap);
    assert_int_equal(from_last(&jvm, 0)->after.old.capacity, 32768 * KIB);
    assert_int_equal(from_last(&jvm, 0)->after.eden.capacity, 13184 * KIB);
    quit(&jvm);
}

static void an_oversized_request_tries_everything_first(void **state)
{
    static const char *const collectors[] = {"-XX:+UseSerialGC -Xmx32m", "-XX:+UseG1GC -Xmx32m"};
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        struct jvm jvm;
        launch(&jvm, 21, collectors[i]);
        assert_int_equal(keep(&jvm, 40 * MIB), -1);
        assert_int_equal(from_last(&jvm, 2)->kind, GCLOG_PAUSE_YOUNG);
        assert_int_equal(from_last(&jvm, 1)->kind, GCLOG_PAUSE_FULL);
        assert_int_equal(from_last(&jvm, 0)->flags, GCLOG_LAST_RESORT);
        assert_int_equal(gclog_heap_running_totals(jvm.heap)->exhausted, GCLOG_MEMORY_HEAP);
        assert_true(keep(&jvm, KIB) >= 0);
        quit(&jvm);
    }
}

static int64_t humongous_regions_for(int64_t jdk, const char *flags, uint32_t length)
{
    struct jvm jvm;
    launch(&jvm, jdk, flags);
    assert_non_null(gclog_heap_allocate(jvm.heap, jvm.bytes, length));
    int64_t regions = gclog_heap_measure(jvm.heap).humongous.regions;
    quit(&jvm);
    return regions;
}

static void humongous_is_strictly_over_half_a_region(void **state)
{
    assert_int_equal(humongous_regions_for(21, "-Xmx64m", 524272), 0);
    assert_int_equal(humongous_regions_for(21, "-Xmx64m", 524273), 1);
    assert_int_equal(humongous_regions_for(21, "-Xmx64m", 2000000), 2);
    assert_int_equal(humongous_regions_for(21, "-Xmx64m", 2097152), 3);
    assert_int_equal(humongous_regions_for(25, "-Xmx64m -XX:+UseCompactObjectHeaders", 524276), 0);
    assert_int_equal(humongous_regions_for(25, "-Xmx64m -XX:+UseCompactObjectHeaders", 524277), 1);
}

static int64_t regions_left_by_young_pause(const char *flags, gclog_field_kind element)
{
    struct jvm jvm;
    launch(&jvm, 17, flags);
    gclog_heap_allocate(jvm.heap, gclog_heap_define_array(jvm.heap, "array", element), 200000);
    int64_t regions = churn_until_pause(&jvm)->after.humongous.regions;
    quit(&jvm);
    return regions;
}

static void only_primitive_arrays_are_reclaimed_eagerly(void **state)
{
    assert_int_equal(regions_left_by_young_pause("-Xmx64m", GCLOG_FIELD_INT), 0);
    assert_int_equal(regions_left_by_young_pause("-Xmx64m", GCLOG_FIELD_REFERENCE), 1);
    assert_int_equal(regions_left_by_young_pause("-Xmx64m -XX:+UnlockExperimentalVMOptions "
                                                 "-XX:-G1EagerReclaimHumongousObjects",
                                                 GCLOG_FIELD_INT),
                     1);
}

static bool survives_fragmentation(int64_t jdk)
{
    struct jvm jvm;
    int handles[28];
    launch(&jvm, jdk, "-Xms32m -Xmx32m");
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        handles[i] = keep(&jvm, 900000);
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (i % 4 != 0)
            gclog_handle_free(jvm.heap, handles[i]);
    bool survived = keep(&jvm, 10 * MIB) >= 0;
    quit(&jvm);
    return survived;
}

static void the_last_resort_moves_humongous_objects_since_jdk_21(void **state)
{
    assert_false(survives_fragmentation(17));
    assert_true(survives_fragmentation(21));
}

static void metaspace_collects_at_its_threshold_and_fails_at_its_limit(void **state)
{
    struct jvm jvm;
    launch(&jvm, 21, "-XX:+UseSerialGC -XX:MaxMetaspaceSize=64m");
    assert_false(gclog_heap_load_classes(jvm.heap, 100 * MIB));
    static const int64_t committed_k[] = {21504, 35840, 59776, 65536, 65536};
    assert_int_equal(jvm.pause_count, COUNT_OF(committed_k));
    for (size_t i = 0; i < COUNT_OF(committed_k); i++)
        assert_int_equal(jvm.pauses[i].before.metaspace.capacity, committed_k[i] * KIB);
    assert_int_equal(from_last(&jvm, 0)->cause, GCLOG_CAUSE_METADATA_LAST_RESORT);
    assert_int_equal(gclog_heap_running_totals(jvm.heap)->exhausted, GCLOG_MEMORY_METASPACE);
    quit(&jvm);

    launch(&jvm, 21, "-XX:CompressedClassSpaceSize=2m");
    assert_false(gclog_heap_load_classes(jvm.heap, 100 * MIB));
    assert_int_equal(gclog_heap_running_totals(jvm.heap)->exhausted, GCLOG_MEMORY_CLASS_SPACE);
    quit(&jvm);
}

static void the_chunk_collector_collects_at_its_ceiling_and_then_raises_it(void **state)
{
    struct jvm jvm;
    gclog_heap_config config;
    gclog_heap_config_init(&config, 21);
    config.collector = GCLOG_CHUNK;
    launch_with(&jvm, config);
    jvm.bytes = gclog_heap_define_class(jvm.heap, "POINT", NULL, 0);
    /* Two of these fit in a chunk, and 32 chunks under the first ceiling. */
    int first = keep(&jvm, 4000);
    int64_t address = gclog_object_describe(gclog_handle_get(jvm.heap, first)).address;
    for (int i = 1; i < 64; i++)
        keep(&jvm, 4000);
    assert_int_equal(jvm.pause_count, 0);
    keep(&jvm, 4000);
    gclog_heap_system_gc(jvm.heap);
    assert_int_equal(jvm.pause_count, 2);
    assert_int_equal(jvm.pauses[0].chunks.fixed_ceiling, 32);
    assert_int_equal(jvm.pauses[1].chunks.fixed_ceiling, 64);
    assert_int_equal(jvm.pauses[1].chunks.fixed_chunks, 33);
    assert_int_equal(gclog_object_describe(gclog_handle_get(jvm.heap, first)).address, address);

    /* The free list goes before the store's last slot. */
    gclog_handle_free(jvm.heap, first);
    gclog_heap_system_gc(jvm.heap);
    assert_int_equal(from_last(&jvm, 0)->census_after[jvm.bytes].last_freed.objects, 1);
    assert_int_equal(from_last(&jvm, 0)->census_after[jvm.bytes].store_left, 1);
    int reused = keep(&jvm, 4000);
    assert_int_equal(gclog_object_describe(gclog_handle_get(jvm.heap, reused)).address, address);
    quit(&jvm);
}

static void ergonomics_choose_the_jvms_sizes(void **state)
{
    static const struct {
        const char *flags;
        int64_t heap_m, region_m;
    } cases[] = {
        {"-Xmx33m", 34, 1},
        {"-Xms64m -Xmx8g", 8192, 4},
        {"-Xms3g -Xmx3g", 3072, 2},
        {"-Xmx1t", 1048576, 32},
        {"-Xmx1g -XX:G1HeapRegionSize=3m", 1024, 4},
        {"-XX:MaxRAM=8g -XX:MaxRAMPercentage=62.5", 5120, 4},
        {"-XX:ActiveProcessorCount=1", 4096, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gclog_heap_config config;
        assert_int_equal(configure(&config, 21, cases[i].flags, NULL), GCLOG_OK);
        assert_int_equal(config.heap_max_bytes, cases[i].heap_m * MIB);
        assert_int_equal(config.region_bytes, cases[i].region_m * MIB);
    }
}

static void what_the_jvm_refuses_is_refused(void **state)
{
    static const struct {
        int64_t jdk;
        const char *flags, *message;
    } cases[] = {
        {21, "-Xmx1.5g", "whole number"},
        {21, "-Xmx512mb", "whole number"},
        {21, "-Xmx1m", "too small"},
        {21, "-Xms2g -Xmx1g", "larger than"},
        {21, "-XX:MaxTenuringThreshold=17", "0 to 16"},
        {21, "-XX:+UseParallelGC -XX:InitialTenuringThreshold=7 -XX:MaxTenuringThreshold=6",
         "is above"},
        {21, "-XX:+UseSerialGC -XX:MaxHeapFreeRatio=20", "is above"},
        {21, "-XX:+UseParallelGC -XX:MinSurvivorRatio=2", "3 to"},
        {21, "-XX:G1ReservePercent=51", "0 to 50"},
        {17, "-XX:G1HeapRegionSize=64m", "at most 32m"},
        {21, "-XX:+UseG1GC -XX:+UseSerialGC", "multiple"},
        {21, "-XX:+UseG1Gc", "no such option"},
        {17, "-XX:+PrintGCDateStamps", "no such option"},
        {21, "-XX:+UnlockExperimentalVMOptions -XX:-G1EagerReclaimHumongousObjects", "no such"},
        {21, "-XX:G1NewSizePercent=10", "UnlockExperimental"},
        {21, "-XX:AlwaysPreTouch", "-XX:+AlwaysPreTouch"},
        {21, "-XX:+NewRatio", "NewRatio=VALUE"},
        {21, "-Xmax4g", "no such option"},
        {21, "-XX:+UseShenandoahGC", "only Serial"},
        {21, "-XX:+UseZGC", "add -XX:+ZGenerational"},
        {17, "-XX:+UseZGC", "which JDK 17 lacks"},
        {25, "-XX:+UseZGC -Xmx1g -XX:SoftMaxHeapSize=2g", "SoftMaxHeapSize"},
        {21, "-Xmx1t -XX:G1HeapRegionSize=1m", "the limit is"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gclog_heap_config config;
        gclog_error error = {""};
        assert_int_not_equal(configure(&config, cases[i].jdk, cases[i].flags, &error), GCLOG_OK);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_go_by_falling_size_and_fill_the_gap),
        cmocka_unit_test(each_thread_bumps_its_own_buffer),
        cmocka_unit_test(serial_divides_its_heap_as_the_jvm_does),
        cmocka_unit_test(the_sixteenth_collection_promotes),
        cmocka_unit_test(a_full_survivor_overflows_and_lowers_the_threshold),
        cmocka_unit_test(serial_grows_both_generations_on_demand),
        cmocka_unit_test(an_oversized_request_tries_everything_first),
        cmocka_unit_test(humongous_is_strictly_over_half_a_region),
        cmocka_unit_test(only_primitive_arrays_are_reclaimed_eagerly),
        cmocka_unit_test(the_last_resort_moves_humongous_objects_since_jdk_21),
        cmocka_unit_test(metaspace_collects_at_its_threshold_and_fails_at_its_limit),
        cmocka_unit_test(the_chunk_collector_collects_at_its_ceiling_and_then_raises_it),
        cmocka_unit_test(ergonomics_choose_the_jvms_sizes),
        cmocka_unit_test(what_the_jvm_refuses_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
