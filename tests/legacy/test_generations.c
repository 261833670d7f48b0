/* Serial, Parallel and CMS before unified logging: each shape of record, with all that it says. */
#include "support/transcript.h"

#include <stdlib.h>

static void a_young_pause_leaves_the_rest_to_old(void **state)
{
    assert_transcript("2027-01-02T11:22:23.730+0530: 1.500: #7: [GC (Allocation Failure) "
                      "[PSYoungGen: 900K->100K(1000K)] 2900K->2150K(5000K), 0.0200000 secs] "
                      "[Times: user=0.03 sys=0.01, real=0.02 secs] \n",

                      "1 @1.5 #7 young \"GC\" (Allocation Failure) ms=20 heap=2900>2150/5000 "
                      "young=900>100/1000 old=2000>2050/4000 cpu=30+10/20\n"
                      "end parallel\n");
}

static void reserved_metaspace_is_no_capacity_but_perm_has_one(void **state)
{
    assert_transcript("1.000: [Full GC (System.gc()) 1.000: [Tenured: 2000K->1500K(4000K), 0.1 "
                      "secs] 2900K->1500K(5000K), [Metaspace: 300K->290K(1056768K)], 0.2 secs]\n",

                      "1 @1 full \"Full GC\" (System.gc()) ms=200 heap=2900>1500/5000 "
                      "young=900>0/1000 old=2000>1500/4000 meta=300>290\n"
                      "end serial jdk=8\n");
    assert_transcript(
        "[Full GC (System) [PSYoungGen: 90K->0K(1000K)] [PSOldGen: 2000K->1500K(4000K)] "
        "2090K->1500K(5000K) [PSPermGen: 300K->290K(512K)], 0.2 secs]\n",

        "1 full \"Full GC\" (System.gc()) ms=200 heap=2090>1500/5000 young=90>0/1000 "
        "old=2000>1500/4000 meta=300>290/512\n"
        "end parallel\n");
}

static void a_young_pause_that_escalates_is_one_full_pause(void **state)
{
    assert_transcript(
        "2.000: [GC 2.000: [ParNew (0: promotion failure size = 8)  (promotion failed)\n"
        "Desired survivor size 51200 bytes, new threshold 3 (max 4)\n"
        "- age   1:      30000 bytes,      30000 total\n"
        "- age   3:      25000 bytes,      55000 total\n"
        ": 900K->950K(1000K), 0.01 secs]2.010: [CMS2.500: [CMS-concurrent-sweep: 0.300/0.700 secs] "
        "[Times: user=9.00 sys=9.00, real=0.70 secs] \n"
        " (concurrent mode failure)[Unloading class a.B]\n"
        ": 3990K->1200K(4000K), 0.9 secs] 4800K->1200K(5000K), [CMS Perm : 300K->290K(512K)] "
        "icms_dc=10 , 1.0 secs] [Times: user=0.03 sys=0.01, real=0.02 secs] \n",

        "5 @1.8 concurrent \"CMS-concurrent-sweep\" ms=700\n"
        "1 @2 full \"GC\" promotion-failed concurrent-mode-failed escalated ms=1000 "
        "heap=4800>1200/5000 young=900>0/1000 old=3900>1200/4000 meta=300>290/512 cpu=30+10/20 "
        "threshold=3/4 desired=51200 ages=30000,0,25000\n"
        "end cms\n");
}

static void parallel_marks_a_failed_promotion_with_dashes(void **state)
{
    assert_transcript("1.000: [GC-- 4900K->4990K(5000K), 0.1 secs]\n"
                      "2.000: [GC (Allocation Failure) AdaptiveSizeStart: 2.1 collection: 2\n"
                      "--[PSYoungGen: 900K->900K(1000K)] 4800K->4890K(5000K), 0.1 secs]\n",

                      "1 @1 young \"GC\" promotion-failed ms=100 heap=4900>4990/5000\n"
                      "2 @2 young \"GC\" (Allocation Failure) promotion-failed ms=100 "
                      "heap=4800>4890/5000 young=900>900/1000 old=3900>3990/4000\n"
                      "end parallel\n");
}

static void cms_pauses_are_told_by_their_brackets(void **state)
{
    assert_transcript(
        "1.000: [GC [1 CMS-initial-mark: 3000K(4000K)] 3200K(5000K), 0.001 secs]\n"
        "1.001: [CMS-concurrent-mark-start]\n"
        " CMS: abort preclean due to time 7.000: [CMS-concurrent-abortable-preclean: 0.100/5.000 "
        "secs]\n"
        "7.001: [GC[YG occupancy: 800 K (1000 K)]7.001: [GC 7.001: [ParNew: 800K->50K(1000K), 0.01 "
        "secs] 3800K->3100K(5000K), 0.01 secs] [Times: user=9.00 sys=9.00, real=0.01 secs] \n"
        "7.011: [Rescan (parallel) , 0.004 secs]7.015: [weak refs processing7.015: [SoftReference, "
        "0 refs, 0.001 secs], 0.002 secs] [1 CMS-remark: 3050K(4000K)] 3100K(5000K), 0.02 secs] "
        "[Times: user=0.03 sys=0.01, real=0.02 secs] \n",

        "3 @2 concurrent \"CMS-concurrent-abortable-preclean\" ms=5000\n"
        "1 @1 initial-mark \"GC\" ms=1 heap=3200>3200/5000 young=200>200/1000 old=3000>3000/4000\n"
        "4 @7.001 remark \"GC\" ms=20 heap=3800>3100/5000 young=800>50/1000 old=3000>3050/4000 "
        "cpu=30+10/20 [Rescan (parallel) 4] [weak refs processing 2] "
        "[weak refs processing > SoftReference 1]\n"
        "end cms\n");
}

