/* One JVM's several logs are one run: its GC log, its console and its safepoints. */
#include "support/queries.h"

/* Cuts a recorded log of -Xlog:gc*,safepoint into what three outputs would have had. */
static int write_outputs(void **state)
{
    if (enter_scratch(state) != 0)
        return -1;
    size_t length;
    char *text = fixture_text(FIXTURE("jdk21-genzgc-sawtooth.log.xz"), &length);
    write_file("recorded", text, length);
    free(text);
    struct outcome outcome =
        shell("mkdir logs && head -n 2400 recorded | awk '{print} /\\[gc *\\].*->/ && ++n %% 9 == 0"
              " {print \"java.lang.OutOfMemoryError: Cannot reserve \" n \" bytes\"}' >whole.log &&"
              "grep '\\[gc *\\]\\|^java' whole.log >logs/console.log &&"
              "grep '\\[safepoint *\\]' whole.log | split -d -a1 -l 50 - logs/safepoint.log. &&"
              "grep -v '\\[safepoint *\\]\\|^java' whole.log | split -d -a1 -l 487 - logs/gc.log.");
    outcome_free(&outcome);
    return outcome.status;
}

#define outputs_test(test) cmocka_unit_test_setup_teardown(test, write_outputs, leave_scratch)

#define EVENTS                                                                                     \
    "SELECT count(*), min(first_s), max(last_s) FROM runs; SELECT sum(after_gap) FROM log_files;"  \
    "SELECT gc_id, duration_ms FROM pauses; SELECT gc_id, name, live_bytes FROM cycles;"           \
    "SELECT count(*) FROM concurrent_phases; SELECT count(*) FROM stalls;"                         \
    "SELECT total_ms FROM safepoints ORDER BY 1; SELECT text FROM notices ORDER BY 1;"             \
    "SELECT sum(allocated_bytes) FROM collections"

static void assert_same_events(const char *input, const char *whole)
{
    char *expected = answer_on(whole, EVENTS);
    assert_answer(input, EVENTS, expected);
    free(expected);
}

static void the_outputs_in_any_order_are_the_whole_log(void **state)
{
    assert_answer("whole.log", "SELECT count(*) > 1 FROM notices", "1\n");
    assert_same_events("logs", "whole.log");
    char names[][24] = {"logs/console.log",     "logs/safepoint.log.0", "logs/safepoint.log.1",
                        "logs/safepoint.log.2", "logs/gc.log.0",        "logs/gc.log.1",
                        "logs/gc.log.2",        "logs/gc.log.3",        "logs/gc.log.4"};
    for (unsigned short round = 0; round < 8; round++) {
        unsigned short seed[3] = {round, 2, 3};
        remove("gc.db");
        for (size_t left = COUNT_OF(names); left > 0; left--) {
            char name[sizeof *names], *chosen = names[(size_t)nrand48(seed) % left];
            memcpy(name, chosen, sizeof name);
            memmove(chosen, names[left - 1], sizeof name);
            memcpy(names[left - 1], name, sizeof name);
            ingest_into("gc.db", name);
        }
        assert_same_events("gc.db", "whole.log");
    }
}

/* Each is read a little before or after the others. */
static void outputs_that_grow_side_by_side_are_the_whole_log(void **state)
{
    assert_tells("mkdir live; for n in 150 170 400 420 425 900 1300 1310 2000 2300 9000; do"
                 " head -n $((n + n % 7 * 20)) whole.log | grep '\\[gc *\\]\\|^java' >live/console;"
                 " head -n $((n + n % 3 * 50)) whole.log | grep '\\[safepoint' >live/safepoints;"
                 " head -n $((n + 60)) whole.log | grep -v '\\[safepoint\\|^java' >live/gc.log;"
                 " gclog ingest -o gc.db live || exit; done",
                 0, "");
    assert_same_events("gc.db", "whole.log");
    assert_answer("gc.db", "SELECT id FROM runs", "1\n");
}

static void a_database_of_them_can_be_merged(void **state)
{
    assert_tells("gclog ingest -o a.db logs && gclog ingest -o all.db a.db", 0, "");
    assert_same_events("all.db", "whole.log");
}

struct replayed {
    int64_t reached_ns;
    int64_t safepoints;
    int64_t errors;
};

static bool check_order(void *context, const gclog_event *event)
{
    struct replayed *replayed = context;
    int64_t end_ns =
        event->clock_ns + (event->type == GCLOG_EVENT_PAUSE       ? event->pause.duration_ns
                           : event->type == GCLOG_EVENT_SAFEPOINT ? event->safepoint.total_ns
                                                                  : 0);
    assert_true(end_ns >= replayed->reached_ns - 2 * NS_PER_MS);
    replayed->reached_ns = end_ns;
    replayed->safepoints += event->type == GCLOG_EVENT_SAFEPOINT;
    if (event->type == GCLOG_EVENT_NOTICE && event->notice.kind == GCLOG_NOTICE_OTHER_OOM) {
        assert_non_null(strstr("logs/console.log whole.log", event->file));
        replayed->errors++;
    }
    return true;
}

