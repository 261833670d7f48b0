/* Which files are one JVM's, and which are not. */
#include "support/queries.h"

#include <sys/stat.h>

#define COUNTS "SELECT count(*), min(gc_id), max(gc_id) FROM pauses GROUP BY run_id ORDER BY 2, 1"

struct jvm {
    int number;     /* Makes its pauses unlike another's. */
    int launched_s; /* Past a full hour; 0 for a log without dates. */
};

/* One pause a second. A file from id 0 has the header. */
static void write_log(const char *path, const char *mode, struct jvm jvm, int first_id, int last_id)
{
    FILE *log = fopen(path, mode);
    assert_non_null(log);
    for (int id = first_id ? first_id : -1; id <= last_id; id++) {
        int second = jvm.launched_s + id + 1;
        if (jvm.launched_s)
            fprintf(log, "[2027-01-02T10:%02d:%02d.000+0000]", second / 60, second % 60);
        if (id < 0)
            fputs("[0.000s][gc] Using Serial\n", log);
        else
            fprintf(log,
                    "[%d.000s][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(30M) %d.%03dms\n",
                    id + 1, id, jvm.number, id);
    }
    assert_int_equal(fclose(log), 0);
}

static int enter_logs(void **state)
{
    return enter_scratch(state) || mkdir("logs", 0777);
}

#define logs_test(test) cmocka_unit_test_setup_teardown(test, enter_logs, leave_scratch)

static const struct jvm first = {1}, second = {2};

static void a_missing_file_is_a_gap_until_it_comes(void **state)
{
    write_log("logs/gc.log.2", "w", first, 0, 19);
    write_log("logs/gc.log", "w", first, 40, 59);
    struct outcome outcome = shell("gclog ingest -o gc.db logs");
    assert_contains(outcome.err, "missing between logs/gc.log.2 and logs/gc.log");
    outcome_free(&outcome);
    assert_answer("gc.db", "SELECT run_id, file, after_gap FROM log_files",
                  "1|logs/gc.log.2|0\n1|logs/gc.log|1\n");
    write_log("logs/gc.log.0", "w", first, 20, 39);
    ingest_into("gc.db", "logs");
    assert_answer("gc.db", "SELECT run_id, file, after_gap FROM log_files",
                  "1|logs/gc.log.2|0\n1|logs/gc.log.0|0\n1|logs/gc.log|0\n");
}

static void a_restart_within_a_rotated_set_is_another_run(void **state)
{
    write_log("logs/gc.log.0", "w", first, 0, 19);
    write_log("logs/gc.log.1", "w", first, 20, 29);
    write_log("logs/gc.log.2", "w", second, 0, 39);
    write_log("logs/gc.log", "w", second, 40, 44);
    assert_answer("logs", COUNTS, "30|0|29\n45|0|44\n");
}

static void the_end_of_one_jvm_does_not_follow_the_start_of_the_next(void **state)
{
    write_log("logs/gc.log.0", "w", first, 500, 519);
    write_log("logs/gc.log", "w", second, 0, 9);
    assert_answer("logs", COUNTS, "10|0|9\n20|500|519\n");
    struct outcome outcome =
        shell("mv logs/gc.log logs/gc.log.1; touch -d '1 hour ago' logs/gc.log.0");
    assert_answer("logs", COUNTS, "10|0|9\n20|500|519\n");
    outcome_free(&outcome);
}

static void a_restart_within_a_file_is_another_run(void **state)
{
    write_log("gc.log", "w", first, 0, 19);
    write_log("gc.log", "a", second, 0, 9);
    assert_answer("gc.log", "SELECT run_id, min(line), count(*) FROM pauses GROUP BY 1",
                  "1|2|20\n2|23|10\n");
}

