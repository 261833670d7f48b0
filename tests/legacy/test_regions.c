/* G1 and Shenandoah before unified logging. */
#include "support/transcript.h"

#include <stdlib.h>

static void g1_keeps_phases_that_do_not_overlap(void **state)
{
    assert_transcript(
        "1.000: [GC pause (G1 Evacuation Pause) (young), 0.005 secs]\n"
        "   [Parallel Time: 4.0 ms, GC Workers: 2]\n"
        "      [GC Worker Start (ms): Min: 60.9, Avg: 61.0, Max: 61.1, Diff: 0.2]\n"
        "      [Update RS (ms): Min: 0.1, Avg: 0.2, Max: 0.3, Diff: 0.2, Sum: 0.4]\n"
        "         [Processed Buffers: Min: 1, Avg: 2.0, Max: 3, Diff: 2, Sum: 4]\n"
        "      [Object Copy (ms):  3.0  4.0]\n"
        "   [Other: 1.0 ms]\n"
        "      [Ref Proc: 0.5 ms]\n"
        "   [Eden: 6144.0K(6144.0K)->0.0B(5120.0K) Survivors: 1024.0K->2048.0K Heap: "
        "20.0M(64.0M)->15.5M(64.0M)]\n"
        " [Times: user=0.03 sys=0.01, real=0.02 secs] \n"
        "2.000: [GC pause (G1 Evacuation Pause) (young), 0.005 secs]\n"
        "   [Parallel Time: 4.0 ms, GC Workers: 2]\n"
        "      [GC Worker Start (ms): Min: 60.9, Avg: 61.0, Max: 61.1, Diff: 0.2]\n"
        "      [Update RS (ms): Min: 0.1, Avg: 0.2, Max: 0.3, Diff: 0.2, Sum: 0.4]\n"
        "         [Processed Buffers: Min: 1, Avg: 2.0, Max: 3, Diff: 2, Sum: 4]\n"
        "      [Object Copy (ms):  2,5]\n"
        "   [Other: 1.0 ms]\n"
        "2.004: [GC concurrent-mark-end, 0.5 secs]\n"
        "      [Evacuation Failure: 0.7 ms]\n"
        "      [Ref Proc: 0.1 ms]\n"
        "   [Eden: 1024.0K(1024.0K)->0.0B(1024.0K) Survivors: 0.0B->1024.0K Heap: "
        "1024.0K(64.0M)->400.0K(64.0M)]\n"
        " [Times: user=0.03 sys=0.01, real=0.02 secs] \n",

        "1 @1 young \"GC pause (young)\" (G1 Evacuation Pause) ms=5 heap=20480>15872/65536 "
        "young=7168>2048/7168 survivor=1024>2048 old=13312>13824 cpu=30+10/20 [Update RS 0.2] "
        "[Object Copy 3.5] [Ref Proc 0.5]\n"
        "18 @1.504 concurrent \"concurrent-mark\" ms=500\n"
        "11 @2 young \"GC pause (young)\" (G1 Evacuation Pause) ms=5 heap=1024>400/65536 "
        "young=1024>1024/2048 survivor=0>1024 old=0>0 cpu=30+10/20 [Update RS 0.2] [Object Copy "
        "2.5] [Evacuation Failure 0.7] [Ref Proc 0.1]\n"
        "end g1\n");
}

static void g1_names_its_pauses(void **state)
{
    assert_transcript(
        "1.000: [GC pause (G1 Humongous Allocation) (young) (initial-mark) (to-space exhausted), "
        "0.001 secs]\n"
        "2.000: [GC remark 2.000: [Finalize Marking, 0.001 secs] 2.001: [GC ref-proc, 0.002 secs], "
        "0.004 secs]\n"
        "3.000: [GC cleanup 30M->28M(64M), 0.001 secs]\n"
        "4.000: [GC pause (mixed)-- 63M->63M(64M), 0.001 secs]\n"
        "5.000: [GC pause (partial), 0.001 secs]\n"
        "   [ 30M->20M(64M)]\n",

        "1 @1 young \"GC pause (young) (initial-mark)\" (G1 Humongous Allocation) starts-marking "
        "evacuation-failed ms=1\n"
        "2 @2 remark \"GC remark\" ms=4 [Finalize Marking 1] [GC ref-proc 2]\n"
        "3 @3 cleanup \"GC cleanup\" ms=1 heap=30720>28672/65536\n"
        "4 @4 mixed \"GC pause (mixed)\" evacuation-failed ms=1 heap=64512>64512/65536\n"
        "5 @5 mixed \"GC pause (partial)\" ms=1 heap=30720>20480/65536\n"
        "end g1\n");
}