static struct replayed replay_in_order(const char *input)
{
    gclog_db *db;
    const gclog_run *runs;
    size_t count;
    struct replayed replayed = {0};
    assert_int_equal(gclog_db_load(&db, &input, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_runs(&runs, &count, db, NULL), GCLOG_OK);
    assert_int_equal(count, 1);
    unsigned wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) |
                      GCLOG_WANT(GCLOG_EVENT_NOTICE);
    assert_int_equal(gclog_db_replay(db, runs, wanted, check_order, &replayed, NULL), GCLOG_OK);
    gclog_db_close(db);
    return replayed;
}

static void their_events_replay_in_the_order_of_time(void **state)
{
    struct replayed whole = replay_in_order("whole.log"), outputs = replay_in_order("logs");
    assert_true(whole.safepoints > 0 && whole.errors > 0);
    assert_int_equal(outputs.safepoints, whole.safepoints);
    assert_int_equal(outputs.errors, whole.errors);
}

static void safepoints_do_not_stand_in_for_a_missing_gc_log(void **state)
{
    static const char span[] =
        "SELECT first_s, last_s FROM runs; SELECT sum(after_gap) FROM log_files";
    assert_tells("rm logs/console.log logs/gc.log.[013]; mkdir gc; cp -p logs/gc.* gc", 0, "");
    char *expected = answer_on("gc", span);
    assert_answer("logs", span, expected);
    free(expected);
    char *pauses = answer_on("logs", "SELECT count(*) FROM pauses");
    int64_t count = strtoll(pauses, NULL, 10);
    assert_in_range(replay_in_order("logs").safepoints, count - 2, count + 4);
    free(pauses);
}

static void the_console_fills_in_for_a_missing_file(void **state)
{
    static const char collections[] = "SELECT sum(after_gap) FROM log_files;"
                                      "SELECT gc_id FROM cycles WHERE NOT within_collection";
    assert_int_equal(remove("logs/gc.log.2"), 0);
    char *expected = answer_on("whole.log", collections);
    assert_answer("logs", collections, expected);
    free(expected);
}

static void an_error_amid_a_copy_of_the_file_is_kept(void **state)
{
    assert_tells("mkdir two; sed 's/^java.*//' whole.log >two/a.log; cp whole.log two/b.log;"
                 "sed -n 300,1900p whole.log >two/c.log",
                 0, "");
    assert_same_events("two", "whole.log");
}

/* Pauses at like uptimes and of like lengths, as the pods of one deployment have. */
static void write_pod(unsigned short pod, int first_id)
{
    unsigned short seed[3] = {pod, 5, 7};
    char name[32];
    snprintf(name, sizeof name, "fleet/gc-%d.log", pod);
    FILE *gc = fopen(name, "w");
    snprintf(name, sizeof name, "fleet/safepoint-%d.log", pod);
    FILE *safepoints = fopen(name, "w");
    double late_s = erand48(seed) * 0.03;
    for (int id = first_id; id < first_id + 12; id++) {
        double end_s = 1 + id + late_s + erand48(seed) * 0.01, ms = 1 + 4 * erand48(seed);
        fprintf(gc, "[%.3fs][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(30M) %.3fms\n",
                end_s, id, ms);
        fprintf(safepoints,
                "[%.3fs][safepoint] Safepoint \"Pod%d\", Time since last: 1 ns, Reaching safepoint:"
                " 1 ns, At safepoint: 1 ns, Total: %.0f ns\n",
                end_s, pod, ms * 1e6 + 5e4);
    }
    assert_int_equal(fclose(gc) | fclose(safepoints), 0);
}

static void pods_that_are_alike_stay_apart_each_with_its_safepoints(void **state)
{
    assert_tells("mkdir fleet", 0, "");
    for (unsigned short pod = 0; pod < 200; pod++)
        write_pod(pod, 100 + pod % 23);
    assert_answer("fleet",
                  "SELECT count(*) FROM runs; SELECT count(*) FROM log_files a JOIN log_files b"
                  " USING (run_id) WHERE replace(a.file, 'gc-', 'safepoint-') = b.file"
                  " AND a.file <> b.file",
                  "200\n200\n");
}

/* Their files take turns in one rotated set, and any of them would follow the other JVM's. */
static void each_jvm_of_a_rotated_set_has_its_own_safepoints(void **state)
{
    assert_tells("mkdir fleet set", 0, "");
    for (unsigned short pod = 0; pod < 4; pod++)
        write_pod(pod, 0);
    assert_tells("for pod in 0 1 2 3; do"
                 " { echo '[0.001s][gc] Using Serial'; cat fleet/gc-$pod.log; } >set/gc.log.$pod;"
                 " split -d -a1 -l 4 fleet/safepoint-$pod.log set/safepoint.log.$pod; done",
                 0, "");
    assert_answer("set",
                  "SELECT count(*), count(DISTINCT operation) FROM safepoints GROUP BY run_id",
                  "12|1\n12|1\n12|1\n12|1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        outputs_test(the_outputs_in_any_order_are_the_whole_log),
        outputs_test(outputs_that_grow_side_by_side_are_the_whole_log),
        outputs_test(a_database_of_them_can_be_merged),
        outputs_test(their_events_replay_in_the_order_of_time),
        outputs_test(safepoints_do_not_stand_in_for_a_missing_gc_log),
        outputs_test(the_console_fills_in_for_a_missing_file),
        outputs_test(an_error_amid_a_copy_of_the_file_is_kept),
        scratch_test(pods_that_are_alike_stay_apart_each_with_its_safepoints),
        scratch_test(each_jvm_of_a_rotated_set_has_its_own_safepoints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
