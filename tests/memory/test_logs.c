/* The verdict and `gclog oom` on logs: real ones, and generated ones that last for weeks. */
#include "support/reports.h"

#include <stdlib.h>

#define DAY_S 86400.0
#define LARGE_JVM "-Xms32g -Xmx32g --live 4g --alloc rate=20m"

static json_t *run_between(const char *path, const char *from, const char *to)
{
    return run_in(path, &(gclog_analysis_options){.from = from, .to = to});
}

static void assert_forecast_holds(json_t *run, double full_s, double margin_s)
{
    double left_s = full_s - figure(run, "end_s");
    assert_near(figure(run, "oom.remaining_s"), left_s, margin_s);
    assert_true(figure(run, "oom.remaining_low_s") <= left_s);
    assert_true(figure(run, "oom.remaining_high_s") >= left_s);
}

static void real_leaks_are_forecast_from_their_first_sixty_percent(void **state)
{
    /* The rate is the workload's own; `full_s` is when it had retained all that it ever did. */
    static const struct {
        const char *log;
        const char *to;
        double mib_per_s;
        double full_s;
    } leaks[] = {
        {FIXTURE("jdk17-g1-leak.log"), "8.1s", 12.6, 13.5},
        {FIXTURE("jdk11-serial-leak.log.xz"), "10.5s", 8.1, 17.5},
        {FIXTURE("jdk17-zgc-leak.log.xz"), "8.3s", 12.4, 13.8},
        {FIXTURE("jdk21-shenandoah-leak.log.xz"), "10.4s", 8.2, 17.3},
    };
    for (size_t i = 0; i < COUNT_OF(leaks); i++) {
        json_t *run = run_between(leaks[i].log, NULL, leaks[i].to);
        assert_forecast_holds(run, leaks[i].full_s, 0.1 * leaks[i].full_s);
        json_decref(run);

        run = run_in(leaks[i].log, NULL);
        assert_string_equal(word(run, "oom.verdict"), "exhausted");
        assert_string_equal(word(run, "oom.pattern"), "leak");
        assert_near(figure(run, "oom.growth_bytes_per_s") / MB, leaks[i].mib_per_s,
                    0.1 * leaks[i].mib_per_s);
        json_decref(run);
    }
}

static void real_logs_of_every_kind_get_their_verdict(void **state)
{
    static const struct {
        const char *log;
        const char *verdict;
        const char *pattern;
    } logs[] = {
        {FIXTURE("jdk11-g1-steady.log.xz"), "stable", "level"},
        {FIXTURE("jdk11-cms-sawtooth.log.xz"), "stable", "sawtooth"},
        {FIXTURE("jdk21-genzgc-sawtooth.log.xz"), "stable", "sawtooth"},
        {FIXTURE("jdk21-parallel-premature.log.xz"), "stable", "sawtooth"},
        {FIXTURE("jdk25-epsilon-leak.log.xz"), "exhausted", "no-collector"},
        {FIXTURE("jdk8/serial.log.xz"), "exhausted", "leak"},
        {FIXTURE("jdk8/parallel.log.xz"), "exhausted", "leak"},
        {FIXTURE("jdk8/g1.log.xz"), "exhausted", "leak"},
        {FIXTURE("jdk8/cms-brief.log"), "exhausted", "leak"},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        json_t *run = run_in(logs[i].log, NULL);
        assert_string_equal(word(run, "oom.verdict"), logs[i].verdict);
        assert_string_equal(word(run, "oom.pattern"), logs[i].pattern);
        json_decref(run);
    }
}

static void real_servers_under_uneven_load_get_their_verdict(void **state)
{
    static const struct {
        const char *name;
        const char *to;
        const char *verdict;
        const char *pattern;
    } runs[] = {
        {"tomcat-sessions-long-g121", NULL, "stable", NULL},
        {"hsqldb-batch-g117", NULL, "stable", NULL},
        {"tomcat-sessions-bursts-parallel17", NULL, "stable", NULL},
        {"h2-load-doubles-zgc21", NULL, "stable", NULL},
        {"jetty-soft-cache-parallel8", NULL, "stable", NULL},
        {"jetty-cache-fills-g125", "150s", "rising", "filling"},
        {"jetty-cache-fills-g125", NULL, "stable", NULL},
        {"jetty-staircase-g125", "520s", "leaking", "leak"},
        {"h2-small-leak-big-base-g125", "280s", "leaking", "leak"},
        {"jetty-list-doubling-g121", NULL, "exhausted", "leak"},
        {"hsqldb-huge-query-parallel21", NULL, "exhausted", "spike"},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s.log.xz", FIXTURE("recordings/servers"), runs[i].name);
        json_t *run = run_between(path, NULL, runs[i].to);
        assert_string_equal(word(run, "oom.verdict"), runs[i].verdict);
        if (runs[i].pattern)
            assert_string_equal(word(run, "oom.pattern"), runs[i].pattern);
        json_decref(run);
    }
}

