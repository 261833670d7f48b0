#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define LEAK FIXTURE("jdk17-g1-leak.log")
#define STEADY FIXTURE("jdk11-g1-steady.log.xz")

static void expect(const char *command, const char *expected)
{
    struct outcome outcome = shell("%s", command);
    assert_string_equal(outcome.err, "");
    assert_string_equal(outcome.out, expected);
    outcome_free(&outcome);
}

static void every_table_is_a_file_whose_rows_start_with_the_key(void **state)
{
    expect("gclog export -o out " LEAK " && head -qn1 out/*.csv | cut -d, -f1 | uniq", "run_key\n");
    expect("tail -qn+2 out/*.csv | cut -d, -f1 | uniq | wc -l", "1\n");
    expect("gclog export -o a/b/ --table runs " LEAK " && ls a/b", "runs.csv\n");
    expect("wc -l <out/pauses.csv; wc -l <out/stalls.csv", "360\n1\n");
    expect("head -n1 out/runs.csv | cut -d, -f1-3; grep -l run_id out/*",
           "run_key,name,collector\n");
}

static void the_key_depends_on_neither_the_name_nor_the_company(void **state)
{
    expect("gzip <" LEAK " >other.gz; keys() { gclog export --table pauses \"$@\" | cut -d, -f1; };"
           "keys " LEAK " | uniq -c | tail -n1 >alone; keys " STEADY
           " other.gz | uniq -c >together;"
           "grep -cxFf alone together; wc -l <together",
           "1\n3\n");
}

static void json_lines_have_numbers_and_nulls(void **state)
{
    struct outcome outcome =
        shell("gclog export --table pauses --format jsonl %s | head -n1", LEAK);
    assert_contains(outcome.out, "\"gc_id\":0,\"uptime_s\":0.086,");
    assert_contains(outcome.out, "\"time\":null,\"kind\":\"young\",");
    outcome_free(&outcome);
}

static void a_formula_stays_text(void **state)
{
    write_text("=1+1.log", "[0.5s][info][gc] GC(0) Pause Full (@SUM) 9M->1M(30M) 1.000ms\n");
    struct outcome outcome = shell("gclog export --table pauses =1+1.log");
    assert_contains(outcome.out, ",\"'@SUM\",");
    assert_contains(outcome.out, ",\"'=1+1.log\",");
    outcome_free(&outcome);
}

static void wrong_usage_is_told_before_any_log_is_read(void **state)
{
    struct outcome nowhere = shell("gclog export missing.log");
    struct outcome unknown = shell("gclog export --table ../pauses -o out missing.log");
    assert_int_equal(nowhere.status, 2);
    assert_contains(nowhere.err, "-o DIR");
    assert_int_equal(unknown.status, 2);
    assert_contains(unknown.err, "no table '../pauses'");
    outcome_free(&nowhere);
    outcome_free(&unknown);
}

static void csv_is_valid_utf8_without_escapes(void **state)
{
    write_text("gc.log",
               "[1.000s][gc] GC(0) Pause Young (\033[2J\xff \"é\") 9M->1M(30M) 1.000ms\n");
    struct outcome outcome = shell("gclog sql --format csv 'SELECT cause FROM pauses' gc.log");
    assert_string_equal(outcome.out, "cause\n\"\\x1b[2J\\xff \"\"é\"\"\"\n");
    outcome_free(&outcome);
}

static void numbers_read_as_sqlite_prints_them(void **state)
{
    (void)state;
    assert_command(
        "gclog sql --format csv \"WITH RECURSIVE n(i) AS (VALUES (0) UNION ALL"
        " SELECT i + 1 FROM n WHERE i < 400), m(k) AS (SELECT i * i * i * i * 39119 + i FROM n),"
        " v(x) AS (SELECT k / unit FROM m, (SELECT column1 AS unit FROM"
        " (VALUES (1), (-1), (1.0), (1e3), (1e6), (1e9), (1e12), (-1e3), (7.0))))"
        " SELECT x, 'is' || x FROM v\" " FIXTURE(
            "jdk17-g1-leak.log") " | sed 1d >both &&"
                                 " grep -c . both && ! grep -v '^\\(.*\\),is\\1$' both",
        0, "3609\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(numbers_read_as_sqlite_prints_them),
        scratch_test(every_table_is_a_file_whose_rows_start_with_the_key),
        scratch_test(the_key_depends_on_neither_the_name_nor_the_company),
        scratch_test(json_lines_have_numbers_and_nulls),
        scratch_test(a_formula_stays_text),
        scratch_test(wrong_usage_is_told_before_any_log_is_read),
        scratch_test(csv_is_valid_utf8_without_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
