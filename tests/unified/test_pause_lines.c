/* Pauses and cycles, from the lines of each JDK to the documented views. */
#include "support/queries.h"

#define G1_PAUSE                                                                                   \
    "[1.000s][info][gc,start    ] GC(7) Pause Young (Concurrent Start) (G1 Humongous "             \
    "Allocation)\n"                                                                                \
    "[1.000s][debug][gc,age     ] GC(7) Desired survivor size 1048576 bytes, new threshold 2 "     \
    "(max threshold 15)\n"                                                                         \
    "[1.003s][info ][gc,phases  ] GC(7)   Merge Heap Roots: 0.2ms\n"                               \
    "[1.003s][debug][gc,phases  ] GC(7)     Prepare Merge Heap Roots: 0.1ms\n"                     \
    "[1.003s][info ][gc,phases  ] GC(7)   A Phase Of The Future: 2.75ms\n"                         \
    "[1.003s][trace][gc,age     ] GC(7) - age   1:        800 bytes,        800 total\n"           \
    "[1.003s][trace][gc,age     ] GC(7) - age   3:         64 bytes,        864 total\n"           \
    "[1.003s][info ][gc,heap    ] GC(7) Eden regions: 8->0(11)\n"                                  \
    "[1.003s][info ][gc,heap    ] GC(7) Survivor regions: 1->2(3)\n"                               \
    "[1.003s][info ][gc,heap    ] GC(7) Old regions: 20->21\n"                                     \
    "[1.003s][info ][gc,heap    ] GC(7) Archive regions: 2->2\n"                                   \
    "[1.003s][info ][gc,heap    ] GC(7) Humongous regions: 6->4\n"                                 \
    "[1.003s][info ][gc,metaspace] GC(7) Metaspace: 81K(320K)->82K(384K) NonClass: "               \
    "77K(192K)->78K(256K) Class: 3K(128K)->3K(128K)\n"                                             \
    "[1.003s][info ][gc          ] GC(7) Pause Young (Concurrent Start) (G1 Humongous "            \
    "Allocation) 142M->112M(256M) 3.250ms\n"                                                       \
    "[1.003s][info ][gc          ] GC(8) Concurrent Mark Cycle\n"                                  \
    "[1.003s][info ][gc,cpu      ] GC(7) User=0.02s Sys=0.01s Real=0.00s\n"

static void a_g1_pause_keeps_every_figure(void **state)
{
    assert_rows(
        "[0.003s][info][gc,heap] Heap region size: 4M\n" G1_PAUSE,
        "SELECT gc_id, uptime_s, kind, name, cause, starts_marking, duration_ms, line FROM pauses;"
        "SELECT heap_before_bytes >> 20, heap_after_bytes >> 20, heap_capacity_bytes >> 20,"
        " eden_before_bytes >> 20, survivor_after_bytes >> 20, old_after_bytes >> 20,"
        " humongous_before_regions, humongous_after_bytes >> 20 FROM pauses;"
        "SELECT metaspace_after_bytes, metaspace_capacity_bytes, user_s, sys_s, real_s,"
        " tenuring_threshold, desired_survivor_bytes FROM pauses;"
        "SELECT name, duration_ms FROM phases; SELECT age, bytes FROM ages;"
        "SELECT promoted_bytes >> 20 FROM promotion",
        "7|1.0|young|Young (Concurrent Start)|G1 Humongous Allocation|1|3.25|15\n"
        "142|112|256|32|8|92|6|16\n"
        "83968|393216|0.02|0.01|0.0|2|1048576\n"
        "Merge Heap Roots|0.2\nA Phase Of The Future|2.75\n"
        "1|800\n2|0\n3|64\n"
        "4\n");
}

static void a_log_that_starts_mid_run_gives_away_collector_and_region_size(void **state)
{
    assert_rows(G1_PAUSE,
                "SELECT collector, region_bytes >> 20, region_bytes_inferred, jdk FROM runs",
                "g1|4|1|-\n");
}

