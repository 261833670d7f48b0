/* Answers of whatif that would mislead if they stood alone. */
#include "support/predictions.h"

#include <string.h>

#define SAWTOOTH FIXTURE("whatif/jdk17-serial-sawtooth.log.xz")
#define LOAD "-Xms512m -Xmx512m --live 100m --alloc rate=100m --duration 1m "

static void assert_answer(const char *arguments, const char *words, bool expected)
{
    struct outcome outcome = shell("gclog whatif %s | tr '\\n' ' '", arguments);
    assert_contains(outcome.out, "What was simulated");
    if ((strstr(outcome.out, words) != NULL) != expected)
        fail_msg("'%s' is %s in: %s", words, expected ? "not" : "wrongly", outcome.out);
    outcome_free(&outcome);
}

static bool is_trusted(const char *arguments)
{
    json_t *answer = whatif(arguments);
    bool trusted = json_is_true(member(answer, "predicted.ranges.young_count.trusted"));
    json_decref(answer);
    return trusted;
}

static void a_flag_that_is_not_simulated_is_named_and_not_trusted(void **state)
{
    json_t *answer = whatif(SAWTOOTH " -XX:+UseStringDeduplication -Dkey=secret -Xmx200m");
    assert_true(has_flag(answer, "ignored_flags", "-XX:+UseStringDeduplication"));
    assert_int_equal(json_array_size(member(answer, "ignored_flags")), 1);
    assert_true(json_is_false(member(answer, "check.trusted")));
    json_decref(answer);
    assert_true(is_trusted(SAWTOOTH " -Dkey=secret -Xlog:gc -Xmx200m"));
}

static void a_change_without_effect_is_called_so(void **state)
{
    assert_answer(SAWTOOTH " -XX:MaxGCPauseMillis=5", "makes no difference", true);
    assert_answer(SAWTOOTH " --sweep -XX:MaxGCPauseMillis=5,50", "make no difference", true);
    assert_answer(SAWTOOTH " --sweep -XX:NewRatio=1,3", "no difference", false);
    assert_answer(SAWTOOTH, "no difference", false);
}

static void a_larger_heap_may_only_put_off_its_pauses_or_not_fit(void **state)
{
    assert_answer(SAWTOOTH " -Xmx500m", "is not collected within this time", true);
    assert_answer(SAWTOOTH " -Xmx500m --duration 2m", "is not collected within this time", false);
    assert_answer(SAWTOOTH " -Xmx24g", "24 GiB does not fit in the 23.5 GiB", true);
    assert_answer(SAWTOOTH " -Xmx20g", "does not fit", false);
    generate_log(LOAD "--jdk 11");
    assert_answer("gc.log -XX:MaxRAMPercentage=50", "an assumed 16 GiB", true);
    assert_answer("gc.log -XX:MaxRAMPercentage=50 -XX:MaxRAM=2g", "a heap of 1 GiB", true);
}

static void a_few_collections_and_thrashing_are_not_trusted(void **state)
{
    assert_true(is_trusted(SAWTOOTH " --duration 5s"));
    assert_false(is_trusted(SAWTOOTH " --duration 300ms"));
    generate_log("-XX:+UseSerialGC -Xms256m -Xmx256m --live 215m --alloc rate=400m --duration 1m");
    assert_answer("gc.log", "paused for most of its time", true);
}

static void another_jdk_or_collector_comes_with_its_catch(void **state)
{
    assert_answer(FIXTURE("jdk11-cms-sawtooth.log.xz") " --jdk 17", "JDK 17 has no CMS", true);
    assert_answer(FIXTURE("jdk11-cms-sawtooth.log.xz") " --jdk 17 -XX:+UseG1GC", "has no CMS",
                  false);
    generate_log(LOAD "--jdk 8");
    assert_answer("gc.log --jdk 17", "JDK 17 takes G1", true);
    assert_answer("gc.log --jdk 17 -XX:+UseG1GC", "takes G1", false);
    assert_answer("gc.log --jdk 25 -XX:+UseZGC", "Throughput counts only pauses", true);
}

