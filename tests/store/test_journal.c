/* Readers and writers of one database: other users, other programs, and a full disk. */
#include "support/processes.h"

#include <sqlite3.h>
#include <unistd.h>

/* Shell: `owner COMMAND...` and `guest COMMAND...` run as two users, if root runs the tests. */
#define USERS                                                                                      \
    "as() { id=$1; shift; setpriv --reuid=$id --regid=$id --clear-groups env "                     \
    "PATH=\"$PWD/bin:$PATH\""                                                                      \
    " \"$@\"; }\n"                                                                                 \
    "owner() { as 61001 \"$@\"; }; guest() { as 61002 \"$@\"; }\n"

/*
 * Shell: `stalled COMMAND...` starts a reader that stops at a full pipe. `rest_of_it` lets it go
 * on, and prints how many rows it gave.
 */
#define STALLING                                                                                   \
    "stalled() { mkfifo rows; \"$@\" >rows & reader=$!; exec 3<rows; read -r first <&3; }\n"       \
    "rest_of_it() { wc -l <&3; rm rows; wait $reader; }\n"

#define LONG_ROWS "'SELECT printf(\"%%.2000c\", \"x\"), line FROM pauses'"

/* The folder db/ gets that mode. The other users may be unable to reach the build or the source. */
static void let_other_users_in(const char *mode)
{
    if (geteuid() != 0)
        skip();
    assert_succeeds(shell("umask 022; mkdir bin db; cp \"$(command -v gclog)\" bin; cp '%s' a.log;"
                          "cp '%s' b.log; chmod -R a+rX .; chown 61001 db; chmod %s db",
                          LEAK_LOG, STEADY_LOG, mode));
}

static void assert_prints(struct outcome outcome, const char *expected)
{
    assert_string_equal(outcome.err, "");
    assert_string_equal(outcome.out, expected);
    assert_succeeds(outcome);
}

/* Its rows lie on more pages than a reader caches. The second version replaces all of them. */
static void write_two_versions_of_a_long_log(void)
{
    assert_succeeds(shell(
        "awk 'BEGIN { print \"[0.003s][info][gc] Using Serial\"; for (i = 0; i < 60000; i++) printf"
        " \"[%%d.500s][info][gc] GC(%%d) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\\n\","
        " i, i }' >whole; head -n 20001 whole >start.log; gzip -1 <whole >whole.gz; chmod a+r *"));
}

static void a_finished_database_is_one_file(void **state)
{
    ingest_into("gc.db", LEAK_LOG);
    assert_at_rest("gc.db");
    assert_refused(
        shell("cksum gc.db >sum; gclog report gc.db >/dev/null && cksum gc.db | cmp - sum"
              " && gclog ingest -o gc.db sum"),
        "sum");
    assert_at_rest("gc.db");
}

/* A limit of nothing on the size of files stands in for the full disk. */
static void a_full_disk_keeps_nobody_from_reading(void **state)
{
    ingest_into("gc.db", LEAK_LOG);
    assert_prints(shell("(trap '' XFSZ; ulimit -f 0; sqlite3 gc.db 'SELECT count(*) FROM pauses';"
                        " gclog sql --format csv 'SELECT count(*) n FROM pauses' gc.db) | cat"),
                  "359\nn\n359\n");
}

static void a_writer_without_room_for_its_files_leaves_the_database_at_rest(void **state)
{
    ingest_into("gc.db", LEAK_LOG);
    for (int round = 0; round < 2; round++) {
        /* Enough for the first page, and too little for the shared memory. */
        assert_refused(shell("prlimit --fsize=20000 gclog ingest -o gc.db '%s'", STEADY_LOG),
                       "gc.db");
        assert_at_rest("gc.db");
        run_sql("gc.db", "PRAGMA journal_mode = WAL");
    }
    assert_answer("gc.db", COUNTS, "ok\n1|359\n");
}

static void anyone_can_read_in_a_read_only_folder(void **state)
{
    let_other_users_in("755");
    assert_prints(shell(USERS "owner gclog ingest -o db/gc.db a.log >/dev/null &&"
                              " guest sqlite3 db/gc.db 'SELECT count(*) FROM pauses'"),
                  "359\n");
}

static void a_slow_reader_in_a_read_only_folder_sees_the_state_before(void **state)
{
    let_other_users_in("755");
    write_two_versions_of_a_long_log();
    static const char *const modes[] = {"DELETE", "WAL"};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        assert_prints(
            shell(USERS STALLING
                  "rm -f db/*; owner gclog ingest -o db/gc.db start.log >/dev/null\n"
                  "owner sqlite3 db/gc.db 'PRAGMA journal_mode = %s' >/dev/null\n"
                  "stalled guest gclog sql --format csv 'SELECT id FROM pauses' db/gc.db\n"
                  "owner timeout 60 gclog ingest -o db/gc.db whole.gz a.log >/dev/null\n"
                  "rest_of_it; sqlite3 db/gc.db 'SELECT count(*) FROM pauses'",
                  modes[i]),
            "20000\n60359\n");
}

static void a_reader_finds_the_live_state_through_a_link(void **state)
{
    let_other_users_in("755");
    assert_prints(shell(USERS AWAIT "ln -s db/gc.db gc.db; mkfifo pipe\n"
                                    "owner gclog ingest -o db/gc.db --follow - <pipe >/dev/null &\n"
                                    "exec 3>pipe; cat a.log >&3; await 359\n"
                                    "guest gclog sql --format csv 'SELECT count(*) n FROM pauses' "
                                    "gc.db; exec 3>&-; wait $!"),
                  "n\n359\n");
    assert_at_rest("db/gc.db");
}

