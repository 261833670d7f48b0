/* What whatif says of its own answers: ranges, trust, deaths, the machine and refused flags. */
#include "support/predictions.h"

#include <stdio.h>

#define PAIR(name) FIXTURE("whatif/pairs/010-jsoup-expiry-office-" name ".log.xz")
#define STEADY FIXTURE("whatif/jdk17-g1-steady.log.xz")
#define FILLING_CACHE FIXTURE("recordings/servers/jetty-cache-serial21.log.xz")
#define SERVER                                                                                     \
    "-Xms2g -Xmx2g --live 300m --alloc rate=200m --alloc rate=20m,life=1s --duration 10m "
#define JDK_8 "--jdk 8 -XX:+PrintGCDetails -XX:+PrintGCTimeStamps "

static bool is_true(json_t *answer, const char *path)
{
    assert_true(json_is_boolean(member(answer, path)));
    return json_is_true(member(answer, path));
}

static void assert_range_holds(json_t *answer, const char *key, double real)
{
    json_t *range = member(member(answer, "predicted.ranges"), key);
    if (!(figure(range, "low") <= real && real <= figure(range, "high")))
        fail_msg("%s was %g, not %g to %g", key, real, figure(range, "low"), figure(range, "high"));
    assert_true(figure(range, "high") <= 3 * figure(range, "low"));
}

static void predicts_from_and_to_each_collector(void **state)
{
    static const struct {
        const char *log, *flags;
        double young, pause_ms;
    } runs[] = {
        {PAIR("serial21-224m"), "-XX:+UseSerialGC", 83, 555.7},
        {PAIR("parallel21-224m"), "-XX:+UseParallelGC", 36, 260.4},
        {PAIR("g121-224m"), "-XX:+UseG1GC", 45, 249.5},
        {PAIR("zgc21-224m"), "-XX:+UseZGC -XX:+ZGenerational", 31, 0.95},
    };
    for (size_t from = 0; from < COUNT_OF(runs); from++) {
        size_t to = (from + 1) % COUNT_OF(runs);
        char arguments[1024];
        snprintf(arguments, sizeof arguments, "%s %s", runs[from].log, runs[to].flags);
        json_t *answer = whatif(arguments);
        assert_figure(answer, "log.young_count", runs[from].young);
        assert_range_holds(answer, "young_count", runs[to].young);
        assert_range_holds(answer, "pause_total_ms", runs[to].pause_ms);
        assert_unknown(answer, "predicted.oom_uptime_s");
        assert_int_equal(has_flag(answer, "predicted.flags", "-XX:+ZGenerational"), to == 3);
        json_decref(answer);
    }
}

static void trusts_only_what_pairs_have_tested(void **state)
{
    json_t *answer = whatif(PAIR("serial21-224m") " -Xmx400m");
    assert_true(is_true(answer, "check.trusted"));
    assert_true(is_true(answer, "predicted.ranges.pause_total_ms.trusted"));
    assert_false(is_true(answer, "predicted.ranges.pause_p99_ms.trusted"));
    json_decref(answer);

    static const char *const untested[] = {PAIR("serial21-224m") " -XX:SurvivorRatio=2",
                                           PAIR("serial21-224m") " --sweep -XX:NewRatio=1,3",
                                           PAIR("serial21-224m") " --jdk 25",
                                           PAIR("serial21-224m") " -Xmx2g",
                                           PAIR("serial21-224m") " --duration 1h",
                                           FIXTURE("jdk11-cms-sawtooth.log.xz") " -XX:+UseG1GC"};
    for (size_t i = 0; i < COUNT_OF(untested); i++) {
        answer = whatif(untested[i]);
        assert_false(is_true(answer, "check.trusted"));
        assert_false(is_true(answer, "predicted.ranges.young_count.trusted"));
        assert_contains(word(answer, "check.summary"), "Too few real pairs");
        json_decref(answer);
    }

    generate_log(SERVER "-XX:ActiveProcessorCount=16");
    answer = whatif("gc.log -XX:+UseParallelGC");
    assert_true(is_true(answer, "predicted.ranges.young_count.trusted"));
    assert_false(is_true(answer, "predicted.ranges.pause_total_ms.trusted"));
    json_decref(answer);
}

