/* `gclog why`, and the parts of a log that --at, --from and --to choose. */
#include "support/reports.h"

/* A pause of 10 ms each second, but for one of `long_ms` with those CPU times at 50 s. */
static void write_log(double long_ms, const char *cpu)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 1; i <= 100; i++) {
        if (i == 50)
            log_g1_pause(log, i, (struct g1_pause){i, long_ms, .eden = 100, .cpu = cpu});
        else
            log_g1_pause(log, i, (struct g1_pause){i + (i > 50) * long_ms / 1000, 10, .eden = 100});
    }
    fclose(log);
}

static void a_pause_counts_for_the_part_in_the_window(void **state)
{
    write_log(10000, NULL);
    json_t *inside = run_in("gc.log", &(gclog_analysis_options){.from = "52s", .to = "56s"});
    assert_figure(inside, "pauses.count", 1);
    assert_figure(inside, "pauses.total_ms", 4000);
    assert_figure(inside, "pauses.max_ms", 10000);
    assert_figure(inside, "pauses.throughput_percent", 0);
    assert_near(figure(inside, "why.lost_ms"), 0.4 * 9990, 0.01);
    json_t *before = run_in("gc.log", &(gclog_analysis_options){.to = "55s"});
    json_t *after = run_in("gc.log", &(gclog_analysis_options){.from = "55s"});
    assert_figure(before, "pauses.total_ms", 490 + 5000);
    assert_figure(after, "pauses.total_ms", 5000 + 500);
    json_decref(inside);
    json_decref(before);
    json_decref(after);
}

static void assert_cause(const char *cpu, const char *id)
{
    write_log(510, cpu);
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.at = "50s"});
    assert_string_equal(word(run, "why.causes.0.id"), id);
    assert_figure(run, "why.stops.0.usual_ms", 10);
    assert_figure(run, "why.lost_ms", 500);
    json_decref(run);
}

static void the_usual_comes_from_the_whole_run(void **state)
{
    assert_cause("User=0.01s Sys=0.00s Real=0.51s", "cpu-starved");
    assert_cause("User=0.05s Sys=0.46s Real=0.51s", "kernel-time");
    assert_cause("User=0.51s Sys=0.00s Real=0.51s", "unexplained");
    assert_tells("gclog why --at 50s gc.log", 0, "gc+phases*=debug");
}

static void it_says_when_it_was_not_gc(void **state)
{
    write_log(510, NULL);
    assert_tells("gclog why --at 20s gc.log", 0, "It was not GC");
    assert_tells("gclog why --at 20s gc.log", 0, "The log has no safepoints");
    assert_tells("gclog why --at 45s gc.log | tr '\\n' ' '", 0, "lies a longer stop of 510 ms");
    assert_tells("gclog why --at '0m 50s' gc.log", 0, "It was GC");
    assert_tells("gclog why --at 45s --from 1s gc.log", 2, "either a moment");
}

static void log_safepoint(FILE *log, double end_s, const char *operation, double reach_ms,
                          double total_ms)
{
    log_line(
        log, end_s, "safepoint",
        "Safepoint \"%s\", Time since last: 1000 ns, Reaching safepoint: %.0f ns, Cleanup: 0 ns, "
        "At safepoint: %.0f ns, Total: %.0f ns",
        operation, reach_ms * 1e6, (total_ms - reach_ms) * 1e6, total_ms * 1e6);
}

static void safepoints_are_told_from_their_pauses(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 1; i <= 60; i++) {
        double reach_ms = i == 20 ? 300.1 : 0.1;
        log_g1_pause(log, i, (struct g1_pause){i, 100, .eden = 100});
        log_safepoint(log, i + 0.1, "G1CollectForAllocation", reach_ms, 100 + reach_ms);
        if (i == 40)
            log_safepoint(log, 40.9, "ThreadDump", 0.1, 700.1);
    }
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_int_equal(json_array_size(member(run, "why.causes")), 2);
    assert_string_equal(word(run, "why.causes.0.id"), "other-safepoint");
    assert_near(figure(run, "why.causes.0.lost_ms"), 700, 1);
    assert_contains(word(run, "why.causes.0.evidence"), "ThreadDump");
    assert_string_equal(word(run, "why.causes.1.id"), "time-to-safepoint");
    assert_near(figure(run, "why.causes.1.lost_ms"), 300, 1e-3);
    assert_contains(word(run, "why.summary"), "not GC");
    json_decref(run);
}

static void stalls_side_by_side_count_once(void **state)
{
    FILE *log = start_log("gc.log", "The Z Garbage Collector", 21);
    for (int thread = 0; thread < 8; thread++)
        log_line(log, 10, "gc", "Allocation Stall (worker-%d) 500.000ms", thread);
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "stalls.total_ms", 4000);
    assert_string_equal(word(run, "why.causes.0.id"), "allocation-stall");
    assert_figure(run, "why.causes.0.lost_ms", 500);
    assert_figure(run, "stalled_percent", 5);
    json_decref(run);
}

static double pauses_in(gclog_analysis_options options, const char *date)
{
    json_t *run = run_in("gc.log", &options);
    double count = figure(run, "pauses.count");
    assert_contains(word(run, "start_date"), date);
    json_decref(run);
    return count;
}

static void a_time_of_day_is_the_latest_in_the_log(void **state)
{
    FILE *log = fopen("gc.log", "w");
    for (int minute = 0; minute < 36 * 60; minute++)
        fprintf(
            log,
            "[2027-01-%02dT%02d:%02d:30.000+0100][%d.000s][info][gc] GC(%d) Pause Young (Normal) "
            "(G1 Evacuation Pause) 100M->10M(256M) 5.000ms\n",
            2 + minute / 1440, minute / 60 % 24, minute % 60, 60 * minute + 30, minute);
    fclose(log);
    assert_near(pauses_in((gclog_analysis_options){.at = "9:03"}, "01-03T09:02:59"), 1, 0);
    assert_near(pauses_in((gclog_analysis_options){.at = "14:03"}, "01-02T14:02:59"), 1, 0);
    assert_near(pauses_in((gclog_analysis_options){.at = "14:03:10"}, "01-02T14:03:09"), 0, 0);
    assert_near(pauses_in((gclog_analysis_options){.from = "23:50", .to = "00:10"}, "01-02T23:50"),
                20, 0);
    assert_near(pauses_in((gclog_analysis_options){.from = "11:00", .to = "13:00"}, "01-03T11:00"),
                60, 0);
    assert_tells("gclog why --at 25:00 gc.log", 2, "a time of day");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_pause_counts_for_the_part_in_the_window),
        scratch_test(the_usual_comes_from_the_whole_run),
        scratch_test(it_says_when_it_was_not_gc),
        scratch_test(safepoints_are_told_from_their_pauses),
        scratch_test(stalls_side_by_side_count_once),
        scratch_test(a_time_of_day_is_the_latest_in_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
