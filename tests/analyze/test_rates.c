/* Allocation, promotion, ages and humongous objects. */
#include "support/reports.h"

#define KB 1024.0

static void g1_promotion_leaves_out_humongous_and_mixed(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    log_g1_pause(log, 0, (struct g1_pause){1, 1, NULL, 100, {0, 8}, {0, 5}, {40, 0}});
    log_g1_pause(log, 1, (struct g1_pause){2, 1, NULL, 60, {8, 2}, {5, 20}, {0, 0}});
    log_line(log, 2.5, "gc", "GC(2) Pause Remark 52M->42M(1000M) 1.000ms");
    log_g1_pause(
        log, 3,
        (struct g1_pause){3, 1, "Young (Mixed) (G1 Evacuation Pause)", 100, {2, 2}, {10, 4}});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "allocation.bytes", 300 * MB);
    assert_figure(run, "promotion.bytes", 20 * MB);
    assert_figure(run, "promotion.percent_of_allocation", 10);
    assert_figure(run, "promotion.unmeasured_count", 1);
    assert_figure(run, "promotion.unmeasured_bytes_estimate", 10 * MB);
    assert_true(json_is_false(member(run, "promotion.estimated")));
    assert_figure(run, "humongous.allocated_bytes", 40 * MB);
    json_decref(run);
}

static void pools_are_finer_than_the_summary(void **state)
{
    FILE *log = start_log("gc.log", "Parallel", 17);
    for (int i = 0; i < 10; i++) {
        log_line(log, i + 1, "gc,start", "GC(%d) Pause Young (Allocation Failure)", i);
        log_line(log, i + 1, "gc,heap",
                 "GC(%d) PSYoungGen: %dK(4096K)->100K(4096K) Eden: 1500K(3072K)->0K(3072K) From: "
                 "%dK(512K)->100K(512K)",
                 i, i ? 1600 : 1500, i ? 100 : 0);
        log_line(log, i + 1, "gc,heap", "GC(%d) ParOldGen: %dK(8192K)->%dK(8192K)", i, 8 * i,
                 8 * i + 8);
        log_line(log, i + 1, "gc", "GC(%d) Pause Young (Allocation Failure) 1M->0M(12M) 1.000ms",
                 i);
    }
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "allocation.bytes", 15000 * KB);
    assert_figure(run, "promotion.bytes", 80 * KB);
    assert_figure(run, "promotion.survivor_overflow_percent", 0);
    json_decref(run);
}

static void a_cms_sweep_hides_no_allocation(void **state)
{
    write_text("gc.log",
               "1.000: [GC (Allocation Failure) 1.000: [ParNew: 9000K->1000K(9216K), 0.0010 secs] "
               "59000K->51500K(99000K), 0.0010 secs]\n"
               "2.000: [GC (Allocation Failure) 2.000: [ParNew: 9000K->1000K(9216K), 0.0010 secs] "
               "19000K->11300K(99000K), 0.0010 secs]\n");
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "allocation.bytes", 8000 * KB);
    assert_figure(run, "promotion.bytes", 800 * KB);
    json_decref(run);
}

static void eager_reclaim_on_jdk_8_is_no_negative_promotion(void **state)
{
    write_text(
        "gc.log",
        "1.000: [GC pause (G1 Evacuation Pause) (young), 0.0010000 secs]\n"
        "   [Eden: 50.0M(50.0M)->0.0B(50.0M) Survivors: 2048.0K->2048.0K Heap: "
        "62.0M(160.0M)->15.0M(160.0M)]\n"
        " [Times: user=0.00 sys=0.00, real=0.00 secs]\n"
        "2.000: [GC pause (G1 Humongous Allocation) (young) (initial-mark), 0.0010000 secs]\n"
        "   [Eden: 20.0M(50.0M)->0.0B(50.0M) Survivors: 2048.0K->2048.0K Heap: "
        "95.0M(160.0M)->16.0M(160.0M)]\n"
        " [Times: user=0.00 sys=0.00, real=0.00 secs]\n");
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "promotion.bytes", 3 * MB);
    assert_true(json_is_true(member(run, "promotion.estimated")));
    assert_unknown(run, "humongous.retained_bytes");
    assert_figure(run, "humongous.pauses.count", 1);
    json_decref(run);
}

static void a_plain_log_cannot_tell_promotion(void **state)
{
    FILE *log = start_log("gc.log", "Serial", 21);
    for (int i = 0; i < 3; i++)
        log_line(log, i + 1, "gc", "GC(%d) Pause Young (Allocation Failure) 30M->10M(99M) 1.0ms",
                 i);
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "allocation.bytes", 70 * MB);
    assert_unknown(run, "promotion.bytes");
    assert_unknown(run, "humongous.growth_bytes_per_s");
    assert_contains(word(finding_in(run, "thin-log"), "evidence"), "promotion");
    json_decref(run);
}