static void without_details_only_the_heap_is_known(void **state)
{
    assert_transcript(
        "[ParNew 900K->100K(5000K), 0.01 secs]\n"
        "[GC 3200K(5000K), 0.001 secs]\n"
        "[Full GC (Last ditch collection)  3200K->3100K(5000K), 0,25 secs]\n",

        "1 young \"ParNew\" ms=10 heap=900>100/5000\n"
        "2 other \"GC\" ms=1 heap=3200>3200/5000\n"
        "3 full \"Full GC\" (Last ditch collection) last-resort ms=250 heap=3200>3100/5000\n"
        "end cms\n");
}

static void the_end_of_a_preclean_phase_does_not_close_a_pause(void **state)
{
    assert_transcript(
        "1.000: [CMS-concurrent-preclean-start]\n"
        "1.000: [Preclean PhantomReferences1.001: [Full GC (Allocation Failure) , 0.0001 "
        "secs]1.001: [CMS1.002: [CMS-concurrent-preclean: 0.002/0.002 secs]\n"
        " (concurrent mode failure): 3900K->3000K(4000K), 0.1 secs] 4800K->3000K(5000K), 0.2 "
        "secs]\n"
        "2.000: [Preclean PhantomReferences2.001: [Full GC (Allocation Failure) 2.001: [CMS, "
        "0.0001 secs]: 3900K->3000K(4000K), 0.1 secs] 4800K->3000K(5000K), 0.3 secs]\n",

        "2 @1 concurrent \"CMS-concurrent-preclean\" ms=2\n"
        "2 @1.001 full \"Full GC\" (Allocation Failure) concurrent-mode-failed ms=200 "
        "heap=4800>3000/5000 young=900>0/1000 old=3900>3000/4000\n"
        "4 @2.001 full \"Full GC\" (Allocation Failure) ms=300 heap=4800>3000/5000 "
        "young=900>0/1000 old=3900>3000/4000\n"
        "end cms\n");
}

static void heap_blocks_add_survivors_and_metaspace(void **state)
{
    assert_transcript(
        "{Heap before GC invocations=1 (full 0):\n"
        " def new generation   total 1000K, used 900K [0x1000000, 0x1100000, 0x1100000)\n"
        "  from space 100K,   2% used [0x10e0000, 0x10e0800, 0x10f9000)\n"
        " tenured generation   total 4000K, used 2000K [0x1100000, 0x1500000, 0x1500000)\n"
        " Metaspace       used 300K, capacity 400K, committed 512K, reserved 1056768K\n"
        "1.000: [GC (Allocation Failure)  2900K->2150K(5000K), 0.02 secs]\n"
        "Heap after GC invocations=2 (full 0):\n"
        " def new generation   total 1000K, used 64K [0x1000000, 0x1100000, 0x1100000)\n"
        "  from space 100K,  64% used [0x10c0000, 0x10d0000, 0x10d9000)\n"
        " tenured generation   total 4000K, used 2086K [0x1100000, 0x1500000, 0x1500000)\n"
        " Metaspace       used 301K, capacity 400K, committed 512K, reserved 1056768K\n"
        "}\n"
        "Total time for which application threads were stopped: 0.0210000 seconds\n"
        "Heap\n"
        " def new generation   total 1000K, used 100K [0x1000000, 0x1100000, 0x1100000)\n"
        " tenured generation   total 4000K, used 900K [0x1100000, 0x1500000, 0x1500000)\n"
        " Metaspace       used 1K, capacity 2K, committed 4K, reserved 1056768K\n",

        "6 @1 young \"GC\" (Allocation Failure) ms=20 heap=2900>2150/5000 young=900>64/1000 "
        "survivor=2>64/100 old=2000>2086/4000 meta=300>301/512\n"
        "13 @1 safepoint ms=21\n"
        "16 sample heap-used 1024000\n"
        "17 sample metaspace-used 1024\n"
        "17 sample metaspace-committed 4096\n"
        "end serial jdk=8 exited\n");
}

static void jdk_5_prints_heap_blocks_within_the_record(void **state)
{
    assert_transcript(
        "1.000: [GC {Heap before gc invocations=1:\n"
        " par new generation   total 1000K, used 900K [0x1000000, 0x1100000, 0x1100000)\n"
        " concurrent-mark-sweep perm gen total 512K, used 300K [0x1500000, 0x1580000, 0x1580000)\n"
        "1.000: [ParNew: 900K->100K(1000K), 0.01 secs] 2900K->2150K(5000K)Heap after gc "
        "invocations=2:\n"
        " concurrent-mark-sweep perm gen total 512K, used 301K [0x1500000, 0x1580000, 0x1580000)\n"
        "}\n"
        ", 0.02 secs]\n",

        "1 @1 young \"GC\" ms=20 heap=2900>2150/5000 young=900>100/1000 old=2000>2050/4000 "
        "meta=300>301/512\n"
        "end cms\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_young_pause_leaves_the_rest_to_old),
        cmocka_unit_test(reserved_metaspace_is_no_capacity_but_perm_has_one),
        cmocka_unit_test(a_young_pause_that_escalates_is_one_full_pause),
        cmocka_unit_test(parallel_marks_a_failed_promotion_with_dashes),
        cmocka_unit_test(cms_pauses_are_told_by_their_brackets),
        cmocka_unit_test(without_details_only_the_heap_is_known),
        cmocka_unit_test(the_end_of_a_preclean_phase_does_not_close_a_pause),
        cmocka_unit_test(heap_blocks_add_survivors_and_metaspace),
        cmocka_unit_test(jdk_5_prints_heap_blocks_within_the_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
