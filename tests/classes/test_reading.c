/* Class histograms and -gc_info blocks, as events. */
#include "support/transcript.h"

#include <stdlib.h>

static void jdk_8_prints_histograms_within_the_record(void **state)
{
    assert_transcript(
        "1.000: [Full GC (System.gc()) 1.000: [Class Histogram (before full gc): \n"
        " num     #instances         #bytes  class name\n"
        "----------------------------------------------\n"
        "   1:            20           4000  [B\n"
        "Total            20           4000\n"
        ", 0.001 secs]\n"
        "1.001: [Tenured: 2000K->1500K(4000K), 0.1 secs]1.101: [Class Histogram (after full gc): \n"
        " num     #instances         #bytes  class name\n"
        "----------------------------------------------\n"
        "   1:            10           2000  [B\n"
        "   2:             1             16  [Lshop.Order;\n"
        "Total            11           2016\n"
        ", 0.002 secs]\n"
        " 2900K->1500K(5000K), 0.2 secs]\n",

        "4 @1 before-full 1. [B instances=20 bytes=4000\n"
        "10 @1.101 after-full 1. [B instances=10 bytes=2000\n"
        "11 @1.101 after-full 2. [Lshop.Order; instances=1 bytes=16\n"
        "1 @1 full \"Full GC\" (System.gc()) ms=200 heap=2900>1500/5000 young=900>0/1000 "
        "old=2000>1500/4000 [Class Histogram (before full gc) 1] [Class Histogram (after full gc) "
        "2]\n"
        "end serial\n");
}

static void unified_logging_announces_each_histogram(void **state)
{
    assert_transcript(
        "[1.000s][trace][gc,classhisto,start] Class Histogram (before full gc)\n"
        "[1.002s][trace][gc,classhisto      ] GC(4)  num     #instances         #bytes  class name "
        "(module)\n"
        "[1.002s][trace][gc,classhisto      ] GC(4)    1:            20           4000  [B "
        "(java.base@17.0.15)\n"
        "[1.002s][trace][gc,classhisto      ] GC(4) Total            20           4000\n"
        "[1.002s][trace][gc,classhisto      ] GC(4) Class Histogram (before full gc) 2.000ms\n"
        "[1.100s][trace][gc,classhisto,start] Class Histogram (after full gc)\n"
        "[1.102s][trace][gc,classhisto      ] GC(4)    1:            10           2000  [B "
        "(java.base@17.0.15)\n"
        "[1.102s][trace][gc,classhisto      ] GC(4) 1000:             1             16  "
        "shop.Order\n",

        "3 @1.002 #4 before-full 1. [B instances=20 bytes=4000\n"
        "7 @1.102 #4 after-full 1. [B instances=10 bytes=2000\n"
        "8 @1.102 #4 after-full 1000. shop.Order instances=1 bytes=16\n"
        "end\n");
}

static void saved_output_has_a_process_but_no_time(void **state)
{
    assert_transcript("4411:\n"
                      " num     #instances         #bytes  class name\n"
                      "----------------------------------------------\n"
                      "   1:  20  4000  [B (java.base@17.0.15)\n"
                      "Total  20  4000\n"
                      "   2:  1  1  not.a.Row\n"
                      "5522:\n"
                      "\n"
                      " num     #instances         #bytes  class name\n"
                      "----------------------------------------------\n"
                      "   1:  1  16  shop.Order\n",

                      "4 saved 1. [B instances=20 bytes=4000\n"
                      "end pid=4411\n"
                      "11 saved 1. shop.Order instances=1 bytes=16\n"
                      "end pid=5522 launched\n");
}

static void gc_info_keeps_every_figure(void **state)
{
    assert_transcript("==== Last GC before exit ====\n"
                      "--------------------\n"
                      "Number\tTotal\tStore\tName\n"
                      "created\tsize\tleft\n"
                      "5120\t-2147483648\t0\tSTRING\n"
                      "5133\t246384\t\tNATIVE_ARRAY[CHARACTER]\n"
                      "3\tagent(s) created. (store_left=252).\n"
                      "C-stack=214 main-table=41/2048 fsoc:33(free=4 ceil=64) rsoc:8(ceil=16)\n"
                      "GC called 2 time(s)\n"
                      "--------------------\n",

                      "5 cumulative 1. STRING instances=5120 bytes=2147483648 left=0\n"
                      "6 cumulative 2. NATIVE_ARRAY[CHARACTER] instances=5133 bytes=246384\n"
                      "7 cumulative 3. agent(s) instances=3 left=252\n"
                      "8 setting C-stack: 214\n"
                      "8 setting main-table: 41/2048\n"
                      "8 setting fsoc: 33(free=4 ceil=64)\n"
                      "8 setting rsoc: 8(ceil=16)\n"
                      "9 setting GC called: 2\n"
                      "end chunk exited\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jdk_8_prints_histograms_within_the_record),
        cmocka_unit_test(unified_logging_announces_each_histogram),
        cmocka_unit_test(saved_output_has_a_process_but_no_time),
        cmocka_unit_test(gc_info_keeps_every_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
