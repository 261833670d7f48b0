/* Weeks of uneven load: what hides a leak, and what looks like one and is not. */
#include "memory/feed.h"

#include "analyze/memory/work_curve.h"

#define DAY_S 86400.0

/* Between 1.4 and 13 GiB of sessions come and go each day, over 4 GiB that stay. */
#define HEAVY_DAYS                                                                                 \
    "-Xms32g -Xmx32g --live 4g --alloc rate=20m --alloc rate=1m,size=512,life=2h "                 \
    "--load wave,period=24h,swing=80% "
#define SMALL_SERVICE "-XX:+UseSerialGC -Xms4g -Xmx4g --live 500m --alloc rate=5m "

static void generate(const char *options)
{
    struct outcome outcome = shell("gclog generate -Xlog:gc,gc+init %s > gc.log", options);
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
}

static json_t *run_until(const char *to)
{
    return run_in("gc.log", &(gclog_analysis_options){.to = to});
}

static void assert_verdict(const char *to, const char *verdict)
{
    json_t *run = run_until(to);
    assert_says(member(run, "oom"), "verdict", verdict);
    json_decref(run);
}

static void a_slow_leak_shows_under_a_heavy_daily_cycle(void **state)
{
    generate(HEAVY_DAYS "-XX:+UseSerialGC --alloc rate=2k,size=512,life=forever --duration 21d");
    json_t *run = run_until(NULL);
    assert_says(member(run, "oom"), "verdict", "leaking");
    assert_near(figure(run, "oom.growth_bytes_per_s"), 2048, 400);
    /* The daily peak has 11 GiB left to go. */
    assert_near(figure(run, "oom.remaining_s"), 66 * DAY_S, 12 * DAY_S);
    json_decref(run);
}

/* At first G1 makes room for the leak by keeping less garbage. */
static void stable_allows_for_a_leak_that_replaces_garbage(void **state)
{
    generate(HEAVY_DAYS "--alloc rate=2k,size=512,life=forever --duration 8d");
    json_t *run = run_until(NULL);
    assert_says(member(run, "oom"), "verdict", "stable");
    assert_true(figure(run, "oom.hidden_growth_bytes_per_s") >= 2048);
    json_decref(run);
}

static void a_new_leak_shows_before_it_outgrows_the_daily_swing(void **state)
{
    generate(HEAVY_DAYS "-XX:+UseParallelGC --alloc rate=30k,size=512,life=forever,from=12d "
                        "--duration 14d");
    assert_verdict("12d", "stable");
    json_t *run = run_until(NULL);
    assert_says(member(run, "oom"), "verdict", "leaking");
    assert_near(figure(run, "oom.began.time_s"), 12 * DAY_S, DAY_S / 2);
    assert_near(figure(run, "oom.growth_bytes_per_s"), 30 * 1024, 8000);
    json_decref(run);
}

static void the_first_hours_of_a_leak_show_after_quiet_weeks(void **state)
{
    generate(SMALL_SERVICE "--alloc rate=8k,size=512,life=forever,from=14d --duration 342h");
    assert_verdict("14d", "stable");
    assert_verdict(NULL, "rising");
}

static void a_cache_that_fills_ever_more_slowly_is_no_leak(void **state)
{
    generate(SMALL_SERVICE "--load wave,period=24h,swing=80% --alloc rate=60k,size=256,life=30m "
                           "--alloc rate=8k,size=512,keyspace=1500m --duration 21d");
    assert_verdict("100h", "rising");
    assert_verdict("150h", "rising");
    assert_verdict(NULL, "stable");
}

/* Its old generation is collected about once a day. */
static void a_rare_test_at_a_new_height_is_not_stable(void **state)
{
    generate("-XX:+UseParallelGC -Xms4g -Xmx4g --live 500m --alloc rate=5m "
             "--alloc rate=20k,size=256,life=10m --alloc rate=8k,size=512,life=forever,from=14d "
             "--duration 15d");
    assert_verdict("14d", "stable");
    json_t *run = run_until(NULL);
    assert_says(member(run, "oom"), "verdict", "unknown");
    assert_contains(word(run, "oom.summary"), "a leak may have just begun");
    json_decref(run);
}

/* Such a log does not tell what was allocated, only how full the heap was before each cycle. */
static void a_brief_log_of_zgc_shows_the_load_too(void **state)
{
    const int step_s = 600;
    struct feed feed;
    feed_begin(&feed, GCLOG_ZGC, 32 * GIB);
    double left = 4 * GIB;
    for (int time_s = step_s; time_s < 21 * DAY_S; time_s += step_s) {
        double load = 1 - 0.8 * cos(2 * M_PI * time_s / DAY_S);
        gclog_event event;
        gclog_event_init(&event, GCLOG_EVENT_CYCLE);
        event.cycle.heap.before = (int64_t)(left + 5 * GIB * load);
        left = 4 * GIB + 4 * GIB * load + 1024.0 * time_s;
        event.cycle.heap.after = (int64_t)left;
        feed_event(&feed, time_s, &event);
    }
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "leaking");
    assert_near(figure(oom, "growth_bytes_per_s"), 1024, 200);
    feed_end(&feed);
}

static void the_work_curve_keeps_its_shape_as_the_run_grows(void **state)
{
    struct work_curve *curve = test_calloc(1, sizeof *curve);
    uint64_t random = 1;
    double at = 100;
    for (int i = 0; i < 20000; i++) {
        work_curve_add(curve, at, at * at);
        at += i == 15000 ? 0 : 10 * next_random(&random);
    }
    for (int end = 5000; end < 90000; end += 777)
        assert_near(work_within(curve, 1000, end), 1000.0 * (2 * end - 1000), 1000);
    assert_true(isnan(work_within(curve, 1000, 1099)));
    test_free(curve);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_slow_leak_shows_under_a_heavy_daily_cycle),
        scratch_test(stable_allows_for_a_leak_that_replaces_garbage),
        scratch_test(a_new_leak_shows_before_it_outgrows_the_daily_swing),
        scratch_test(the_first_hours_of_a_leak_show_after_quiet_weeks),
        scratch_test(a_cache_that_fills_ever_more_slowly_is_no_leak),
        scratch_test(a_rare_test_at_a_new_height_is_not_stable),
        cmocka_unit_test(a_brief_log_of_zgc_shows_the_load_too),
        cmocka_unit_test(the_work_curve_keeps_its_shape_as_the_run_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
