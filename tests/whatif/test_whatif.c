/* The command, against real JVMs that then ran the same program under the other flags. */
#include "support/predictions.h"

#include <stdlib.h>

#define STEADY FIXTURE("whatif/jdk17-g1-steady.log.xz")
#define LEAK FIXTURE("whatif/jdk21-serial-leak.log.xz")
#define SAWTOOTH FIXTURE("whatif/jdk17-serial-sawtooth.log.xz")

static void run(const char *command)
{
    assert_command(command, 0, "", "");
}

static void predicts_another_collector(void **state)
{
    json_t *answer = whatif(STEADY " -XX:+UseSerialGC");
    assert_figure(answer, "log.young_count", 34);
    assert_near(figure(answer, "replay.young_count"), 34, 3);
    assert_near(figure(answer, "predicted.young_count"), 66, 3);
    assert_figure(answer, "predicted.full_count", 0);
    assert_unknown(answer, "predicted.oom_uptime_s");
    assert_unknown(answer, "predicted.later_oom_uptime_s");
    assert_true(json_is_true(member(answer, "check.trusted")));
    assert_false(has_flag(answer, "predicted.flags", "-XX:+UseG1GC"));
    assert_true(has_note(answer, "other-collector") && has_note(answer, "untested"));
    json_decref(answer);
}

static void predicts_a_later_death(void **state)
{
    json_t *answer = whatif(LEAK " -Xmx240m --duration 1m");
    assert_near(figure(answer, "workload.growth_bytes_per_s"), 8.2 * MB, 0.3 * MB);
    assert_near(figure(answer, "replay.oom_uptime_s"), 16.7, 1);
    assert_near(figure(answer, "predicted.oom_uptime_s"), 26.5, 1.5);
    assert_string_equal(word(answer, "predicted.oom_area"), "heap");
    assert_true(has_flag(answer, "predicted.flags", "-Xms240m"));
    assert_true(has_note(answer, "beyond-log"));
    json_decref(answer);

    answer = whatif(LEAK " -Xmx240m --duration 18s");
    assert_unknown(answer, "predicted.oom_uptime_s");
    assert_near(figure(answer, "predicted.later_oom_uptime_s"), 26.5, 1.5);
    json_decref(answer);
}

static void tells_a_cache_from_a_leak(void **state)
{
    json_t *answer = whatif(SAWTOOTH " -Xmx384m");
    assert_figure(answer, "workload.growth_bytes_per_s", 0);
    assert_near(figure(answer, "workload.medium_bytes_per_s"), 20.8 * MB, 2 * MB);
    assert_near(figure(answer, "workload.medium_life_s"), 0.92, 0.2);
    assert_near(figure(answer, "replay.pause_total_ms"), figure(answer, "log.pause_total_ms"), 45);
    assert_near(figure(answer, "predicted.young_count"), 26, 2);
    assert_figure(answer, "predicted.full_count", 0);
    json_decref(answer);
}

static void distrusts_a_replay_that_misses(void **state)
{
    json_t *answer = whatif(SAWTOOTH " --was -Xmn12m -Xmx384m");
    assert_true(json_is_false(member(answer, "check.trusted")));
    assert_true(json_is_false(member(answer, "check.matches.young_count")));
    assert_true(json_is_true(member(answer, "check.matches.oom_uptime_s")));
    json_decref(answer);
    struct outcome outcome = shell("gclog whatif %s --was -Xmn12m -Xmx384m", SAWTOOTH);
    assert_contains(outcome.out, "The prediction is not to be trusted");
    outcome_free(&outcome);
}

static void stands_in_for_cms_and_replays_parallel(void **state)
{
    json_t *answer = whatif(FIXTURE("jdk11-cms-sawtooth.log.xz") " -XX:+UseG1GC");
    assert_true(has_note(answer, "stand-in"));
    assert_true(json_is_true(member(answer, "check.matches.young_count")));
    assert_figure(answer, "replay.full_count", 0);
    assert_true(figure(answer, "replay.cycle_count") > 0);
    json_decref(answer);

    answer = whatif(FIXTURE("jdk21-parallel-premature.log.xz") " -Xmx1g");
    assert_true(has_flag(answer, "replay.flags", "-XX:+UseParallelGC"));
    assert_true(has_flag(answer, "replay.flags", "-Xmn32m"));
    assert_true(json_is_true(member(answer, "check.matches.young_count")));
    /* Its young generation was fixed, so a larger heap spares it only full collections. */
    double young = figure(answer, "log.young_count");
    assert_near(figure(answer, "predicted.young_count"), young, young / 4);
    assert_true(figure(answer, "predicted.full_count") < figure(answer, "log.full_count"));
    json_decref(answer);
}

