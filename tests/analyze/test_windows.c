/* Clocks, runs, gaps, and the part of a log that is asked for. */
#include "support/reports.h"

#include <sys/stat.h>

/* Each allocates 100 MiB in 10 s, and takes 10 ms. */
static void log_pauses(FILE *log, int first, int last)
{
    for (int i = first; i <= last; i++)
        log_g1_pause(log, i,
                     (struct g1_pause){.start_s = 10 * (i + 1) - 0.01, .ms = 10, .eden = 100});
    fclose(log);
}

/* A pause of 600 ms ends at each minute from 16:00 to 16:59, five and a half hours east of UTC. */
static void write_dated_log(void)
{
    FILE *log = start_log("dated.log", NULL, 0);
    for (int i = 0; i < 60; i++)
        fprintf(
            log,
            "[2027-01-02T16:%02d:00.000+0530] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) "
            "70M->10M(99M) 600.000ms\n",
            i, i + 7);
    fclose(log);
}

static double pauses_between(const char *path, const char *from, const char *to)
{
    json_t *run = run_in(path, &(gclog_analysis_options){.from = from, .to = to});
    double count = figure(run, "pauses.count");
    json_decref(run);
    return count;
}

static void a_window_of_uptime(void **state)
{
    log_pauses(start_log("gc.log", "G1", 21), 0, 99);
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.from = "105", .to = "5m"});
    assert_figure(run, "pauses.count", 20);
    assert_figure(run, "covered_s", 195);
    /* The first pause of the window brings all that was allocated since the one before. */
    assert_figure(run, "allocation.bytes", 2000 * MB);
    assert_figure(run, "allocation.bytes_per_s", 10 * MB);
    json_decref(run);
    assert_near(pauses_between("gc.log", "-95s", NULL), 10, 0);
    assert_near(pauses_between("gc.log", NULL, "-95s"), 90, 0);
}

static void a_wall_clock_alone_gives_rates_and_keeps_its_zone(void **state)
{
    write_dated_log();
    json_t *run = run_in("dated.log", NULL);
    assert_near(figure(run, "pauses.throughput_percent"), 99, 0.03);
    assert_figure(run, "allocation.bytes_per_s", MB);
    assert_string_equal(word(run, "end_date"), "2027-01-02T16:59:00.000+05:30");
    json_decref(run);
}

static void a_window_of_dates(void **state)
{
    write_dated_log();
    assert_near(pauses_between("dated.log", "2027-01-02T16:10:30", "2027-01-02 16:20:30.5"), 10, 0);
    assert_near(pauses_between("dated.log", "2027-01-02T11:20:30Z", NULL), 9, 0);
    assert_near(pauses_between("dated.log", "2027-01-02T12:20:30+01:00", NULL), 9, 0);
    assert_near(pauses_between("dated.log", "2027-01-02", "9999-01-01"), 60, 0);
}

static void assert_refused(const char *path, gclog_analysis_options options, const char *message)
{
    gclog_db *db;
    gclog_error error;
    char *text;
    assert_int_equal(gclog_db_load(&db, &path, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_analyze(&text, db, &options, &error), GCLOG_EARGUMENT);
    assert_null(text);
    assert_contains(error.message, message);
    gclog_db_close(db);
}

static void options_that_select_nothing_are_refused(void **state)
{
    log_pauses(start_log("gc.log", "G1", 21), 0, 9);
    assert_refused("gc.log", (gclog_analysis_options){.from = "1h"}, "from 0 s to 100 s");
    assert_refused("gc.log", (gclog_analysis_options){.from = "50", .to = "20"}, "no log lies");
    assert_refused("gc.log", (gclog_analysis_options){.from = "2027-01-02"}, "has no dates");
    assert_refused("gc.log", (gclog_analysis_options){.to = "noon"}, "'noon' is no point");
    assert_refused("gc.log", (gclog_analysis_options){.to = "2027-02-30"}, "is no point");
    assert_refused("gc.log", (gclog_analysis_options){.run_id = 2}, "no run 2");
}

static void a_log_without_a_clock_has_totals_but_no_rates(void **state)
{
    write_text("gc.log",
               "GC(5) Pause Young (Normal) (G1 Evacuation Pause) 70M->10M(99M) 1.000ms\n"
               "GC(6) Pause Young (Normal) (G1 Evacuation Pause) 70M->10M(99M) 2.000ms\n");
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "pauses.total_ms", 3);
    assert_figure(run, "allocation.bytes", 60 * MB);
    assert_unknown(run, "allocation.bytes_per_s");
    assert_unknown(run, "pauses.throughput_percent");
    assert_contains(word(finding_in(run, "thin-log"), "evidence"), "no timestamps");
    json_decref(run);
    assert_refused("gc.log", (gclog_analysis_options){.from = "1"}, "has no timestamps");
}

static void no_rate_crosses_a_gap(void **state)
{
    mkdir("logs", 0700);
    log_pauses(start_log("logs/gc.log.0", "G1", 21), 0, 9);
    log_pauses(start_log("logs/gc.log", NULL, 0), 90, 99);
    json_t *run = run_in("logs", NULL);
    assert_figure(run, "gap_count", 1);
    assert_near(figure(run, "covered_s"), 190, 0.02);
    assert_figure(run, "allocation.bytes", 1900 * MB);
    assert_figure(run, "allocation.bytes_per_s", 10 * MB);
    assert_unknown(run, "allocation.bytes_per_s_series.16");
    assert_non_null(finding_in(run, "log-gap"));
    json_decref(run);

    run = run_in("logs", &(gclog_analysis_options){.to = "500s"});
    assert_figure(run, "covered_s", 100);
    json_decref(run);
    run = run_in("logs", &(gclog_analysis_options){.from = "950s"});
    assert_figure(run, "gap_count", 0);
    json_decref(run);
}

static void no_rate_crosses_a_restart(void **state)
{
    log_pauses(start_log("a", "G1", 21), 0, 9);
    log_pauses(start_log("b", "G1", 25), 0, 4);
    struct outcome joined = shell("cat a b >gc.log");
    outcome_free(&joined);
    json_t *report = report_on("gc.log", NULL);
    assert_figure(report, "runs.0.allocation.bytes", 1000 * MB);
    assert_figure(report, "runs.1.allocation.bytes", 500 * MB);
    assert_figure(report, "runs.1.allocation.bytes_per_s", 10 * MB);
    json_decref(report);
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.run_id = 2});
    assert_figure(run, "jvm.jdk", 25);
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_window_of_uptime),
        scratch_test(a_wall_clock_alone_gives_rates_and_keeps_its_zone),
        scratch_test(a_window_of_dates),
        scratch_test(options_that_select_nothing_are_refused),
        scratch_test(a_log_without_a_clock_has_totals_but_no_rates),
        scratch_test(no_rate_crosses_a_gap),
        scratch_test(no_rate_crosses_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
