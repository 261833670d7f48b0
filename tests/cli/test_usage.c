/* What the command says to a slip of the hand, and to a file that is no log. */
#include "support/queries.h"

#define LOG "'" FIXTURE("jdk11-g1-steady.log.xz") "'"

static void slips_get_advice(void **state)
{
    assert_tells("gclog reprot gc.log", 2, "Did you mean 'report'?");
    assert_tells("gclog report --fromat json gc.log", 2, "Did you mean '--format'?");
    assert_tells("gclog report -format json gc.log", 2, "Did you mean '--format'?");
    assert_tells("gclog sql --format xml 'SELECT 1' gc.log", 2,
                 "text, json, csv or jsonl, not 'xml'");
    assert_tells("gclog report gc.log --max-heap", 2, "'--max-heap' needs a value");
    assert_tells("gclog ingest gc.log", 2, "-o gc.db");
    assert_tells("gclog ingest -o - gc.log", 2, "-o gc.db");
    assert_tells("gclog oom --max-heap 8 gc.log", 2, "give its unit");
    assert_tells("gclog sql " LOG " 'SELECT 1'", 2, "the query first");
    assert_tells("gclog", 2, "Commands:");
    assert_tells("gclog --version", 0, "gclog 0.");
}

static void every_command_has_help_with_examples(void **state)
{
    assert_tells(
        "for name in $(gclog --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); do"
        " gclog $name --help | grep -A1 '^Examples:' | grep -q gclog || exit 1; echo $name; done",
        0, "ingest\n");
}

static void what_is_no_log_is_named_with_the_cause(void **state)
{
    write_text("empty.log", "");
    write_text("diary.txt", "dear diary\n");
    write_text("j9.xml", "<?xml version=\"1.0\" ?>\n<verbosegc version=\"200811_07\">\n");
    write_text("jstat.txt", "  S0     S1     E      O      M     CCS    YGC     YGCT     FGC\n");
    write_file("app.jfr", "FLR\0\0\2\0\1", 8);
    write_text("pasted.txt", "GC Heap History (2 events):\nEvent: 4.100 GC heap before\n"
                             "{Heap before GC invocations=7 (full 0):\n");
    assert_tells("gclog missing.log", 1, "missing.log: No such file");
    assert_tells("gclog empty.log", 1, "empty.log: the file is empty");
    assert_tells("gclog diary.txt", 1, "diary.txt: not a GC log");
    assert_tells("gclog j9.xml", 1, "j9.xml: this is IBM's verbose GC format of Java 6");
    assert_tells("gclog jstat.txt", 1, "jstat, which has no single pauses. A JVM writes one with");
    assert_tells("gclog app.jfr", 1, "a JFR recording");
    assert_tells("gclog pasted.txt", 1, "part of a JVM's crash report (hs_err_pid*.log)");
    assert_tells("gclog \"$(command -v gclog)\"", 1, "binary data");
    assert_tells("mkdir none; gclog none", 1, "none: no GC log found");
    assert_tells("gclog diary.txt " LOG " 2>&1 >/dev/null", 0, "skipped diary.txt: not a GC log");
    write_text("console.txt", "Started\njava.lang.OutOfMemoryError: Java heap space\n");
    assert_tells("gclog console.txt " LOG " 2>&1 >/dev/null", 0, "it has an OutOfMemoryError");
}

static void many_files_that_are_skipped_for_one_reason_are_counted(void **state)
{
    assert_tells("mkdir logs; cp " LOG " logs; for n in $(seq 40); do echo diary >logs/$n; done\n"
                 "echo 'java.lang.OutOfMemoryError: Java heap space' >logs/z.txt\n"
                 "gclog logs 2>notes >/dev/null; echo \"<$(wc -l <notes)>\"",
                 0, "<7>");
    assert_tells("cat notes", 0, "skipped 35 more for this reason: not a GC log");
    assert_tells("grep logs/z.txt notes", 0, "OutOfMemoryError");
}

static void a_line_past_the_limit_is_refused_unless_it_is_the_applications(void **state)
{
#define LONG_LINE(word) "{ xz -dc " LOG "; yes " word " | head -n 300000 | tr -d '\\n'; } | gclog -"
    assert_tells(LONG_LINE("'GC(1) '"), 1, "the line is longer than 1 MiB");
    assert_tells(LONG_LINE("'order '"), 0, "STABLE");
}

