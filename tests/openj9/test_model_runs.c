/* Whole runs of a made-up program under each policy of OpenJ9, and as a native image. */
#include "support/queries.h"
#include "support/reports.h"

static const char *const collectors[] = {"gencon",      "balanced",  "optthruput",
                                         "optavgpause", "metronome", "native"};

/* The program is described in the script. */
static void write_model_log(const char *collector, const char *variables)
{
    struct outcome outcome = shell("awk -f " SOURCE_DIR "/tools/scripts/model_log.awk -v "
                                   "collector=%s -v seconds=3600 %s >gc.log",
                                   collector, variables);
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
    print_message("%s\n", collector);
}

static void a_steady_program_is_stable_at_its_allocation_rate(void **state)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        write_model_log(collectors[i], "");
        json_t *run = run_in("gc.log", NULL);
        assert_string_equal(word(run, "oom.verdict"), "stable");
        assert_near(figure(run, "allocation.bytes") / figure(run, "covered_s") / MB, 100, 3);
        assert_null(finding_in(run, "full-gc"));
        json_decref(run);
    }
}

/* It keeps 460 MiB by the end, and another 0.1 MiB a second of a heap of 1024. */
static void a_leak_is_found_with_the_time_that_is_left(void **state)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        write_model_log(collectors[i], "-v leak=0.1");
        json_t *run = run_in("gc.log", NULL);
        assert_string_equal(word(run, "oom.verdict"), "leaking");
        assert_near(figure(run, "oom.remaining_s"), 5640, 600);
        json_decref(run);
    }
}

static void no_report_on_a_dead_jvm_has_hotspots_flags(void **state)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        write_model_log(collectors[i], "-v leak=1");
        json_t *run = run_in("gc.log", NULL);
        assert_string_equal(word(run, "oom.verdict"), "exhausted");
        json_decref(run);
        assert_command(
            "for command in 'report --all' oom why pauses promotion humongous classes; do"
            " gclog $command gc.log; done 2>&1 | grep -E -e '-Xlog|PrintGC[ADC]|"
            "PrintTenuring|G1GC|class_histogram|jmap|MetaspaceSize|NewRatio'",
            1, "", "");
    }
}

static void metronome_has_no_throughput_and_says_why(void **state)
{
    write_model_log("metronome", "");
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "pauses.max_ms", 3.5);
    assert_unknown(run, "pauses.throughput_percent");
    assert_unknown(run, "pauses.total_ms");
    assert_int_equal(json_array_size(member(run, "pauses.worst_windows")), 0);
    assert_non_null(finding_in(run, "thin-log"));
    json_decref(run);
    assert_command("gclog why gc.log", 0, "The longest stop was a pause of 3.50 ms", "");
    assert_command("gclog why gc.log | grep 'not GC'", 1, "", "");
}

static void a_rotated_set_is_one_run_that_only_its_last_file_ends(void **state)
{
    static const char query[] = "SELECT count(*), total(duration_ms) FROM pauses;"
                                "SELECT count(*), max(exited), max(last_s) FROM runs;"
                                "SELECT count(*) FROM notices";
    write_model_log("gencon", "");
    char *whole = answer_on("gc.log", query);
    write_model_log("gencon", "-v rotate=500");
    assert_command("mkdir set && mv verbosegc.00[1-4].log set", 0, "", "");
    assert_answer("set", query, whole);
    assert_answer("set/verbosegc.002.log", "SELECT starts_at_launch, exited FROM runs", "0|0\n");
    assert_command("rm set/verbosegc.002.log && gclog set", 0, "Part of the log is missing", "");
    assert_answer("set", "SELECT count(*) FROM runs", "1\n");
    free(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_steady_program_is_stable_at_its_allocation_rate),
        scratch_test(a_leak_is_found_with_the_time_that_is_left),
        scratch_test(no_report_on_a_dead_jvm_has_hotspots_flags),
        scratch_test(metronome_has_no_throughput_and_says_why),
        scratch_test(a_rotated_set_is_one_run_that_only_its_last_file_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
