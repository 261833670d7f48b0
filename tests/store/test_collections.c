/* The stored collections are the interpreter's, however the log came in. */
#include "support/queries.h"
#include "support/reports.h"

#include "jvm/interpreter.h"
#include "store/collections/checkpoint.h"
#include "store/db.h"

#include <glob.h>
#include <inttypes.h>
#include <sqlite3.h>

#define FIGURES                                                                                    \
    "SELECT line, scope, heap_before_bytes, heap_after_bytes, live_bytes, allocated_bytes,"        \
    " promoted_bytes FROM collections"

struct expectation {
    struct interpreter interpreter;
    FILE *rows;
};

static bool expect_row(void *context, const gclog_event *event)
{
    struct expectation *expected = context;
    struct collection step;
    if (!interpret(&expected->interpreter, event, &step) || !has_own_figures(&step))
        return true;
    const char *scope = scope_name(step.scope);
    const int64_t figures[] = {step.before.total, step.after.total, step.live_bytes,
                               step.allocated.bytes, step.promoted_bytes};
    fprintf(expected->rows, "%" PRId64 "|%s", event->line, scope ? scope : "-");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        fprintf(expected->rows, gclog_known(figures[i]) ? "|%" PRId64 : "|-", figures[i]);
    fputc('\n', expected->rows);
    return true;
}

