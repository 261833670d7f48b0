/* What is stored stays whole. */
#include "support/processes.h"

/* The pipe is smaller than the log, so the ingest is well into it when cat ends. */
static void a_killed_ingest_leaves_the_database_as_it_was_and_readable_meanwhile(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    assert_succeeds(shell(AWAIT "mkfifo pipe; gclog ingest -o gc.db pipe & exec 3>pipe;"
                                "cat '%s' >&3; await 64; status=$?; kill -9 $!; wait; exit $status",
                          LEAK_LOG));
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
    ingest_into("gc.db", LEAK_LOG);
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void writers_take_turns(void **state)
{
    assert_succeeds(shell("gclog ingest -o gc.db '%s' & a=$!; gclog ingest -o gc.db '%s' & b=$!;"
                          "gclog ingest -o gc.db '%s' && wait $a && wait $b",
                          LEAK_LOG, STEADY_LOG, LEAK_LOG));
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void a_full_disk_loses_nothing(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    assert_succeeds(shell("gclog generate -XX:+UseG1GC -Xmx32m '-Xlog:gc*' --duration 10m --alloc "
                          "rate=500m >big.log"));
    assert_refused(shell("ulimit -f 1000; gclog ingest -o gc.db big.log"), "gc.db: ");
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
}

static void a_damaged_archive_adds_nothing(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    assert_refused(
        shell("gzip <'%s' | head -c 20000 >cut.gz; gclog ingest -o gc.db cut.gz", LEAK_LOG),
        "cut.gz");
    assert_answer("gc.db", COUNTS, "ok\n1|64\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_killed_ingest_leaves_the_database_as_it_was_and_readable_meanwhile),
        scratch_test(writers_take_turns),
        scratch_test(a_full_disk_loses_nothing),
        scratch_test(a_damaged_archive_adds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
