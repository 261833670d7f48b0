/* What is stored stays whole, and what is not ours stays untouched. */
#include "support/queries.h"

#include <sqlite3.h>
#include <sys/xattr.h>

#define LOG FIXTURE("jdk17-g1-leak.log")
#define OTHER_LOG FIXTURE("jdk11-g1-steady.log.xz")
#define COUNTS "PRAGMA integrity_check; SELECT (SELECT count(*) FROM runs), count(*) FROM pauses"

/* Shell: waits until gc.db has that many pauses, for at most half a minute. */
#define AWAIT                                                                                      \
    "await() { n=0; until [ \"$(gclog sql --format csv 'SELECT count(*) FROM pauses' gc.db 2>&1 "  \
    "| tail -1)\" = \"$1\" ];"                                                                     \
    " do n=$((n + 1)); [ $n -lt 600 ] || return 1; sleep 0.05; done; }\n"

static void assert_succeeds(struct outcome outcome)
{
    if (outcome.status != 0)
        fail_msg("exit %d: %s", outcome.status, outcome.err);
    outcome_free(&outcome);
}

static void assert_refused(struct outcome outcome, const char *message)
{
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, message);
    outcome_free(&outcome);
}

static void run_sql(const char *path, const char *sql)
{
    sqlite3 *sqlite;
    assert_int_equal(sqlite3_open(path, &sqlite), SQLITE_OK);
    assert_int_equal(sqlite3_exec(sqlite, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(sqlite);
}

/* The pipe is smaller than the log, so the ingest is well into it when cat ends. */
static void a_killed_ingest_leaves_the_database_as_it_was_and_readable_meanwhile(void **state)
{
    ingest_into("gc.db", OTHER_LOG);
    assert_succeeds(shell(AWAIT "mkfifo pipe; gclog ingest -o gc.db pipe & exec 3>pipe;"
                                "cat '%s' >&3; await 64; status=$?; kill -9 $!; wait; exit $status",
                          LOG));
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
    ingest_into("gc.db", LOG);
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void writers_take_turns(void **state)
{
    assert_succeeds(shell("gclog ingest -o gc.db '%s' & a=$!; gclog ingest -o gc.db '%s' & b=$!;"
                          "gclog ingest -o gc.db '%s' && wait $a && wait $b",
                          LOG, OTHER_LOG, LOG));
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void a_full_disk_loses_nothing(void **state)
{
    ingest_into("gc.db", OTHER_LOG);
    assert_succeeds(shell("gclog generate -XX:+UseG1GC -Xmx32m '-Xlog:gc*' --duration 10m --alloc "
                          "rate=500m >big.log"));
    assert_refused(shell("ulimit -f 1000; gclog ingest -o gc.db big.log"), "gc.db: ");
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
}

static void a_damaged_archive_adds_nothing(void **state)
{
    ingest_into("gc.db", OTHER_LOG);
    assert_refused(shell("gzip <'%s' | head -c 20000 >cut.gz; gclog ingest -o gc.db cut.gz", LOG),
                   "cut.gz");
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
}

static void other_files_are_never_written_to(void **state)
{
    write_text("byte", "x");
    run_sql("theirs.db", "CREATE TABLE orders (id)");
    assert_succeeds(
        shell("cp '%s' gc.log; chmod u+w gc.log; gzip <gc.log >gc.gz; gclog ingest -o gc.db gc.log;"
              "cksum byte theirs.db gc.log gc.gz gc.db >sums",
              LOG));
    assert_refused(shell("gclog ingest -o byte gc.log"), "byte: not a gclog database");
    assert_refused(shell("gclog ingest -o gc.log gc.log"), "gc.log: not a gclog database");
    assert_refused(shell("gclog ingest -o theirs.db gc.log"), "not one of gclog's");
    assert_refused(shell("gclog report -o ./gc.log gc.log"), "it is an input");
    assert_refused(shell("gclog report -o gc.log gc.db"), "it is a GC log");
    assert_refused(shell("gclog sql 'SELECT 1' -o gc.db gc.log"), "gc.db: not written");
    assert_refused(shell("gclog report -o gc.gz gc.log"), "gc.gz: not written");
    assert_refused(shell("gclog report -o byte gc.log"), "byte: not written");
    assert_succeeds(shell("cksum byte theirs.db gc.log gc.gz gc.db | cmp - sums"));
}

static void our_own_results_can_be_written_again(void **state)
{
    if (setxattr(".", "user.test", "", 0, 0) != 0)
        skip();
    assert_succeeds(
        shell("for run in 1 2; do for format in text json csv prometheus; do"
              " gclog report --format $format -o out.$format '%s' || exit 1; done; done",
              OTHER_LOG));
    write_text("notes", "mine");
    assert_succeeds(
        shell("gclog sql --force -o notes 'SELECT 42' '%s' && grep -q 42 notes", OTHER_LOG));
}

static void following_keeps_up_across_rotation_and_truncation(void **state)
{
    assert_succeeds(shell(
        AWAIT
        "lines() { sed -n \"$1p\" '%s'; }; pauses() { lines \"1,$1\" | grep -c 'Pause.*ms$'; }\n"
        "lines 1,1000 >gc.log; gclog ingest -o gc.db --follow gc.log & follower=$!\n"
        "await $(pauses 1000) && lines 1001,2000 >>gc.log && mv gc.log gc.log.0 && lines 2001,3000 "
        ">gc.log &&"
        " await $(pauses 3000) && lines '3001,$' >gc.log\n"
        "status=$?; kill -TERM $follower; wait $follower && exit $status",
        LOG));
    assert_answer("gc.db", COUNTS "; SELECT sum(after_gap) FROM log_files", "ok\n1|359\n0\n");
    char *whole = answer_on(LOG, "SELECT total(old_after_bytes), count(real_s) FROM pauses");
    assert_answer("gc.db", "SELECT total(old_after_bytes), count(real_s) FROM pauses", whole);
    free(whole);
}

static void following_a_pipe_stores_lines_as_they_come(void **state)
{
    assert_succeeds(
        shell(AWAIT "{ head -c 100000 '%s'; await $(head -c 100000 '%s' | grep -c 'Pause.*ms$') &&"
                    " tail -c +100001 '%s'; } | gclog ingest -o gc.db --follow -",
              LOG, LOG, LOG));
    ingest_into("gc.db", LOG);
    assert_answer("gc.db", COUNTS "; SELECT count(*) FROM unrecognized_lines", "ok\n1|359\n0\n");
}

static void following_goes_on_while_a_file_is_compressed(void **state)
{
    assert_succeeds(
        shell(AWAIT "mkdir logs; cp '%s' logs/gc.log.1\n"
                    "gzip <logs/gc.log.1 | head -c 3000 >logs/gc.log.1.gz\n"
                    "gclog ingest -o gc.db --follow logs & follower=$!\n"
                    "await 359; status=$?; kill -TERM $follower; wait $follower && exit $status",
              LOG));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_killed_ingest_leaves_the_database_as_it_was_and_readable_meanwhile),
        scratch_test(writers_take_turns),
        scratch_test(a_full_disk_loses_nothing),
        scratch_test(a_damaged_archive_adds_nothing),
        scratch_test(other_files_are_never_written_to),
        scratch_test(our_own_results_can_be_written_again),
        scratch_test(following_keeps_up_across_rotation_and_truncation),
        scratch_test(following_a_pipe_stores_lines_as_they_come),
        scratch_test(following_goes_on_while_a_file_is_compressed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
