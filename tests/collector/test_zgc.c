/* Generational ZGC: what starts a collection, what a cycle does to pages, and what must add up. */
#include "support/reports.h"
#include "support/simulated_jvm.h"

#include "base/common.h"
#include "simulator/heap/random.h"

#include <gclog/generate.h>

#include <stdio.h>
#include <string.h>

enum {
    CAUSES = GCLOG_CAUSE_ALLOCATION_STALL + 1,
    MAX_STREAMS = 4,
    FIRST_COLLECTIONS = 4
};

#define PAGE (2 * MIB)

/* What a listener has seen of one run. */
struct zgc_run {
    gclog_heap_config config;
    gclog_workload workload;
    gclog_stream streams[MAX_STREAMS];
    gclog_heap_totals totals;
    gclog_heap_state at_exit;

    int64_t now_ns;
    bool young_runs, old_runs;
    int64_t causes[2][CAUSES]; /* Of minor collections, and of major ones. */
    int64_t first_used[FIRST_COLLECTIONS];
    int64_t minors_beside_old, promote_alls, stalled_ns, uncommitted_bytes;
    int64_t most_workers; /* Of a young cycle, once it is warm. */
    gclog_page_counts pages[GCLOG_PAGE_TYPES];
    gclog_heap_cycle last_young, last_old;
};

static void check_books(struct zgc_run *run, const gclog_heap_config *config,
                        const gclog_heap_cycle *cycle)
{
    const gclog_cycle_moment *start = cycle->moments, *end = start + GCLOG_AT_RELOCATE_END;
    int64_t bytes = 0, live = 0;
    for (size_t age = 0; age < GCLOG_MAX_AGE; age++) {
        for (size_t type = 0; type < GCLOG_PAGE_TYPES; type++) {
            const gclog_page_counts *counts = &cycle->pages[age][type];
            assert_in_range(counts->selected, counts->in_place, counts->candidates);
            assert_in_range(counts->live_bytes, counts->relocated_bytes,
                            counts->bytes - counts->empty_bytes);
            bytes += counts->bytes;
            live += counts->live_bytes;
            run->pages[type].candidates += counts->candidates;
            run->pages[type].selected += counts->selected;
            run->pages[type].in_place += counts->in_place;
        }
    }
    /* Exactly the pages that were there at Mark Start are candidates. */
    assert_int_equal(bytes, start->generation_used);
    assert_int_equal(live, cycle->live_bytes);
    assert_in_range(end->reclaimed, 0, bytes - live);
    assert_in_range(end->promoted + end->compacted, 0, live);
    for (const gclog_cycle_moment *at = start; at <= end; at++) {
        assert_int_equal(at->used % PAGE, 0);
        assert_true(at->allocated >= 0);
        assert_in_range(at->used, cycle->used_low, cycle->used_high);
        assert_in_range(at->capacity, max_i64(at->used, config->heap_min_bytes),
                        config->heap_max_bytes);
    }
    assert_in_range(cycle->workers, 1, config->concurrent_workers);
    assert_in_range(cycle->tenuring_threshold, 0, config->max_tenuring_threshold);
}

static void note_beginning(struct zgc_run *run, const gclog_heap_event *event)
{
    const gclog_heap_cycle *cycle = event->cycle;
    assert_false(run->young_runs);
    if (cycle->scope == GCLOG_CYCLE_MINOR || cycle->scope == GCLOG_CYCLE_MAJOR) {
        run->causes[cycle->major][cycle->cause]++;
        run->minors_beside_old += run->old_runs;
        if (event->gc_id < FIRST_COLLECTIONS)
            run->first_used[event->gc_id] = cycle->used_before;
    } else {
        run->young_runs = cycle->scope != GCLOG_CYCLE_OLD;
        run->promote_alls += cycle->scope == GCLOG_CYCLE_PROMOTE_ALL;
    }
    assert_false(cycle->major && run->old_runs);
    run->old_runs |= cycle->scope == GCLOG_CYCLE_OLD;
}

