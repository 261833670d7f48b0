/* What holds for every policy of OpenJ9 that does not say otherwise. */
#include "jvm/advice.h"

#define COMPARE_HEAP_DUMPS                                                                         \
    "`jcmd PID Dump.heap` twice, some time apart, and compare the dumps in Eclipse Memory "        \
    "Analyzer."

const struct advice_row openj9_advice[] = {
    {ADVICE_HEADROOM, "Raise -Xmx. If the heap was still growing, raise -Xms; if concurrent "
                      "marking ended too late, start it sooner with -Xconcurrentslack."},
    {ADVICE_LARGER_OLD, "lower -Xmn."},
    {ADVICE_FRAGMENTATION, "Split the largest arrays, or raise -Xmx."},
    {ADVICE_DUMP_ON_ERROR, "By default OpenJ9 has written a heapdump and a javacore to its working "
                           "directory, which show what filled the heap."},
    {ADVICE_OTHER_ERROR, "That line names what ran out, such as direct buffers "
                         "(-XX:MaxDirectMemorySize) or threads. A larger -Xmx will not help."},

    {ADVICE_SHORTER_REMARK, "`gclog pauses` shows which operation takes the time."},
    {ADVICE_SHORTER_FULL, "`gclog pauses` shows whether marking or compaction takes the time. "
                          "-Xgcpolicy:balanced does both a part of the heap at a time."},
    {ADVICE_IGNORE_EXPLICIT, "-Xdisableexplicitgc ignores the calls, but direct buffers rely on "
                             "them when they run short."},
    {ADVICE_CPU_STARVED, "Look for a CPU quota, busy neighbours, swapping, or a slow disk under "
                         "the log. -Xgcthreads should not exceed the CPUs that the JVM can use."},
    {ADVICE_KERNEL_TIME, "Look for swapping or the compaction of transparent huge pages. -Xms "
                         "equal to -Xmx with -XX:+AlwaysPreTouch moves page faults to the start."},
    {ADVICE_LATE_THREAD, "In the log, `lastname` in that pause's <response-info> names the late "
                         "thread."},

    {ADVICE_FIND_CLASS_LEAK, "Look for class loaders that pile up, in the javacore that `jcmd PID "
                             "Dump.java` writes."},
    {ADVICE_FIND_HEAP_LEAK, "Run " COMPARE_HEAP_DUMPS},
    {ADVICE_GET_HISTOGRAMS, "To see which type is growing, run " COMPARE_HEAP_DUMPS},

    {ADVICE_LOG_DETAIL, "Log with -Xverbosegclog:gc.log, and keep the start of each file."},
    {ADVICE_LOG_HEAP_SIZES, "Log with -Xverbosegclog:gc.log until the JVM has collected several "
                            "times, and keep the start of each file."},

    {NAME_OF_FULL_COLLECTION, "jcmd PID GC.run"},
    {ADVICE_END},
};
