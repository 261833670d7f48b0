/* A workload allocates what it says, keeps it for as long as it says, and leaves a sound heap. */
#include "support/reports.h"

#include "simulator/heap/heap.h"

#include <gclog/generate.h>

#include <stdlib.h>

enum {
    MAX_STREAMS = 600
};

struct run {
    gclog_heap_config config;
    gclog_workload workload;
    gclog_stream streams[MAX_STREAMS];
    gclog_load loads[2];
    gclog_heap *heap;
};

static int prepare(void **state)
{
    struct run *run = *state = test_calloc(1, sizeof *run);
    gclog_heap_config_init(&run->config, 21);
    run->config.generational = true;
    run->config.heap_initial_bytes = run->config.heap_max_bytes = 256 * MIB;
    run->workload = (gclog_workload){.duration_ns = 100 * NS_PER_S, .streams = run->streams};
    return 0;
}

static int clear(void **state)
{
    gclog_heap_free(((struct run *)*state)->heap);
    test_free(*state);
    return 0;
}

static void add(struct run *run, const char *text)
{
    assert_int_equal(gclog_stream_parse(&run->streams[run->workload.stream_count++], text, NULL),
                     0);
}

static bool verify_often(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    gclog_error error;
    if (event->type == GCLOG_HEAP_COLLECTED && event->gc_id % 16 == 0 &&
        gclog_heap_verify(heap, &error) != GCLOG_OK)
        fail_msg("after collection %d: %s", (int)event->gc_id, error.message);
    return true;
}

static const gclog_heap_totals *go(struct run *run)
{
    gclog_heap_free(run->heap);
    assert_int_equal(gclog_heap_new(&run->heap, &run->config, verify_often, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_workload_run(&run->workload, run->heap, NULL), GCLOG_OK);
    assert_int_equal(gclog_heap_verify(run->heap, NULL), GCLOG_OK);
    return gclog_heap_running_totals(run->heap);
}

static gclog_type_census row_of(struct run *run, const char *name)
{
    size_t count;
    const gclog_type_census *row = gclog_heap_census(run->heap, &count);
    while (count > 1 && strcmp(row->name, name) != 0) {
        row++;
        count--;
    }
    assert_string_equal(row->name, name);
    return *row;
}

static void streams_keep_their_rates_and_lifetimes(void **state)
{
    static const gclog_collector collectors[] = {GCLOG_SERIAL, GCLOG_G1, GCLOG_CHUNK};
    struct run *run = *state;
    add(run, "rate=2m,size=16..4096,type=Churn");
    add(run, "rate=1m,size=64,life=20s,type=Session");
    add(run, "rate=100k,size=32,life=forever,from=10s,until=60s,type=Leak");
    add(run, "every=7s,size=3m,life=forever,type=[J");
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        run->config.collector = collectors[i];
        assert_int_equal(go(run)->exhausted, GCLOG_MEMORY_NONE);
        assert_near(row_of(run, "Churn").created.bytes, 200 * MB, 1 * MB);
        assert_near(row_of(run, "Churn").live.bytes, 0, 0.1 * MB);
        assert_near(row_of(run, "Session").created.bytes, 100 * MB, 0.5 * MB);
        assert_near(row_of(run, "Session").live.bytes, 20 * MB, 1 * MB);
        assert_near(row_of(run, "Leak").live.objects, 160000, 1);
        assert_int_equal(row_of(run, "Leak").freed.objects, 0);
        assert_int_equal(row_of(run, "[J").live.objects, 14);
    }
}

static void short_lives_survive_in_proportion(void **state)
{
    struct run *run = *state;
    run->config.collector = GCLOG_SERIAL;
    run->config.max_tenuring_threshold = 0;
    add(run, "rate=100m,size=128,life=10ms");
    const gclog_heap_totals *totals = go(run);
    assert_near((double)totals->promoted_bytes / (double)totals->young_count, 1 * MB, 0.05 * MB);
}

static void hundreds_of_pieces_add_up(void **state)
{
    struct run *run = *state;
    for (int i = 0; i < MAX_STREAMS; i++) {
        add(run, "rate=1m,size=64,life=1s,type=Piece");
        run->streams[i].bytes_per_s *= 1 + i % 3;
        run->streams[i].from_ns = (MAX_STREAMS - i) * 100 * NS_PER_MS;
        run->streams[i].until_ns = run->streams[i].from_ns + 100 * NS_PER_MS;
    }
    go(run);
    assert_near(row_of(run, "Piece").created.bytes, 120 * MB, 0.1 * MB);
    assert_int_equal(row_of(run, "Piece").live.bytes, 0);
}

static void a_wave_starts_at_its_lowest(void **state)
{
    struct run *run = *state;
    add(run, "rate=10m,period=400s,swing=50%,type=Wave");
    go(run);
    assert_near(row_of(run, "Wave").created.bytes, 10 * MB * (100 - 0.5 * 400 / (2 * M_PI)), MB);
}

