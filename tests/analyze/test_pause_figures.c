#include "analyze/stats/distribution.h"
#include "support/reports.h"

#include <stdlib.h>

static const gclog_analysis_options in_depth = {.in_depth = GCLOG_TOPIC_PAUSES};

static int rising(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void percentiles_match_a_plain_sort(void **state)
{
    enum {
        COUNT = 30001
    };
    static int64_t values[COUNT];
    const int64_t ranges[] = {1, 7, 5000, INT64_C(1) << 40};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        struct distribution halves[2] = {0}, whole = {0};
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = (int64_t)(erand48(seed) * (double)ranges[r]);
            distribution_add(&halves[i % 2], values[i]);
        }
        for (size_t i = 0; i < 2; i++) {
            assert_true(distribution_settle(&halves[i]) &&
                        distribution_include(&whole, &halves[i]));
            distribution_free(&halves[i]);
        }
        qsort(values, COUNT, sizeof *values, rising);
        assert_true(whole.entry_count <= (size_t)ranges[r]);
        for (int i = 0; i < 271; i++) {
            double percent = i * 0.37, rank = percent * (COUNT - 1) / 100;
            const int64_t *below = &values[(size_t)rank];
            double want = (double)below[0] + (double)(below[1] - below[0]) * fmod(rank, 1);
            assert_near(distribution_percentile(&whole, percent), want, 1e-3);
        }
        assert_near(distribution_percentile(&whole, 100), (double)values[COUNT - 1], 0);
        distribution_free(&whole);
    }
}

/* A pause of i ms at each second i from 1 to 100, and a full one of 500 ms at 200 s. */
static void write_hundred_pauses(void)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 1; i <= 100; i++)
        log_g1_pause(log, i - 1, (struct g1_pause){.start_s = i, .ms = i, .eden = 100});
    log_g1_pause(log, 100,
                 (struct g1_pause){.start_s = 199.5, .ms = 500, .title = "Full (System.gc())"});
    fclose(log);
}

static void totals_by_kind_and_cause(void **state)
{
    write_hundred_pauses();
    json_t *run = run_in("gc.log", &in_depth), *pauses = member(run, "pauses");
    assert_figure(pauses, "count", 101);
    assert_figure(pauses, "full_count", 1);
    assert_figure(pauses, "total_ms", 5550);
    assert_figure(pauses, "p50_ms", 51);
    assert_figure(pauses, "p999_ms", 460);
    assert_figure(pauses, "throughput_percent", 100 - 100 * 5.55 / 200);
    assert_figure(pauses, "by_kind.0.p50_ms", 50.5);
    assert_string_equal(word(pauses, "by_cause.1.cause"), "System.gc()");
    assert_figure(pauses, "worst.0.time_s", 199.5);
    assert_figure(pauses, "worst.9.duration_ms", 92);
    assert_figure(pauses, "histogram.0.up_to_ms", 1);
    assert_figure(pauses, "histogram.6.up_to_ms", 100);
    assert_figure(pauses, "histogram.6.count", 50);
    assert_figure(pauses, "histogram.7.count", 0);
    json_decref(run);
}

static void percentiles_agree_with_sql(void **state)
{
    write_hundred_pauses();
    const double percent = 99.5;
    json_t *run =
        run_in("gc.log", &(gclog_analysis_options){.percentiles = &percent, .percentile_count = 1});
    struct outcome sql =
        shell("gclog sql --format csv "
              "'SELECT percentile(duration_ms, 99.5) FROM pauses' gc.log | tail -1");
    assert_figure(run, "pauses.percentiles.0.ms", 300);
    assert_near(strtod(sql.out, NULL), 300, 1e-6);
    outcome_free(&sql);
    json_decref(run);
}

static void the_worst_window_shows_what_the_average_hides(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    int id = 0;
    for (int second = 1; second <= 3600; second++) {
        bool incident = second >= 1000 && second < 1050;
        log_g1_pause(log, id++, (struct g1_pause){.start_s = second, .ms = incident ? 900 : 1});
    }
    fclose(log);
    json_t *run = run_in("gc.log", &in_depth);
    assert_true(figure(run, "pauses.throughput_percent") > 98);
    assert_figure(run, "pauses.worst_windows.1.paused_ms", 9000);
    assert_figure(run, "pauses.worst_windows.2.length_s", 60);
    assert_figure(run, "pauses.worst_windows.2.paused_ms", 45010);
    assert_near(figure(run, "pauses.worst_windows.2.time_s"), 995, 5.001);
    assert_contains(word(finding_in(run, "low-throughput"), "title"), "75% of the worst minute");
    json_decref(run);
}

static void pauses_that_overlap_through_rounding_fill_a_window_only_once(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 30; i++)
        log_line(log, 1 + i * 0.1, "gc",
                 "GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(99M) 100.900ms", i);
    fclose(log);
    json_t *run = run_in("gc.log", &in_depth);
    assert_figure(run, "pauses.worst_windows.0.paused_ms", 1000);
    json_decref(run);
}

static void phases_safepoints_and_stalls(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 1; i <= 3; i++) {
        log_line(log, i, "gc,start", "GC(%d) Pause Young (Normal) (G1 Evacuation Pause)", i - 1);
        log_line(log, i, "gc,phases", "GC(%d)   Merge Heap Roots: 0.5ms", i - 1);
        log_line(log, i, "gc,phases", "GC(%d)   A Phase Of The Future: %d.0ms", i - 1, i);
        log_line(log, i, "gc",
                 "GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(99M) 4.0ms", i - 1);
        log_line(log, i, "safepoint",
                 "Safepoint \"G1CollectForAllocation\", Time since last: 1 ns, Reaching safepoint: "
                 "%d000000 ns, At safepoint: 4000000 ns, Total: %d000000 ns",
                 200 * i, 200 * i + 4);
    }
    fclose(log);
    json_t *run = run_in("gc.log", &in_depth);
    assert_string_equal(word(run, "pauses.phases.0.name"), "A Phase Of The Future");
    assert_figure(run, "pauses.phases.0.total_ms", 6);
    assert_figure(run, "safepoints.reach.p50_ms", 400);
    assert_figure(run, "safepoints.operations.0.max_ms", 604);
    assert_unknown(run, "stalls");
    assert_string_equal(word(finding_in(run, "slow-safepoint"), "severity"), "warning");
    json_decref(run);
}

static void a_zgc_log_without_pauses_does_not_claim_there_were_none(void **state)
{
    FILE *log = start_log("gc.log", NULL, 0);
    for (int i = 1; i <= 5; i++)
        log_line(log, i, "gc", "GC(%d) Garbage Collection (Warmup) 500M(50%%)->100M(10%%)", i);
    log_line(log, 6, "gc", "Allocation Stall (main) 28.125ms");
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "collector"), "zgc");
    assert_unknown(run, "pauses.count");
    assert_unknown(run, "pauses.throughput_percent");
    assert_unknown(run, "allocation.bytes");
    assert_figure(run, "stalls.max_ms", 28.125);
    assert_non_null(finding_in(run, "allocation-stall"));
    assert_contains(word(finding_in(run, "thin-log"), "advice"), "-Xlog:gc*");
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_match_a_plain_sort),
        scratch_test(totals_by_kind_and_cause),
        scratch_test(percentiles_agree_with_sql),
        scratch_test(the_worst_window_shows_what_the_average_hides),
        scratch_test(pauses_that_overlap_through_rounding_fill_a_window_only_once),
        scratch_test(phases_safepoints_and_stalls),
        scratch_test(a_zgc_log_without_pauses_does_not_claim_there_were_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