/* Its heap was nine tenths full at 480 s, and it threw at 690 s. */
static void the_range_allows_for_a_jvm_that_thrashes(void **state)
{
    json_t *run = run_between(
        FIXTURE("recordings/libraries/305-jsoup-leak-and-expiry-bursts-g125.log.xz"), NULL, "483s");
    assert_forecast_holds(run, 690.5, 180);
    json_decref(run);
}

static void generate(const char *options)
{
    struct outcome outcome = shell("gclog generate -Xlog:gc,gc+init,gc+heap %s > gc.log", options);
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
}

static void assert_generated(const char *verdict, const char *pattern)
{
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "oom.verdict"), verdict);
    assert_string_equal(word(run, "oom.pattern"), pattern);
    json_decref(run);
}

/* 4 GiB is live, and an hour's worth of 512 KiB/s. At 14 KiB/s the rest lasts 22.7 days. */
static void a_leak_over_three_weeks_is_forecast_also_from_the_middle(void **state)
{
    generate(LARGE_JVM " --alloc rate=512k,life=1h --alloc rate=14k,life=forever --duration 15d");
    static const char *const starts[] = {NULL, "7d"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        json_t *run = run_between("gc.log", starts[i], NULL);
        assert_string_equal(word(run, "oom.verdict"), "leaking");
        assert_int_equal(json_is_true(member(run, "oom.began_earlier")), starts[i] != NULL);
        assert_near(figure(run, "oom.growth_bytes_per_s"), 14 * 1024, 2100);
        assert_forecast_holds(run, 22.7 * DAY_S, 3 * DAY_S);
        json_decref(run);
    }
}

static void a_daily_load_is_stable(void **state)
{
    generate(LARGE_JVM " --alloc rate=1m,life=2h,period=24h,swing=60% --duration 178h");
    assert_generated("stable", "sawtooth");
}

/* Days and weeks: up to 11 GiB of sessions and a day's data come and go over 4 GiB that stay. */
#define CYCLES                                                                                     \
    "-Xms32g -Xmx32g --live 4g --alloc rate=20m,period=24h,swing=80%"                              \
    " --alloc rate=512k,life=2h,period=24h,swing=80% --alloc rate=5m,period=7d,swing=80%"          \
    " --alloc rate=30k,life=1d,period=7d,swing=80%"

static const char *const collectors[] = {"-XX:+UseG1GC", "-XX:+UseSerialGC"};

static void generate_weeks(const char *collector, const char *options)
{
    char all[512];
    snprintf(all, sizeof all, "%s %s %s", collector, CYCLES, options);
    generate(all);
}

static json_t *run_after(int hours)
{
    char to[16];
    snprintf(to, sizeof to, "%dh", hours);
    return run_between("gc.log", NULL, to);
}

/* The steps of 37 hours fall on every part of the day and of the week. */
static void days_and_weeks_of_load_are_no_leak_at_any_hour(void **state)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        generate_weeks(collectors[i], "--duration 28d");
        for (int hours = 12; hours < 28 * 24; hours += 37) {
            json_t *run = run_after(hours);
            assert_string_not_equal(word(run, "oom.verdict"), "leaking");
            if (hours > 7 * 24)
                assert_string_equal(word(run, "oom.verdict"), "stable");
            json_decref(run);
        }
    }
}

/* Left to run, both JVMs have little but full collections from the peak of day 23 or 24. */
static void a_leak_shows_through_days_and_weeks_of_load(void **state)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        generate_weeks(collectors[i],
                       "--alloc rate=10k,life=forever,period=24h,swing=80% --duration 17d");
        for (int hours = 4 * 24; hours < 17 * 24; hours += 37) {
            json_t *run = run_after(hours);
            assert_string_not_equal(word(run, "oom.verdict"), "stable");
            if (hours > 12 * 24) {
                assert_string_equal(word(run, "oom.verdict"), "leaking");
                assert_forecast_holds(run, 23.5 * DAY_S, 4 * DAY_S);
            }
            json_decref(run);
        }
    }
}

static void a_window_hides_no_leak(void **state)
{
    generate(LARGE_JVM " --alloc rate=512k,life=1h --alloc rate=14k,life=forever --duration 10d");
    json_t *whole = run_in("gc.log", NULL), *window = run_between("gc.log", "-6h", NULL);
    assert_string_equal(word(window, "oom.verdict"), "leaking");
    assert_true(json_is_true(member(window, "oom.began_earlier")));
    assert_near(figure(window, "oom.remaining_s"), figure(whole, "oom.remaining_s"), 1);
    json_decref(whole);
    json_decref(window);
}

