/* A database that an earlier gclog wrote opens whole. */
#include "support/queries.h"

#include "store/format.h"

#define LOG FIXTURE("jdk17-g1-leak.log")
#define OTHER_LOG FIXTURE("jdk11-g1-steady.log.xz")

static void change(const char *sql)
{
    sqlite3 *sqlite;
    assert_int_equal(sqlite3_open("gc.db", &sqlite), SQLITE_OK);
    assert_int_equal(sqlite3_exec(sqlite, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(sqlite);
}

/* The fixture stays as gclog 0.1.0 wrote it, from the first 300 lines of LOG. */
static void unpack_format_1(void)
{
    assert_tells("xz -dc '" FIXTURE("format-1.db.xz") "' >gc.db && head -n 300 '" LOG "' >gc.log",
                 0, "");
}

static void upgrade(void)
{
    gclog_db *db;
    assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
    gclog_db_close(db);
}

static void assert_same_answer(const char *input, const char *other, const char *query)
{
    char *expected = answer_on(other, query);
    assert_true(strlen(expected) > 0);
    assert_answer(input, query, expected);
    free(expected);
}

/* Format 1 did not keep the workers, and counted their lines as ignored. */
static void assert_is_the_log(void)
{
    assert_same_answer("gc.db", "gc.log",
                       "SELECT key, collector, format FROM runs; SELECT * FROM phases;"
                       "SELECT id, name, duration_ms, old_after_bytes, real_s FROM pauses;"
                       "SELECT * FROM settings; SELECT * FROM promotion");
    ingest_into("expected.db", "gc.log");
    assert_tells("sqlite3 expected.db 'UPDATE pause_rows SET workers = NULL';"
                 "report() { gclog $1 --format json $2 | grep -v ignored_lines; };"
                 "for topic in promotion pauses; do report $topic gc.db >a;"
                 " report $topic expected.db >b; diff a b || exit 1; done; cat a",
                 0, "Evacuate Collection Set");
}

static void a_reader_sees_format_1_whole_and_leaves_the_file_alone(void **state)
{
    unpack_format_1();
    assert_tells("chmod a-w gc.db; cksum gc.db >sum", 0, "");
    assert_is_the_log();
    assert_tells("gclog sql --format csv 'SELECT group_concat(format) FROM runs' gc.db '" OTHER_LOG
                 "'",
                 0, "unified,unified");
    assert_tells("cksum gc.db | cmp - sum", 0, "");
}

static void a_writer_upgrades_format_1_and_it_can_grow(void **state)
{
    unpack_format_1();
    upgrade();
    assert_tells("od -An -j60 -N4 -tu1 gc.db | xargs", 0, "0 0 0 2");
    assert_is_the_log();
    ingest_into("gc.db", LOG);
    assert_answer("gc.db", "PRAGMA integrity_check; SELECT count(*) FROM runs", "ok\n1\n");
    assert_same_answer("gc.db", LOG, "SELECT gc_id, promoted_bytes FROM promotion");
}

static void an_upgrade_ends_with_the_tables_of_a_new_database(void **state)
{
    unpack_format_1();
    upgrade();
    ingest_into("new.db", "gc.log");
    assert_same_answer("gc.db", "new.db",
                       "SELECT type, name FROM sqlite_schema ORDER BY name;"
                       "SELECT t.name, c.name, c.type, c.pk, c.\"notnull\""
                       " FROM sqlite_schema t, pragma_table_info(t.name) c"
                       " WHERE c.name <> 'unified' ORDER BY 1, 2");
}

static void what_the_user_added_survives(void **state)
{
    unpack_format_1();
    change("CREATE TABLE deploys AS SELECT 'v7' AS tag; CREATE INDEX tags ON deploys (tag);"
           "CREATE VIEW mine AS SELECT tag, collector FROM deploys, runs;"
           "CREATE VIEW broken AS SELECT * FROM long_gone");
    assert_answer("gc.db", "SELECT * FROM mine", "v7|g1\n");
    upgrade();
    assert_answer("gc.db",
                  "SELECT * FROM mine;"
                  "SELECT count(*) FROM sqlite_schema WHERE name IN ('tags', 'broken')",
                  "v7|g1\n2\n");
}

static void a_name_that_the_user_has_taken_stays_theirs(void **state)
{
    unpack_format_1();
    change("CREATE VIEW collections AS SELECT DISTINCT kind FROM pauses WHERE kind = 'young'");
    upgrade();
    assert_answer("gc.db", "SELECT * FROM collections", "young\n");
    assert_is_the_log();
    assert_tells("gclog export -o a.d gc.db && gclog export -o b.d gc.log &&"
                 " cmp a.d/collections.csv b.d/collections.csv && cat a.d/collections.csv",
                 0, "live_bytes");
}

static void an_upgrade_that_fails_changes_nothing(void **state)
{
    unpack_format_1();
    change("ALTER TABLE pause_rows ADD COLUMN workers");
    assert_tells("gclog ingest -o gc.db gc.log", 1, "workers");
    change("ALTER TABLE pause_rows DROP COLUMN workers");
    assert_tells("od -An -j60 -N4 -tu1 gc.db | xargs", 0, "0 0 0 1");
    assert_is_the_log();
}

static void a_newer_format_is_refused_by_name(void **state)
{
    ingest_into("gc.db", OTHER_LOG);
    change("PRAGMA user_version = 99");
    assert_tells("gclog report gc.db", 1, "gc.db: written by a newer gclog, in format 99");
    assert_tells("gclog ingest -o gc.db '" LOG "'", 1, "in format 99");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_reader_sees_format_1_whole_and_leaves_the_file_alone),
        scratch_test(a_writer_upgrades_format_1_and_it_can_grow),
        scratch_test(an_upgrade_ends_with_the_tables_of_a_new_database),
        scratch_test(what_the_user_added_survives),
        scratch_test(a_name_that_the_user_has_taken_stays_theirs),
        scratch_test(an_upgrade_that_fails_changes_nothing),
        scratch_test(a_newer_format_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