static void add_load(struct run *run, const char *text)
{
    run->workload.loads = run->loads;
    assert_int_equal(gclog_load_parse(&run->loads[run->workload.load_count++], text, NULL), 0);
}

static void loads_scale_every_stream_that_follows_them(void **state)
{
    static const struct {
        const char *first, *second;
        double seconds_of_work, within;
    } cases[] = {
        {"step,from=40s,level=300%", NULL, 220, 0.2},
        {"step,from=40s,for=10s,level=0%", NULL, 90, 0.2},
        {"step,from=10s,every=20s,for=5s,until=60s,level=200%", NULL, 115, 0.2},
        {"ramp,from=20s,until=60s,level=300%", NULL, 220, 0.2},
        {"wave,period=400s,swing=50%", NULL, 100 - 0.5 * 400 / (2 * M_PI), 0.2},
        {"burst,every=1s,for=100ms", NULL, 130, 3},
        {"lull,every=1s,for=500ms", NULL, 55, 4},
        {"noise,every=1s,swing=50%", NULL, 100, 8},
        {"step,level=200%", "step,from=50s,level=200%", 300, 0.3},
    };
    struct run *run = *state;
    add(run, "rate=1m,type=Churn");
    add(run, "rate=100k,size=64,life=forever,type=Leak");
    add(run, "rate=1m,follows=clock,type=Timer");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run->workload.load_count = 0;
        add_load(run, cases[i].first);
        if (cases[i].second)
            add_load(run, cases[i].second);
        go(run);
        double work = (double)row_of(run, "Churn").created.bytes / MB;
        assert_near(work, cases[i].seconds_of_work, cases[i].within);
        assert_near((double)row_of(run, "Leak").live.bytes / (100 * KIB), work, 0.2);
        assert_near(row_of(run, "Timer").created.bytes, 100 * MB, 0.2 * MB);
    }
}

static void the_seed_decides_when_bursts_come(void **state)
{
    struct run *run = *state;
    add(run, "rate=1m");
    add_load(run, "burst,every=30s,for=10s");
    int64_t first = go(run)->allocated_bytes;
    assert_int_equal(go(run)->allocated_bytes, first);
    run->config.seed++;
    assert_true(llabs(go(run)->allocated_bytes - first) > MIB);
}

static void a_job_runs_for_a_part_of_each_period(void **state)
{
    struct run *run = *state;
    add(run, "rate=1m,size=64,life=8s,from=15s,period=40s,for=10s,type=Row");
    go(run);
    assert_near(row_of(run, "Row").created.bytes, 25 * MB, 0.1 * MB);
    assert_near(row_of(run, "Row").live.bytes, 5 * MB, 0.1 * MB);
}

static void caches_fill_and_level_off(void **state)
{
    struct run *run = *state;
    add(run, "rate=20m");
    add(run, "rate=2m,size=64,cache=30m,type=Bounded");
    add(run, "rate=1m,size=64,keyspace=50m,type=Keyed");
    add(run, "rate=1m,size=64,keyspace=10m,life=10s,type=Expiring");
    add(run, "every=1s,size=2m,cache=10m,until=50s,type=[J");
    for (size_t i = 0; gclog_simulated_collector(i) != GCLOG_COLLECTOR_UNKNOWN; i++) {
        run->config.collector = gclog_simulated_collector(i);
        assert_int_equal(go(run)->exhausted, GCLOG_MEMORY_NONE);
        assert_near(row_of(run, "Bounded").created.bytes, 200 * MB, MB);
        assert_near(row_of(run, "Bounded").live.bytes, 29.5 * MB, 0.5 * MB);
        assert_near(row_of(run, "Keyed").live.bytes, 50 * MB * (1 - exp(-2)), 0.5 * MB);
        assert_near(row_of(run, "Expiring").live.bytes, 5 * MB, 0.3 * MB);
        assert_int_equal(row_of(run, "[J").live.objects, 5);
    }
}

static bool is_simulated_jvm(gclog_collector collector)
{
    return collector != GCLOG_COLLECTOR_UNKNOWN && collector != GCLOG_CHUNK;
}

static void soft_references_last_by_the_heap_that_is_free(void **state)
{
    struct run *run = *state;
    run->config.collector = GCLOG_SERIAL;
    run->workload.system_gc_every_ns = NS_PER_S;
    run->workload.live_bytes = 56 * MIB;
    add(run, "rate=1m,size=64,ref=soft,type=Image");
    for (int64_t ms = 0; ms <= 250; ms += 125) {
        run->config.soft_ms_per_free_mib = ms;
        go(run);
        /* It holds what came in the time that the free MiB allow, and since the last two pauses. */
        double free_mib = 256 - (double)gclog_heap_measure(run->heap).heap.used / MB;
        assert_near((double)row_of(run, "Image").live.bytes / MB, free_mib * (double)ms / 1000 + 2,
                    1.5);
    }
}

