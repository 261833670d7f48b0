/* G1 between -Xms and -Xmx. The expected sizes follow from the rules that real JVMs log. */
#include "support/support.h"

#include <gclog/collector.h>

#include <stdio.h>
#include <string.h>

struct g1_run {
    gclog_heap *heap;
    int bytes; /* The type of byte[]. */
    gclog_collection last;
    int64_t pause_count, periodic_count, periodic_start_ns;
};

static bool note_pause(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct g1_run *run = context;
    if (event->type != GCLOG_HEAP_COLLECTED)
        return true;
    run->last = *event->collection;
    run->pause_count++;
    if (run->last.cause == GCLOG_CAUSE_PERIODIC && run->periodic_count++ == 0)
        run->periodic_start_ns = event->start_ns;
    return true;
}

/* Every young pause takes 10 ms. */
static void launch(struct g1_run *run, int64_t jdk, const char *flags)
{
    char copy[256], *rest = copy;
    gclog_heap_config config;
    snprintf(copy, sizeof copy, "-XX:+UseG1GC %s", flags);
    gclog_heap_config_init(&config, jdk);
    for (const char *flag; (flag = strsep(&rest, " "));)
        assert_int_equal(gclog_heap_config_apply(&config, flag, &(bool){false}, NULL), GCLOG_OK);
    config.archived_objects = false;
    config.costs.noise = 0;
    config.costs.young = (gclog_cost){.fixed_ns = 10e6};
    *run = (struct g1_run){0};
    assert_int_equal(gclog_heap_new(&run->heap, &config, note_pause, run, NULL), GCLOG_OK);
    run->bytes = gclog_heap_define_array(run->heap, "[B", GCLOG_FIELD_BYTE);
}

static void quit(struct g1_run *run)
{
    assert_int_equal(gclog_heap_verify(run->heap, NULL), GCLOG_OK);
    gclog_heap_free(run->heap);
}

static int64_t committed_m(const struct g1_run *run)
{
    return gclog_heap_measure(run->heap).heap.capacity / MIB;
}

static void pause_after(struct g1_run *run, int64_t ms, int times)
{
    while (times-- > 0) {
        gclog_heap_run(run->heap, ms * NS_PER_MS);
        for (int64_t before = run->pause_count; run->pause_count == before;)
            gclog_heap_allocate_garbage(run->heap, run->bytes, KIB, 64);
    }
}

static int keep_array(struct g1_run *run, uint32_t length)
{
    gclog_object *array = gclog_heap_allocate(run->heap, run->bytes, length);
    int handle = gclog_handle_new(run->heap);
    gclog_handle_set(run->heap, handle, array);
    return handle;
}

static void four_costly_pauses_make_the_fifth_grow_the_heap(void **state)
{
    struct g1_run run;
    launch(&run, 21, "-Xms16m -Xmx256m");
    pause_after(&run, 1, 4);
    assert_int_equal(committed_m(&run), 16);
    pause_after(&run, 1, 1);
    assert_int_equal(committed_m(&run), 48);
    quit(&run);
}

static void a_slight_excess_grows_it_by_a_fifth_of_a_step(void **state)
{
    struct g1_run run;
    launch(&run, 17, "-Xms20m -Xmx1g");
    pause_after(&run, 700, 5);
    assert_int_equal(committed_m(&run), 24);
    quit(&run);
}

static void pauses_within_gc_time_ratio_leave_it_alone(void **state)
{
    struct g1_run run;
    launch(&run, 25, "-Xms32m -Xmx48m");
    pause_after(&run, 300, 12);
    assert_int_equal(committed_m(&run), 32);
    quit(&run);
    launch(&run, 25, "-Xms32m -Xmx48m -XX:GCTimeRatio=99");
    pause_after(&run, 300, 12);
    assert_true(committed_m(&run) > 32);
    quit(&run);
}

static void a_humongous_object_commits_what_it_needs(void **state)
{
    struct g1_run run;
    launch(&run, 21, "-Xms16m -Xmx256m -XX:InitiatingHeapOccupancyPercent=100");
    keep_array(&run, 40 * MIB);
    assert_int_equal(committed_m(&run), 41);
    quit(&run);
}

static void a_full_collection_keeps_the_free_ratios(void **state)
{
    struct g1_run run;
    launch(&run, 21, "-Xms16m -Xmx256m");
    keep_array(&run, 12 * MIB - KIB);
    int large = keep_array(&run, 48 * MIB - KIB);
    gclog_heap_system_gc(run.heap);
    assert_int_equal(committed_m(&run), 100);
    gclog_handle_free(run.heap, large);
    gclog_heap_system_gc(run.heap);
    assert_int_equal(committed_m(&run), 40);
    quit(&run);
}

static void an_idle_heap_is_collected_periodically_and_shrinks(void **state)
{
    static const char *const flags[] = {
        "-Xms16m -Xmx256m -XX:G1PeriodicGCInterval=60000",
        "-Xms16m -Xmx256m -XX:G1PeriodicGCInterval=60000 -XX:-G1PeriodicGCInvokesConcurrent"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct g1_run run;
        launch(&run, 21, flags[i]);
        pause_after(&run, 1, 5);
        gclog_heap_run(run.heap, 250 * NS_PER_S);
        /* The look at 60 s comes too soon after the last pause. */
        assert_int_equal(run.periodic_start_ns / NS_PER_S, 120);
        assert_int_equal(run.periodic_count, 3);
        assert_int_equal(run.last.kind, i == 0 ? GCLOG_PAUSE_CLEANUP : GCLOG_PAUSE_FULL);
        assert_int_equal(committed_m(&run), 16);
        quit(&run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_costly_pauses_make_the_fifth_grow_the_heap),
        cmocka_unit_test(a_slight_excess_grows_it_by_a_fifth_of_a_step),
        cmocka_unit_test(pauses_within_gc_time_ratio_leave_it_alone),
        cmocka_unit_test(a_humongous_object_commits_what_it_needs),
        cmocka_unit_test(a_full_collection_keeps_the_free_ratios),
        cmocka_unit_test(an_idle_heap_is_collected_periodically_and_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