static void files_joined_in_the_wrong_order_are_put_right(void **state)
{
    write_log("all.log", "w", first, 40, 59);
    write_log("all.log", "a", first, 20, 39);
    write_log("all.log", "a", first, 0, 19);
    assert_answer("all.log",
                  "SELECT count(*) FROM runs; SELECT gc_id FROM pauses WHERE gc_id % 20 = 0",
                  "1\n0\n20\n40\n");
}

static void jvms_that_ran_side_by_side_stay_apart(void **state)
{
    write_log("logs/orders.log.0", "w", first, 0, 19);
    write_log("logs/billing.log.0", "w", second, 0, 19);
    write_log("logs/orders.log", "w", first, 20, 29);
    write_log("logs/billing.log", "w", second, 20, 39);
    assert_answer("logs",
                  "SELECT count(*), min(duration_ms), max(duration_ms) FROM pauses GROUP BY run_id "
                  "ORDER BY 1",
                  "30|1.0|1.029\n40|2.0|2.039\n");
}

static void fitting_together_is_not_enough(void **state)
{
    write_log("logs/gc-1.log", "w", first, 0, 19);
    write_log("logs/gc-2.log", "w", second, 20, 39);
    assert_answer("logs", COUNTS, "20|0|19\n20|20|39\n");
}

static void dates_join_what_names_do_not_and_part_what_names_join(void **state)
{
    write_log("logs/monday", "w", (struct jvm){1, 10}, 0, 19);
    write_log("logs/tuesday", "w", (struct jvm){1, 10}, 20, 39);
    write_log("logs/tuesday.1", "w", (struct jvm){2, 500}, 40, 49);
    assert_answer("logs", COUNTS, "40|0|39\n10|40|49\n");
}

static void jvms_that_begin_alike_are_still_two(void **state)
{
    write_log("logs/a.log", "w", first, 0, 99);
    write_log("logs/a.log", "a", first, 100, 109);
    write_log("logs/b.log", "w", first, 0, 99);
    write_log("logs/b.log", "a", second, 100, 119);
    assert_answer("logs", COUNTS, "110|0|109\n120|0|119\n");
}

static void another_form_of_the_same_log_adds_nothing(void **state)
{
    write_log("gc.log", "w", first, 0, 199);
    struct outcome outcome =
        shell("cp gc.log logs/copy; gzip <gc.log >logs/gc.gz;"
              "sed 's/$/\\r/' gc.log >logs/windows.txt; sed -n 50,90p gc.log >logs/part;"
              "gclog ingest -o gc.db gc.log && gclog ingest -o gc.db logs gc.log");
    assert_int_equal(outcome.status, 0);
    assert_answer("gc.db", "SELECT run_id, file, count(*) FROM pauses GROUP BY 1, 2",
                  "1|gc.log|200\n");
    outcome_free(&outcome);
}

static void a_run_keeps_its_id_and_key_through_rotation(void **state)
{
    write_log("logs/gc.log", "w", first, 0, 99);
    ingest_into("gc.db", "logs");
    char *before = answer_on("gc.db", "SELECT id, key FROM runs");
    write_log("logs/gc.log", "a", first, 100, 119);
    struct outcome outcome = shell("mv logs/gc.log logs/gc.log.1 && gzip logs/gc.log.1");
    write_log("logs/gc.log", "w", first, 120, 129);
    ingest_into("gc.db", "logs");
    assert_answer("gc.db", "SELECT id, key FROM runs", before);
    assert_answer("logs", "SELECT id, key FROM runs", before);
    assert_answer("gc.db", COUNTS, "130|0|129\n");
    free(before);
    outcome_free(&outcome);
}

static void databases_can_be_inputs_too(void **state)
{
    write_log("gc.log.0", "w", first, 0, 19);
    write_log("gc.log", "w", first, 20, 29);
    write_log("other.log", "w", second, 0, 4);
    struct outcome outcome =
        shell("gclog ingest -o a.db gc.log.0 other.log && gclog ingest -o b.db gc.log other.log &&"
              "gclog ingest -o all.db a.db b.db gc.log all.db");
    assert_int_equal(outcome.status, 0);
    assert_answer("all.db", COUNTS, "5|0|4\n30|0|29\n");
    outcome_free(&outcome);
}