static void misses_a_log_with_one_far_longer_pause(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 400; i++)
        log_g1_pause(
            log, i,
            (struct g1_pause){
                .start_s = 10 * (i + 1), .ms = i == 99 ? 2000 : 80, .eden = 110, .old = {2, 2}});
    fclose(log);
    json_t *answer = whatif("gc.log");
    assert_true(is_true(answer, "check.matches.pause_total_ms"));
    assert_false(is_true(answer, "check.matches.pause_max_ms"));
    assert_false(is_true(answer, "check.replay_matches"));
    assert_contains(word(answer, "check.summary"), "misses the log on the longest pause");
    json_decref(answer);
}

static void foretells_no_death_of_a_cache_that_fills(void **state)
{
    json_t *answer = whatif(FILLING_CACHE " --duration 1h");
    assert_figure(answer, "workload.growth_bytes_per_s", 0);
    assert_unknown(answer, "predicted.oom_uptime_s");
    assert_unknown(answer, "predicted.later_oom_uptime_s");
    assert_false(is_true(answer, "check.trusted"));
    json_decref(answer);
    struct outcome outcome = shell("gclog whatif %s --duration 1h", FILLING_CACHE);
    assert_contains(outcome.out, "The live set is still rising");
    outcome_free(&outcome);

    /* Its old generation holds 55 MiB at the end, and was never collected. */
    answer = whatif(FILLING_CACHE " --sweep -Xmx=40m,192m -Xmx40m");
    assert_unknown(answer, "predicted.oom_uptime_s");
    assert_true(figure(answer, "predicted.unproven_oom_uptime_s") < figure(answer, "duration_s"));
    assert_false(json_is_true(member(answer, "sweep.rows.0.meets_goal")));
    json_decref(answer);
}

static void makes_objects_larger_without_compressed_references(void **state)
{
    generate_log(SERVER "-XX:+UseSerialGC");
    json_t *answer = whatif("gc.log -XX:-UseCompressedOops");
    assert_near(figure(answer, "predicted.young_count") / figure(answer, "replay.young_count"), 1.2,
                0.03);
    assert_true(has_note(answer, "object-size"));
    json_decref(answer);
}

static void tells_of_stalls(void **state)
{
    generate_log(SERVER "--jdk 25");
    json_t *answer = whatif("gc.log -XX:+UseZGC --duration 1m --sweep -Xmx=400m,2g");
    assert_unknown(answer, "log.stall_count");
    assert_true(figure(answer, "sweep.rows.0.stall_count") > 0);
    assert_false(is_true(answer, "sweep.rows.0.ranges.pause_total_ms.trusted"));
    assert_figure(answer, "sweep.rows.1.stall_count", 0);
    json_decref(answer);
}

static void takes_the_machine_from_the_log(void **state)
{
    static const struct {
        const char *jvm, *question, *source;
        double threads, tolerance;
    } cases[] = {
        {"-XX:ActiveProcessorCount=16", "", "header", 13, 0},
        {"-XX:ActiveProcessorCount=16 -XX:ParallelGCThreads=3", "", "header", 3, 0},
        {"--jdk 11 -XX:ActiveProcessorCount=6", "", "workers", 6, 0},
        {JDK_8 "-XX:+UseParallelGC -XX:ActiveProcessorCount=28", "", "cpu-time", 20, 4},
        {JDK_8 "-XX:+UseSerialGC -XX:ActiveProcessorCount=28", "", "assumed", 4, 0},
        {JDK_8 "-XX:+UseSerialGC", "--was -XX:ActiveProcessorCount=2", "given", 2, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, "gclog generate " SERVER "%s | grep -v CommandLine >gc.log",
                 cases[i].jvm);
        assert_command(text, 0, "", "");
        snprintf(text, sizeof text, "gc.log %s", cases[i].question);
        json_t *answer = whatif(text);
        assert_string_equal(word(answer, "machine.source"), cases[i].source);
        assert_near(figure(answer, "machine.gc_threads"), cases[i].threads, cases[i].tolerance);
        json_decref(answer);
    }
}

