/* What stands around and between the records of JDK 8: headers, other writers, damage. */
#include "support/transcript.h"

#include <stdlib.h>

static void the_header_tells_of_the_jvm(void **state)
{
    assert_transcript("OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) "
                      "(1.8.0_472-b08), built on Oct  4 2025 15:59:40 by \"x\" with gcc 7.3.0\n"
                      "Memory: 4k page, physical 16000000k(800k free), swap 0k(0k free)\n"
                      "CommandLine flags: -XX:InitialHeapSize=67108864 -XX:MaxHeapSize=8589934592 "
                      "-XX:MaxMetaspaceSize=1048576 -XX:+UseG1GC \n",

                      "3 setting CommandLine flags: -XX:InitialHeapSize=67108864 "
                      "-XX:MaxHeapSize=8589934592 -XX:MaxMetaspaceSize=1048576 -XX:+UseG1GC\n"
                      "end g1 jdk=8 version=1.8.0_472-b08 memory=16000000 initial=65536 "
                      "max=8388608 meta=1024 region~2048 launched\n");
    assert_transcript(
        "Java HotSpot(TM) 64-Bit Server VM (24.80-b11) for linux-amd64 JRE (1.7.0_80-b15), built "
        "on Apr 10 2015\n"
        "CommandLine flags: -XX:G1HeapRegionSize=3145728 -XX:MaxPermSize=1048576 -XX:+UseG1GC\n",

        "2 setting CommandLine flags: -XX:G1HeapRegionSize=3145728 -XX:MaxPermSize=1048576 "
        "-XX:+UseG1GC\n"
        "end g1 jdk=7 version=1.7.0_80-b15 meta=1024 region=2048 launched\n");
}

static void a_header_is_a_restart_unless_the_file_was_rotated(void **state)
{
    assert_transcript(
        "1.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n"
        "2027-01-02 11:22:23 GC log file has reached the maximum size. Saved as gc.log.0\n"
        "2027-01-02 11:22:23 GC log file created gc.log.1\n"
        "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), "
        "built on Oct  4 2025 15:59:40 by \"x\" with gcc 7.3.0\n"
        "2.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n"
        "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), "
        "built on Oct  4 2025 15:59:40 by \"x\" with gcc 7.3.0\n"
        "3.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n",

        "1 @1 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
        "5 @2 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
        "end jdk=8 version=1.8.0_472-b08\n"
        "7 @3 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
        "end jdk=8 version=1.8.0_472-b08 launched\n");
}

static void a_clock_that_starts_again_is_a_restart(void **state)
{
    assert_transcript("100.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n"
                      "101.000: [GC (Allocation Failure) [PSYo0.500: [GC (Allocation Failure)  "
                      "900K->100K(5000K), 0.01 secs]\n",

                      "1 @100 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "end\n"
                      "2 @0.5 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "end\n");
}

static void two_threads_shuffle_their_stamps(void **state)
{
    assert_transcript("2027-01-02T11:08:48.925+0000: 2027-01-02T11:08:48.925+00007.837: : "
                      "7.837Total time for which application threads were stopped: 0.0020000 "
                      "seconds, Stopping threads took: 0.0000300 seconds\n"
                      ": [GC concurrent-root-region-scan-end, 0.0010000 secs]\n"
                      "8.0008.000: : [GC concurrent-mark-start]\n",

                      "1 @7.835 safepoint ms=2 reach=0.03\n"
                      "2 @7.836 concurrent \"concurrent-root-region-scan\" ms=1\n"
                      "end g1\n");
}

static void the_application_writes_in_between(void **state)
{
    assert_transcript("1.000: [GC (Allocation Failure) \n"
                      "08:15:02.123 [main] INFO  Pause billing (all) 12M->3M(64M) 4.2ms\n"
                      "[INFO] took 3 secs] (really)\n"
                      "[GC monitor] [Full GC count] all well\n"
                      " 900K->100K(5000K), 0.01 secs]\n"
                      "working 2027-01-02T11:08:48.925+0000: 2.000: [GC (Allocation Failure)  "
                      "900K->100K(5000K), 0.01 secs]\n"
                      "item 173.000: [GC (Allocation Failure) \n"
                      " 900K->100K(5000K), 0.01 secs]\n",

                      "1 @1 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "6 @2 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "7 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "end\n");
}

static void words_that_the_jvm_also_uses_make_no_log(void **state)
{
    assert_transcript("Heap\n"
                      "TLAB sizes\n"
                      "Failed to allocate 3 seats\n"
                      "[GC monitor] started\n"
                      "[Concurrent worker 3] done\n"
                      "[CMS] page saved\n"
                      "- age 1: 3 bytes\n"
                      "[Times: 3]\n"
                      "[Eden: a garden]\n",

                      "no GC log\n");
}

static void a_record_that_breaks_off_is_listed_and_the_next_is_kept(void **state)
{
    assert_transcript("1.000: [Full GC (Ergonomics) [PSYoungGen: 9\n"
                      "2.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n"
                      "3.000: [GC [[[[[[[[[[[[[[[[[[[[ 900K->100K(5000K), 0.01 secs]\n"
                      "4.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n"
                      "5.000: [GC (Allocation Failure)  900K->100K(5000K), 0.0",

                      "1 unrecognized [Full GC ... (the record breaks off)\n"
                      "2 @2 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "3 unrecognized [GC ... (the record breaks off)\n"
                      "4 @4 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "end parallel\n");
}

static void a_log_may_start_within_a_record(void **state)
{
    assert_transcript(": 900K->100K(1000K), 0.01 secs] 2900K->2150K(5000K), 0.02 secs] [Times: "
                      "user=0.03 sys=0.01, real=0.02 secs] \n"
                      "[PSYoungGen: 900K->100K(1000K)] 2900K->2150K(5000K), 0.02 secs] [Times: "
                      "user=0.03 sys=0.01, real=0.02 secs] \n"
                      "2.000: [GC (Allocation Failure)  900K->100K(5000K), 0.01 secs]\n",

                      "3 @2 young \"GC\" (Allocation Failure) ms=10 heap=900>100/5000\n"
                      "end\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_tells_of_the_jvm),
        cmocka_unit_test(a_header_is_a_restart_unless_the_file_was_rotated),
        cmocka_unit_test(a_clock_that_starts_again_is_a_restart),
        cmocka_unit_test(two_threads_shuffle_their_stamps),
        cmocka_unit_test(the_application_writes_in_between),
        cmocka_unit_test(words_that_the_jvm_also_uses_make_no_log),
        cmocka_unit_test(a_record_that_breaks_off_is_listed_and_the_next_is_kept),
        cmocka_unit_test(a_log_may_start_within_a_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
