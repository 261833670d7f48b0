/* What each verdict takes: `stable` is a claim, a start-up is no leak, and leaks follow work. */
#include "memory/feed.h"

#define HEAP (1000 * MIB)
#define EDEN (100 * MIB)

/* A collection that follows one eden of allocation. */
static void collect(struct feed *feed, double time_s, gclog_pause_kind kind, double live_mib)
{
    int64_t live = (int64_t)live_mib * MIB;
    feed_pause(feed, time_s, kind, NULL, (gclog_pool){live + EDEN, live, HEAP});
}

static bool has_finding(struct feed *feed, const char *id)
{
    const struct summary *summary = analysis_summary(analysis_of(feed));
    for (size_t i = 0; i < summary->finding_count; i++)
        if (strcmp(summary->findings[i].id, id) == 0)
            return true;
    return false;
}

static void five_young_pauses_prove_nothing(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    for (int i = 1; i <= 50; i++) {
        collect(&feed, i, GCLOG_PAUSE_YOUNG, 200);
        if (i == 5 || i == 50)
            assert_says(feed_answer(&feed), "verdict", i == 5 ? "unknown" : "stable");
    }
    feed_end(&feed);
}

/* Of level floors with a leak too slow to see, nine in ten must leak less than their bound. */
static void stable_bounds_the_leak_that_could_be_hiding(void **state)
{
    const double mib_per_s = 0.02;
    int stable = 0, bounded = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        struct feed feed;
        feed_begin(&feed, GCLOG_SERIAL, HEAP);
        for (int i = 1; i <= 30; i++)
            collect(&feed, 10 * i, GCLOG_PAUSE_FULL,
                    300 + mib_per_s * 10 * i + 60 * next_random(&random));
        json_t *oom = feed_answer(&feed);
        if (text_is(oom, "verdict", "stable")) {
            double bound = figure(oom, "hidden_growth_bytes_per_s");
            stable++;
            bounded += bound >= mib_per_s * MIB;
            assert_near(figure(oom, "safe_s") * bound, 650 * MIB, 50 * MIB);
        }
        feed_end(&feed);
    }
    assert_in_range(stable, 50, 60);
    assert_true(bounded >= 0.9 * stable);
}

static void a_short_log_of_an_old_jvm_cannot_show_it_stable(void **state)
{
    uint64_t random = 1;
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    feed.run.jvm.starts_at_launch = false;
    for (int i = 0; i < 30; i++)
        collect(&feed, 86400 + 10 * i, GCLOG_PAUSE_FULL, 500 + 60 * next_random(&random));
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_unknown(oom, "safe_s");
    feed_end(&feed);
}

static void a_pause_that_frees_nothing_is_a_reading(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    for (int64_t used = 40 * MIB; used < HEAP; used += 40 * MIB) {
        gclog_pool pool = {used, used, HEAP};
        feed_pause(&feed, (double)used / MIB, GCLOG_PAUSE_YOUNG, NULL, pool);
        if (used % (160 * MIB) == 0)
            feed_pause(&feed, (double)used / MIB, GCLOG_PAUSE_REMARK, NULL, pool);
    }
    assert_says(feed_answer(&feed), "verdict", "leaking");
    feed_end(&feed);
}

static void a_climb_earns_its_name_by_room_or_by_time(void **state)
{
    static const struct {
        double seconds;
        double rise_mib;
        const char *verdict;
        bool forecast;
    } climbs[] = {
        {15, 50, "rising", false},
        {600, 200, "rising", true},
        {600, 500, "leaking", true},
        {3 * 86400, 50, "leaking", true},
    };
    for (size_t i = 0; i < COUNT_OF(climbs); i++) {
        struct feed feed;
        feed_begin(&feed, GCLOG_SERIAL, HEAP);
        for (int step = 1; step <= 20; step++)
            collect(&feed, climbs[i].seconds * step / 20, GCLOG_PAUSE_FULL,
                    20 + climbs[i].rise_mib * step / 20);
        json_t *oom = feed_answer(&feed);
        assert_says(oom, "verdict", climbs[i].verdict);
        assert_int_equal(!isnan(number_in(oom, "remaining_s")), climbs[i].forecast);
        feed_end(&feed);
    }
}

static void young_collections_earn_a_forecast_late_and_at_start_up_later(void **state)
{
    static const struct {
        double seconds;
        double rise_mib;
        bool forecast;
    } climbs[] = {{12, 300, false}, {12, 600, true}, {600, 120, false}, {600, 300, true}};
    for (size_t i = 0; i < COUNT_OF(climbs); i++) {
        struct feed feed;
        feed_begin(&feed, GCLOG_SERIAL, HEAP);
        for (int step = 1; step <= 20; step++)
            collect(&feed, climbs[i].seconds * step / 20, GCLOG_PAUSE_YOUNG,
                    20 + climbs[i].rise_mib * step / 20);
        json_t *oom = feed_answer(&feed);
        assert_says(oom, "pattern", "untested");
        if (climbs[i].seconds < 60)
            assert_null(strstr(text_in(oom, "summary"), "full"));
        assert_int_equal(!isnan(number_in(oom, "remaining_s")), climbs[i].forecast);
        feed_end(&feed);
    }
}