static void survival_by_age_stops_at_the_threshold(void **state)
{
    FILE *log = start_log("gc.log", "Serial", 21);
    for (int i = 0; i < 4; i++) {
        log_line(log, i + 1, "gc,start", "GC(%d) Pause Young (Allocation Failure)", i);
        log_line(log, i + 1, "gc,age",
                 "GC(%d) Desired survivor size 4000 bytes, new threshold 3 (max threshold 15)", i);
        log_line(log, i + 1, "gc,age", "GC(%d) - age   1:       4000 bytes,       4000 total", i);
        log_line(log, i + 1, "gc,age", "GC(%d) - age   2:       1000 bytes,       5000 total", i);
        log_line(log, i + 1, "gc,age", "GC(%d) - age   3:        900 bytes,       5900 total", i);
        log_line(log, i + 1, "gc", "GC(%d) Pause Young (Allocation Failure) 30M->10M(99M) 1.0ms",
                 i);
    }
    fclose(log);
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.in_depth = GCLOG_TOPIC_PROMOTION});
    assert_figure(run, "promotion.ages.0.survival_percent", 25);
    assert_figure(run, "promotion.ages.1.survival_percent", 90);
    assert_unknown(run, "promotion.ages.2.survival_percent");
    assert_figure(run, "promotion.ages.2.mean_bytes", 900);
    assert_figure(run, "promotion.tenuring_thresholds.0.threshold", 3);
    json_decref(run);
}

/* One pause an hour, which frees 50 short-lived humongous regions. */
static json_t *run_with_humongous(int hours, int growing_hours, int regions_an_hour)
{
    FILE *log = start_log("gc.log", "G1", 17);
    int kept = 0;
    for (int i = 0; i < hours; i++) {
        kept += i < growing_hours ? regions_an_hour : 0;
        log_line(log, 3600.0 * (i + 1), "gc,humongous",
                 "GC(%d) Humongous region 12 (object size %d @ 0x00000000f6c00000) remset 0 code "
                 "roots 0 marked 0 reclaim candidate 1 type array 1",
                 i, i % 4 ? 1000000 : 2097168);
        log_g1_pause(
            log, i,
            (struct g1_pause){.start_s = 3600.0 * (i + 1),
                              .ms = 1,
                              .title = "Young (Concurrent Start) (G1 Humongous Allocation)",
                              .eden = 10,
                              .humongous = {kept + 50, kept}});
    }
    fclose(log);
    return run_in("gc.log", NULL);
}

static void humongous_objects_that_stay(void **state)
{
    json_t *run = run_with_humongous(200, 200, 2);
    assert_near(figure(run, "humongous.growth_bytes_per_s"), 2 * MB / 3600, 1);
    assert_near(figure(run, "humongous.fills_heap_in_s"), 300 * 3600, 60);
    assert_figure(run, "humongous.retained_percent_of_heap", 40);
    assert_non_null(finding_in(run, "humongous-leak"));
    assert_null(finding_in(run, "humongous-churn"));
    json_decref(run);
}

static void on_jdk_8_they_are_the_growth_that_was_not_promoted(void **state)
{
    FILE *log = start_log("gc.log", NULL, 0);
    for (int i = 1; i <= 45; i++)
        fprintf(log,
                "%d.000: [GC pause (G1 Humongous Allocation) (young), 0.0010000 secs]\n"
                "   [Eden: 5.0M(5.0M)->0.0B(5.0M) Survivors: 0.0B->0.0B Heap: "
                "%d.0M(100.0M)->%d.0M(100.0M)]\n"
                " [Times: user=0.00 sys=0.00, real=0.00 secs]\n"
                "%d.500: [Full GC (System.gc())  %dM->%dM(100M), 0.0010000 secs]\n",
                60 * i, 2 * i + 5, 2 * i, 60 * i, 2 * i, 2 * i);
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(finding_in(run, "humongous-leak"), "evidence"), "grew by 88 MiB");
    json_decref(run);
}

static void humongous_objects_that_level_off_are_no_leak(void **state)
{
    json_t *run = run_with_humongous(200, 90, 2);
    assert_true(json_is_false(member(run, "humongous.growing")));
    assert_null(finding_in(run, "humongous-leak"));
    json_decref(run);
}

static void humongous_objects_that_come_and_go(void **state)
{
    json_t *run = run_with_humongous(200, 0, 0);
    assert_figure(run, "humongous.growth_bytes_per_s", 0);
    assert_unknown(run, "humongous.fills_heap_in_s");
    /* 2 MiB of data and a header are just over half of 4 MiB. */
    assert_figure(run, "humongous.sizes.region_sizes.0.ordinary_percent", 75);
    assert_figure(run, "humongous.sizes.region_sizes.1.ordinary_percent", 75);
    assert_figure(run, "humongous.sizes.region_sizes.2.ordinary_percent", 100);
    assert_contains(word(finding_in(run, "humongous-churn"), "advice"), "G1HeapRegionSize=8m");
    json_decref(run);
}

