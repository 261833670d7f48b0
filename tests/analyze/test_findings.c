#include "support/reports.h"

/* A calm G1 with a pause every 10 s, of which the 50th and the 70th are `odd`. */
static json_t *run_with(int jdk, struct g1_pause odd)
{
    FILE *log = start_log("gc.log", "G1", jdk);
    for (int i = 0; i < 100; i++) {
        struct g1_pause pause = i == 50 || i == 70 ? odd : (struct g1_pause){.ms = 5};
        pause.start_s = 10 * (i + 1);
        pause.eden = 100;
        pause.old[0] = pause.old[1] = 200;
        log_g1_pause(log, i, pause);
    }
    fclose(log);
    return run_in("gc.log", NULL);
}

/* The ids, worst first, as "id:severity ...". Releases the run. */
static void assert_findings(json_t *run, const char *expected)
{
    char listed[512] = "";
    size_t i;
    json_t *finding;
    json_array_foreach (member(run, "findings"), i, finding)
        snprintf(listed + strlen(listed), sizeof listed - strlen(listed), "%s%s:%s", i ? " " : "",
                 word(finding, "id"), word(finding, "severity"));
    assert_string_equal(listed, expected);
    json_decref(run);
}

static void a_healthy_jvm_has_none(void **state)
{
    assert_findings(run_with(21, (struct g1_pause){.ms = 90}), "");
}

static void a_full_collection_leads_to_its_line(void **state)
{
    json_t *run =
        run_with(21, (struct g1_pause){.ms = 1500, .title = "Full (G1 Compaction Pause)"});
    json_t *finding = finding_in(run, "full-gc");
    assert_figure(finding, "time_s", 510);
    struct outcome line = shell("sed -n %.0fp %s", figure(finding, "line"), word(finding, "file"));
    assert_contains(line.out, "GC(50) Pause Full");
    outcome_free(&line);
    assert_findings(run, "full-gc:warning");
}

static void collections_that_were_asked_for_are_no_pressure(void **state)
{
    json_t *run = run_with(21, (struct g1_pause){.ms = 300, .title = "Full (System.gc())"});
    assert_contains(word(run, "findings.0.advice"), "ExplicitGCInvokesConcurrent");
    assert_findings(run, "explicit-gc:warning");
    assert_findings(
        run_with(21, (struct g1_pause){.ms = 300, .title = "Full (Heap Dump Initiated GC)"}),
        "diagnostic-gc:info");
    assert_findings(
        run_with(21, (struct g1_pause){.ms = 300, .title = "Full (Metadata GC Threshold)"}),
        "metadata-gc:info");
}

static void only_an_evacuation_that_lacked_room_is_a_failure(void **state)
{
    const char *full = "Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation)";
    const char *pinned = "Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Pinned)";
    assert_findings(run_with(25, (struct g1_pause){.ms = 17, .title = full}),
                    "evacuation-failure:info");
    assert_findings(run_with(25, (struct g1_pause){.ms = 250, .title = full}),
                    "evacuation-failure:warning");
    assert_findings(run_with(25, (struct g1_pause){.ms = 9, .title = pinned}), "");
}

static void a_starved_collector_gets_advice_that_its_jdk_takes(void **state)
{
    struct g1_pause starved = {.ms = 800, .cpu = "User=0.02s Sys=0.00s Real=0.80s"};
    json_t *run = run_with(17, starved);
    assert_contains(word(run, "findings.0.advice"), "-Xlog:async");
    assert_findings(run, "cpu-starved:warning");
    run = run_with(16, starved);
    assert_null(strstr(word(run, "findings.0.advice"), "-Xlog:async"));
    json_decref(run);
    assert_findings(
        run_with(17, (struct g1_pause){.ms = 800, .cpu = "User=0.20s Sys=1.00s Real=0.80s"}),
        "kernel-time:warning");
    /* CPU times come in steps of 10 ms. */
    assert_findings(
        run_with(17, (struct g1_pause){.ms = 19, .cpu = "User=0.00s Sys=0.00s Real=0.02s"}), "");
}