static void marking_goes_on_within_a_full_collection(void **state)
{
    assert_transcript(
        "1.000: [Full GC (Allocation Failure) 1.000: [GC concurrent-root-region-scan-start]\n"
        "1.002: [GC concurrent-root-region-scan-end, 0.002 secs]\n"
        " 63M->60M(64M), 0.1 secs]\n"
        "   [Eden: 0.0B(4096.0K)->0.0B(4096.0K) Survivors: 0.0B->0.0B Heap: "
        "63.5M(64.0M)->60.5M(64.0M)], [Metaspace: 300K->290K(1056768K)]\n"
        " [Times: user=0.03 sys=0.01, real=0.02 secs] \n"
        "1.100: [GC concurrent-mark-abort]\n",

        "2 @1 concurrent \"concurrent-root-region-scan\" ms=2\n"
        "1 @1 full \"Full GC\" (Allocation Failure) ms=100 heap=65024>61952/65536 young=0>0/4096 "
        "survivor=0>0 old=65024>61952 meta=300>290 cpu=30+10/20\n"
        "6 @1.1 notice marking-aborted\n"
        "end g1 jdk=8\n");
}

static void ergonomics_give_the_size_of_humongous_requests(void **state)
{
    assert_transcript(
        "1.000: [GC pause (young) 1.000: [G1Ergonomics (Heap Sizing) attempt heap expansion, "
        "reason: region allocation request failed, allocation request: 4096 bytes]\n"
        "Live humongous region 8 size 700016 start 0x00000000fe800000 length 1\n"
        ", 0.001 secs]\n"
        " 2.000: [G1Ergonomics (Concurrent Cycles) request concurrent cycle initiation, reason: "
        "occupancy higher than threshold, occupancy: 9 bytes, allocation request: 2000016 bytes, "
        "threshold: 8 bytes (45.00 %), source: concurrent humongous allocation]\n",

        "2 @1 sample humongous-object 700016\n"
        "4 @2 sample humongous-request 2000016\n"
        "1 @1 young \"GC pause (young)\" ms=1\n"
        "end g1\n");
}

static void shenandoah_has_brackets_of_its_own(void **state)
{
    assert_transcript("1.000: [Pause Init Mark (process weakrefs), 0.4 ms]\n"
                      "1.001: [Concurrent marking, start]\n"
                      "    Using 2 of 2 workers for concurrent marking\n"
                      "1.021: [Concurrent marking 40M->44M(64M), 20.0 ms]\n"
                      "Failed to allocate TLAB, 256K\n"
                      "2.000: [Pause Degenerated GC (Mark)\n"
                      "    Using 2 of 2 workers for stw degenerated gc\n"
                      "Cancelling GC: Upgrade To Full GC\n"
                      " 63M->50M(64M), 30.5 ms], [Metaspace: 300K->290K(1056768K)]\n",

                      "1 @1 initial-mark \"Init Mark (process weakrefs)\" ms=0.4\n"
                      "2 @1.001 concurrent \"Concurrent marking\" ms=20 heap=40960>45056/65536\n"
                      "5 @1.021 notice allocation-failed 262144\n"
                      "6 @2 full \"Degenerated GC (Mark)\" escalated ms=30.5 "
                      "heap=64512>51200/65536 meta=300>290\n"
                      "end shenandoah jdk=8\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(g1_keeps_phases_that_do_not_overlap),
        cmocka_unit_test(g1_names_its_pauses),
        cmocka_unit_test(marking_goes_on_within_a_full_collection),
        cmocka_unit_test(ergonomics_give_the_size_of_humongous_requests),
        cmocka_unit_test(shenandoah_has_brackets_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
