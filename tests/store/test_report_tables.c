/* The report's conclusions in SQL. */
#include "support/queries.h"
#include "support/reports.h"

#include "store/db.h"

#define LEAK FIXTURE("jdk17-g1-leak.log")
#define STEADY FIXTURE("jdk11-g1-steady.log.xz")
#define SQL "gclog sql --format jsonl "

static json_t *first_row(const char *query, const char *inputs)
{
    struct outcome outcome = shell(SQL "\"%s\" %s", query, inputs);
    assert_string_equal(outcome.err, "");
    json_t *row = json_loads(outcome.out, JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(row);
    outcome_free(&outcome);
    return row;
}

static void the_tables_say_what_the_report_says(void **state)
{
    json_t *run = run_in(LEAK, NULL);
    json_t *verdict = first_row("SELECT v.* FROM runs r JOIN verdicts v ON v.run_id = r.id"
                                " WHERE r.name LIKE '%leak.log'",
                                STEADY " " LEAK);
    assert_figure(verdict, "run_id", 2);
    assert_string_equal(word(verdict, "verdict"), "exhausted");
    assert_string_equal(word(verdict, "summary"), word(run, "oom.summary"));
    assert_figure(verdict, "exhausted_s", figure(run, "oom.exhausted_at.time_s"));
    assert_unknown(verdict, "remaining_s");
    json_t *finding = first_row("SELECT *, count(*) OVER () AS count FROM findings", LEAK);
    assert_figure(finding, "count", (double)json_array_size(member(run, "findings")));
    assert_string_equal(word(finding, "finding"), word(run, "findings.0.id"));
    assert_figure(finding, "line", figure(run, "findings.0.line"));
    json_t *cause = first_row("SELECT * FROM causes", LEAK);
    assert_string_equal(word(cause, "cause"), word(run, "why.causes.0.id"));
    assert_figure(cause, "lost_ms", figure(run, "why.causes.0.lost_ms"));
    json_decref(cause);
    json_decref(finding);
    json_decref(verdict);
    json_decref(run);
}

/* A column whose key the report has lost would be NULL for good. */
static void every_column_has_a_value_on_some_log_and_is_documented(void **state)
{
    const char *logs[] = {FIXTURE("jdk21-shenandoah-leak.log.xz"), LEAK, STEADY, "leaking.log",
                          FIXTURE("jdk21-genzgc-sawtooth.log.xz")};
    generate_log("--preset leak --duration 10m '-Xlog:gc*::time,uptime,level,tags'");
    rename("gc.log", "leaking.log");
    char *page = read_file(SOURCE_DIR "/docs/database.md", NULL);
    gclog_db *db;
    sqlite3_stmt *columns;
    assert_int_equal(gclog_db_load(&db, logs, COUNT_OF(logs), NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_add_report_tables(db, NULL), GCLOG_OK);
    db_prepare(&columns, db, NULL,
               "SELECT t.name, c.name, '`' || c.name || '`' FROM (" GCLOG_REPORT_TABLES_QUERY
               ") t, pragma_table_info(t.name) c");
    int seen = 0;
    for (int64_t count; sqlite3_step(columns) == SQLITE_ROW; seen++) {
        db_integer(&count, db, NULL, "SELECT count(%s) FROM %s", column_text(columns, 1),
                   column_text(columns, 0));
        if (count <= 0)
            fail_msg("%s.%s is empty", column_text(columns, 0), column_text(columns, 1));
        assert_contains(page, column_text(columns, 2));
    }
    assert_true(seen >= 30);
    sqlite3_finalize(columns);
    gclog_db_close(db);
    free(page);
}

static void a_findings_time_is_written_as_in_the_views(void **state)
{
    json_t *row =
        first_row("SELECT count(*) AS count, max(abs(julianday(f.local_time) -"
                  " julianday(p.local_time))) * 86400 AS apart_s,"
                  " min(substr(f.local_time, 11, 1) = ' ' AND length(f.local_time) = 23) AS alike"
                  " FROM findings f JOIN pauses p USING (line)",
                  FIXTURE("jdk21-shenandoah-leak.log.xz"));
    assert_true(figure(row, "count") > 0 && figure(row, "apart_s") < 1);
    assert_figure(row, "alike", 1);
    json_decref(row);
}

static void they_follow_an_ingest(void **state)
{
    const char *logs[] = {STEADY, LEAK};
    for (int temporary = 0; temporary < 2; temporary++) {
        gclog_db *db;
        assert_int_equal(temporary ? gclog_db_load(&db, NULL, 0, NULL, NULL)
                                   : gclog_db_open(&db, "gc.db", NULL),
                         GCLOG_OK);
        assert_int_equal(gclog_db_add_report_tables(db, NULL), GCLOG_OK);
        for (int64_t i = 0, count; i < 2; i++) {
            assert_int_equal(gclog_ingest(db, logs + i, 1, NULL, NULL), GCLOG_OK);
            db_integer(&count, db, NULL, "SELECT count(*) FROM verdicts");
            assert_int_equal(count, i + 1);
        }
        gclog_db_close(db);
    }
    assert_tells("sqlite3 gc.db 'CREATE TABLE findings AS SELECT 7 AS mine' &&" SQL
                 "'SELECT mine, verdict FROM findings, verdicts WHERE run_id = 2' gc.db",
                 0, "{\"mine\":7,\"verdict\":\"exhausted\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_tables_say_what_the_report_says),
        scratch_test(every_column_has_a_value_on_some_log_and_is_documented),
        scratch_test(a_findings_time_is_written_as_in_the_views),
        scratch_test(they_follow_an_ingest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