static void sql_writes_each_format(void **state)
{
#define QUERY " \"SELECT 1.5 AS n, NULL AS none, '=A1,\\\"' || char(27) AS t\" " LOG
    assert_tells("gclog sql" QUERY, 0,
                 "  n  none  t\n---  ----  ---------\n1.5  NULL  =A1,\"\\x1b\n");
    assert_tells("gclog sql --format csv" QUERY, 0, "n,none,t\n1.5,,\"'=A1,\"\"\\x1b\"\n");
    assert_tells("gclog sql --format json" QUERY, 0,
                 "[{\"n\":1.5,\"none\":null,\"t\":\"=A1,\\\"\\u001b\"}]\n");
    assert_tells("gclog sql --format jsonl 'SELECT char(155) AS t' " LOG, 0,
                 "{\"t\":\"\\u009b\"}\n");
    assert_tells("gclog sql --format json 'SELECT 1 WHERE 0' " LOG, 0, "[]\n");
}

static void sql_only_reads(void **state)
{
    assert_tells("gclog ingest -o gc.db " LOG, 0, "1 run");
    assert_tells("gclog sql 'DELETE FROM pause_rows' gc.db", 2, "only reads");
    assert_tells("gclog sql 'PRAGMA user_version = 7' gc.db", 2, "only reads");
    assert_tells("gclog sql \"ATTACH 'new.db' AS new\" gc.db", 2, "only reads");
    assert_tells("gclog sql \"VACUUM INTO 'new.db'\" gc.db", 2, "only reads");
    assert_tells("gclog sql 'SELECT 1; SELECT 2' gc.db", 2, "one statement");
    assert_tells("gclog sql 'SELECT nothing_such FROM pauses' gc.db", 2, "no such column");
    assert_tells("gclog sql 'PRAGMA table_info(pauses)' gc.db", 0, "duration_ms");
    assert_tells("echo *", 0, "gc.db\n");
}

static void times_and_sizes_may_be_written_as_a_report_prints_them(void **state)
{
    int64_t value;
    assert_true(gclog_parse_time(&value, "1h30m"));
    assert_int_equal(value, 5400 * NS_PER_S);
    assert_true(gclog_parse_time(&value, gclog_format_time(344).text));
    assert_int_equal(value, 344 * NS_PER_S);
    assert_true(gclog_parse_time(&value, gclog_format_time(0.25).text));
    assert_int_equal(value, 250 * NS_PER_MS);
    assert_true(gclog_parse_size(&value, gclog_format_size(1536 * MIB).text));
    assert_int_equal(value, 1536 * MIB);
    static const char *const wrong[] = {"1h30", "30m1h", "1m1m", "5 44s", "1h ", "200 ", "1g512m"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(gclog_parse_time(&value, wrong[i]) || gclog_parse_size(&value, wrong[i]));
}

static void percentiles_are_exact(void **state)
{
    const char *log = FIXTURE("jdk11-g1-steady.log.xz");
    assert_answer(log,
                  "SELECT percentile(value, 0), percentile(value, 50), percentile(value, 90),"
                  " percentile(value, 100) FROM json_each('[40, null, 10, 30, 20]');"
                  "SELECT percentile(NULL, 50); SELECT percentile(1, 50) WHERE 0;"
                  "SELECT percentile(duration_ms, 100.0 * 21 / 63) ="
                  " (SELECT duration_ms FROM pauses ORDER BY 1 LIMIT 1 OFFSET 21) FROM pauses",
                  "10.0|25.0|37.0|40.0\n-\n-\n1\n");
    assert_tells("gclog sql 'SELECT percentile(cause, 50) FROM pauses' " LOG, 1, "takes numbers");
    assert_tells("gclog sql 'SELECT percentile(1, 101)' " LOG, 1, "from 0 to 100");
}

static void a_log_from_the_launch_is_not_said_to_lack_earlier_files(void **state)
{
    write_text("gc.log",
               "[0.005s][info][gc] Using Serial\n"
               "[9.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n");
    assert_tells("gclog oom gc.log | grep -c rotated || true", 0, "0\n");
}

static void promotion_is_worded_for_one_collection_without_a_clock(void **state)
{
    write_text("gc.log",
               "[Full GC [PSYoungGen: 9216K->0K(9728K)] 9216K->1024K(31744K), 0.001 secs]\n"
               "[GC [PSYoungGen: 9216K->512K(9728K)] 10240K->2560K(31744K), 0.001 secs]\n");
    assert_tells("gclog promotion gc.log", 0, "over 1 young collection\n");
    assert_tells("gclog promotion gc.log", 0, "1 MiB (gc.log:2)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(slips_get_advice),
        scratch_test(every_command_has_help_with_examples),
        scratch_test(what_is_no_log_is_named_with_the_cause),
        scratch_test(many_files_that_are_skipped_for_one_reason_are_counted),
        scratch_test(a_line_past_the_limit_is_refused_unless_it_is_the_applications),
        scratch_test(sql_writes_each_format),
        scratch_test(sql_only_reads),
        scratch_test(times_and_sizes_may_be_written_as_a_report_prints_them),
        scratch_test(percentiles_are_exact),
        scratch_test(a_log_from_the_launch_is_not_said_to_lack_earlier_files),
        scratch_test(promotion_is_worded_for_one_collection_without_a_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
