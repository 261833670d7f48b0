/* The columns of the views that are worked out rather than stored. */
#include "support/queries.h"

#include <sqlite3.h>

#define PAUSE(id, ms)                                                                              \
    "[info][gc] GC(" #id ") Pause Young (Allocation Failure) 9M->1M(30M) " #ms "ms\n"
#define SAFEPOINT(name, ns)                                                                        \
    "[info][safepoint] Safepoint \"" name "\", Time since last: 1 ns, Reaching safepoint: 1 ns, "  \
    "At safepoint: 1 ns, Total: " #ns " ns\n"

static bool print_offset(void *text, const gclog_event *event)
{
    sprintf(strchr(text, '\0'), "%d ", (int)event->utc_offset_s);
    return true;
}

static void local_time_follows_the_log_across_daylight_saving(void **state)
{
    static const char query[] = "SELECT local_time FROM pauses";
    static const char dates[] = "2026-03-29 01:59:50.000\n2026-03-29 03:00:10.000\n";
    assert_rows("2026-03-29T01:59:50.000+0100: 1.000: [GC 9K->1K(30K), 0.001 secs]\n"
                "2026-03-29T03:00:10.000+0200: 21.000: [GC 8K->1K(30K), 0.001 secs]\n",
                query, dates);
    assert_rows("[2026-03-29T01:59:50.001+0100][1.001s]" PAUSE(
                    0, 1.000) "[2026-03-29T03:00:10.001+0200][21.001s]" PAUSE(1, 1.000),
                query, dates);
    assert_answer("gc.log",
                  "SELECT time FROM pauses"
                  " WHERE local_time BETWEEN '2026-03-29 01:59' AND '2026-03-29 02:00'",
                  "2026-03-29T00:59:50.000Z\n");

    gclog_db *db;
    const gclog_run *runs;
    size_t count;
    char offsets[64] = "";
    assert_int_equal(gclog_db_load(&db, &(const char *){"gc.log"}, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_runs(&runs, &count, db, NULL), GCLOG_OK);
    gclog_db_replay(db, runs, GCLOG_WANT(GCLOG_EVENT_PAUSE), print_offset, offsets, NULL);
    assert_string_equal(offsets, "3600 7200 ");
    gclog_db_close(db);
}

static void a_log_without_dates_has_no_local_time(void **state)
{
    assert_rows("[1.001s]" PAUSE(0, 1.000), "SELECT local_time FROM pauses", "-\n");
}

static const char links[] = "SELECT operation, p.gc_id FROM safepoints s"
                            " LEFT JOIN pauses p ON p.id = s.pause_id";

static void a_safepoint_leads_to_its_longest_pause_and_to_no_other(void **state)
{
    assert_rows(
        "[1.000s]" PAUSE(0, 1.000) "[1.009s]" PAUSE(1, 9.000) "[1.010s]" PAUSE(
            2,
            1.000) "[1.010s]" SAFEPOINT("Collect",
                                        11100000) "[1.030s]" SAFEPOINT("ThreadDump",
                                                                       19000000) "[2.000s]" PAUSE(3,
                                                                                                  1.000) /* Its own safepoint is lost. */
        "[9.000s]" SAFEPOINT("Cleanup", 5000000),
        links, "Collect|1\nThreadDump|-\nCleanup|-\n");
}

static void a_safepoint_finds_its_pause_in_the_file_before(void **state)
{
    assert_tells("mkdir logs", 0, "");
    write_text("logs/gc.log.0", "[1.000s]" PAUSE(0, 1.000) "[1.000s]" SAFEPOINT(
                                    "First", 1100000) "[1.500s]" PAUSE(1, 2.000));
    write_text("logs/gc.log", "[1.500s]" SAFEPOINT("Second", 2100000) "[1.600s]" SAFEPOINT(
                                  "Cleanup", 3000000) "[2.000s]" PAUSE(2, 3.000));
    assert_answer("logs", links, "First|0\nSecond|1\nCleanup|-\n");
}

static void every_pause_of_zgc_has_the_safepoint_of_its_name(void **state)
{
    assert_answer(FIXTURE("jdk17-zgc-leak.log.xz"),
                  "SELECT operation, name, count(*) FROM safepoints s"
                  " JOIN pauses p ON p.id = s.pause_id GROUP BY 1, 2",
                  "ZMarkEnd|Mark End|90\nZMarkStart|Mark Start|90\n"
                  "ZRelocateStart|Relocate Start|90\n");
}

static void a_log_of_safepoints_alone_leads_to_the_same_pauses(void **state)
{
    static const char query[] = "SELECT s.elapsed_s, p.elapsed_s, p.name FROM safepoints s"
                                " LEFT JOIN pauses p ON p.id = s.pause_id";
    static const char *const logs[] = {
        /* After that it thrashes, and several pauses share one stamp. */
        "xzcat " FIXTURE("jdk17-zgc-leak.log.xz") " | sed '/GC(80)/q'",
        "xzcat " FIXTURE("why/no-room.log.xz"),
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        struct outcome outcome =
            shell("%s >whole.log; rm -rf logs; mkdir logs; grep 'Safepoint \"' whole.log "
                  ">logs/safepoint.log; grep -v 'Safepoint \"' whole.log | split -d -l 1000 - "
                  "logs/gc.log.",
                  logs[i]);
        assert_int_equal(outcome.status, 0);
        outcome_free(&outcome);
        char *expected = answer_on("whole.log", query);
        assert_contains(expected, i ? "|Young (Normal)\n" : "|Mark End\n");
        assert_answer("logs", query, expected);
        free(expected);
    }
}

static int stop_query(void *context)
{
    return true;
}

/* SQLite's count of its steps is the same on any machine. */
static void joins_with_pauses_are_not_quadratic_from_either_side(void **state)
{
    enum {
        PAUSES = 2000,
        STEPS_FOR_EACH = 500
    };
    FILE *log = fopen("gc.log", "w");
    for (int i = 1; i <= PAUSES; i++)
        fprintf(log,
                "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n"
                "[%d.000s]" SAFEPOINT("Collect", 1100000),
                i, i, i);
    fclose(log);
    ingest_into("gc.db", "gc.log");
    sqlite3 *sqlite;
    assert_int_equal(sqlite3_open("gc.db", &sqlite), SQLITE_OK);
    sqlite3_progress_handler(sqlite, PAUSES * STEPS_FOR_EACH, stop_query, NULL);
    static const char *const joins[] = {"pauses p JOIN %s x", "pauses p LEFT JOIN %s x",
                                        "%s x JOIN pauses p", "%s x LEFT JOIN pauses p"};
    for (size_t i = 0; i < 2 * COUNT_OF(joins); i++) {
        char *query =
            sqlite3_mprintf("SELECT count(x.line + p.line) FROM %z ON x.pause_id = p.id",
                            sqlite3_mprintf(joins[i / 2], i % 2 ? "safepoints" : "collections"));
        sqlite3_stmt *row;
        assert_int_equal(sqlite3_prepare_v2(sqlite, query, -1, &row, NULL), SQLITE_OK);
        if (sqlite3_step(row) != SQLITE_ROW)
            fail_msg("too slow: %s", query);
        assert_int_equal(sqlite3_column_int(row, 0), PAUSES);
        sqlite3_finalize(row);
        sqlite3_free(query);
    }
    sqlite3_close(sqlite);
}

static void a_phase_within_another_is_a_subphase(void **state)
{
    write_text("gc.log", "[1.001s]" PAUSE(0, 9.000));
    ingest_into("gc.db", "gc.log");
    assert_tells(
        "sqlite3 gc.db \"UPDATE pause_rows SET phase_us = '[8000,7000,6000]'; UPDATE titles"
        " SET phases = json_array('Evacuate', 'Evacuate > Roots', 'Evacuate > Roots > Thread "
        "Roots')\"",
        0, "");
    assert_answer(
        "gc.db",
        "SELECT name, duration_ms FROM phases; SELECT parent, name, duration_ms FROM subphases",
        "Evacuate|8.0\nEvacuate|Roots|7.0\nEvacuate > Roots|Thread Roots|6.0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(local_time_follows_the_log_across_daylight_saving),
        scratch_test(a_log_without_dates_has_no_local_time),
        scratch_test(a_safepoint_leads_to_its_longest_pause_and_to_no_other),
        scratch_test(a_safepoint_finds_its_pause_in_the_file_before),
        scratch_test(every_pause_of_zgc_has_the_safepoint_of_its_name),
        scratch_test(a_log_of_safepoints_alone_leads_to_the_same_pauses),
        scratch_test(joins_with_pauses_are_not_quadratic_from_either_side),
        scratch_test(a_phase_within_another_is_a_subphase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