/* In such a folder, as in /tmp, the owner could not delete what another user has left. */
static void another_users_reading_leaves_nothing_behind(void **state)
{
    let_other_users_in("1777");
    assert_prints(shell(USERS "owner gclog ingest -o db/gc.db a.log >/dev/null\n"
                              "guest sqlite3 db/gc.db 'SELECT count(*) FROM pauses'\n"
                              "owner sqlite3 db/gc.db 'PRAGMA journal_mode = WAL'\n"
                              "guest gclog report db/gc.db >/dev/null; ls db\n"
                              "owner gclog ingest -o db/gc.db b.log >/dev/null"),
                  "359\nwal\ngc.db\n");
    assert_at_rest("db/gc.db");
}

static void what_another_users_sqlite_has_left_is_removed(void **state)
{
    let_other_users_in("777");
    assert_prints(shell(USERS "owner gclog ingest -o db/gc.db a.log >/dev/null\n"
                              "owner sqlite3 db/gc.db 'PRAGMA journal_mode = WAL'\n"
                              "guest sqlite3 db/gc.db 'SELECT count(*) FROM pauses'; echo db/*\n"
                              "owner gclog ingest -o db/gc.db b.log >/dev/null"),
                  "wal\n359\ndb/gc.db db/gc.db-shm db/gc.db-wal\n");
    assert_at_rest("db/gc.db");
    assert_answer("db/gc.db", COUNTS, "ok\n2|423\n");
}

static void a_database_of_format_1_opens_in_a_read_only_folder(void **state)
{
    let_other_users_in("755");
    assert_prints(shell(USERS "xz -dc '%s' >db/gc.db; chmod 644 db/gc.db\n"
                              "guest gclog sql --format csv 'SELECT collector FROM runs' db/gc.db",
                        FIXTURE("format-1.db.xz")),
                  "collector\ng1\n");
}

static int64_t count_pauses(gclog_db *db)
{
    sqlite3_stmt *count;
    sqlite3_db_release_memory(gclog_db_sqlite(db));
    sqlite3_prepare_v2(gclog_db_sqlite(db), "SELECT count(*) FROM pauses", -1, &count, NULL);
    assert_int_equal(sqlite3_step(count), SQLITE_ROW);
    int64_t pauses = sqlite3_column_int64(count, 0);
    sqlite3_finalize(count);
    return pauses;
}

static void a_reader_that_stays_open_holds_up_no_writer(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    gclog_db *reader;
    assert_int_equal(gclog_db_load(&reader, (const char *[]){"gc.db"}, 1, NULL, NULL), GCLOG_OK);
    ingest_into("gc.db", LEAK_LOG);
    assert_at_rest("gc.db");
    assert_int_equal(count_pauses(reader), 64);
    assert_int_equal(sqlite3_exec(gclog_db_sqlite(reader), "COMMIT", NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(count_pauses(reader), 423);
    gclog_db_close(reader);
}

static void the_last_reader_tidies_up_after_a_writer(void **state)
{
    gclog_db *writer, *reader;
    ingest_into("gc.db", STEADY_LOG);
    assert_int_equal(gclog_db_open(&writer, "gc.db", NULL), GCLOG_OK);
    assert_int_equal(gclog_ingest(writer, (const char *[]){STEADY_LOG}, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_load(&reader, (const char *[]){"gc.db"}, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_ingest(writer, (const char *[]){LEAK_LOG}, 1, NULL, NULL), GCLOG_OK);
    gclog_db_close(writer);
    assert_int_equal(count_pauses(reader), 64);
    gclog_db_close(reader);
    assert_at_rest("gc.db");
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void a_writer_waits_for_another_programs_reader_and_says_so(void **state)
{
    ingest_into("gc.db", LEAK_LOG);
    assert_prints(shell(AWAIT STALLING
                        "stalled sqlite3 gc.db " LONG_ROWS "\n"
                        "gclog ingest -o gc.db '%s' >/dev/null 2>notes 3<&- & writer=$!\n"
                        "eventually grep -q 'gc.db: waiting for another program' notes\n"
                        "holds 359 && rest_of_it; wait $writer",
                        STEADY_LOG),
                  "358\n");
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void no_reader_holds_up_a_follower(void **state)
{
    assert_prints(shell(AWAIT STALLING "mkdir logs; cp '%s' logs\n"
                                       "gclog ingest -o gc.db -f logs >/dev/null & follower=$!\n"
                                       "await 359; stalled sqlite3 gc.db " LONG_ROWS "\n"
                                       "cp '%s' logs; await 423 && rest_of_it\n"
                                       "kill $follower; wait $follower",
                        LEAK_LOG, STEADY_LOG),
                  "358\n");
    assert_at_rest("gc.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_finished_database_is_one_file),
        scratch_test(a_full_disk_keeps_nobody_from_reading),
        scratch_test(a_writer_without_room_for_its_files_leaves_the_database_at_rest),
        scratch_test(anyone_can_read_in_a_read_only_folder),
        scratch_test(a_slow_reader_in_a_read_only_folder_sees_the_state_before),
        scratch_test(a_reader_finds_the_live_state_through_a_link),
        scratch_test(another_users_reading_leaves_nothing_behind),
        scratch_test(what_another_users_sqlite_has_left_is_removed),
        scratch_test(a_database_of_format_1_opens_in_a_read_only_folder),
        scratch_test(a_reader_that_stays_open_holds_up_no_writer),
        scratch_test(the_last_reader_tidies_up_after_a_writer),
        scratch_test(a_writer_waits_for_another_programs_reader_and_says_so),
        scratch_test(no_reader_holds_up_a_follower),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