/* Row by row, against one pass of the interpreter over whole events. */
static void assert_interpreted(const char *input)
{
    gclog_db *db;
    const gclog_run *runs;
    size_t count, length;
    char *rows;
    struct expectation expected = {.rows = open_memstream(&rows, &length)};
    assert_int_equal(gclog_db_load(&db, &input, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_runs(&runs, &count, db, NULL), GCLOG_OK);
    for (const gclog_run *run = runs; run < runs + count; run++) {
        interpreter_init(&expected.interpreter, &run->jvm, run->first_ns);
        assert_int_equal(gclog_db_replay(db, run, ~0u, expect_row, &expected, NULL), GCLOG_OK);
    }
    gclog_db_close(db);
    fclose(expected.rows);
    assert_true(length > 0);
    assert_answer(input, FIGURES, rows);
    assert_answer(
        input, "SELECT count(*) FROM collection_rows WHERE id >> 40 NOT IN (SELECT id FROM parts)",
        "0\n");
    free(rows);
}

static void assert_sum(const char *log, const char *query, json_t *total)
{
    char expected[32] = "-\n";
    if (json_is_number(total))
        snprintf(expected, sizeof expected, "%.0f\n", json_number_value(total));
    assert_answer(log, query, expected);
}

static void sums_equal_the_report_on_every_fixture(void **state)
{
    glob_t logs;
    assert_int_equal(glob(FIXTURE("{,*/}*.log*"), GLOB_BRACE, NULL, &logs), 0);
    assert_true(logs.gl_pathc >= 20);
    for (char **log = logs.gl_pathv; *log; log++) {
        remove("gc.db");
        ingest_into("gc.db", *log);
        json_t *run = run_in("gc.db", NULL);
        json_t *promoted = member(run, "promotion.bytes");
        assert_sum("gc.db", "SELECT sum(allocated_bytes) FROM collections",
                   member(run, "allocation.bytes"));
        assert_sum("gc.db", "SELECT sum(promoted_bytes) FROM collections", promoted);
        assert_sum(*log, "SELECT sum(promoted_bytes) FROM promotion", promoted);
        assert_interpreted("gc.db");
        json_decref(run);
    }
    globfree(&logs);
}

static void a_client_without_gclog_finds_each_ones_pause_and_line(void **state)
{
    ingest_into("gc.db", FIXTURE("jdk17-g1-leak.log"));
    assert_tells("sqlite3 gc.db 'PRAGMA trusted_schema = OFF' \"SELECT c.scope, c.cause, c.line,"
                 " c.live_bytes = p.heap_after_bytes, p.duration_ms FROM collections c"
                 " JOIN pauses p ON p.id = c.pause_id ORDER BY c.duration_ms DESC LIMIT 1\"",
                 0, "full|allocation|4807|1|188.631\n");
    assert_answer(FIXTURE("jdk17-zgc-leak.log.xz"),
                  "SELECT DISTINCT scope, c.line = y.line, c.live_bytes = y.live_bytes"
                  " FROM collections c JOIN cycles y ON y.id = c.cycle_id",
                  "heap|1|1\n");
}

static void each_generation_of_zgc_has_the_cause_of_its_collection(void **state)
{
    assert_answer(FIXTURE("jdk21-genzgc-sawtooth.log.xz"),
                  "SELECT gc_id, scope, cause FROM collections LIMIT 2;"
                  "SELECT count(*) FROM collections WHERE cause IS NULL AND gc_id IN"
                  " (SELECT gc_id FROM cycles WHERE NOT within_collection AND NOT aborted)",
                  "0|young|heuristic\n0|old|heuristic\n0\n");
}

static int64_t integer_of(gclog_db *db, const char *query)
{
    int64_t value;
    gclog_error error;
    if (db_integer(&value, db, &error, "%s", query) != GCLOG_OK)
        fail_msg("%s", error.message);
    return value;
}

static void a_temporary_database_has_them_only_once_they_are_read(void **state)
{
    const char *logs[] = {FIXTURE("jdk17-g1-leak.log"), FIXTURE("jdk11-g1-steady.log.xz")};
    gclog_db *db;
    assert_int_equal(gclog_db_load(&db, logs, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(integer_of(db, "SELECT count(*) FROM pauses"), 359);
    assert_int_equal(integer_of(db, "SELECT count(*) FROM collection_rows"), 0);
    assert_int_equal(db_exec(db, NULL, "BEGIN; SELECT * FROM collections; ROLLBACK"), GCLOG_OK);
    static const char joined[] = "SELECT count(*) FROM pauses p WHERE EXISTS"
                                 " (SELECT * FROM collections c WHERE c.id = p.id)";
    assert_int_equal(integer_of(db, joined), 359);
    assert_int_equal(gclog_ingest(db, logs + 1, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(db_exec(db, NULL, "CREATE TABLE mine AS SELECT * FROM collections"), GCLOG_OK);
    assert_int_equal(integer_of(db, "SELECT count(*) FROM mine"), 359 + 64);
    gclog_db_close(db);
}

static size_t random_below(size_t limit)
{
    return (size_t)random() % limit;
}

static size_t next_line(const char *text, size_t length, size_t offset)
{
    const char *end = memchr(text + offset, '\n', length - offset);
    return end ? (size_t)(end + 1 - text) : length;
}

static void write_and_check(const char *path, const char *text, size_t from, size_t to)
{
    write_file(path, text + from, to - from);
    ingest_into("gc.db", path);
    assert_interpreted("gc.db");
}

/* The files of a rotated set come in any order, some overlap, and each grows in two steps. */
static void come_in_pieces(const char *text, size_t length)
{
    enum {
        PIECES = 4
    };
    size_t cuts[PIECES + 1] = {[PIECES] = length}, order[PIECES] = {0};
    for (size_t i = 1; i < PIECES; i++) {
        cuts[i] = next_line(text, length, i * length / PIECES + random_below(length / 16));
        size_t other = random_below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    assert_tells("rm -f gc.*", 0, "");
    for (size_t i = 0; i < PIECES; i++) {
        size_t from = cuts[order[i]], to = cuts[order[i] + 1];
        if (from > 0 && random_below(3) == 0)
            from = next_line(text, length, from - length / 8);
        char path[32];
        snprintf(path, sizeof path, "gc.log.%zu", order[i]);
        write_and_check(path, text, from, to - random_below((to - from) / 2));
        write_and_check(path, text, from, to);
    }
}

static void write_long_log(const char *duration)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments,
             "-XX:+UseG1GC -Xmx32m '-Xlog:gc*' --alloc rate=500m --duration %s", duration);
    generate_log(arguments);
}

static void they_are_right_after_each_ingest_of_a_piece(void **state)
{
    static const char *const logs[] = {FIXTURE("jdk8/g1.log.xz"), FIXTURE("jdk8/cms.log.xz"),
                                       FIXTURE("jdk21-genzgc-sawtooth.log.xz"),
                                       FIXTURE("jdk21-shenandoah-leak.log.xz"), "gc.log"};
    srandom(1);
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        size_t length;
        if (i + 1 == COUNT_OF(logs))
            write_long_log("3m");
        char *text = fixture_text(logs[i], &length);
        for (int round = 0; round < 3; round++)
            come_in_pieces(text, length);
        free(text);
    }
}

static void count_insert(void *count, int action, const char *database, const char *table,
                         sqlite3_int64 id)
{
    *(int64_t *)count += action == SQLITE_INSERT && strcmp(table, "collection_rows") == 0;
}

/* The seam between the two files is mended again too, far from where the second one grows. */
static void growth_costs_what_is_new_and_not_the_run(void **state)
{
    write_long_log("15m");
    assert_tells("mv gc.log whole; head -n 50000 whole >gc.log.0;"
                 "tail -n +50001 whole | head -n -100 >gc.log; mkdir logs; mv gc.log* logs",
                 0, "");
    ingest_into("gc.db", "logs");
    assert_tells("tail -n 100 whole >>logs/gc.log", 0, "");
    gclog_db *db;
    int64_t written = 0;
    assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
    sqlite3_update_hook(gclog_db_sqlite(db), count_insert, &written);
    assert_int_equal(gclog_ingest(db, &(const char *){"logs"}, 1, NULL, NULL), GCLOG_OK);
    int64_t blocks = integer_of(db, "SELECT sum(last_line) FROM log_files") / CHECKPOINT_LINES;
    assert_true(blocks >= 30);
    assert_in_range(written, 1, 5 * integer_of(db, "SELECT count(*) FROM collections") / blocks);
    gclog_db_close(db);
    assert_interpreted("gc.db");
}

/* How many times as many rows of collections an ingest of gc.log writes as it keeps. */
static double rows_written_for_each(void)
{
    gclog_db *db;
    int64_t written = 0;
    remove("gc.db");
    assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
    sqlite3_update_hook(gclog_db_sqlite(db), count_insert, &written);
    assert_int_equal(gclog_ingest(db, &(const char *){"gc.log"}, 1, NULL, NULL), GCLOG_OK);
    int64_t kept = integer_of(db, "SELECT count(*) FROM collection_rows");
    gclog_db_close(db);
    assert_interpreted("gc.db");
    return (double)written / (double)kept;
}

/* Those of the last block are written early and then again, which shows that any were early. */
static void a_long_log_has_them_written_with_its_events(void **state)
{
    static const char *const jvms[] = {
        "--jdk 8 -XX:+UseG1GC -XX:+PrintGCDetails -XX:+PrintGCTimeStamps --duration 3m",
        "--jdk 25 -XX:+UseZGC '-Xlog:gc*::time' --duration 40s",
        "-XX:+UseG1GC '-Xlog:gc*' --duration 3m",
    };
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "-Xmx32m --alloc rate=500m %s", jvms[i]);
        generate_log(arguments);
        double ratio = rows_written_for_each();
        if (!(ratio > 1 && ratio < 1.2))
            fail_msg("%s: %.3f rows for each", jvms[i], ratio);
    }
    assert_tells("sed -i '/GC(43[0-4].)/d' gc.log", 0, "");
    assert_true(rows_written_for_each() < 1.2);
    /* The guess about the JVM proves wrong. */
    assert_tells("sed -i '/Heap Max Capacity/d; $a[gc,init] Heap Max Capacity: 32M' gc.log", 0, "");
    assert_true(rows_written_for_each() > 1.8);
}

static void a_gap_within_a_file_has_no_allocation_across_it(void **state)
{
    assert_rows("[1.000s][info][gc] GC(5) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n"
                "[2.000s][info][gc] GC(6) Pause Young (Allocation Failure) 9M->2M(30M) 1.000ms\n"
                "[9.000s][info][gc] GC(60) Pause Young (Allocation Failure) 9M->3M(30M) 1.000ms\n",
                "SELECT allocated_bytes >> 20 FROM collections", "-\n8\n-\n");
}

static void another_version_of_gclog_works_them_out_again(void **state)
{
    ingest_into("gc.db", FIXTURE("jdk17-g1-leak.log"));
    assert_tells(
        "sqlite3 gc.db \"UPDATE run_rows SET interpreted_by = '0.0.1';"
        "UPDATE checkpoint_rows SET bytes = x'00'; UPDATE collection_rows SET live_bytes = 1\"",
        0, "");
    ingest_into("gc.db", FIXTURE("jdk11-g1-steady.log.xz"));
    assert_interpreted("gc.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(sums_equal_the_report_on_every_fixture),
        scratch_test(a_client_without_gclog_finds_each_ones_pause_and_line),
        scratch_test(each_generation_of_zgc_has_the_cause_of_its_collection),
        scratch_test(a_temporary_database_has_them_only_once_they_are_read),
        scratch_test(they_are_right_after_each_ingest_of_a_piece),
        scratch_test(growth_costs_what_is_new_and_not_the_run),
        scratch_test(a_long_log_has_them_written_with_its_events),
        scratch_test(a_gap_within_a_file_has_no_allocation_across_it),
        scratch_test(another_version_of_gclog_works_them_out_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