static void names_the_flags_that_a_jdk_refuses(void **state)
{
    json_t *answer =
        whatif(FIXTURE("recordings/servers/derby-warm-up-cms8.log.xz") " --jdk 21 -XX:+UseG1GC");
    assert_true(has_flag(answer, "refused_flags", "-XX:+UseConcMarkSweepGC"));
    assert_true(has_flag(answer, "refused_flags", "-XX:+PrintGCTimeStamps"));
    assert_false(has_flag(answer, "refused_flags", "-XX:+UseCompressedOops"));
    json_decref(answer);

    answer = whatif(STEADY " --was -XX:+UnlockExperimentalVMOptions "
                           "--was -XX:-G1EagerReclaimHumongousObjects --jdk 21");
    assert_true(has_flag(answer, "refused_flags", "-XX:-G1EagerReclaimHumongousObjects"));
    assert_false(has_flag(answer, "predicted.flags", "-XX:-G1EagerReclaimHumongousObjects"));
    json_decref(answer);

    answer = whatif(FIXTURE("recordings/servers/derby-warm-up-cms8.log.xz") " -XX:+UseG1GC");
    assert_int_equal(json_array_size(member(answer, "refused_flags")), 0);
    json_decref(answer);
}

static void leaves_out_an_xms_that_was_not_given(void **state)
{
    json_t *answer = whatif(FILLING_CACHE " -Xmx1g");
    assert_false(has_flag(answer, "replay.flags", "-Xms192m"));
    assert_false(has_flag(answer, "predicted.flags", "-Xms1g"));
    json_decref(answer);
}

/* The generator plays every collection of the same program, and so gives the truth. */
static void plays_a_long_run_as_a_time_lapse(void **state)
{
    assert_command("gclog generate -XX:+UseSerialGC -Xms1g -Xmx1g --duration 8h -Xlog:gc,gc+init "
                   "--live 100m --alloc rate=100m --alloc rate=4m,life=20s "
                   "--alloc rate=8k,life=forever,follows=clock "
                   "--load step,from=3h,until=6h,level=200% >gc.log",
                   0, "", "");
    json_t *answer = whatif("gc.log");
    assert_true(is_true(answer, "replay.sampled"));
    static const char *const keys[] = {"young_count", "full_count", "pause_total_ms"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double real = figure(member(answer, "log"), keys[i]);
        assert_near(figure(member(answer, "replay"), keys[i]), real, 0.15 * real);
    }
    json_decref(answer);

    /* 677 MiB can be filled. 180 MiB are there without the leak, which takes 8 KiB a second. */
    answer = whatif("gc.log -Xmx700m --duration 2d");
    assert_true(is_true(answer, "predicted.sampled"));
    assert_near(figure(answer, "predicted.oom_uptime_s"), 63600, 5000);
    json_decref(answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(predicts_from_and_to_each_collector),
        scratch_test(trusts_only_what_pairs_have_tested),
        scratch_test(misses_a_log_with_one_far_longer_pause),
        scratch_test(foretells_no_death_of_a_cache_that_fills),
        scratch_test(makes_objects_larger_without_compressed_references),
        scratch_test(tells_of_stalls),
        scratch_test(takes_the_machine_from_the_log),
        scratch_test(names_the_flags_that_a_jdk_refuses),
        scratch_test(leaves_out_an_xms_that_was_not_given),
        scratch_test(plays_a_long_run_as_a_time_lapse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