static void a_date_with_hyphens_names_a_rotated_file(void **state)
{
    write_log("logs/gc.log-2027-01-01", "w", first, 0, 19);
    write_log("logs/gc.log.2027-01-02", "w", first, 20, 39);
    write_log("logs/gc.log", "w", first, 40, 59);
    assert_answer("logs", COUNTS, "60|0|59\n");
}

static void a_file_with_one_pause_is_not_counted_twice(void **state)
{
    write_log("logs/all.txt", "w", first, 0, 20);
    write_log("logs/gc.log.0", "w", first, 0, 19);
    write_log("logs/gc.log", "w", first, 20, 20);
    assert_answer("logs", COUNTS, "21|0|20\n");
}

static void the_name_of_a_compressed_file_follows_its_rotation(void **state)
{
    write_log("logs/gc.log", "w", first, 0, 19);
    ingest_into("gc.db", "logs");
    struct outcome outcome =
        shell("mv logs/gc.log logs/gc.log.1 && gzip logs/gc.log.1 && gclog ingest -o gc.db logs &&"
              "mv logs/gc.log.1.gz logs/gc.log.2.gz && gclog ingest -o gc.db logs");
    assert_answer("gc.db", "SELECT file, count(*) FROM pauses GROUP BY 1", "logs/gc.log.2.gz|20\n");
    outcome_free(&outcome);
}

static void nuls_that_copytruncate_leaves_are_no_gap(void **state)
{
    write_log("logs/gc.log.1", "w", first, 0, 19);
    struct outcome outcome = shell("truncate -r logs/gc.log.1 logs/gc.log");
    write_log("logs/gc.log", "a", first, 20, 39);
    assert_answer("logs", COUNTS "; SELECT count(*) FROM notices", "40|0|39\n0\n");
    outcome_free(&outcome);
}

static void an_active_file_without_a_stamp_ends_its_set(void **state)
{
    write_text("logs/gc.log.1", "1.000: [GC (Allocation Failure)  90K->10K(300K), 0.001 secs]\n"
                                "2.000: [GC (Allocation Failure)  90K->11K(300K), 0.002 secs]\n");
    write_text("logs/gc.log.2", "3.000: [GC (Allocation Failure)  90K->12K(300K), 0.003 secs]\n");
    write_text("logs/gc.log.0.current", "2027-01-02 13:26:42 GC log file created logs/gc.log.0\n"
                                        "CommandLine flags: -XX:+PrintGC -XX:+UseParallelGC\n");
    assert_answer("logs", "SELECT run_id, file FROM log_files",
                  "1|logs/gc.log.1\n1|logs/gc.log.2\n1|logs/gc.log.0.current\n");
}

static void a_database_or_crash_report_among_logs_is_no_run(void **state)
{
    write_log("logs/gc.log", "w", first, 0, 199);
    ingest_into("logs/gc.db", "logs/gc.log");
    write_text("logs/hs_err_pid934.log",
               "#\n# A fatal error has been detected by the Java Runtime Environment:\n"
               "---------------  T H R E A D  ---------------\n"
               "Heap\n def new generation   total 4928K, used 4416K [0x01, 0x02, 0x03)\n");
    struct outcome outcome = shell("gclog sql --format csv 'SELECT name FROM runs' logs");
    assert_string_equal(outcome.out, "name\nlogs/gc.log\n");
    assert_contains(outcome.err, "skipped logs/gc.db: a database");
    assert_contains(outcome.err, "hs_err_pid934.log: not a GC log: it is a JVM's crash report");
    outcome_free(&outcome);
}

#define PAUSE_LIST "SELECT count(*) FROM runs; SELECT gc_id, duration_ms FROM pauses"
#define DETAIL "SELECT count(old_after_bytes), count(real_s) FROM pauses"