static void note_end(struct zgc_run *run, gclog_heap *heap, const gclog_heap_cycle *cycle)
{
    gclog_error error;
    if (cycle->scope == GCLOG_CYCLE_MINOR || cycle->scope == GCLOG_CYCLE_MAJOR)
        return;
    check_books(run, gclog_heap_resolved_config(heap), cycle);
    if (gclog_heap_verify(heap, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    *(cycle->scope == GCLOG_CYCLE_OLD ? &run->old_runs : &run->young_runs) = false;
    *(cycle->scope == GCLOG_CYCLE_OLD ? &run->last_old : &run->last_young) = *cycle;
}

static bool watch(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct zgc_run *run = context;
    assert_true(event->start_ns + event->duration_ns >= run->now_ns);
    run->now_ns = event->start_ns + event->duration_ns;
    if (event->type == GCLOG_HEAP_CYCLE_BEGAN)
        note_beginning(run, event);
    else if (event->type == GCLOG_HEAP_CYCLE_ENDED)
        note_end(run, heap, event->cycle);
    else if (event->type == GCLOG_HEAP_WORKERS_SET &&
             run->causes[true][GCLOG_CAUSE_WARMUP] < event->gc_id &&
             event->cycle->scope != GCLOG_CYCLE_OLD)
        run->most_workers = max_i64(run->most_workers, event->cycle->workers);
    else if (event->type == GCLOG_HEAP_STALLED)
        run->stalled_ns += event->duration_ns;
    else if (event->type == GCLOG_HEAP_UNCOMMITTED)
        run->uncommitted_bytes += event->uncommitted_bytes;
    else if (event->type == GCLOG_HEAP_EXITED)
        run->at_exit = gclog_heap_measure(heap);
    return true;
}

/* `streams` are separated by spaces. */
static void prepare(struct zgc_run *run, const char *flags, int64_t seconds, int64_t live_mib,
                    const char *streams)
{
    char text[256], *rest = text;
    *run = (struct zgc_run){.workload = {.duration_ns = seconds * NS_PER_S,
                                         .live_bytes = live_mib * MIB,
                                         .streams = run->streams}};
    snprintf(text, sizeof text, "-XX:+UseZGC %s", flags);
    assert_int_equal(configure(&run->config, 25, text, NULL), GCLOG_OK);
    snprintf(text, sizeof text, "%s", streams);
    for (const char *stream; (stream = strsep(&rest, " "));)
        assert_int_equal(
            gclog_stream_parse(&run->streams[run->workload.stream_count++], stream, NULL),
            GCLOG_OK);
}

static void go(struct zgc_run *run)
{
    assert_int_equal(gclog_simulate(&run->totals, &run->config, &run->workload, watch, run, NULL),
                     GCLOG_OK);
    assert_int_equal(run->totals.stall_ns, run->stalled_ns);
}

static struct zgc_run *simulate(const char *flags, int64_t seconds, int64_t live_mib,
                                const char *streams)
{
    static struct zgc_run run;
    prepare(&run, flags, seconds, live_mib, streams);
    go(&run);
    return &run;
}

/* The values are those of -XX:+PrintFlagsFinal and of gc+init. */
static void ergonomics_are_the_jvms(void **state)
{
    gclog_heap_config config;
    assert_int_equal(configure(&config, 21, "-XX:+ZGenerational -XX:+UseZGC -Xmx160m", NULL), 0);
    assert_int_equal(config.max_tenuring_threshold, 7);
    assert_int_equal(config.soft_max_bytes, 160 * MIB);
    assert_int_equal(config.parallel_workers, 1);
    assert_false(config.compressed_references);
    assert_int_equal(configure(&config, 25, "-XX:+UseZGC -XX:ActiveProcessorCount=16", NULL), 0);
    assert_int_equal(config.soft_max_bytes, 4 * GIB * 90 / 100);
    assert_int_equal(config.concurrent_workers, 4);
    assert_int_equal(config.parallel_workers, 10);
}

static void it_warms_up_at_each_tenth_and_then_waits_for_high_usage(void **state)
{
    const struct zgc_run *run = simulate("-Xmx160m -XX:-ZProactive", 60, 0, "rate=10m");
    assert_int_equal(run->causes[true][GCLOG_CAUSE_WARMUP], 3);
    /* The last leaves 5% free, and a small and a medium page to relocate into. */
    static const int64_t used_mib[FIRST_COLLECTIONS] = {16, 32, 48, 146};
    for (size_t i = 0; i < FIRST_COLLECTIONS; i++)
        assert_int_equal(run->first_used[i], used_mib[i] * MIB);
    assert_int_equal(run->causes[false][GCLOG_CAUSE_HIGH_USAGE], 3);
    assert_int_equal(run->totals.stall_count, 0);
}

static void a_fast_program_is_collected_early_and_sooner_with_more_tolerance(void **state)
{
    static const char streams[] = "rate=800m rate=40m,size=64,life=1s";
    const struct zgc_run *run = simulate("-Xmx512m", 10, 20, streams);
    int64_t usual = run->totals.minor_count;
    assert_true(run->causes[false][GCLOG_CAUSE_ALLOCATION_RATE] >= usual * 9 / 10);
    assert_true(run->last_young.moments[GCLOG_AT_RELOCATE_END].allocated > 0);
    run = simulate("-Xmx512m -XX:ZAllocationSpikeTolerance=8", 10, 20, streams);
    assert_true(run->totals.minor_count > usual * 3 / 2);
}

static void an_idle_program_is_collected_every_five_minutes(void **state)
{
    int64_t at_first = simulate("-Xmx128m", 100, 0, "rate=20m,until=10s")->totals.major_count;
    const struct zgc_run *run = simulate("-Xmx128m", 3700, 0, "rate=20m,until=10s");
    assert_int_equal(run->totals.major_count - at_first, 12);
    assert_true(run->at_exit.heap.used <= 2 * PAGE);
    run = simulate("-Xmx128m -XX:-ZProactive", 3700, 0, "rate=20m,until=10s");
    assert_int_equal(run->causes[true][GCLOG_CAUSE_PROACTIVE], 0);
}

static void timers_count_from_the_end_of_the_last_cycle(void **state)
{
    const struct zgc_run *run =
        simulate("-Xmx1g -XX:+ZCollectionIntervalOnly "
                 "-XX:ZCollectionIntervalMinor=1.5 -XX:ZCollectionInterval=10",
                 61, 10, "rate=100m,life=200ms");
    assert_in_range(run->totals.major_count, 6, 8);
    assert_in_range(run->totals.minor_count + run->totals.major_count, 39, 43);
    assert_int_equal(run->causes[false][GCLOG_CAUSE_TIMER], run->totals.minor_count);
    assert_int_equal(run->causes[true][GCLOG_CAUSE_WARMUP], 0);
    /* A collection that the clock starts finds what is alive just then. */
    assert_near((double)run->last_young.pages[0][GCLOG_PAGE_SMALL].live_bytes, 20 * MIB, 2 * MIB);
}

static void the_soft_limit_holds_until_the_program_needs_more(void **state)
{
    static const char flags[] = "-Xms16m -Xmx1g -XX:SoftMaxHeapSize=200m";
    const struct zgc_run *run = simulate(flags, 20, 40, "rate=200m");
    assert_in_range(run->at_exit.heap.capacity, 150 * MIB, 200 * MIB);
    run = simulate(flags, 2, 300, "rate=200m");
    assert_true(run->at_exit.heap.capacity > 300 * MIB);
    assert_int_equal(run->totals.stall_count, 0);
}

static void memory_that_has_been_idle_is_given_back(void **state)
{
    static const char burst[] = "rate=100m,until=2s,life=5s";
    const struct zgc_run *run = simulate("-Xms32m -Xmx512m", 1000, 0, burst);
    assert_int_equal(run->at_exit.heap.capacity, 32 * MIB);
    assert_true(run->uncommitted_bytes >= 168 * MIB);
    assert_int_equal(simulate("-Xms32m -Xmx512m", 290, 0, burst)->uncommitted_bytes, 0);
    assert_int_equal(simulate("-Xms32m -Xmx512m -XX:-ZUncommit", 1000, 0, burst)->uncommitted_bytes,
                     0);
}

static void objects_get_pages_by_their_size(void **state)
{
    struct jvm jvm;
    launch(&jvm, 25, "-XX:+UseZGC -Xmx1g");
    static const struct {
        int64_t size, used_mib;
    } steps[] = {{256 * KIB, 2}, {256 * KIB + 8, 34}, {4 * MIB, 34}, {4 * MIB + 8, 40}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        keep(&jvm, steps[i].size);
        assert_int_equal(gclog_heap_measure(jvm.heap).heap.used, steps[i].used_mib * MIB);
    }
    quit(&jvm);
}

/* Fills 20 old pages, drops so many of the 32 objects in each, and collects again. */
static int64_t used_after_dropping(const char *flags, int dropped)
{
    enum {
        PER_PAGE = 32,
        OBJECTS = 20 * PER_PAGE
    };
    struct jvm jvm;
    int handles[OBJECTS];
    launch(&jvm, 25, flags);
    for (int i = 0; i < OBJECTS; i++)
        handles[i] = keep(&jvm, PAGE / PER_PAGE);
    gclog_heap_system_gc(jvm.heap);
    assert_int_equal(gclog_heap_measure(jvm.heap).old.used, 20 * PAGE);
    for (int i = 0; i < OBJECTS; i++)
        if (i % PER_PAGE < dropped)
            gclog_handle_free(jvm.heap, handles[i]);
    gclog_heap_system_gc(jvm.heap);
    int64_t used = gclog_heap_measure(jvm.heap).heap.used;
    quit(&jvm);
    return used;
}

static void only_pages_with_enough_garbage_are_relocated(void **state)
{
    assert_int_equal(used_after_dropping("-XX:+UseZGC -Xmx1g", 1), 20 * PAGE);
    assert_int_equal(used_after_dropping("-XX:+UseZGC -Xmx1g", 16), 10 * PAGE);
    assert_int_equal(used_after_dropping("-XX:+UseZGC -Xmx1g -XX:ZFragmentationLimit=60", 16),
                     20 * PAGE);
}

static void what_is_allocated_during_a_cycle_survives_it(void **state)
{
    struct jvm jvm;
    launch(&jvm, 25,
           "-XX:+UseZGC -Xmx1g -XX:+ZCollectionIntervalOnly -XX:ZCollectionIntervalMinor=1");
    gclog_heap_allocate_garbage(jvm.heap, jvm.bytes, KIB, 50 * KIB);
    while (jvm.pause_count == 0)
        gclog_heap_run(jvm.heap, gclog_heap_look_ahead(jvm.heap).quiet_ns);
    gclog_heap_allocate_garbage(jvm.heap, jvm.bytes, KIB, 20 * KIB);
    gclog_heap_run(jvm.heap, NS_PER_S / 2);
    assert_int_equal(jvm.pause_count, 3);
    assert_int_equal(gclog_heap_measure(jvm.heap).heap.used, 20 * MIB);
    gclog_heap_run(jvm.heap, NS_PER_S);
    assert_int_equal(gclog_heap_measure(jvm.heap).heap.used, 0);
    quit(&jvm);
}

static void minor_collections_run_beside_a_long_old_cycle(void **state)
{
    const struct zgc_run *run =
        simulate("-Xmx1g -XX:ZCollectionIntervalMajor=2", 10, 700, "rate=1g");
    assert_true(run->minors_beside_old >= 3);
    assert_near((double)run->last_old.live_bytes, 700 * MIB, 4 * MIB);
}

static void workers_are_added_when_one_would_be_too_slow(void **state)
{
    static const char heavy[] = "rate=3g rate=300m,size=32,life=1s";
    assert_int_equal(simulate("-Xmx2g -XX:ConcGCThreads=8", 200, 0, "rate=100m")->most_workers, 1);
    const struct zgc_run *run = simulate("-Xmx2g -XX:ConcGCThreads=8", 20, 0, heavy);
    int64_t stalled_ns = run->stalled_ns;
    assert_true(run->most_workers > 2);
    assert_true(simulate("-Xmx2g -XX:ConcGCThreads=1", 20, 0, heavy)->stalled_ns >
                stalled_ns + NS_PER_S);
}

static void a_leak_stalls_and_dies_only_after_a_thorough_collection(void **state)
{
    const struct zgc_run *run = simulate("-Xmx128m", 60, 20, "rate=100m rate=10m,life=forever");
    assert_int_equal(run->totals.exhausted, GCLOG_MEMORY_HEAP);
    assert_true(run->totals.stall_count > 1);
    assert_true(run->causes[false][GCLOG_CAUSE_ALLOCATION_STALL] > 0);
    assert_true(run->pages[GCLOG_PAGE_SMALL].in_place > 0);
    assert_true(run->last_old.last_resort);
    assert_int_equal(run->last_young.scope, GCLOG_CYCLE_COLLECT_ROOTS);
    assert_true(run->last_old.live_bytes > 120 * MIB);
}

static void system_gc_and_metaspace_start_major_collections(void **state)
{
    static struct zgc_run run;
    prepare(&run, "-Xmx1g -XX:MaxMetaspaceSize=100m", 30, 10, "rate=1m");
    run.workload.system_gc_every_ns = 4 * NS_PER_S;
    run.workload.metaspace_bytes_per_s = 10 * MIB;
    go(&run);
    assert_int_equal(run.totals.exhausted, GCLOG_MEMORY_METASPACE);
    assert_int_equal(run.causes[true][GCLOG_CAUSE_SYSTEM_GC], 2);
    assert_true(run.causes[true][GCLOG_CAUSE_METADATA] >= 2);
    assert_int_equal(run.causes[true][GCLOG_CAUSE_METADATA_LAST_RESORT], 1);
    assert_int_equal(run.promote_alls, 3);
}

static void the_books_balance_under_random_loads(void **state)
{
    int64_t medium_relocated = 0, large = 0, deaths = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        static struct zgc_run run;
        uint64_t random = seed;
        char flags[128], streams[200];
        int heap = (int)random_between(&random, 8, 300);
        int workers = (int)random_between(&random, 1, 4), limit = (int)(seed % 3 * 20);
        int largest = 1 << random_between(&random, 10, 21);
        int life_ms = (int)random_between(&random, 10, 2000);
        snprintf(flags, sizeof flags,
                 "-Xmx%dm -XX:ConcGCThreads=%d -XX:ZYoungCompactionLimit=%d -XX:ZUncommitDelay=1",
                 heap, workers, limit);
        snprintf(streams, sizeof streams,
                 "rate=%dm,size=16..%d rate=%dk,size=512..%d,life=%dms rate=%dk,life=forever",
                 3 * heap, largest, 300 * heap, largest, life_ms, (int)(seed % 2) * 300 * heap);
        prepare(&run, flags, 4, heap / 8, streams);
        run.config.seed = seed;
        run.config.jdk = seed % 4 < 2 ? 21 : 25;
        go(&run);
        assert_int_equal(run.pages[GCLOG_PAGE_LARGE].selected, 0);
        medium_relocated += run.pages[GCLOG_PAGE_MEDIUM].selected;
        large += run.pages[GCLOG_PAGE_LARGE].candidates;
        deaths += run.totals.exhausted != GCLOG_MEMORY_NONE;
    }
    assert_true(medium_relocated > 0 && large > 0);
    assert_in_range(deaths, 8, 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ergonomics_are_the_jvms),
        cmocka_unit_test(it_warms_up_at_each_tenth_and_then_waits_for_high_usage),
        cmocka_unit_test(a_fast_program_is_collected_early_and_sooner_with_more_tolerance),
        cmocka_unit_test(an_idle_program_is_collected_every_five_minutes),
        cmocka_unit_test(timers_count_from_the_end_of_the_last_cycle),
        cmocka_unit_test(the_soft_limit_holds_until_the_program_needs_more),
        cmocka_unit_test(memory_that_has_been_idle_is_given_back),
        cmocka_unit_test(objects_get_pages_by_their_size),
        cmocka_unit_test(only_pages_with_enough_garbage_are_relocated),
        cmocka_unit_test(what_is_allocated_during_a_cycle_survives_it),
        cmocka_unit_test(minor_collections_run_beside_a_long_old_cycle),
        cmocka_unit_test(workers_are_added_when_one_would_be_too_slow),
        cmocka_unit_test(a_leak_stalls_and_dies_only_after_a_thorough_collection),
        cmocka_unit_test(system_gc_and_metaspace_start_major_collections),
        cmocka_unit_test(the_books_balance_under_random_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