static void no_new_word_loses_a_pause(void **state)
{
    assert_rows(
        "[1s][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure) 9M->9M(9M) "
        "1.000ms\n"
        "[2s][gc] GC(2) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned) "
        "9M->8M(9M) 2.000ms\n"
        "[3s][gc] GC(3) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation "
        "/ Pinned) 9M->9M(9M) 3.000ms\n"
        "[4s][gc] GC(4) Pause Young (Lazy) (G1 Whim) (Partly) 9M->7M(9M) (3 of 4 regions) 4.000ms "
        "[slow]\n"
        "[5s][gc] GC(5) Pause Polish 5.000ms\n"
        "[6s][gc] GC(6) Pause Full (System.gc()) 9M->1M(9M) 6.000ms\n",
        "SELECT kind, name, cause, evacuation_failed, evacuation_pinned, duration_ms FROM pauses",
        "young|Young (Normal)|G1 Evacuation Pause|1|0|1.0\n"
        "mixed|Young (Mixed)|G1 Evacuation Pause|0|1|2.0\n"
        "young|Young (Normal)|G1 Evacuation Pause|1|1|3.0\n"
        "young|Young (Lazy) (Partly)|G1 Whim|0|0|4.0\n"
        "other|Polish|-|0|0|5.0\n"
        "full|Full|System.gc()|0|0|6.0\n");
}

static void jdk_9_names_its_young_pauses_otherwise(void **state)
{
    assert_rows("[1s][gc] GC(1) Pause Initial Mark (G1 Evacuation Pause) 23M->14M(143M) 3.771ms\n"
                "[2s][gc] GC(3) Pause Mixed (G1 Evacuation Pause) 23M->14M(143M) 1.000ms\n",
                "SELECT kind, starts_marking FROM pauses; SELECT collector FROM runs",
                "young|1\nmixed|0\ng1\n");
}

static void lines_without_an_id_mark_the_pause_that_they_announce(void **state)
{
    assert_rows(
        "[1.0s][info][gc] GC(1) To-space exhausted\n"
        "[1.0s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->9M(9M) 1.000ms\n"
        "[1.0s][info][gc,ergo] Attempting full compaction\n"
        "[1.1s][info][gc] GC(2) Pause Full (G1 Compaction Pause) 9M->9M(9M) 100.000ms\n"
        "[1.1s][info][gc,ergo] Attempting maximum full compaction clearing soft references\n"
        "[1.3s][info][gc] GC(3) Pause Full (G1 Compaction Pause) 9M->9M(9M) 200.000ms\n",
        "SELECT gc_id, uptime_s, evacuation_failed, last_resort FROM pauses",
        "1|0.999|1|0\n2|1.0|0|0\n3|1.1|0|1\n");
}

#define NESTED_SUMMARIES(between)                                                                  \
    "[2.0s][info][gc] GC(6) Pause Full (Allocation Failure) 55M->55M(78M) 10.000ms\n" between      \
    "[2.0s][info][gc] GC(5) Pause Young (Allocation Failure) 76M->55M(131M) 11.000ms\n"
#define NESTED_QUERY                                                                               \
    "SELECT gc_id, kind, escalated, promotion_failed, duration_ms, heap_before_bytes >> 20,"       \
    " old_after_bytes >> 10 FROM pauses"

static void a_nested_full_collection_is_one_pause_the_outer_one(void **state)
{
    assert_rows("[1.9s][info][gc,start] GC(5) Pause Young (Allocation Failure)\n"
                "[1.9s][info][gc,promotion] Promotion failed\n"
                "[1.9s][info][gc,start] GC(6) Pause Full (Allocation Failure)\n" NESTED_SUMMARIES(
                    "[2.0s][info][gc,heap] GC(5) Tenured: 54563K->55615K(55616K)\n"),
                NESTED_QUERY, "5|full|1|1|11.0|76|55615\n");
    assert_rows(NESTED_SUMMARIES(""), NESTED_QUERY, "5|full|1|0|11.0|76|-\n");
}

static void both_forms_of_the_pool_lines_are_read(void **state)
{
    assert_rows("[1s][gc] GC(1) PSYoungGen: 15643K->2145K(17408K)\n"
                "[1s][gc] GC(1) ParOldGen: 28943K->29756K(44032K)\n"
                "[1s][gc] GC(1) Metaspace: 1154K->1154K(1056768K)\n"
                "[1s][gc] GC(1) Pause Young (Allocation Failure) 43M->31M(60M) 1.000ms\n"
                "[2s][gc] GC(2) PSYoungGen: 1088K(1536K)->64K(2048K) Eden: 1024K(1024K)->0K(1024K) "
                "From: 64K(512K)->64K(1024K)\n"
                "[2s][gc] GC(2) ParOldGen: 85433K(90000K)->85441K(129024K)\n"
                "[2s][gc] GC(2) Pause Young (Allocation Failure) 84M->83M(127M) 1.000ms\n",
                "SELECT young_before_bytes >> 10, young_capacity_bytes >> 10, "
                "survivor_capacity_bytes >> 10,"
                " old_capacity_bytes >> 10, metaspace_after_bytes >> 10, metaspace_capacity_bytes "
                "FROM pauses;"
                "SELECT promoted_bytes >> 10 FROM promotion",
                "15643|17408|-|44032|1154|-\n1088|2048|1024|129024|-|-\n813\n8\n");
}