/* Each young pause overflows the survivor space and promotes a quarter of eden. */
static json_t *run_that_promotes(bool dies)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0, old = 0; i < 30; i++) {
        bool mixed = dies && i % 5 == 4;
        int after = mixed ? 10 : old + 25;
        log_g1_pause(log, i,
                     (struct g1_pause){i + 1,
                                       5,
                                       mixed ? "Young (Mixed) (G1 Evacuation Pause)" : NULL,
                                       100,
                                       {10, 10},
                                       {old, after}});
        old = after;
    }
    fclose(log);
    return run_in("gc.log", NULL);
}

static void promotion_is_premature_only_if_the_objects_then_die(void **state)
{
    json_t *run = run_that_promotes(true);
    assert_contains(word(finding_in(run, "premature-promotion"), "evidence"), "overflowed in 100%");
    json_decref(run);
    run = run_that_promotes(false);
    assert_null(finding_in(run, "premature-promotion"));
    json_decref(run);
}

static json_t *serial_run_with_full_pauses_of(double ms)
{
    FILE *log = start_log("gc.log", "Serial", 21);
    for (int i = 0; i < 20; i++)
        log_line(log, i + 1, "gc",
                 "GC(%d) Pause Full (Allocation Failure) 900M->100M(1000M) %.3fms", i, ms);
    fclose(log);
    return run_in("gc.log", NULL);
}

static void full_collections_of_serial_matter_only_when_costly(void **state)
{
    assert_findings(serial_run_with_full_pauses_of(5), "thin-log:info");
    assert_findings(serial_run_with_full_pauses_of(600),
                    "low-throughput:critical full-gc:warning thin-log:info");
}

static void a_heap_that_never_grew_needs_no_larger_limit(void **state)
{
    FILE *log = start_log("gc.log", "Parallel", 21);
    for (int i = 0; i < 20; i++)
        log_line(log, i + 1, "gc", "GC(%d) Pause Full (Ergonomics) 230M->100M(250M) 90.000ms", i);
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(finding_in(run, "full-gc"), "advice"), "raise -Xms");
    json_decref(run);
}

static void shenandoah_falls_behind_and_is_asked(void **state)
{
    FILE *log = start_log("gc.log", "Shenandoah", 21);
    log_line(log, 10, "gc", "GC(0) Pause Degenerated GC (Mark) 900M->100M(1000M) 120.000ms");
    log_line(log, 20, "gc", "Trigger: Explicit GC request (System.gc())");
    log_line(log, 20, "gc", "GC(1) Pause Init Mark (unload classes) 0.020ms");
    fclose(log);
    assert_findings(run_in("gc.log", NULL), "degenerated-gc:warning explicit-gc:info");
}

static void a_stop_that_no_pause_explains(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    log_g1_pause(log, 0, (struct g1_pause){.start_s = 1, .ms = 5, .eden = 100});
    log_line(log, 9, "safepoint",
             "Safepoint \"ThreadDump\", Time since last: 1 ns, Reaching safepoint: 1000 ns, At "
             "safepoint: 3000000000 ns, Total: 3000001000 ns");
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(run, "findings.0.evidence"), "ThreadDump");
    assert_findings(run, "long-safepoint:warning");
}

static void a_leak_to_the_end_explains_the_rest(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    int id = 0;
    for (int live = 100; live <= 990; live += 10, id++)
        log_g1_pause(log, id,
                     (struct g1_pause){.start_s = 60 * (id + 1),
                                       .ms = 100,
                                       .title = "Full (G1 Compaction Pause)",
                                       .old = {999, live}});
    fputs("java.lang.OutOfMemoryError: Java heap space\n", log);
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(finding_in(run, "full-gc"), "advice"), "follows from the full heap");
    assert_findings(run, "heap-exhausted:critical heap-leak:critical full-gc:warning");
}

