/* Phases within phases, and workers, in both of HotSpot's formats. */
#include "support/queries.h"

#include "base/phase_path.h"

#define PHASES                                                                                     \
    "SELECT workers FROM pauses; SELECT name, duration_ms FROM phases;"                            \
    "SELECT parent, name, duration_ms FROM subphases"

/* Without the level and the tags, only wording and indentation are left to go by. */
static void assert_phases(const char *log, const char *expected)
{
    assert_rows(log, PHASES, expected);
    assert_command("sed -E 's/\\[(info|debug)\\]\\[[a-z,]*\\]//' gc.log >bare.log", 0, "", "");
    assert_answer("bare.log", PHASES, expected);
}

static void g1_indents_the_phases_of_a_young_pause(void **state)
{
    assert_phases(
        "[1s][info][gc,task] GC(3) Using 4 workers of 8 for evacuation\n"
        "[1s][info][gc,phases] GC(3)   Evacuate Collection Set: 6.0ms\n"
        "[1s][debug][gc,phases] GC(3)     Object Copy (ms):   Min:  1.0, Avg:  4.5, Max:  5.9, "
        "Diff:  4.9, Sum: 18.0, Workers: 4\n"
        "[1s][debug][gc,phases] GC(3)       Scanned Cards:   Min: 1, Avg: 90.0, Max: 100\n"
        "[1s][debug][gc,phases] GC(3)     AOT Root Scanning (ms):   skipped\n"
        "[1s][debug][gc,phases] GC(3)     GC Worker Total (ms):   Min:  5.0, Avg:  5.5, Max:  6.0\n"
        "[1s][info][gc,phases] GC(3)   Post Evacuate Collection Set: 3.0ms\n"
        "[1s][debug][gc,phases] GC(3)     Reference Processing: 2.5ms\n"
        "[1s][debug][gc,phases,ref] GC(3)       Notify and keep alive finalizable: 2.0ms\n"
        "[1s][debug][gc,phases,ref] GC(3)         FinalRef (ms):   Min: 1.0, Avg: 1.5, Max: 2.0\n"
        "[1s][info][gc] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 9.500ms\n"
        "[1s][info][gc,task] GC(4) Using 2 workers of 2 for marking\n",
        "4\nEvacuate Collection Set|6.0\nPost Evacuate Collection Set|3.0\n"
        "Evacuate Collection Set|Object Copy|4.5\n"
        "Post Evacuate Collection Set|Reference Processing|2.5\n"
        "Post Evacuate Collection Set > Reference Processing|Notify and keep alive "
        "finalizable|2.0\n");
}

#define INNER_PHASES                                                                               \
    "[1s][debug][gc,phases,ref] GC(3) Reference Processing: 0.5ms\n"                               \
    "[1s][debug][gc,phases,ref] GC(3)   Notify Soft/WeakReferences: 0.4ms\n"                       \
    "[1s][debug][gc,phases,ref] GC(3)     WeakRef: 0.4ms\n"                                        \
    "[1s][debug][gc,phases] GC(3) Reference Processing 0.625ms\n"                                  \
    "[1s][debug][gc,phases] GC(3) ClassLoaderData 0.100ms\n"                                       \
    "[1s][debug][gc,phases] GC(3) Class Unloading 0.250ms\n"

static void other_pauses_end_their_inner_phases_first(void **state)
{
    assert_phases(INNER_PHASES "[1s][info][gc,phases] GC(3) Marking Phase 4.000ms\n"
                               "[1s][info][gc,phases] GC(3) Compaction Phase 2.000ms\n"
                               "[1s][info][gc] GC(3) Pause Full (Ergonomics) 9M->1M(64M) 6.500ms\n",
                  "-\nMarking Phase|4.0\nCompaction Phase|2.0\n"
                  "Marking Phase|Reference Processing|0.625\n"
                  "Marking Phase > Reference Processing|Notify Soft/WeakReferences|0.4\n"
                  "Marking Phase|Class Unloading|0.25\n");
    assert_phases(INNER_PHASES "[1s][info][gc] GC(3) Pause Remark 9M->9M(64M) 1.000ms\n",
                  "-\nReference Processing|0.625\nClass Unloading|0.25\n"
                  "Reference Processing|Notify Soft/WeakReferences|0.4\n");
}

static void shenandoahs_concurrent_workers_are_no_pauses(void **state)
{
    assert_rows("[1s] GC(3) Pause Init Mark\n"
                "[1s] GC(3) Using 4 of 8 workers for init marking\n"
                "[1s] GC(3) Pause Init Mark 0.100ms\n"
                "[1s] GC(3) Using 2 of 8 workers for concurrent marking\n"
                "[1s] GC(3) Pause Final Mark 0.100ms\n",
                "SELECT workers FROM pauses", "4\n-\n");
}

static void jdk_8_puts_each_kind_of_reference_under_its_sum(void **state)
{
    assert_rows("1.000: [GC pause (G1 Evacuation Pause) (young)1.005: [FinalReference, 4 refs, "
                "0.0015 secs], 0.0080 secs]\n"
                "   [Parallel Time: 5.2 ms, GC Workers: 8]\n"
                "      [Object Copy (ms): Min: 0.9, Avg: 2.8, Max: 4.6, Diff: 3.6, Sum: 5.5]\n"
                "   [Other: 2.2 ms]\n"
                "      [Ref Proc: 1.8 ms]\n"
                "2.000: [GC remark 2.000: [GC ref-proc2.000: [WeakReference, 9 refs, 0.0010 secs], "
                "0.0020 secs] 2.002: [Unloading, 0.0030 secs], 0.0060 secs]\n",
                PHASES,
                "8\n-\nObject Copy|2.8\nRef Proc|1.8\nGC ref-proc|2.0\nUnloading|3.0\n"
                "Ref Proc|FinalReference|1.5\nGC ref-proc|WeakReference|1.0\n");
}

static void own_times_count_each_moment_once(void **state)
{
    static const gclog_pause_phase phases[] = {{"A", 10},    {"A > B", 6}, {"A > B > C", 7},
                                               {"A > D", 1}, {"AB", 5},    {"AB > E", 2}};
    static const int64_t own[] = {3, 0, 7, 1, 3, 2};
    gclog_pause pause = {.phases = phases, .phase_count = COUNT_OF(phases)};
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        assert_int_equal(phase_own_ns(&pause, i), own[i]);
    assert_string_equal(phase_own_name(phases[2].name), "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(g1_indents_the_phases_of_a_young_pause),
        scratch_test(other_pauses_end_their_inner_phases_first),
        scratch_test(shenandoahs_concurrent_workers_are_no_pauses),
        scratch_test(jdk_8_puts_each_kind_of_reference_under_its_sum),
        cmocka_unit_test(own_times_count_each_moment_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