static void a_minor_collection_within_a_major_one_loses_neither(void **state)
{
    assert_rows(
        "[1.00s][gc] GC(3) Major Collection (Warmup)\n"
        "[1.10s][gc] GC(3) O: Old Generation Statistics:\n"
        "[1.10s][gc] GC(3) O:      Used:  40M (20%)  40M (20%)  40M (20%)  32M (16%)\n"
        "[1.10s][gc] GC(4) y: Pause Mark Start 0.004ms\n"
        "[1.10s][gc] GC(4) y: Young Generation Statistics:\n"
        "[1.10s][gc] GC(4) y: Allocated:  -  6M (3%)  6M (3%)  9M (5%)\n"
        "[1.10s][gc] GC(3) O:      Live:  -  30M (15%)  30M (15%)  30M (15%)\n"
        "[1.10s][gc] GC(4) y:  Promoted:  -  -  4M (2%)  5M (3%)\n"
        "[1.10s][gc] GC(4) y: Young Generation 194M(97%)->98M(49%) 0.001s\n"
        "[1.10s][gc] GC(4) Minor Collection (Timer) 194M(97%)->98M(49%) 0.001s\n"
        "[1.20s][gc] GC(3) O: Old Generation 120M(60%)->100M(50%) 0.150s\n"
        "[1.20s][gc] GC(3) Major Collection (Warmup) 132M(66%)->100M(50%) 0.200s\n"
        "[1.30s][gc] Allocation Stall (pool-1 (io)) 21.049ms\n"
        "[1.30s][gc] GC(5) Major Collection (System.gc()) Aborted\n",
        "SELECT gc_id, name, cause, within_collection, aborted, duration_ms, live_bytes >> 20,"
        " allocated_bytes >> 20, promoted_bytes >> 20, generation_after_bytes >> 20 FROM cycles;"
        "SELECT kind, generation FROM pauses; SELECT thread, duration_ms FROM stalls;"
        "SELECT collector, generational FROM runs",
        "4|Young Generation|-|1|0|1.0|-|9|5|-\n"
        "4|Minor Collection|Timer|0|0|1.0|-|-|-|-\n"
        "3|Old Generation|-|1|0|150.0|30|-|-|32\n"
        "3|Major Collection|Warmup|0|0|200.0|-|-|-|-\n"
        "5|Major Collection|System.gc()|0|1|-|-|-|-|-\n"
        "initial-mark|young\npool-1 (io)|21.049\nzgc|1\n");
}

static void the_parts_of_a_zgc_pause_are_no_pauses(void **state)
{
    assert_rows("GC(0) Pause Retire TLABS (VM Thread) 0.003ms\n"
                "GC(0) Pause Roots Threads (ZWorker#0) 0.010ms\n"
                "GC(0) Pause Mark Start 0.250ms\n",
                "SELECT duration_ms FROM pauses", "0.25\n");
}

static void a_degenerated_pause_that_upgrades_is_full(void **state)
{
    assert_rows("[1s][gc] GC(6) Concurrent cleanup (Young) 114M->98M(256M) 0.022ms\n"
                "[1s][gc] Failed to allocate Shared, 1016B\n"
                "[2s][gc] GC(7) Pause Degenerated GC (Mark) 250M->240M(256M) 50.000ms\n"
                "[3s][gc] GC(8) Degenerated GC upgrading to Full GC\n"
                "[3s][gc] GC(8) Pause Degenerated GC (Young) (Outside of Cycle) 255M->255M(256M) "
                "81.870ms\n",
                "SELECT kind, name, cause, escalated FROM pauses; SELECT kind, bytes FROM notices;"
                "SELECT name, generation, heap_after_bytes >> 20 FROM concurrent_phases",
                "degenerated|Degenerated GC (Mark)|-|0\n"
                "full|Degenerated GC (Young) (Outside of Cycle)|-|1\n"
                "allocation-failed|1016\nConcurrent cleanup (Young)|young|98\n");
}