static void of_one_jvms_two_logs_the_more_detailed_is_kept(void **state)
{
    struct outcome outcome =
        shell("gclog generate --preset steady --duration 5m '-Xlog:gc*' >whole.log &&"
              "grep '\\[gc *\\]' whole.log >console &&"
              "echo 'java.lang.OutOfMemoryError: Java heap space' >>console &&"
              "awk '/GC.10. Pause Young.*[)]$/,/GC.40. User/' whole.log | split -d -a1 -l 173 - "
              "logs/gc.log.");
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
    char *pauses = answer_on("whole.log", PAUSE_LIST), *detail = answer_on("logs", DETAIL);
    assert_string_equal(detail, "31|31\n");
    static const char *const orders[] = {"console logs", "logs console", "logs/*.1 console logs",
                                         "console logs/*.2 logs console"};
    for (size_t i = 0; i < 2 * sizeof orders / sizeof *orders; i++) {
        outcome =
            shell(i % 2 ? "rm -f gc.db; for input in %s; do gclog ingest -o gc.db $input; done"
                        : "rm -f gc.db; gclog ingest -o gc.db %s",
                  orders[i / 2]);
        outcome_free(&outcome);
        assert_answer("gc.db", PAUSE_LIST, pauses);
        assert_answer("gc.db", DETAIL, detail);
        assert_answer("gc.db", "SELECT kind FROM notices", "heap-oom\n");
    }
    free(pauses);
    free(detail);
}

static void like_pauses_on_both_sides_of_a_rotation_are_two(void **state)
{
    write_text("logs/gc.log.0", "[2027-01-02T10:00:01.000+0000] GC(1) Pause Mark Start 0.020ms\n"
                                "[2027-01-02T10:00:01.005+0000] GC(1) Pause Mark End 0.010ms\n");
    write_text("logs/gc.log",
               "[2027-01-02T10:00:01.005+0000] GC(1) Pause Relocate Start 0.010ms\n");
    assert_answer("logs", COUNTS, "3|1|1\n");
}

#define PAUSE_OF(pid, second, id)                                                                  \
    "[" #second ".000s][" #pid "][9][gc] GC(" #id                                                  \
    ") Pause Young (Allocation Failure) 9M->1M(30M) 1." #pid "ms\n"

static void pids_keep_jvms_in_one_file_apart(void **state)
{
    assert_rows(PAUSE_OF(700, 5, 4) PAUSE_OF(700, 6, 5) PAUSE_OF(800, 7, 6),
                "SELECT pid, count(*) FROM runs r JOIN pauses ON run_id = r.id GROUP BY 1",
                "700|2\n800|1\n");
    write_text("gc.log", PAUSE_OF(700, 5, 4) PAUSE_OF(800, 6, 4) PAUSE_OF(700, 7, 5));
    assert_answer("gc.log",
                  "SELECT r.source, count(*) FROM runs r JOIN pauses ON run_id = r.id GROUP BY 1",
                  "pid 700|2\npid 800|1\n");
}

static void snapshots_that_overlap_in_turn_are_one_run(void **state)
{
    write_log("logs/monday", "w", first, 0, 9);
    write_log("logs/tuesday", "w", first, 5, 19);
    write_log("logs/wednesday", "w", first, 9, 29);
    assert_tells("gclog ingest -o gc.db logs/monday logs/tuesday logs/wednesday", 0, "1 run,");
    assert_answer("gc.db", COUNTS, "30|0|29\n");
}

static void the_jvm_before_is_no_sequel_even_if_its_ids_fit(void **state)
{
    write_log("logs/gc.log", "w", second, 0, 19);
    write_text("logs/gc.log.0",
               "[900.000s][gc] GC(15) Pause Young (Allocation Failure) 9M->1M(30M) 1.015ms\n"
               "[901.000s][gc] GC(21) Pause Young (Allocation Failure) 9M->1M(30M) 1.021ms\n");
    assert_answer("logs", COUNTS, "20|0|19\n2|15|21\n");
    write_log("logs/gc.log.0", "w", first, 20, 39);
    assert_tells("touch -d '1 hour ago' logs/gc.log.0", 0, "");
    assert_answer("logs", COUNTS, "20|0|19\n20|20|39\n");
}