static void a_night_is_no_plateau_but_a_long_rest_ends_a_climb(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    for (int i = 1; i <= 100; i++)
        collect(&feed, i, GCLOG_PAUSE_FULL, 5 * i);
    for (int i = 1; i <= 4; i++)
        collect(&feed, 100 + 15 * i, GCLOG_PAUSE_FULL, 500 + 5 * i);
    assert_says(feed_answer(&feed), "verdict", "leaking");

    feed.run.last_ns = 1000 * NS_PER_S;
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_unknown(oom, "remaining_s");
    feed_end(&feed);
}

/* Days of 100 s, whose first halves do all the work. The log ends as a night begins. */
static void the_forecast_waits_out_the_night(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double live = 100;
    for (int second = 0; second < 350; second++)
        if (second % 100 < 50)
            collect(&feed, second, GCLOG_PAUSE_FULL, live += 4);
    /* The 97 MiB that are left take 24 s of the next morning. */
    assert_near(figure(feed_answer(&feed), "remaining_s"), 50 + 24, 6);
    feed_end(&feed);
}

static void a_flat_stretch_after_the_last_test_counts(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    for (int i = 1; i <= 10; i++)
        collect(&feed, i, GCLOG_PAUSE_YOUNG, 400 + 40 * i);
    collect(&feed, 11, GCLOG_PAUSE_FULL, 400);
    for (int i = 12; i <= 100; i++)
        collect(&feed, i, GCLOG_PAUSE_YOUNG, 410);
    assert_says(feed_answer(&feed), "verdict", "stable");
    feed_end(&feed);
}

static void a_stable_heap_does_not_hide_metaspace(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    for (int i = 1; i <= 50; i++)
        collect(&feed, i, GCLOG_PAUSE_YOUNG, 100);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "stable");
    assert_contains(text_in(oom, "summary"), "does not show metaspace");

    for (int i = 51; i <= 52; i++)
        feed_pause(&feed, i, GCLOG_PAUSE_FULL, "Metadata GC Threshold",
                   (gclog_pool){150 * MIB, 100 * MIB, HEAP});
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_says(oom, "area", "metaspace");
    feed_end(&feed);
}

static void a_stable_run_names_the_shorter_time_of_metaspace(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    feed.run.jvm.metaspace_max_bytes = 64 * MIB;
    for (int i = 1; i <= 50; i++) {
        gclog_event event = pause_event(GCLOG_PAUSE_FULL, NULL, (gclog_pool){EDEN, 9 * MIB, HEAP});
        event.pause.metaspace = (gclog_pool){40 * MIB, 40 * MIB, 41 * MIB};
        feed_event(&feed, i, &event);
    }
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "stable");
    assert_contains(text_in(oom, "summary"), "For metaspace, that is only");
    feed_end(&feed);
}

static void the_memory_of_the_machine_can_be_the_first_limit(void **state)
{
    for (int64_t memory = 2 * HEAP; memory <= 20 * HEAP; memory *= 10) {
        struct feed feed;
        feed_begin(&feed, GCLOG_G1, 10 * HEAP);
        feed.run.jvm.memory_bytes = memory;
        for (int i = 1; i <= 80; i++)
            collect(&feed, 3600.0 * i, GCLOG_PAUSE_FULL, 10 * i);
        bool too_little = memory < 10 * HEAP;
        json_t *oom = feed_answer(&feed);
        assert_says(oom, "limit_source", too_little ? "memory" : "log");
        assert_near(figure(oom, "remaining_s") / 3600, too_little ? 100 : 950, 20);
        assert_int_equal(has_finding(&feed, "heap-exceeds-memory"), too_little);
        feed_end(&feed);
    }
}

static void only_the_wait_for_a_direct_buffer_is_taken_for_one(void **state)
{
    /* Each pause takes 10 ms. The first period is that of Thread.sleep(500) in a loop. */
    static const double periods_s[] = {0.511, 0.53, 1, 60};
    for (size_t i = 0; i < COUNT_OF(periods_s); i++) {
        struct feed feed;
        feed_begin(&feed, GCLOG_G1, HEAP);
        for (int call = 1; call <= 10; call++)
            feed_pause(&feed, call * periods_s[i], GCLOG_PAUSE_FULL, "System.gc()",
                       (gclog_pool){4 * MIB, 3 * MIB, HEAP});
        assert_int_equal(has_finding(&feed, "direct-memory"), i == 1);
        feed_end(&feed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_young_pauses_prove_nothing),
        cmocka_unit_test(stable_bounds_the_leak_that_could_be_hiding),
        cmocka_unit_test(a_short_log_of_an_old_jvm_cannot_show_it_stable),
        cmocka_unit_test(a_pause_that_frees_nothing_is_a_reading),
        cmocka_unit_test(a_climb_earns_its_name_by_room_or_by_time),
        cmocka_unit_test(young_collections_earn_a_forecast_late_and_at_start_up_later),
        cmocka_unit_test(a_night_is_no_plateau_but_a_long_rest_ends_a_climb),
        cmocka_unit_test(the_forecast_waits_out_the_night),
        cmocka_unit_test(a_flat_stretch_after_the_last_test_counts),
        cmocka_unit_test(a_stable_heap_does_not_hide_metaspace),
        cmocka_unit_test(a_stable_run_names_the_shorter_time_of_metaspace),
        cmocka_unit_test(the_memory_of_the_machine_can_be_the_first_limit),
        cmocka_unit_test(only_the_wait_for_a_direct_buffer_is_taken_for_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