static void safepoints_are_read_in_each_wording(void **state)
{
    assert_rows(
        "[1s][safepoint] Entering safepoint region: RevokeBias\n"
        "[1s][safepoint] Total time for which application threads were stopped: 0.0001128 seconds, "
        "Stopping threads took: 0.0000029 seconds\n"
        "[2s][safepoint] Safepoint \"Cleanup\", Time since last: 1003074535 ns, Reaching "
        "safepoint: 100896 ns, At safepoint: 4893 ns, Total: 105789 ns\n"
        "[3s][safepoint] Safepoint \"G1PauseRemark\", Time since last: 3193924 ns, Reaching "
        "safepoint: 2864 ns, Cleanup: 1 ns, At safepoint: 1370084 ns, Leaving safepoint: 1782 ns, "
        "Total: 1374730 ns, Threads: 0 runnable, 12 total\n",
        "SELECT operation, reach_ms, total_ms FROM safepoints",
        "RevokeBias|0.0029|0.1128\nCleanup|0.100896|0.105789\nG1PauseRemark|0.002864|1.37473\n");
}

/* The figures were counted from the same logs by a separate regular expression. */
static void real_logs_give_every_pause_and_no_unrecognized_line(void **state)
{
    static const char *const cases[][2] = {
        {FIXTURE("jdk17-g1-leak.log"), "g1|359|3248.596|17|0\n"},
        {FIXTURE("jdk11-g1-steady.log.xz"), "g1|64|221.557|0|0\n"},
        {FIXTURE("jdk11-serial-leak.log.xz"), "serial|142|5128.738|68|0\n"},
        {FIXTURE("jdk11-cms-sawtooth.log.xz"), "cms|155|538.942|0|0\n"},
        {FIXTURE("jdk21-parallel-premature.log.xz"), "parallel|144|607.049|10|0\n"},
        {FIXTURE("jdk17-zgc-leak.log.xz"), "zgc|270|2.81|0|0\n"},
        {FIXTURE("jdk21-genzgc-sawtooth.log.xz"), "zgc|379|4.403|0|0\n"},
        {FIXTURE("jdk21-shenandoah-leak.log.xz"), "shenandoah|327|3136.937|2|0\n"},
        {FIXTURE("jdk25-epsilon-leak.log.xz"), "epsilon|0|0.0|0|0\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_answer(cases[i][0],
                      "SELECT (SELECT group_concat(collector) FROM runs), count(*), "
                      "round(total(duration_ms), 3),"
                      " count(*) FILTER (WHERE kind = 'full' AND name NOT LIKE 'Degenerated%'),"
                      " (SELECT count(*) FROM unrecognized_lines) FROM pauses",
                      cases[i][1]);
}

static void a_concurrent_phase_lends_no_cpu_times_to_a_pause(void **state)
{
    assert_rows("[1.006s][info][gc    ] GC(2) Pause Remark 8M->8M(29M) 6.028ms\n"
                "[1.006s][info][gc,cpu] GC(2) User=0.01s Sys=0.00s Real=0.01s\n"
                "[1.010s][info][gc    ] GC(2) Concurrent Sweep\n"
                "[1.510s][info][gc    ] GC(2) Concurrent Sweep 500.000ms\n"
                "[1.510s][info][gc,cpu] GC(2) User=0.90s Sys=0.20s Real=0.50s\n",
                "SELECT user_s, sys_s, real_s FROM pauses", "0.01|0.0|0.01\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_g1_pause_keeps_every_figure),
        scratch_test(a_concurrent_phase_lends_no_cpu_times_to_a_pause),
        scratch_test(a_log_that_starts_mid_run_gives_away_collector_and_region_size),
        scratch_test(no_new_word_loses_a_pause),
        scratch_test(jdk_9_names_its_young_pauses_otherwise),
        scratch_test(lines_without_an_id_mark_the_pause_that_they_announce),
        scratch_test(a_nested_full_collection_is_one_pause_the_outer_one),
        scratch_test(both_forms_of_the_pool_lines_are_read),
        scratch_test(a_minor_collection_within_a_major_one_loses_neither),
        scratch_test(the_parts_of_a_zgc_pause_are_no_pauses),
        scratch_test(a_degenerated_pause_that_upgrades_is_full),
        scratch_test(safepoints_are_read_in_each_wording),
        scratch_test(real_logs_give_every_pause_and_no_unrecognized_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