static void soft_references_give_way_before_memory_runs_out(void **state)
{
    struct run *run = *state;
    run->config.soft_ms_per_free_mib = INT64_MAX;
    add(run, "rate=20m");
    add(run, "rate=10m,size=64,ref=soft,type=Image");
    for (size_t i = 0; gclog_simulated_collector(i) != GCLOG_COLLECTOR_UNKNOWN; i++) {
        run->config.collector = gclog_simulated_collector(i);
        if (!is_simulated_jvm(run->config.collector))
            continue;
        assert_int_equal(go(run)->exhausted, GCLOG_MEMORY_NONE);
        assert_true(row_of(run, "Image").freed.bytes > 300 * MIB);
    }
}

static void a_soft_reference_stays_while_its_object_is_held(void **state)
{
    struct run *run = *state;
    run->config.soft_ms_per_free_mib = 0;
    run->config.stress = true;
    assert_int_equal(gclog_heap_new(&run->heap, &run->config, NULL, NULL, NULL), GCLOG_OK);
    gclog_heap *heap = run->heap;
    int type = gclog_heap_define_array(heap, "[J", GCLOG_FIELD_LONG);
    int strong = gclog_handle_new(heap), soft = gclog_handle_new(heap);
    gclog_handle_set(heap, strong, gclog_heap_allocate(heap, type, 1));
    gclog_handle_set(heap, soft, gclog_handle_get(heap, strong));
    gclog_handle_use_softly(heap, soft);
    for (int i = 0; i < 3; i++)
        gclog_heap_allocate(heap, type, 1);
    gclog_heap_system_gc(heap);
    assert_ptr_equal(gclog_handle_get(heap, soft), gclog_handle_get(heap, strong));
    gclog_handle_set(heap, strong, NULL);
    gclog_heap_system_gc(heap);
    assert_null(gclog_handle_get(heap, soft));

    /* A young collection clears it too, but not the first one after it was used. */
    gclog_handle_set(heap, soft, gclog_heap_allocate(heap, type, 1));
    gclog_handle_use_softly(heap, soft);
    gclog_heap_allocate(heap, type, 1);
    assert_non_null(gclog_handle_get(heap, soft));
    gclog_heap_allocate(heap, type, 1);
    assert_null(gclog_handle_get(heap, soft));
    assert_int_equal(gclog_heap_verify(heap, NULL), GCLOG_OK);
}

static int64_t count_cells(const gclog_heap *heap)
{
    int64_t cells = 0;
    for (size_t space = 0; space < heap->space_count; space++)
        for (const gclog_object *cell = heap->spaces[space].first; cell; cell = cell->next)
            cells++;
    return cells;
}

static void a_leak_kills_when_the_heap_is_full_and_stays_cheap(void **state)
{
    struct run *run = *state;
    run->config.heap_initial_bytes = run->config.heap_max_bytes = 64 * MIB;
    add(run, "rate=10m");
    add(run, "rate=500k,size=64,life=2s");
    add(run, "rate=2m,size=64,life=forever");
    for (int i = 0; i < 4; i++) {
        run->config.collector = i % 2 ? GCLOG_SERIAL : GCLOG_G1;
        run->config.jdk = i / 2 ? 17 : 25;
        const gclog_heap_totals *totals = go(run);
        assert_int_equal(totals->exhausted, GCLOG_MEMORY_HEAP);
        assert_near((double)totals->exhausted_ns / NS_PER_S, 30, 1.5);
        /* A million objects are live, and a nearly full heap must not make a cell of each. */
        assert_in_range(count_cells(run->heap), 1, 1000);
    }
}

static void a_huge_heap_that_grows_takes_few_cells(void **state)
{
    struct run *run = *state;
    run->config.collector = GCLOG_SERIAL;
    run->config.heap_max_bytes = 1024 * GIB;
    run->workload = (gclog_workload){.duration_ns = NS_PER_S, .live_bytes = 300 * GIB};
    assert_near(go(run)->allocated_bytes, 300 * 1024 * MB, 2 * MB);
    assert_in_range(count_cells(run->heap), 1, 1000);
}

/* OpenJDK 17.0.15 had 100 young pauses under this workload, 17 of them mixed. */
static void jdk_17_runs_mixed_collections_for_little_garbage(void **state)
{
    struct run *run = *state;
    run->config.jdk = 17;
    run->config.heap_initial_bytes = run->config.heap_max_bytes = 160 * MIB;
    run->workload.duration_ns = 13600 * NS_PER_MS;
    run->workload.live_bytes = 25 * MIB;
    add(run, "rate=318m,size=48..4144");
    add(run, "rate=11m,size=512,life=4.5s");
    const gclog_heap_totals *totals = go(run);
    assert_near(totals->young_count, 100, 15);
    assert_near(totals->mixed_count, 17, 8);
}