static void a_start_that_is_skipped_is_not_held_against_the_run(void **state)
{
    generate("-Xmx512m --live 20m --alloc rate=100m --alloc rate=2m,life=10s"
             " --alloc rate=900k,life=forever,until=5m --duration 6m");
    json_t *whole = run_in("gc.log", NULL), *rest = run_between("gc.log", "5m", NULL);
    assert_string_not_equal(word(whole, "oom.verdict"), "stable");
    assert_string_equal(word(rest, "oom.verdict"), "stable");
    json_decref(whole);
    json_decref(rest);
}

static void a_late_leak_has_its_beginning(void **state)
{
    generate(LARGE_JVM " -XX:+UseSerialGC --alloc rate=1m,life=1h"
                       " --alloc rate=60k,life=forever,from=8d --duration 10d");
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "oom.verdict"), "leaking");
    assert_near(figure(run, "oom.began.time_s"), 8 * DAY_S, DAY_S / 4);
    assert_near(figure(run, "oom.growth_bytes_per_s"), 60 * 1024, 6000);
    assert_true(figure(run, "oom.old_full_s") < figure(run, "oom.remaining_low_s"));
    json_decref(run);
}

static void sudden_deaths_are_told_apart(void **state)
{
    generate("--preset spike");
    assert_generated("exhausted", "spike");
    generate("--preset fragmentation --jdk 17");
    assert_generated("exhausted", "fragmentation");
    generate("-Xmx512m --jdk 17 --live 300m --alloc rate=10m --alloc every=5m,size=400m");
    assert_generated("exhausted", "oversized-request");
}

/* Real JVMs that were refused a direct buffer seven times. Each logs System.gc() in its own way. */
static void refused_direct_buffers_are_found_under_each_collector(void **state)
{
    static const char *const logs[] = {
        FIXTURE("direct/jdk8-parallel.log.xz"), FIXTURE("direct/jdk17-g1-concurrent.log.xz"),
        FIXTURE("direct/jdk21-genzgc.log.xz"), FIXTURE("direct/jdk25-shenandoah.log.xz")};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        json_t *run = run_in(logs[i], NULL);
        assert_non_null(finding_in(run, "direct-memory"));
        json_decref(run);
    }
}

static void the_text_tells_the_story_with_log_lines(void **state)
{
    struct outcome outcome = shell("gclog oom '%s'", FIXTURE("jdk11-serial-leak.log.xz"));
    assert_int_equal(outcome.status, 0);
    const char *at = outcome.out;
    static const char *const story[] = {
        "The heap ran out",      "What survives collection",      "The floor starts to rise",
        "jdk11-serial-leak.log", "The JVM tries its last resort", "The JVM refuses an allocation",
        "Metaspace is level"};
    for (size_t i = 0; i < COUNT_OF(story); i++) {
        assert_contains(at, story[i]);
        at = strstr(at, story[i]);
    }
    outcome_free(&outcome);
}

static void a_forecast_has_a_date_and_series(void **state)
{
    struct outcome outcome = shell("gclog oom --to 8s '%s'", FIXTURE("jdk17-zgc-leak.log.xz"));
    assert_contains(outcome.out, "Time left");
    assert_contains(outcome.out, "Full at        2027-01-02 ");
    outcome_free(&outcome);

    outcome = shell("gclog oom --to 8s --format csv '%s'", FIXTURE("jdk17-zgc-leak.log.xz"));
    assert_contains(outcome.out, "run,area,series,time_s,bytes,low_bytes,high_bytes,tested\n"
                                 "1,heap,floor,");
    assert_contains(outcome.out, "\n1,heap,forecast,");
    /* The cone ends at the limit of 192 MiB. */
    assert_contains(outcome.out, ",201326592,\n");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_leaks_are_forecast_from_their_first_sixty_percent),
        cmocka_unit_test(real_logs_of_every_kind_get_their_verdict),
        cmocka_unit_test(real_servers_under_uneven_load_get_their_verdict),
        cmocka_unit_test(the_range_allows_for_a_jvm_that_thrashes),
        scratch_test(a_leak_over_three_weeks_is_forecast_also_from_the_middle),
        scratch_test(a_daily_load_is_stable),
        scratch_test(days_and_weeks_of_load_are_no_leak_at_any_hour),
        scratch_test(a_leak_shows_through_days_and_weeks_of_load),
        scratch_test(a_window_hides_no_leak),
        scratch_test(a_start_that_is_skipped_is_not_held_against_the_run),
        scratch_test(a_late_leak_has_its_beginning),
        scratch_test(sudden_deaths_are_told_apart),
        cmocka_unit_test(refused_direct_buffers_are_found_under_each_collector),
        scratch_test(the_text_tells_the_story_with_log_lines),
        scratch_test(a_forecast_has_a_date_and_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