static void finds_the_smallest_heap(void **state)
{
    json_t *answer = whatif(SAWTOOTH " --sweep -Xmx=16m..128m --min-throughput 90");
    assert_int_equal(json_array_size(member(answer, "sweep.rows")), 8);
    assert_string_equal(word(answer, "sweep.rows.1.flag"), "-Xmx32m");
    /* The program keeps 34 MiB. */
    assert_true(figure(answer, "sweep.rows.1.oom_uptime_s") < 5);
    assert_true(json_is_false(member(answer, "sweep.rows.1.meets_goal")));
    assert_true(json_is_true(member(answer, "sweep.rows.7.meets_goal")));
    double smallest = figure(answer, "sweep.smallest_heap.value");
    assert_true(smallest > 34 * MB && smallest < 128 * MB);
    assert_true(figure(answer, "sweep.smallest_heap.throughput_percent") >= 90);
    json_decref(answer);

    char arguments[512];
    snprintf(arguments, sizeof arguments, "%s --sweep -Xmx=16m,%.0fm --throughput 90", SAWTOOTH,
             floor(0.9 * smallest / MB));
    answer = whatif(arguments);
    assert_unknown(answer, "sweep.smallest_heap");
    json_decref(answer);
}

static void sweeps_other_flags(void **state)
{
    json_t *answer = whatif(SAWTOOTH " --sweep -XX:NewRatio=1,3");
    assert_string_equal(word(answer, "sweep.rows.1.flag"), "-XX:NewRatio=3");
    assert_near(figure(answer, "sweep.rows.1.young_count") /
                    figure(answer, "sweep.rows.0.young_count"),
                2, 0.3);
    assert_unknown(answer, "sweep.smallest_heap");
    json_decref(answer);
}

static void writes_a_twin_without_private_text(void **state)
{
    run("gclog generate --duration 30s -Xmx128m --live 20m --alloc rate=100m,type=com.secret.Order "
        "--system-gc-every 7s '-Xlog:gc*,gc+classhisto*=trace' > secret.log && grep -q secret "
        "secret.log");
    run("gclog generate --like secret.log '-Xlog:gc*,gc+classhisto*=trace' > twin.log");
    char *twin = read_file("twin.log", NULL);
    assert_contains(twin, "Pause Full (System.gc())");
    assert_null(strstr(twin, "secret"));
    free(twin);
}

static void prints_options_that_give_the_same_twin(void **state)
{
    run("gclog generate --like " SAWTOOTH " > twin.log");
    run("gclog generate --like " SAWTOOTH " --print-options | xargs gclog generate > again.log");
    const char *const logs[] = {"twin.log", "again.log"};
    for (size_t i = 0; i < 2; i++) {
        json_t *twin = run_in(logs[i], NULL);
        assert_string_equal(word(twin, "collector"), "serial");
        assert_near(figure(twin, "pauses.count"), 83, 4);
        assert_near(figure(twin, "pauses.full_count"), 5, 1);
        assert_near(figure(twin, "promotion.bytes"), 279 * MB, 25 * MB);
        json_decref(twin);
    }
}

static void refuses_with_the_reason(void **state)
{
    static const struct {
        const char *arguments;
        int status;
        const char *message;
    } cases[] = {
        {"whatif " FIXTURE("jdk17-zgc-leak.log.xz"), 1, "ZGC with one generation"},
        {"whatif " FIXTURE("jdk21-shenandoah-leak.log.xz"), 1, "is a log of Shenandoah"},
        {"whatif " FIXTURE("jdk25-epsilon-leak.log.xz"), 1, "never collects"},
        {"whatif --from 13s " STEADY, 1, "too thin"},
        {"whatif bare.log", 1, "no timestamps"},
        {"whatif -XX:+UseShenandoahGC " STEADY, 2, "only Serial"},
        {"whatif -XX:+UseZGC " STEADY, 2, "JDK 21"},
        {"whatif -Xms2g -Xmx1g " STEADY, 2, "larger than the maximum"},
        {"whatif --was -XX:+UseSerialGC " STEADY, 2, "another collector"},
        {"whatif --sweep -Xmx=8g..1g " STEADY, 2, "a sweep is a flag"},
        {"whatif --sweep -Xmx=1g,2g, " STEADY, 2, "a sweep is a flag"},
        {"whatif --sweep -XX:TLABSize=1,2 " STEADY, 2, "not modelled"},
        {"whatif --throughput 99 " STEADY, 2, "needs --sweep"},
        {"whatif --duration 0 " STEADY, 2, "more than 0"},
        {"generate --preset leak --print-options", 2, "needs --like"},
        {"generate --preset leak --like " STEADY, 2, "neither --preset"},
        {"generate --like timed.log --truth timed.log", 1, "it is an input"},
    };
    run("gclog generate --preset steady --duration 2m -Xlog:gc::none > bare.log");
    run("gclog generate --preset steady --duration 2m > timed.log");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = shell("gclog %s", cases[i].arguments);
        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
        assert_string_equal(outcome.out, "");
        outcome_free(&outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(predicts_another_collector),
        scratch_test(predicts_a_later_death),
        scratch_test(tells_a_cache_from_a_leak),
        scratch_test(distrusts_a_replay_that_misses),
        scratch_test(stands_in_for_cms_and_replays_parallel),
        scratch_test(finds_the_smallest_heap),
        scratch_test(sweeps_other_flags),
        scratch_test(writes_a_twin_without_private_text),
        scratch_test(prints_options_that_give_the_same_twin),
        scratch_test(refuses_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
