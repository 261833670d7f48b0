/* What holds for every policy of OpenJ9 that does not say otherwise. */
#include "jvm/advice.h"

#define COMPARE_HEAP_DUMPS                                                                         \
    "`jcmd PID Dump.heap` twice, some time apart, and compare the dumps in Eclipse Memory "        \
    "Analyzer."

const struct advice_row openj9_advice[] = {
    {ADVICE_HEADROOM, "If the heap was still growing, raise -Xms. If concurrent marking ended too "
                      "late, -Xconcurrentslack starts it sooner."},
    {ADVICE_LARGER_OLD, "lower -Xmn."},
    {ADVICE_FRAGMENTATION, "Split the largest arrays, or raise -Xmx."},
    {ADVICE_DUMP_ON_ERROR, "By default OpenJ9 has written a heapdump and a javacore to its working "
                           "directory, which show what filled the heap."},
    {ADVICE_OTHER_ERROR, NAMES_WHAT_RAN_OUT "."},
    {ADVICE_DIRECT_MEMORY, FIND_DIRECT_BUFFERS "."},
    {ADVICE_FIT_MEMORY, FIT_HEAP_TO_MEMORY},

    {ADVICE_SHORTER_REMARK, "`gclog pauses` shows which operation takes the time."},
    {ADVICE_SHORTER_FULL, "`gclog pauses` shows whether marking or compaction takes the time. "
                          "-Xgcpolicy:balanced does both a part of the heap at a time."},
    {ADVICE_FEWER_REFERENCES, "In the log, that pause's <references> and <finalization> count them "
                              "by kind."},
    {ADVICE_FEWER_ROOTS, "Look for very many threads or very deep stacks, in the javacore that "
                         "`jcmd PID Dump.java` writes."},
    {ADVICE_REMEMBERED_SETS, OLD_POINTS_TO_NEW},
    {ADVICE_REQUEST_TIMER, RMI_HAS_A_TIMER},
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