/* The second JVM's first file is followed as closely by the end of the first JVM as by its own. */
static void the_times_of_files_tell_which_undated_jvm_wrote_each(void **state)
{
    write_log("logs/gc.log.0", "w", first, 0, 19);
    write_log("logs/gc.log.1", "w", first, 20, 29);
    write_log("logs/gc.log.2", "w", second, 0, 19);
    write_log("logs/gc.log", "w", second, 20, 44);
    assert_tells("touch -d @1020 logs/gc.log.0; touch -d @1030 logs/gc.log.1;"
                 "touch -d @1055 logs/gc.log.2; touch -d @1080 logs/gc.log;"
                 "tar cf logs.tar logs/gc.log.2 logs/gc.log.1 logs/gc.log.0 logs/gc.log",
                 0, "");
    static const char query[] =
        "SELECT CAST(min(duration_ms) AS INT), CAST(max(duration_ms) AS INT),"
        " count(*) FROM pauses GROUP BY run_id ORDER BY 1";
    static const char runs[] = "1|1|30\n2|2|45\n";
    assert_answer("logs.tar", query, runs);
    static const char *const orders[] = {".2 .1 .0 ''", ".1 .2 '' .0", "'' .0 .1 .2",
                                         ".0 '' .2 .1"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct outcome outcome = shell(
            "rm -f gc.db; for n in %s; do gclog ingest -o gc.db logs/gc.log$n; done", orders[i]);
        outcome_free(&outcome);
        assert_answer("gc.db", query, runs);
    }
}

static void a_log_with_its_newest_lines_first_is_turned_round(void **state)
{
    write_log("gc.log", "w", first, 0, 19);
    assert_tells("tac gc.log | gclog ingest -o gc.db -", 0, "1 run,");
    assert_answer("gc.db", COUNTS, "20|0|19\n");
}

static void a_pipe_is_no_evidence(void **state)
{
    write_log("a", "w", first, 0, 19);
    write_log("b", "w", second, 20, 39);
    assert_tells("cat a | gclog ingest -o gc.db - && gclog ingest -o gc.db - <b", 0, "");
    assert_answer("gc.db", COUNTS, "20|0|19\n20|20|39\n");
    write_log("c", "w", second, 30, 49);
    assert_tells("cat c | gclog ingest -o gc.db -", 0, "");
    assert_answer("gc.db", COUNTS, "20|0|19\n30|20|49\n");
}

static void a_rotated_set_in_a_piped_archive_is_one_run(void **state)
{
    write_log("logs/gc.log.0", "w", first, 0, 19);
    write_log("logs/gc.log", "w", first, 20, 39);
    assert_tells("tar c logs | gclog ingest -o gc.db -", 0, "1 run,");
}

static void two_pauses_with_one_id_are_two_jvms(void **state)
{
    write_log("logs/a", "w", first, 10, 20);
    write_log("logs/b", "w", second, 20, 30);
    assert_answer("logs", COUNTS, "11|10|20\n11|20|30\n");
}

static void a_gap_is_not_crossed_once_its_sides_cover_the_same_time(void **state)
{
    write_log("logs/gc.log.1", "w", first, 0, 19);
    write_log("logs/gc.log.2", "w", second, 40, 59);
    write_log("logs/snapshot", "w", first, 10, 49);
    assert_answer("logs", COUNTS, "50|0|49\n20|40|59\n");
}

