/* gclog ingest --follow */
#include "support/processes.h"

/* Shell: `follow INPUT` starts a follower, and `stop` ends it and gives the last status or its. */
#define FOLLOWING                                                                                  \
    AWAIT "follow() { gclog ingest -o gc.db --follow \"$1\" 2>notes & follower=$!; }\n"            \
          "stop() { status=$?; kill -TERM $follower; wait $follower && return $status; }\n"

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
        LEAK_LOG));
    assert_answer("gc.db", COUNTS "; SELECT sum(after_gap) FROM log_files", "ok\n1|359\n0\n");
    char *whole = answer_on(LEAK_LOG, "SELECT total(old_after_bytes), count(real_s) FROM pauses");
    assert_answer("gc.db", "SELECT total(old_after_bytes), count(real_s) FROM pauses", whole);
    free(whole);
}

static void following_a_pipe_stores_lines_as_they_come(void **state)
{
    assert_succeeds(
        shell(AWAIT "{ head -c 100000 '%s'; await $(head -c 100000 '%s' | grep -c 'Pause.*ms$') &&"
                    " tail -c +100001 '%s'; } | gclog ingest -o gc.db --follow -",
              LEAK_LOG, LEAK_LOG, LEAK_LOG));
    ingest_into("gc.db", LEAK_LOG);
    assert_answer("gc.db", COUNTS "; SELECT count(*) FROM unrecognized_lines", "ok\n1|359\n0\n");
}

static void following_goes_on_while_a_file_is_compressed(void **state)
{
    assert_succeeds(
        shell(AWAIT "mkdir logs; cp '%s' logs/gc.log.1\n"
                    "gzip <logs/gc.log.1 | head -c 3000 >logs/gc.log.1.gz\n"
                    "gclog ingest -o gc.db --follow logs & follower=$!\n"
                    "await 359; status=$?; kill -TERM $follower; wait $follower && exit $status",
              LEAK_LOG));
}

/* Logback compresses from a temporary name, so nothing tells that the archive is being written. */
static void a_half_written_archive_holds_up_no_other_file(void **state)
{
    assert_succeeds(
        shell(FOLLOWING
              "mkdir logs; head -n 1000 '%s' >logs/gc.log; xz -dc '%s' | gzip >old.gz\n"
              "seq 100000 | gzip | head -c 9000 >logs/app.1.gz; head -c 3000 old.gz >logs/old.gz\n"
              "follow logs; await $(grep -c 'Pause.*ms$' logs/gc.log) && cp '%s' logs/gc.log &&"
              " await 359 && tail -c +3001 old.gz >>logs/old.gz && await 423; stop &&"
              " grep -q 'logs/app.1.gz: the gzip data is damaged' notes",
              LEAK_LOG, STEADY_LOG, LEAK_LOG));
    assert_answer("gc.db", COUNTS, "ok\n2|423\n");
}

static void a_damaged_file_that_was_asked_for_ends_it(void **state)
{
    assert_refused(
        shell("gzip <'%s' | head -c 3000 >cut.gz; gclog ingest -o gc.db -f cut.gz", LEAK_LOG),
        "cut.gz: the gzip data is damaged");
}

static void a_console_is_stored_however_late_its_first_collection_comes(void **state)
{
    assert_succeeds(shell(
        FOLLOWING "seq -f 'INFO served request %%g' 100000 >console.log; follow console.log\n"
                  "eventually grep -q skipped notes && echo INFO more >>console.log && sleep 0.3 &&"
                  " cat '%s' >>console.log && await 359; stop",
        LEAK_LOG));
    assert_answer("gc.db", "SELECT min(line) > 100000 FROM pauses", "1\n");
}

static void a_pipes_first_collection_may_come_in_halves(void **state)
{
    assert_succeeds(
        shell("{ printf 'Started\\n[1.500s][in'; sleep 1; echo 'fo][gc] GC(0) Pause Young"
              " (Allocation Failure) 9M->1M(30M) 1.000ms'; } | gclog ingest -o gc.db --follow -"));
    assert_answer("gc.db", "SELECT uptime_s FROM pauses", "1.499\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(following_keeps_up_across_rotation_and_truncation),
        scratch_test(following_a_pipe_stores_lines_as_they_come),
        scratch_test(following_goes_on_while_a_file_is_compressed),
        scratch_test(a_half_written_archive_holds_up_no_other_file),
        scratch_test(a_damaged_file_that_was_asked_for_ends_it),
        scratch_test(a_console_is_stored_however_late_its_first_collection_comes),
        scratch_test(a_pipes_first_collection_may_come_in_halves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
