/* The library, on generated logs: does a fit find the workload and the flags that made them? */
#include "support/reports.h"

#include <gclog/whatif.h>

#include <stdlib.h>

#define GB (1024 * MB)
#define SERVER "-Xms4g -Xmx4g --live 500m --alloc rate=200m --duration 1h "
#define WITH_AGES "'-Xlog:gc*,gc+age=trace' "

static gclog_fit *fit_to(const char *path, const gclog_fit_options *options)
{
    gclog_db *db;
    gclog_fit *fit;
    gclog_error error;
    assert_int_equal(gclog_db_load(&db, &path, 1, NULL, &error), GCLOG_OK);
    if (gclog_fit_new(&fit, db, options, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    gclog_db_close(db);
    return fit;
}

/* Frees the fit. `flag` may be NULL. */
static json_t *ask(gclog_fit *fit, const char *flag)
{
    gclog_whatif_options options = {.change.flags = {&flag, flag ? 1 : 0}};
    char *text;
    assert_int_equal(gclog_whatif(&text, fit, &options, NULL), GCLOG_OK);
    json_t *answer = json_loads(text, 0, NULL);
    free(text);
    gclog_fit_free(fit);
    if (!json_is_true(member(answer, "check.replay_matches")))
        fail_msg("%s", word(answer, "check.summary"));
    return answer;
}

static gclog_heap_config config_of(const char *arguments)
{
    generate_log(arguments);
    gclog_fit *fit = fit_to("gc.log", NULL);
    gclog_heap_config config;
    assert_int_equal(gclog_fit_config(&config, fit, NULL, NULL), GCLOG_OK);
    gclog_fit_free(fit);
    return config;
}

static double rate_at(const gclog_workload *workload, double seconds)
{
    double rate = 0, ns = seconds * 1e9;
    for (size_t i = 0; i < workload->stream_count; i++) {
        const gclog_stream *stream = &workload->streams[i];
        if ((double)stream->from_ns <= ns &&
            (stream->until_ns == 0 || (double)stream->until_ns > ns))
            rate += stream->bytes_per_s;
    }
    return rate;
}

static void separates_sessions_from_a_leak(void **state)
{
    generate_log(SERVER WITH_AGES
                 "-XX:+UseSerialGC --alloc rate=5m,life=90s --alloc rate=600k,life=forever");
    json_t *answer = ask(fit_to("gc.log", NULL), "-Xmx2600m");
    assert_near(figure(answer, "workload.allocation_bytes_per_s"), 205.6 * MB, 4 * MB);
    assert_near(figure(answer, "workload.growth_bytes_per_s"), 600 * 1024, 60 * 1024);
    assert_near(figure(answer, "workload.medium_bytes_per_s"), 5 * MB, 0.5 * MB);
    assert_near(figure(answer, "workload.medium_life_s"), 90, 35);
    /* 2513 MiB can be filled, and 950 MiB are there without the leak. */
    assert_near(figure(answer, "predicted.oom_uptime_s"), 2667, 400);
    json_decref(answer);
}

static void follows_a_load_that_changes(void **state)
{
    generate_log(SERVER "--alloc rate=600m,from=20m,until=30m");
    gclog_fit *fit = fit_to("gc.log", NULL);
    assert_near(rate_at(gclog_fit_workload(fit), 600), 200 * MB, 10 * MB);
    assert_near(rate_at(gclog_fit_workload(fit), 1500), 800 * MB, 40 * MB);
    assert_near(rate_at(gclog_fit_workload(fit), 3000), 200 * MB, 10 * MB);
    gclog_fit_free(fit);
}

static void remembers_a_peak_that_has_passed(void **state)
{
    generate_log(
        SERVER
        "-XX:+UseSerialGC --system-gc-every 1m --alloc rate=10m,from=20m,until=22m,life=10m");
    json_t *answer = ask(fit_to("gc.log", NULL), "-Xmx1200m");
    assert_near(figure(answer, "workload.live_bytes"), 500 * MB, 150 * MB);
    assert_near(figure(answer, "predicted.oom_uptime_s"), 1270, 120);
    json_decref(answer);
}

static void fits_survival_by_age(void **state)
{
    generate_log(
        SERVER WITH_AGES
        "-XX:+UseSerialGC -Xmn400m -XX:MaxTenuringThreshold=3 --alloc rate=3m,life=2500ms");
    json_t *answer = ask(fit_to("gc.log", NULL), "-XX:MaxTenuringThreshold=1");
    /* Collections come every 1.58 s, so 0.92 s of that stream is there at a second one. */
    assert_true(figure(answer, "log.promoted_percent") < 0.2);
    assert_near(figure(answer, "predicted.promoted_percent"), 100 * 3.0 / 203 * 0.92 / 1.58, 0.3);
    json_decref(answer);
}

static void starts_in_the_middle_of_a_run(void **state)
{
    generate_log(SERVER "--alloc rate=400k,life=forever --system-gc-every 5m");
    json_t *answer =
        ask(fit_to("gc.log", &(gclog_fit_options){.selection.from = "30m"}), "-Xmx1600m");
    assert_near(figure(answer, "replay.covered_s"), 1800, 1);
    assert_near(figure(answer, "replay.full_count"), figure(answer, "log.full_count"), 1);
    /* On the clock of the log: 1100 MiB at 400 KiB a second. */
    assert_near(figure(answer, "predicted.oom_uptime_s"), 2816, 200);
    json_decref(answer);
}

static void builds_a_large_live_set_without_a_burst(void **state)
{
    generate_log("-XX:+UseParallelGC -Xms4g -Xmx4g --duration 1h --alloc rate=300m "
                 "--alloc rate=4m,life=forever,until=500s --alloc rate=1m,life=2m");
    json_t *answer = ask(fit_to("gc.log", &(gclog_fit_options){.selection.from = "20m"}), NULL);
    assert_near(figure(answer, "replay.full_count"), figure(answer, "log.full_count"), 2);
    json_decref(answer);
}

static void answers_from_the_rest_of_a_rotated_log(void **state)
{
    const char *const jdks[] = {"17", "21"};
    for (size_t i = 0; i < 2; i++) {
        struct outcome outcome =
            shell("gclog generate --jdk %s -Xms2g -Xmx2g --live 600m --alloc rate=200m --alloc "
                  "rate=2m,life=2m "
                  "--alloc rate=100k,life=forever --duration 1h | tail -n 15000 > gc.log",
                  jdks[i]);
        outcome_free(&outcome);
        json_t *answer = ask(fit_to("gc.log", NULL), "-Xmx4g");
        assert_figure(answer, "replay.jdk", strtod(jdks[i], NULL));
        /* Half an hour of such a climb confirms no leak. */
        assert_true(json_is_true(member(answer, "workload.rising")));
        assert_unknown(answer, "predicted.later_oom_uptime_s");
        json_decref(answer);
    }
}

static void fits_humongous_objects(void **state)
{
    generate_log(SERVER "--alloc every=20s,size=7500k,life=forever");
    json_t *answer = ask(fit_to("gc.log", NULL), "-Xmx1500m");
    assert_near(figure(answer, "workload.humongous_bytes_per_s"), 8 * MB / 20, 0.04 * MB);
    assert_near(figure(answer, "predicted.oom_uptime_s"), 2500, 250);
    json_decref(answer);
}

static void fits_metaspace(void **state)
{
    generate_log(SERVER "--metaspace 50m --metaspace-leak 100k");
    json_t *answer = ask(fit_to("gc.log", NULL), "-XX:MaxMetaspaceSize=256m");
    assert_string_equal(word(answer, "predicted.oom_area"), "metaspace");
    assert_near(figure(answer, "predicted.oom_uptime_s"), 2096, 100);
    json_decref(answer);
}

static void reads_the_flags_off_the_log(void **state)
{
    gclog_heap_config config = config_of(
        SERVER WITH_AGES
        "--jdk 25 -XX:+UseSerialGC -Xmn600m -XX:SurvivorRatio=4 -XX:MaxTenuringThreshold=6");
    assert_int_equal(config.jdk, 25);
    assert_int_equal(config.collector, GCLOG_SERIAL);
    assert_near(config.heap_max_bytes, 4 * GB, 0);
    assert_near(config.young_max_bytes, 600 * MB, 0);
    assert_int_equal(config.survivor_ratio, 4);
    assert_int_equal(config.max_tenuring_threshold, 6);

    config = config_of(SERVER "-Xmn1g -XX:G1HeapRegionSize=8m");
    assert_near(config.young_max_bytes, GB, 0);
    assert_near(config.region_bytes, 8 * MB, 0);

    config = config_of(SERVER);
    assert_int_equal(config.young_max_bytes, 0);
    assert_int_equal(config.pause_goal_ms, 200);

    config = config_of(SERVER "-XX:MaxGCPauseMillis=30 --alloc rate=20m,life=20s");
    assert_in_range(config.pause_goal_ms, 20, 50);
}

static void calibrates_pauses_on_the_log(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 40; i++)
        log_g1_pause(
            log, i,
            (struct g1_pause){.start_s = 10 * (i + 1), .ms = 80, .eden = 110, .old = {2, 2}});
    fclose(log);
    json_t *answer = ask(fit_to("gc.log", NULL), NULL);
    assert_near(figure(answer, "replay.pause_total_ms") / figure(answer, "replay.young_count"), 80,
                8);
    json_decref(answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(separates_sessions_from_a_leak),
        scratch_test(follows_a_load_that_changes),
        scratch_test(remembers_a_peak_that_has_passed),
        scratch_test(fits_survival_by_age),
        scratch_test(starts_in_the_middle_of_a_run),
        scratch_test(builds_a_large_live_set_without_a_burst),
        scratch_test(answers_from_the_rest_of_a_rotated_log),
        scratch_test(fits_humongous_objects),
        scratch_test(fits_metaspace),
        scratch_test(reads_the_flags_off_the_log),
        scratch_test(calibrates_pauses_on_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
