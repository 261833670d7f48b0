/* Every path that has a thread, for ThreadSanitizer to watch. */
#include "support/processes.h"

#include <gclog/analyze.h>

#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>

#define PAUSES "20000"

/* Long enough to fill many batches. */
static void write_long_log(void)
{
    assert_succeeds(shell(
        "awk 'BEGIN { print \"[0.003s][info][gc] Using Serial\"; for (i = 0; i < " PAUSES "; i++)"
        " printf \"[%%d.500s][info][gc] GC(%%d) Pause Young (Allocation Failure) 9M->1M(30M)"
        " 1.000ms\\n\", i, i }' >long.log"));
}

/* The JSON, or NULL. Not a place for cmocka's assertions, which belong to the main thread. */
static void *report_on(void *path)
{
    gclog_db *db;
    char *json = NULL;
    if (gclog_db_load(&db, (const char *[]){path}, 1, NULL, NULL) == GCLOG_OK)
        gclog_analyze(&json, db, &(gclog_analysis_options){.in_depth = GCLOG_TOPIC_ALL}, NULL);
    gclog_db_close(db);
    return json;
}

static void threads_may_use_different_objects_at_once(void **state)
{
    write_long_log();
    ingest_into("gc.db", "long.log");
    char *inputs[] = {"long.log", "long.log", "gc.db", "gc.db"};
    pthread_t threads[COUNT_OF(inputs)];
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, report_on, inputs[i]), 0);
    char *expected = report_on(inputs[0]);
    assert_contains(expected, PAUSES);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        void *json;
        pthread_join(threads[i], &json);
        assert_string_equal(json, expected);
        free(json);
    }
    free(expected);
}

static bool stop_halfway(void *context, int64_t done, int64_t total)
{
    return done < total / 2;
}

static bool count_down(void *left, const gclog_event *event)
{
    return --*(int *)left > 0;
}

static gclog_status replay_pauses(gclog_db *db, int *left)
{
    const gclog_run *runs;
    size_t count;
    TRY(gclog_db_runs(&runs, &count, db, NULL));
    return gclog_db_replay(db, runs, GCLOG_WANT(GCLOG_EVENT_PAUSE), count_down, left, NULL);
}

static void either_side_of_a_relay_may_give_up(void **state)
{
    write_long_log();
    const char *input = "long.log";
    gclog_db *db;
    assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
    gclog_ingest_options options = {.progress = stop_halfway};
    assert_int_equal(gclog_ingest(db, &input, 1, &options, NULL), GCLOG_STOPPED);
    assert_int_equal(gclog_ingest(db, &input, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(replay_pauses(db, &(int){5000}), GCLOG_STOPPED);
    gclog_db_close(db);
    run_sql("gc.db", "CREATE TRIGGER refuse AFTER INSERT ON pause_rows BEGIN"
                     " SELECT RAISE(FAIL, 'refused'); END");
    assert_refused(shell("sed s/1.000ms/2.000ms/ long.log | gclog ingest -o gc.db -"), "refused");
}

static void *ingest_more(void *outcome)
{
    gclog_db *db;
    bool done = gclog_db_open(&db, "gc.db", NULL) == GCLOG_OK &&
                gclog_ingest(db, (const char *[]){LEAK_LOG}, 1, NULL, NULL) == GCLOG_OK;
    gclog_db_close(db);
    *(atomic_int *)outcome = done ? 1 : -1;
    return NULL;
}

static void a_reader_moves_to_its_copy_while_it_reads(void **state)
{
    write_long_log();
    ingest_into("gc.db", "long.log");
    gclog_db *reader;
    assert_int_equal(gclog_db_load(&reader, (const char *[]){"gc.db"}, 1, NULL, NULL), GCLOG_OK);
    pthread_t writer;
    atomic_int outcome = 0;
    assert_int_equal(pthread_create(&writer, NULL, ingest_more, &outcome), 0);
    for (bool last = false; !last;) {
        last = outcome != 0;
        int left = 1 + (int)strtol(PAUSES, NULL, 10);
        sqlite3_db_release_memory(gclog_db_sqlite(reader));
        assert_int_equal(replay_pauses(reader, &left), GCLOG_OK);
        assert_int_equal(left, 1);
    }
    pthread_join(writer, NULL);
    gclog_db_close(reader);
    assert_int_equal(outcome, 1);
}

static void experiments_run_side_by_side(void **state)
{
    generate_log("-XX:+UseSerialGC -Xmx64m --duration 20s --live 5m --alloc rate=50m");
    assert_tells("gclog whatif gc.log --sweep -Xmx=48m..96m", 0, "96");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(threads_may_use_different_objects_at_once),
        scratch_test(either_side_of_a_relay_may_give_up),
        scratch_test(a_reader_moves_to_its_copy_while_it_reads),
        scratch_test(experiments_run_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