static void scaled_costs_scale_the_pauses(void **state)
{
    struct run *run = *state;
    run->config.collector = GCLOG_SERIAL;
    add(run, "rate=50m,life=50ms");
    double plain_ns = (double)go(run)->pause_ns;
    gclog_cost *cost = &run->config.costs.young;
    *cost = (gclog_cost){3 * cost->fixed_ns, 3 * cost->ns_per_object, 3 * cost->ns_per_kib};
    assert_near((double)go(run)->pause_ns / plain_ns, 3, 0.05);
}

static bool stop_at_first_pause(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    return event->type != GCLOG_HEAP_COLLECTED;
}

static void a_listener_can_stop_the_run(void **state)
{
    struct run *run = *state;
    gclog_heap_totals totals;
    add(run, "rate=50m");
    assert_int_equal(
        gclog_simulate(&totals, &run->config, &run->workload, stop_at_first_pause, NULL, NULL),
        GCLOG_STOPPED);
    assert_int_equal(totals.pause_count, 1);
}

static void a_bad_stream_names_its_fault(void **state)
{
    static const char *const cases[][2] = {
        {"", "KEY=VALUE"},
        {"size=16", "either rate"},
        {"rate=1m,every=1s", "either rate"},
        {"rate=fast", "rate takes"},
        {"rate=1m,lifetime=1s", "'lifetime=1s'"},
        {"rate=1m,size=64..16", "larger size first"},
        {"rate=1m,size=0", "between 8"},
        {"rate=1m,from=2s,until=1s", "later"},
        {"rate=1m,swing=50%", "together"},
        {"rate=1m,type=a\tb", "class name"},
        {"rate=1t", "at most 64g"},
        {"rate=1m,for=1s", "together"},
        {"rate=1m,period=1s,for=2s", "longer than period"},
        {"rate=1m,cache=100", "room for one"},
        {"rate=1m,ref=soft,life=0s", "life above 0"},
        {"rate=1m,ref=weak", "'strong' or 'soft'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gclog_stream stream;
        gclog_error error = {""};
        assert_int_not_equal(gclog_stream_parse(&stream, cases[i][0], &error), GCLOG_OK);
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_bad_load_names_its_fault(void **state)
{
    static const char *const cases[][2] = {
        {"spike,level=200%", "not 'spike'"},
        {"step", "give level"},
        {"step,level=2", "a percentage"},
        {"step,level=200%,every=1h", "needs for"},
        {"ramp,level=200%", "needs until"},
        {"wave,level=200%", "keys period, swing, from and until"},
        {"noise,every=1m,swing=101%", "at most 100%"},
        {"burst,every=1ms,for=1ms", "once a second"},
        {"lull,every=1m,for=2m", "longer than every"},
        {"step,level=0%,from=4000d", "3650d"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gclog_load load;
        gclog_error error = {""};
        assert_int_equal(gclog_load_parse(&load, cases[i][0], &error), GCLOG_EARGUMENT);
        assert_contains(error.message, cases[i][1]);
    }
    struct run *run = *state;
    add(run, "rate=1g");
    add_load(run, "step,level=10000%");
    assert_int_equal(gclog_workload_check(&run->workload, NULL), GCLOG_ELIMIT);
}

#define run_test_of(test) cmocka_unit_test_setup_teardown(test, prepare, clear)

int main(void)
{
    const struct CMUnitTest tests[] = {
        run_test_of(streams_keep_their_rates_and_lifetimes),
        run_test_of(short_lives_survive_in_proportion),
        run_test_of(hundreds_of_pieces_add_up),
        run_test_of(a_wave_starts_at_its_lowest),
        run_test_of(loads_scale_every_stream_that_follows_them),
        run_test_of(the_seed_decides_when_bursts_come),
        run_test_of(a_job_runs_for_a_part_of_each_period),
        run_test_of(caches_fill_and_level_off),
        run_test_of(soft_references_last_by_the_heap_that_is_free),
        run_test_of(soft_references_give_way_before_memory_runs_out),
        run_test_of(a_soft_reference_stays_while_its_object_is_held),
        run_test_of(a_bad_load_names_its_fault),
        run_test_of(a_leak_kills_when_the_heap_is_full_and_stays_cheap),
        run_test_of(a_huge_heap_that_grows_takes_few_cells),
        run_test_of(jdk_17_runs_mixed_collections_for_little_garbage),
        run_test_of(scaled_costs_scale_the_pauses),
        run_test_of(a_listener_can_stop_the_run),
        run_test_of(a_bad_stream_names_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