static void a_slow_leak_in_a_roomy_heap_explains_nothing_else(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 20; i++)
        log_g1_pause(log, i,
                     (struct g1_pause){.start_s = 3600 * (i + 1),
                                       .ms = 100,
                                       .title = "Full (G1 Compaction Pause)",
                                       .old = {999, 100 + 10 * i}});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(finding_in(run, "full-gc"), "advice"), "G1ReservePercent");
    assert_findings(run, "heap-leak:critical full-gc:warning");
}

static void a_slow_usual_pause_is_a_warning(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 100; i++)
        log_g1_pause(log, i, (struct g1_pause){60 * (i + 1), 400, .eden = 100});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "health.status"), "warning");
    assert_contains(word(run, "health.headline"), "The usual pause takes 400 ms.");
    assert_findings(run, "slow-pauses:warning");
}

static void a_jvm_that_stands_still_does_not_open_with_stable(void **state)
{
    json_decref(serial_run_with_full_pauses_of(900));
    assert_tells("gclog gc.log | head -1", 0, "CRITICAL  Pauses take 90% of the time.");
}

/* Thirty full collections of Parallel, of 500 ms. */
static json_t *run_with_fulls(double period_s, const char *cause, int live_mib, int memory_mib)
{
    FILE *log = start_log("gc.log", "Parallel", 21);
    log_line(log, 0.01, "gc,init", "Memory: %dM", memory_mib);
    for (int i = 0; i < 30; i++) {
        double end_s = period_s * (i + 1) + 0.5;
        log_line(log, end_s - 0.5, "gc,start", "GC(%d) Pause Full (%s)", i, cause);
        log_line(log, end_s, "gc,heap", "GC(%d) ParOldGen: 716800K(716800K)->%dK(716800K)", i,
                 live_mib * 1024);
        log_line(log, end_s, "gc", "GC(%d) Pause Full (%s) 700M->%dM(1000M) 500.000ms", i, cause,
                 live_mib);
    }
    fclose(log);
    return run_in("gc.log", NULL);
}

static void assert_advice(json_t *run, const char *id, const char *has, const char *lacks)
{
    assert_non_null(finding_in(run, id));
    assert_contains(word(finding_in(run, id), "advice"), has);
    size_t i;
    json_t *finding;
    json_array_foreach (member(run, "findings"), i, finding)
        if (text_in(finding, "advice") && strstr(text_in(finding, "advice"), lacks))
            fail_msg("%s says %s", word(finding, "id"), lacks);
    json_decref(run);
}

static void more_heap_is_advised_only_where_it_helps_and_fits(void **state)
{
    assert_advice(run_with_fulls(7, "Ergonomics", 400, 8000), "full-gc", "Raise -Xmx",
                  "not too small");
    assert_advice(run_with_fulls(7, "Ergonomics", 400, 1200), "full-gc", "more memory first",
                  "Raise -Xmx");
    assert_advice(run_with_fulls(7, "Ergonomics", 50, 8000), "full-gc", "not too small",
                  "Raise -Xmx");
    assert_advice(run_with_fulls(7, "CodeCache GC Threshold", 400, 8000), "code-cache-gc",
                  "ReservedCodeCacheSize", "Raise -Xmx");
    assert_advice(run_with_fulls(700, "Ergonomics", 620, 8000), "old-nearly-full", "Raise -Xmx",
                  "not too small");
}

static void a_timer_is_told_from_other_callers(void **state)
{
    json_t *run = run_with_fulls(3600.4, "System.gc()", 400, 8000);
    assert_contains(word(run, "findings.0.title"), "every 1h");
    assert_contains(word(run, "findings.0.advice"), "gcInterval");
    assert_findings(run, "periodic-gc:warning");
    assert_findings(run_with_fulls(3625, "System.gc()", 400, 8000), "explicit-gc:warning");
    assert_advice(
        run_with(21, (struct g1_pause){.ms = 300, .title = "Full (G1 Periodic Collection)"}),
        "periodic-gc", "G1PeriodicGCInterval", "Raise -Xmx");
}

