/* The library and the extension leave a program's own databases and functions as they are. */
#include "support/processes.h"

#include <gclog/parser.h>

#include <sqlite3.h>

static const char *const hosts[] = {SHARED_HOST, STATIC_HOST};

/* Shell: fails unless another process is kept from having l/gc.db to itself. */
#define STILL_LOCKED                                                                               \
    "sqlite3 l/gc.db 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE' 2>&1 | grep -q locked"
/* The same for writing to it, which in WAL mode is a lock on another file. */
#define STILL_WRITING "sqlite3 l/gc.db 'BEGIN IMMEDIATE' 2>&1 | grep -q locked"

static void make_folder(const char *journal_mode)
{
    assert_succeeds(shell("rm -rf l links; mkdir l links; cp '%s' l/a.log;"
                          "gclog ingest -o l/gc.db l/a.log; ln -s ../l/gc.db-shm links/x;"
                          "ln l/gc.db l/a.log links;"
                          "sqlite3 l/gc.db 'PRAGMA journal_mode = %s; CREATE TABLE mine (n)'",
                          LEAK_LOG, journal_mode));
}

static void the_hosts_locks_outlast_any_input(void **state)
{
    static const char *const modes[] = {"DELETE", "WAL"};
    static const char *const inputs[] = {"l", "l/*", "l/gc.db", "l/gc.db*", "links"};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        make_folder(modes[mode]);
        for (size_t host = 0; host < COUNT_OF(hosts); host++)
            for (size_t input = 0; input < COUNT_OF(inputs); input++)
                assert_succeeds(shell("'%s' l/gc.db 'BEGIN; INSERT INTO mine VALUES (1)'"
                                      " \"SELECT count(*) FROM gclog_pauses('%s')\""
                                      " \"!" STILL_LOCKED "\" \"!" STILL_WRITING "\" >count &&"
                                      " grep -qx 359 count",
                                      hosts[host], inputs[input]));
    }
}

static void a_database_that_is_being_created_keeps_its_lock(void **state)
{
    assert_succeeds(shell("mkdir l; cp '%s' l; '%s' l/gc.db 'BEGIN; CREATE TABLE mine (n)'"
                          " \"SELECT count(*) FROM gclog_pauses('l')\" \"!" STILL_WRITING "\"",
                          LEAK_LOG, STATIC_HOST));
}

static void the_host_and_an_ingest_can_write_in_turn(void **state)
{
    for (size_t host = 0; host < COUNT_OF(hosts); host++) {
        make_folder("WAL");
        assert_succeeds(shell("'%s' l/gc.db \"CREATE TABLE a AS SELECT * FROM gclog_pauses('l')\""
                              " '!gclog ingest -o l/gc.db %s'"
                              " 'INSERT INTO a SELECT * FROM a'"
                              " '!gclog ingest -o l/gc.db %s'",
                              hosts[host], STEADY_LOG, FIXTURE("jdk8/cms-brief.log")));
        assert_answer("l/gc.db",
                      "PRAGMA integrity_check; SELECT count(*) FROM runs;"
                      "SELECT count(*) FROM a",
                      "ok\n3\n718\n");
    }
}

static bool ignore_event(void *context, const gclog_event *event)
{
    return true;
}

static void the_library_keeps_its_programs_locks(void **state)
{
    make_folder("WAL");
    sqlite3 *own;
    sqlite3_open("l/gc.db", &own);
    assert_int_equal(sqlite3_exec(own, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    const char *folder = "l", *database = "l/gc.db";
    gclog_sink sink = {.event = ignore_event};
    assert_int_equal(gclog_read(&folder, 1, &sink, NULL), GCLOG_OK);
    assert_int_equal(gclog_read(&database, 1, &sink, NULL), GCLOG_EFORMAT);
    assert_answer(database, COUNTS, "ok\n1|359\n");
    ingest_into("other.db", folder);
    ingest_into("other.db", database);
    gclog_db *writer;
    assert_int_equal(gclog_db_open(&writer, database, NULL), GCLOG_OK);
    gclog_db_close(writer);
    assert_succeeds(shell(STILL_LOCKED " && " STILL_WRITING));
    sqlite3_close(own);
}

static void take_nothing(sqlite3_context *context, int count, sqlite3_value **arguments)
{
}

static void give_seven(sqlite3_context *context)
{
    sqlite3_result_int(context, 7);
}

static void the_hosts_own_percentile_stays(void **state)
{
    sqlite3 *host;
    sqlite3_stmt *query;
    sqlite3_open(":memory:", &host);
    sqlite3_create_window_function(host, "percentile", 2, SQLITE_UTF8, NULL, take_nothing,
                                   give_seven, give_seven, take_nothing, NULL);
    sqlite3_enable_load_extension(host, true);
    assert_int_equal(sqlite3_load_extension(host, GCLOG_EXTENSION_FILE, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(host, "SELECT percentile(1, 50) OVER ()", -1, &query, NULL),
                     SQLITE_OK);
    assert_int_equal(sqlite3_step(query), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(query, 0), 7);
    sqlite3_finalize(query);
    sqlite3_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_hosts_locks_outlast_any_input),
        scratch_test(a_database_that_is_being_created_keeps_its_lock),
        scratch_test(the_host_and_an_ingest_can_write_in_turn),
        scratch_test(the_library_keeps_its_programs_locks),
        scratch_test(the_hosts_own_percentile_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