/* The second JVM passes the very place at which the first one's logs were cut and rotated. */
static void a_restart_does_not_go_on_in_the_logs_of_the_jvm_before(void **state)
{
    write_log("logs/console", "w", first, 0, 39);
    write_log("logs/brief", "w", first, 0, 19);
    assert_tells("sed -i G logs/brief", 0, "");
    ingest_into("gc.db", "logs");
    for (int id = 0; id < 30; id++) {
        write_log("logs/console", "a", second, id + (id > 0), id + 1);
        ingest_into("gc.db", "logs");
    }
    assert_answer("gc.db", COUNTS, "31|0|30\n40|0|39\n");
}

static void pods_that_have_one_pause_in_common_stay_apart(void **state)
{
    for (int pod = 1; pod <= 10; pod++) {
        char name[32];
        snprintf(name, sizeof name, "logs/early-%d", pod);
        write_log(name, "w", (struct jvm){pod}, 10, 20);
        snprintf(name, sizeof name, "logs/late-%d", pod);
        write_log(name, "w", (struct jvm){pod}, 20, 20);
        write_log(name, "a", (struct jvm){pod + 10}, 21, 30);
    }
    assert_answer("logs", "SELECT count(*) FROM runs", "20\n");
}

static void a_file_without_a_label_does_not_join_two_that_differ(void **state)
{
    write_log("logs/gc.log.0", "w", first, 0, 19);
    write_log("logs/gc.log.1", "w", first, 20, 39);
    write_log("logs/gc.log.2", "w", first, 40, 59);
    assert_tells(
        "sed -i 's|^|[pod/a/app] |' logs/gc.log.0; sed -i 's|^|[pod/b/app] |' logs/gc.log.2", 0,
        "");
    assert_answer("logs", "SELECT count(*), count(DISTINCT source) FROM runs", "2|2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        logs_test(a_missing_file_is_a_gap_until_it_comes),
        logs_test(a_restart_within_a_rotated_set_is_another_run),
        logs_test(the_end_of_one_jvm_does_not_follow_the_start_of_the_next),
        logs_test(a_restart_within_a_file_is_another_run),
        logs_test(files_joined_in_the_wrong_order_are_put_right),
        logs_test(jvms_that_ran_side_by_side_stay_apart),
        logs_test(fitting_together_is_not_enough),
        logs_test(dates_join_what_names_do_not_and_part_what_names_join),
        logs_test(jvms_that_begin_alike_are_still_two),
        logs_test(another_form_of_the_same_log_adds_nothing),
        logs_test(a_run_keeps_its_id_and_key_through_rotation),
        logs_test(databases_can_be_inputs_too),
        logs_test(a_date_with_hyphens_names_a_rotated_file),
        logs_test(a_file_with_one_pause_is_not_counted_twice),
        logs_test(the_name_of_a_compressed_file_follows_its_rotation),
        logs_test(nuls_that_copytruncate_leaves_are_no_gap),
        logs_test(an_active_file_without_a_stamp_ends_its_set),
        logs_test(a_database_or_crash_report_among_logs_is_no_run),
        logs_test(of_one_jvms_two_logs_the_more_detailed_is_kept),
        logs_test(like_pauses_on_both_sides_of_a_rotation_are_two),
        logs_test(pids_keep_jvms_in_one_file_apart),
        logs_test(snapshots_that_overlap_in_turn_are_one_run),
        logs_test(the_jvm_before_is_no_sequel_even_if_its_ids_fit),
        logs_test(the_times_of_files_tell_which_undated_jvm_wrote_each),
        logs_test(a_log_with_its_newest_lines_first_is_turned_round),
        logs_test(a_pipe_is_no_evidence),
        logs_test(a_rotated_set_in_a_piped_archive_is_one_run),
        logs_test(two_pauses_with_one_id_are_two_jvms),
        logs_test(a_gap_is_not_crossed_once_its_sides_cover_the_same_time),
        logs_test(a_restart_does_not_go_on_in_the_logs_of_the_jvm_before),
        logs_test(pods_that_have_one_pause_in_common_stay_apart),
        logs_test(a_file_without_a_label_does_not_join_two_that_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
