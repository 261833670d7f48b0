/* Each form of a native image's log, from its lines to events. */
#include "support/transcript.h"

#include <stdlib.h>
#include <string.h>

static void assert_fixture(const char *path, const char *expected)
{
    char *log = read_file(path, NULL);
    assert_transcript(log, expected);
    free(log);
}

static void the_newer_form_has_generations_under_verbose_gc(void **state)
{
    assert_fixture(FIXTURE("native-image/numbered.log"),
                   "3 @1.496 setting Memory: 4096M\n"
                   "4 @1.496 setting GC policy: adaptive\n"
                   "5 @1.496 setting Maximum heap size: 128M\n"
                   "11 @1.496 #0 young \"Incremental GC\" (Collect on allocation) ms=4.25 "
                   "heap=40960>5632 young=40960>1536 survivor=0>1536 old=0>4096\n"
                   "17 @2 #1 full \"Full GC\" (java.lang.System.gc()) ms=30 heap=15872>5120 "
                   "young=11776>0 survivor=1536>0 old=4096>5120\n"
                   "18 @2.03 notice heap-oom\n"
                   "end native-serial memory=4194304 max=131072 launched\n");
}

static void the_newer_form_is_read_with_or_without_the_word_pause(void **state)
{
    assert_transcript(
        "[2.500s] GC(7) Pause Full GC (Collect on allocation) 8.00M->2.50M 100.000ms\n"
        "[3.500s] GC(8) Incremental GC (Collect on allocation) 9.00M->3.00M 1.000ms\n"
        "[0.500s] GC(0) Incremental GC (Collect on allocation) 9.00M->3.00M 1.000ms\n",
        "1 @2.4 #7 full \"Full GC\" (Collect on allocation) ms=100 heap=8192>2560\n"
        "2 @3.499 #8 young \"Incremental GC\" (Collect on allocation) ms=1 "
        "heap=9216>3072\n"
        "end native-serial\n"
        "3 @0.499 #0 young \"Incremental GC\" (Collect on allocation) ms=1 "
        "heap=9216>3072\n"
        "end native-serial launched\n");
}

static void the_older_form_counts_a_collection_once_under_both_flags(void **state)
{
    assert_fixture(FIXTURE("native-image/bracketed.log"),
                   "2 setting YoungGenerationSize: 33554432\n"
                   "3 setting MaximumHeapSize: 134217728\n"
                   "4 setting LargeArrayThreshold: 131072\n"
                   "6 @900 #1 young \"Incremental GC\" (CollectOnAllocation) ms=4 heap=32768>2048\n"
                   "10 @902 #2 full \"Full GC\" (java.lang.System.gc()) ms=20 heap=10240>1024\n"
                   "end native-serial max=131072 launched\n");
}

static void the_older_form_is_read_under_either_flag_alone(void **state)
{
    assert_transcript("[Full GC (CollectOnAllocation) 900K->100K, 0.0060000 secs]\n",
                      "1 full \"Full GC\" (CollectOnAllocation) ms=6 heap=900>100\n"
                      "end native-serial\n");
    assert_transcript("[1506 msec: Incremental GC (CollectOnAllocation) 900K->100K, 0.006 secs]\n",
                      "1 @1.5 young \"Incremental GC\" (CollectOnAllocation) ms=6 heap=900>100\n"
                      "end native-serial\n");
    assert_transcript("[[1500 msec:  GC: before  epoch: 4  cause: CollectOnAllocation]\n"
                      " [1506 msec:  GC: after   epoch: 4  cause: CollectOnAllocation  policy: "
                      "adaptive  type: complete\n"
                      "  collection time: 6000000 nanoSeconds]]\n",
                      "3 @1.5 #4 full \"Full GC\" (CollectOnAllocation) ms=6\n"
                      "end native-serial\n");
}

static void hotspots_like_lines_stay_hotspots(void **state)
{
    assert_transcript("[Full GC (System.gc())  900K->100K(5000K), 0.006 secs]\n",
                      "1 full \"Full GC\" (System.gc()) ms=6 heap=900>100/5000\nend\n");
    assert_transcript("[Full GC (System.gc()) 900K->100K(5000K), 0.006 secs]\n",
                      "1 full \"Full GC\" (System.gc()) ms=6 heap=900>100/5000\nend\n");
    assert_transcript("[1.006s] GC(3) Pause Full (System.gc()) 9M->1M(64M) 6.000ms\n",
                      "1 @1 #3 full \"Full\" (System.gc()) ms=6 heap=9216>1024/65536\nend\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_newer_form_has_generations_under_verbose_gc),
        cmocka_unit_test(the_newer_form_is_read_with_or_without_the_word_pause),
        cmocka_unit_test(the_older_form_counts_a_collection_once_under_both_flags),
        cmocka_unit_test(the_older_form_is_read_under_either_flag_alone),
        cmocka_unit_test(hotspots_like_lines_stay_hotspots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
