/* OpenJ9's XML, from its stanzas to the documented views. */
#include "support/queries.h"

#define GENCON FIXTURE("openj9/gencon.log")
#define PAUSES_AND_RUNS "SELECT count(*), total(duration_ms), count(DISTINCT run_id) FROM pauses"
#define ALL_OF_GENCON "9|329.0|1\n"

static void prepare(const char *command)
{
    assert_command(command, 0, "", "");
}

static void each_interval_of_exclusive_access_is_one_pause(void **state)
{
    assert_answer(GENCON,
                  "SELECT elapsed_s, kind, name, cause, duration_ms, heap_before_bytes >> 20,"
                  " heap_after_bytes >> 20 FROM pauses",
                  "1.0|young|scavenge|allocation failure|10.0|30|15\n"
                  "2.0|initial-mark|global (concurrent kickoff)|-|1.0|-|-\n"
                  "2.5|remark|global (concurrent final)|-|20.0|70|34\n"
                  "3.0|other|scavenge (concurrent start)|allocation failure|3.0|-|-\n"
                  "3.1|young|scavenge|-|4.0|50|39\n"
                  "4.0|full|global|explicit|50.0|42|33\n"
                  "5.0|other|exclusive access|-|1.0|-|-\n"
                  "6.0|full|global|allocation failure in tenure|40.0|82|78\n"
                  "7.0|full|global|previous scavenge aborted|200.0|94|94\n");
}

static void a_scavenge_keeps_every_figure(void **state)
{
    assert_answer(GENCON,
                  "SELECT gc_id, heap_capacity_bytes >> 20, young_before_bytes >> 20,"
                  " young_after_bytes >> 20, old_before_bytes >> 20, old_after_bytes >> 20,"
                  " user_s, sys_s, real_s, workers, tenuring_threshold FROM pauses LIMIT 1;"
                  "SELECT operation, reach_ms, total_ms FROM safepoints LIMIT 1;"
                  "SELECT name, duration_ms FROM concurrent_phases",
                  "2|95|20|3|10|12|0.018|0.001|0.009|2|4\n"
                  "scavenge|0.25|10.25\n"
                  "concurrent global mark|399.0\n");
}

static void failures_are_told_from_routine_work(void **state)
{
    assert_answer(GENCON,
                  "SELECT elapsed_s, concurrent_mode_failed, promotion_failed, escalated,"
                  " last_resort FROM pauses WHERE kind = 'full';"
                  "SELECT name, duration_ms FROM phases WHERE elapsed_s = 7;"
                  "SELECT kind, bytes FROM notices; SELECT count(*) FROM unrecognized_lines",
                  "4.0|0|0|0|0\n6.0|1|0|0|0\n7.0|0|1|1|1\n"
                  "scavenge|10.0\nmark|80.0\ncompact|109.0\n"
                  "heap-oom|4000000\n0\n");
}

static void the_header_gives_the_heap_and_the_container(void **state)
{
    assert_answer(GENCON,
                  "SELECT format, collector, heap_max_bytes >> 20, memory_bytes >> 20, cpus,"
                  " starts_at_launch, exited FROM runs;"
                  "SELECT value FROM settings WHERE name = 'vmargs'",
                  "openj9|gencon|100|1024|2|1|1\n"
                  "-Xmx100m -Xgc:scvTenureAge=4 -XX:+IdleTuningGcOnIdle "
                  "-XX:MaxDirectMemorySize=64m\n");
}

static void balanced_marks_in_increments(void **state)
{
    assert_answer(FIXTURE("openj9/balanced.log"),
                  "SELECT kind, name, duration_ms, heap_before_bytes >> 20, heap_after_bytes >> 20,"
                  " evacuation_failed FROM pauses",
                  "mixed|partial gc|20.0|65|44|0\n"
                  "initial-mark|global mark phase|10.0|55|55|0\n"
                  "other|global mark phase|5.0|60|60|0\n"
                  "remark|global mark phase|15.0|65|65|0\n"
                  "mixed|partial gc|60.0|95|88|1\n"
                  "full|global|120.0|100|50|0\n");
}

static void metronome_gives_its_longest_quanta_and_their_sums(void **state)
{
    assert_answer(FIXTURE("openj9/metronome.log"),
                  "SELECT kind, name, cause, duration_ms, heap_after_bytes >> 20 FROM pauses;"
                  "SELECT duration_ms FROM concurrent_phases;"
                  "SELECT duration_ms, heap_before_bytes >> 20, heap_after_bytes >> 20 FROM cycles;"
                  "SELECT kind FROM notices",
                  "other|longest mark quantum|-|4.0|-\nother|longest sweep quantum|-|3.5|-\n"
                  "other|longest mark quantum|-|5.0|-\nfull|syncgc|out of memory|90.0|99\n"
                  "120.0\n30.0\n90.0\n"
                  "700.0|60|20\n500.0|-|-\n"
                  "heap-oom\n");
}

static void the_policy_is_known_without_the_header(void **state)
{
    prepare("for policy in gencon balanced metronome; do sed '1,/<.initialized>/d' " SOURCE_DIR
            "/fixtures/openj9/$policy.log >$policy; done");
    assert_answer("gencon", "SELECT collector, starts_at_launch FROM runs", "gencon|0\n");
    assert_answer("balanced", "SELECT collector FROM runs", "balanced\n");
    assert_answer("metronome", "SELECT collector FROM runs", "metronome\n");
}

