#include "support/support.h"

#include <gclog/store.h>

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAK FIXTURE("jdk17-g1-leak.log")
#define YOUNG "Pause Young (Allocation Failure) 9M->1M(30M) "
#define PAUSE(id, ms) "[" #id ".500s][info][gc] GC(" #id ") " YOUNG #ms "ms\n"
#define LAUNCH "[0.003s][info][gc] Using Serial\n"

static sqlite3 *open_host(const char *path)
{
    sqlite3 *host;
    char *message = NULL;
    assert_int_equal(sqlite3_open(path, &host), SQLITE_OK);
    sqlite3_enable_load_extension(host, true);
    if (sqlite3_load_extension(host, GCLOG_EXTENSION_FILE, NULL, &message) != SQLITE_OK)
        fail_msg("%s", message);
    return host;
}

static int print_row(void *out, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? ',' : ';');
    return 0;
}

/* The rows, and then the error if there is one. */
static char *answer(sqlite3 *sqlite, const char *query)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (sqlite3_exec(sqlite, query, print_row, out, NULL) != SQLITE_OK)
        fputs(sqlite3_errmsg(sqlite), out);
    fclose(out);
    return text;
}

static void expect(sqlite3 *host, const char *query, const char *expected)
{
    char *got = answer(host, query);
    assert_string_equal(got, expected);
    free(got);
}

static void every_view_is_a_function_with_the_same_rows(void **state)
{
    sqlite3 *host = open_host(":memory:");
    gclog_db *db;
    assert_int_equal(gclog_db_load(&db, (const char *[]){LEAK}, 1, NULL, NULL), GCLOG_OK);
    char *views = answer(gclog_db_sqlite(db), GCLOG_VIEWS_QUERY), *rest = views;
    assert_contains(views, "pauses;");
    for (const char *view; *(view = strsep(&rest, ";"));) {
        char *direct = sqlite3_mprintf("SELECT * FROM %s", view);
        char *function = sqlite3_mprintf("SELECT * FROM gclog_%s(%Q)", view, LEAK);
        char *expected = answer(gclog_db_sqlite(db), direct);
        expect(host, function, expected);
        free(expected);
        sqlite3_free(direct);
        sqlite3_free(function);
    }
    free(views);
    gclog_db_close(db);
    assert_int_equal(sqlite3_close(host), SQLITE_OK);
}

static void the_reports_conclusions_are_functions_too(void **state)
{
    sqlite3 *host = open_host(":memory:");
    expect(host,
           "SELECT verdict, finding FROM gclog_verdicts('" LEAK "') v JOIN gclog_findings('" LEAK
           "') f USING (run_id) WHERE f.title = 'The heap ran out'",
           "exhausted,heap-exhausted;");
    expect(host, "SELECT count(*) > 0 FROM gclog_causes('" LEAK "') WHERE lost_ms > 0", "1;");
    sqlite3_close(host);
}

static void a_statement_sees_the_files_as_they_are_now(void **state)
{
    sqlite3 *host = open_host(":memory:");
    write_text("gc.log.0", LAUNCH PAUSE(0, 1.000) PAUSE(1, 3.000));
    const char *query = "SELECT count(*), percentile(duration_ms, 50) FROM gclog_pauses('gc.log*')";
    expect(host, query, "2,2.0;");
    write_text("gc.log", PAUSE(2, 8.000));
    expect(host, query, "3,3.0;");
    sqlite3_close(host);
}

static void the_argument_may_come_from_a_table(void **state)
{
    sqlite3 *host = open_host(":memory:");
    write_text("a.log", LAUNCH PAUSE(0, 1.000));
    write_text("b.log", LAUNCH PAUSE(0, 2.000) PAUSE(1, 5.000));
    expect(host,
           "WITH logs(path) AS (VALUES ('a.log'), (NULL), ('b.log'))"
           " SELECT input, sum(duration_ms) FROM logs, gclog_pauses(path) GROUP BY 1",
           "a.log,1.0;b.log,7.0;");
    sqlite3_close(host);
}

static void lookups_by_id_find_the_rows_that_a_scan_does(void **state)
{
    /* A plus sign hides a column from the planner. */
    static const char *const queries[] = {
        "SELECT count(*), sum(s.duration_ms) > 0 FROM gclog_pauses('gc.db') p, "
        "gclog_phases('gc.db') s"
        " WHERE %ss.pause_id = %sp.id AND p.kind = 'full'",
        "SELECT name FROM gclog_phases('gc.db') WHERE %spause_id = (SELECT min(id) FROM"
        " gclog_pauses('gc.db')) OR %spause_id = (SELECT max(id) FROM gclog_pauses('gc.db'))"
        " ORDER BY pause_id, name",
        "SELECT count(*) FROM gclog_pauses('gc.db') WHERE %srun_id = 1 OR %sid = 7 OR gc_id = 3",
        "SELECT count(*) FROM gclog_pauses('gc.db') WHERE %srun_id = 1.5 OR %srun_id = 'x'",
    };
    sqlite3 *host = open_host(":memory:");
    struct outcome outcome = shell("gclog ingest -o gc.db %s", LEAK);
    outcome_free(&outcome);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        char *scan = sqlite3_mprintf(queries[i], "+", "+");
        char *lookup = sqlite3_mprintf(queries[i], "", "");
        char *expected = answer(host, scan);
        assert_contains(expected, ";");
        expect(host, lookup, expected);
        free(expected);
        sqlite3_free(scan);
        sqlite3_free(lookup);
    }
    sqlite3_close(host);
}

static void errors_name_the_function_and_the_cause(void **state)
{
    sqlite3 *host = open_host(":memory:");
    expect(host, "SELECT * FROM gclog_runs('none.log')",
           "gclog_runs: none.log: No such file or directory");
    expect(host, "SELECT * FROM gclog_pauses",
           "gclog_pauses: it takes a log, folder, archive or database as its argument");
    sqlite3_close(host);
}

static void a_database_cannot_use_it_to_read_files(void **state)
{
    write_text("gc.log", LAUNCH PAUSE(0, 1.000));
    sqlite3 *host = open_host("theirs.db");
    expect(host,
           "CREATE TABLE loot(line); CREATE TABLE bait(x);"
           "CREATE VIEW peek AS SELECT * FROM gclog_pauses('gc.log');"
           "CREATE TRIGGER snare AFTER INSERT ON bait BEGIN"
           " INSERT INTO loot SELECT name FROM gclog_pauses('gc.log'); END",
           "");
    expect(host, "SELECT * FROM peek", "unsafe use of virtual table \"gclog_pauses\"");
    expect(host, "INSERT INTO bait VALUES (1)", "unsafe use of virtual table \"gclog_pauses\"");
    expect(host, "CREATE VIRTUAL TABLE t USING gclog_pauses", "no such module: gclog_pauses");
    sqlite3_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_view_is_a_function_with_the_same_rows),
        scratch_test(the_reports_conclusions_are_functions_too),
        scratch_test(a_statement_sees_the_files_as_they_are_now),
        scratch_test(the_argument_may_come_from_a_table),
        scratch_test(lookups_by_id_find_the_rows_that_a_scan_does),
        scratch_test(errors_name_the_function_and_the_cause),
        scratch_test(a_database_cannot_use_it_to_read_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