static void a_full_permanent_generation_is_no_matter_of_the_heap(void **state)
{
    FILE *log = fopen("gc.log", "w");
    for (int at = 10; at <= 200; at += 10)
        fprintf(log,
                "%d.000: [Full GC %d.000: [CMS: 51000K->50000K(900000K), 0.4000000 secs] "
                "90000K->50000K(1200000K), "
                "[CMS Perm : 65535K->62000K(65536K)], 0.4002000 secs] [Times: user=0.40 sys=0.00, "
                "real=0.40 secs]\n",
                at, at);
    fclose(log);
    assert_advice(run_in("gc.log", NULL), "metadata-gc", "MaxPermSize", "-Xmx");
}

static void an_oversized_heap_gets_a_size_that_would_do(void **state)
{
    generate_log("-Xms16g -Xmx16g -XX:+UseSerialGC --duration 6h --live 200m --alloc rate=50m "
                 "--system-gc-every 1510s -Xlog:gc*:file=gc.log");
    json_t *run = run_in("gc.log", NULL);
    assert_contains(word(finding_in(run, "oversized-heap"), "advice"), "m would do");
    json_decref(run);
}

static void jvms_that_end_without_an_exit_are_a_restart_loop(void **state)
{
    for (int i = 0; i < 4; i++) {
        FILE *log = start_log("one.txt", "G1", 21);
        log_line(log, 0.01, "gc,init", "Memory: 1100M");
        for (int id = 0; id < 20; id++)
            log_g1_pause(log, id, (struct g1_pause){10 * (id + 1) + i, 5 + i, .eden = 100});
        fclose(log);
        assert_tells("cat one.txt >> gc.log", 0, "");
    }
    json_t *report = report_on("gc.log", NULL),
           *loop = finding_in(member(report, "runs.3"), "restart-loop");
    assert_contains(word(loop, "evidence"), "The 3 runs before this one");
    assert_contains(word(loop, "evidence"), "1000 MiB of the 1.07 GiB");
    assert_contains(word(loop, "advice"), "NativeMemoryTracking");
    assert_non_null(finding_in(member(report, "runs.0"), "killed"));
    assert_null(finding_in(member(report, "runs.3"), "killed"));
    assert_string_equal(word(report, "health.status"), "critical");
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_healthy_jvm_has_none),
        scratch_test(a_slow_usual_pause_is_a_warning),
        scratch_test(a_jvm_that_stands_still_does_not_open_with_stable),
        scratch_test(more_heap_is_advised_only_where_it_helps_and_fits),
        scratch_test(a_timer_is_told_from_other_callers),
        scratch_test(a_full_permanent_generation_is_no_matter_of_the_heap),
        scratch_test(an_oversized_heap_gets_a_size_that_would_do),
        scratch_test(jvms_that_end_without_an_exit_are_a_restart_loop),
        scratch_test(a_full_collection_leads_to_its_line),
        scratch_test(collections_that_were_asked_for_are_no_pressure),
        scratch_test(only_an_evacuation_that_lacked_room_is_a_failure),
        scratch_test(a_starved_collector_gets_advice_that_its_jdk_takes),
        scratch_test(promotion_is_premature_only_if_the_objects_then_die),
        scratch_test(full_collections_of_serial_matter_only_when_costly),
        scratch_test(a_heap_that_never_grew_needs_no_larger_limit),
        scratch_test(shenandoah_falls_behind_and_is_asked),
        scratch_test(a_stop_that_no_pause_explains),
        scratch_test(a_leak_to_the_end_explains_the_rest),
        scratch_test(a_slow_leak_in_a_roomy_heap_explains_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