/* The counters are the JVM's own, from the runs that wrote these logs. */
static void real_logs_agree_with_the_jvm(void **state)
{
    static const struct {
        const char *path;
        double allocated;
        double allocation_error;
        double promoted; /* 0 where the JVM does not count it. */
    } runs[] = {
        {FIXTURE("jdk11-cms-sawtooth.log.xz"), 2259045440, 0.01, 116787256},
        {FIXTURE("jdk11-g1-steady.log.xz"), 2290037256, 0.01, 7262136},
        {FIXTURE("jdk21-parallel-premature.log.xz"), 2129661216, 0.01, 862661160},
        {FIXTURE("jdk21-genzgc-sawtooth.log.xz"), 7606858416, 0.1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        json_t *run = run_in(runs[i].path, NULL);
        assert_near(figure(run, "allocation.bytes") / runs[i].allocated, 1,
                    runs[i].allocation_error);
        if (runs[i].promoted > 0)
            assert_near(figure(run, "promotion.bytes"), runs[i].promoted, 2 * MB);
        assert_int_equal(finding_in(run, "premature-promotion") != NULL,
                         strstr(runs[i].path, "premature") != NULL);
        json_decref(run);
    }
}

static void a_failed_evacuation_does_not_inflate_the_share(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    log_g1_pause(log, 0, (struct g1_pause){1, 1, NULL, 100, {0, 0}, {0, 5}});
    log_g1_pause(log, 1,
                 (struct g1_pause){2,
                                   1,
                                   "Young (Normal) (G1 Evacuation Pause) (Evacuation Failure)",
                                   100,
                                   {0, 0},
                                   {5, 100}});
    log_g1_pause(log, 2,
                 (struct g1_pause){9.999, 1, "Full (G1 Compaction Pause)", 1, {0, 0}, {100, 9}});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "promotion.percent_of_allocation", 5);
    assert_figure(run, "promotion.bytes_per_s", round((100 + 0.05) * MB / 10));
    assert_true(json_is_true(member(run, "promotion.estimated")));
    json_decref(run);
}

/* Each cycle frees 100 MiB that were allocated since the last, and prints `sizes`. */
static json_t *shenandoah_run(int jdk, const char *sizes, bool detailed)
{
    FILE *log = start_log("gc.log", "Shenandoah", jdk);
    for (int i = 0; i < 5; i++) {
        if (detailed)
            log_line(
                log, i + 1, "gc,ergo",
                "GC(%d) Collectable Garbage: 100M (84%%), Immediate: 100M (84%%), CSet: 0B (0%%)",
                i);
        log_line(log, i + 1, "gc", "GC(%d) Pause Final Mark (unload classes) 0.061ms", i);
        log_line(log, i + 1, "gc", "GC(%d) Concurrent cleanup %s(1000M) 0.029ms", i, sizes);
    }
    fclose(log);
    return run_in("gc.log", NULL);
}

static void shenandoah_allocation_needs_the_fall_of_each_cycle(void **state)
{
    json_t *run = shenandoah_run(25, "120M->20M", true);
    assert_figure(run, "allocation.bytes", 520 * MB);
    json_decref(run);
    run = shenandoah_run(26, "20M->20M", true);
    assert_figure(run, "allocation.bytes", 520 * MB);
    json_decref(run);
    run = shenandoah_run(26, "20M->20M", false);
    assert_unknown(run, "allocation.bytes");
    json_decref(run);
}

/* Each cycle allocates 100 MiB, of which 30 are freed at once and 70 by evacuation. */
static void shenandoah_allocation_includes_the_garbage_that_it_evacuates_away(void **state)
{
    FILE *log = start_log("gc.log", "Shenandoah", 27);
    for (int i = 0; i < 5; i++) {
        log_line(log, i + 1, "gc,ergo",
                 "GC(%d) Collectable Garbage: 100M (99%%), Immediate: 30M (29%%), 120 regions, "
                 "CSet: 70M (69%%), 300 regions",
                 i);
        log_line(log, i + 1, "gc", "GC(%d) Pause Final Mark 0.061ms", i);
        log_line(log, i + 1, "gc", "GC(%d) Concurrent cleanup 80M->80M(1000M) 0.029ms", i);
        log_line(log, i + 1.5, "gc", "GC(%d) Concurrent cleanup 20M->20M(1000M) 0.029ms", i);
    }
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_figure(run, "allocation.bytes", 520 * MB);
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(g1_promotion_leaves_out_humongous_and_mixed),
        scratch_test(pools_are_finer_than_the_summary),
        cmocka_unit_test(real_logs_agree_with_the_jvm),
        scratch_test(a_failed_evacuation_does_not_inflate_the_share),
        scratch_test(shenandoah_allocation_needs_the_fall_of_each_cycle),
        scratch_test(shenandoah_allocation_includes_the_garbage_that_it_evacuates_away),
        scratch_test(a_cms_sweep_hides_no_allocation),
        scratch_test(eager_reclaim_on_jdk_8_is_no_negative_promotion),
        scratch_test(a_plain_log_cannot_tell_promotion),
        scratch_test(survival_by_age_stops_at_the_threshold),
        scratch_test(humongous_objects_that_stay),
        scratch_test(on_jdk_8_they_are_the_growth_that_was_not_promoted),
        scratch_test(humongous_objects_that_level_off_are_no_leak),
        scratch_test(humongous_objects_that_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