static void memory_is_not_said_to_last_if_the_death_is_not_replayed(void **state)
{
    generate_log(LOAD "--alloc every=40s,size=450m,from=10s -XX:+UseSerialGC");
    assert_answer("gc.log -Xmx520m", "memory lasts", false);
    assert_answer("gc.log -Xmx520m", "cannot tell whether memory would last", true);
    json_t *answer = whatif("gc.log --sweep -Xmx=512m,1g --min-throughput 50");
    assert_unknown(answer, "sweep.smallest_heap");
    assert_unknown(answer, "sweep.rows.0.meets_goal");
    json_decref(answer);
}

static void a_leak_of_metaspace_is_told_though_memory_lasts(void **state)
{
    generate_log("--preset metaspace-leak -XX:+UseSerialGC -Xlog:gc,gc+init,gc+metaspace");
    assert_answer("gc.log -XX:MaxMetaspaceSize=4g", "Metaspace leaks", true);
}

static void a_lack_of_direct_memory_is_told_though_the_heap_lasts(void **state)
{
    assert_answer(FIXTURE("direct/jdk8-parallel.log.xz") " -Xmx1g", "outside the heap", true);
    assert_answer(FIXTURE("jdk8/parallel.log.xz") " -Xmx1g", "outside the heap", false);
}

static void a_collector_that_is_named_is_no_default(void **state)
{
    assert_answer(FIXTURE("jdk8/parallel.log.xz") " --jdk 17", "the default of", true);
    assert_answer(FIXTURE("jdk8/parallel.log.xz") " --jdk 17 -XX:+UseParallelGC", "the default of",
                  false);
}

static void foretells_no_death_from_soft_references(void **state)
{
    json_t *answer =
        whatif(FIXTURE("recordings/servers/jetty-soft-cache-full-g121.log.xz") " -Xmx80m");
    assert_unknown(answer, "predicted.oom_uptime_s");
    assert_true(figure(answer, "predicted.unproven_oom_uptime_s") > 0);
    json_decref(answer);
}

static void a_soft_limit_does_not_stand_in_the_way_of_a_smaller_heap(void **state)
{
    generate_log(LOAD "--jdk 25 -XX:+UseZGC -XX:SoftMaxHeapSize=400m");
    assert_answer("gc.log --was -XX:SoftMaxHeapSize=400m --sweep -Xmx=300m,512m",
                  "The smallest heap", true);
}

static void a_twin_has_the_objects_of_its_own_jvm(void **state)
{
    generate_log(LOAD "-XX:+UseSerialGC");
    assert_command(
        "allocated() { gclog generate --like gc.log --truth truth.json \"$@\" >/dev/null;"
        " sed -n 's/.*\"allocated_bytes\": \\([0-9]*\\).*/\\1/p' truth.json; }\n"
        "echo \"<$(( ($(allocated --jdk 25 -XX:+UseZGC) * 100 / $(allocated) + 2) / 5 * 5 ))>\"",
        0, "<120>", "");
}

static void a_collector_that_is_overridden_is_told(void **state)
{
    assert_command("gclog generate " LOAD "--collector serial -XX:+UseG1GC", 0, "Using Serial",
                   "--collector serial overrides the flag that chooses g1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_flag_that_is_not_simulated_is_named_and_not_trusted),
        scratch_test(a_change_without_effect_is_called_so),
        scratch_test(a_larger_heap_may_only_put_off_its_pauses_or_not_fit),
        scratch_test(a_few_collections_and_thrashing_are_not_trusted),
        scratch_test(another_jdk_or_collector_comes_with_its_catch),
        scratch_test(memory_is_not_said_to_last_if_the_death_is_not_replayed),
        scratch_test(a_leak_of_metaspace_is_told_though_memory_lasts),
        scratch_test(a_lack_of_direct_memory_is_told_though_the_heap_lasts),
        scratch_test(a_collector_that_is_named_is_no_default),
        scratch_test(foretells_no_death_from_soft_references),
        scratch_test(a_soft_limit_does_not_stand_in_the_way_of_a_smaller_heap),
        scratch_test(a_twin_has_the_objects_of_its_own_jvm),
        scratch_test(a_collector_that_is_overridden_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