static const char *const forms[] = {
    "cat",
    "sed 's/$/\\r/'",
    "sed 's/^/2026-03-01T08:15:02.123456789Z stderr F /'",
    "sed 's/^/orders-1  | /'",
    "sed 's/\"/\\\\\"/g; s/</\\\\u003c/g; s/.*/{\"log\":\"&\\\\n\",\"stream\":\"stderr\"}/'",
    "sed 's/^<gc-op/<mem type=\"x\"><event id=\"3\"\\/><b>\\n<a href=\"\\nINFO done\\n&/'",
    "sed 's/^<exclusive-start/Working...&/'",
    "sed 's/^<exclusive-end.*/&\\nINFO saw &/'",
    "sed 's/orders &lt;/\\xe9\\xff/'",
    "sed '2a <!DOCTYPE verbosegc [<!ENTITY a SYSTEM \"gc.log\">]>\ns/orders /\\&a;/'",
};

static void a_log_reads_alike_in_any_form(void **state)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct outcome outcome = shell("%s " GENCON " >gc.log", forms[i]);
        assert_int_equal(outcome.status, 0);
        outcome_free(&outcome);
        print_message("%s\n", forms[i]);
        assert_answer("gc.log", PAUSES_AND_RUNS "; SELECT count(*) FROM unrecognized_lines",
                      ALL_OF_GENCON "0\n");
    }
}

static void assert_no_secret_is_stored(const char *input)
{
    size_t length;
    ingest_into("gc.db", input);
    char *bytes = read_file("gc.db", &length);
    assert_non_null(memmem(bytes, length, "openj9", strlen("openj9")));
    assert_null(memmem(bytes, length, "fish", strlen("fish")));
    free(bytes);
    prepare("rm gc.db*");
}

/* The raw text of a short file, or of one that does not start at the launch, is kept whole. */
static void no_password_is_stored(void **state)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct outcome outcome = shell("head -n 70 " GENCON " | %s >gc.log", forms[i]);
        outcome_free(&outcome);
        assert_no_secret_is_stored("gc.log");
    }
    static const char *const damaged[] = {
        "sed '1i Picked up JAVA_TOOL_OPTIONS: -Ddb.password=swordfish\n70q'",
        "sed 's/initialized id=\"1\"/initialized id=\"0\"/'",
        "sed 's/swordfish\"/swordfish/'",
        "sed '1,/password/{/password/!d; s/.*=sword//}'",
        "sed '/password/{s/\" .*//; q}'",
        "sed 's/<vmargs>/<gc-op \"/' | tr -d '\\n'; echo",
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        struct outcome outcome = shell("(cat " GENCON " | %s) >gc.log", damaged[i]);
        outcome_free(&outcome);
        assert_no_secret_is_stored("gc.log");
    }
}

static void a_log_that_grows_reads_as_the_whole_does(void **state)
{
    static const char query[] = "SELECT line, kind, elapsed_s, duration_ms, heap_before_bytes,"
                                " heap_after_bytes FROM pauses; SELECT count(*) FROM safepoints;"
                                "SELECT count(*) FROM unrecognized_lines";
    size_t length;
    char *text = read_file(GENCON, &length), *whole = answer_on(GENCON, query);
    for (size_t cut = 1500; cut < length; cut += 701) {
        write_file("gc.log", text, cut);
        ingest_into("gc.db", "gc.log");
    }
    write_file("gc.log", text, length);
    ingest_into("gc.db", "gc.log");
    assert_answer("gc.db", query, whole);
    free(whole);
    free(text);
}

static void a_pause_that_breaks_off_is_listed(void **state)
{
    prepare("sed '0,/<exclusive-end/{/<exclusive-end/d}' " GENCON " >gc.log");
    assert_answer("gc.log", PAUSES_AND_RUNS "; SELECT text FROM unrecognized_lines",
                  "8|319.0|1\n<exclusive-start ... (the pause breaks off)\n");
}

static void a_restart_is_another_run(void **state)
{
    prepare("sed s/T08/T09/ " GENCON " | cat " GENCON " - >gc.log");
    assert_answer("gc.log", PAUSES_AND_RUNS, "18|658.0|2\n");
}

static void summer_time_neither_ends_a_run_nor_lengthens_it(void **state)
{
    static const char query[] = "SELECT count(DISTINCT run_id), max(elapsed_s) FROM pauses";
    prepare("sed 's/T08:00:0\\([4-9]\\)/T07:00:0\\1/' " GENCON " >autumn.log");
    prepare("sed 's/T08:00:0\\([4-9]\\)/T09:00:0\\1/' " GENCON " >spring.log");
    assert_answer("autumn.log", query, "1|7.0\n");
    assert_answer("spring.log", query, "1|7.0\n");
}

static void a_long_collection_of_an_idle_jvm_is_no_warning(void **state)
{
    prepare("sed 's/\"explicit\"/\"vm idle\"/; s/durationms=\"50/durationms=\"750/' " GENCON
            " >gc.log");
    assert_command("gclog sql --format csv \"SELECT severity FROM findings WHERE finding = "
                   "'periodic-gc'\" gc.log",
                   0, "info", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_interval_of_exclusive_access_is_one_pause),
        scratch_test(a_scavenge_keeps_every_figure),
        scratch_test(failures_are_told_from_routine_work),
        scratch_test(the_header_gives_the_heap_and_the_container),
        scratch_test(balanced_marks_in_increments),
        scratch_test(metronome_gives_its_longest_quanta_and_their_sums),
        scratch_test(the_policy_is_known_without_the_header),
        scratch_test(a_log_reads_alike_in_any_form),
        scratch_test(no_password_is_stored),
        scratch_test(a_log_that_grows_reads_as_the_whole_does),
        scratch_test(a_pause_that_breaks_off_is_listed),
        scratch_test(a_long_collection_of_an_idle_jvm_is_no_warning),
        scratch_test(a_restart_is_another_run),
        scratch_test(summer_time_neither_ends_a_run_nor_lengthens_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
