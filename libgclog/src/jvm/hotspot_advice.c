/* What holds for every collector of HotSpot that does not say otherwise. */
#include "jvm/advice.h"

#define UNIFIED .since_jdk = 9
#define PERMANENT_GENERATION .until_jdk = 7

#define LOOK_AT_THE_MACHINE(log)                                                                   \
    "Look for a CPU quota, busy neighbours, swapping, or a slow disk under " log                   \
    ". -XX:+PerfDisableSharedMem avoids another write to disk."
#define LOOK_FOR_LOADERS(command, flag)                                                            \
    "Look for class loaders that pile up, with `" command                                          \
    "`, and for classes made at run time, with " flag "."
#define LOG_HISTOGRAMS(flag)                                                                       \
    "To see which type is growing, add " flag                                                      \
    " for a histogram at each full collection, or " SAVE_HISTOGRAMS_BY_HAND

const struct advice_row hotspot_advice[] = {
    {ADVICE_HEADROOM, "`gclog promotion` shows what fills the old generation."},
    {ADVICE_LARGER_OLD, "lower -Xmn, or raise -XX:NewRatio."},
    {ADVICE_LARGER_YOUNG, "Enlarge the young generation with -Xmn."},
    {ADVICE_LARGER_SURVIVORS, "A lower -XX:SurvivorRatio makes the survivor spaces larger."},
    {ADVICE_LATER_TENURING, "Raise -XX:MaxTenuringThreshold."},
    {ADVICE_FRAGMENTATION, "Split the largest arrays, or raise -Xmx."},
    {ADVICE_DUMP_ON_ERROR,
     "-XX:+HeapDumpOnOutOfMemoryError records what fills the heap next time."},
    {ADVICE_OTHER_ERROR, NAMES_WHAT_RAN_OUT ", which by default equals -Xmx."},
    {ADVICE_DIRECT_MEMORY, FIND_DIRECT_BUFFERS ", which by default equals -Xmx."},
    {ADVICE_FIT_MEMORY, FIT_HEAP_TO_MEMORY},

    {ADVICE_SHORTER_YOUNG,
     "A young pause grows with what survives it: find what keeps so much alive just then (see "
     "`gclog promotion`). A smaller -Xmn bounds it, at the price of more promotion."},
    {ADVICE_SHORTER_REMARK, "Look for very many threads, or very deep stacks."},
    {ADVICE_FEWER_REFERENCES, FIND_REFERENCES " -Xlog:gc+ref=debug counts them by kind.", UNIFIED},
    {ADVICE_FEWER_REFERENCES, FIND_REFERENCES " -XX:+PrintReferenceGC counts them by kind."},
    {ADVICE_FEWER_WORKERS, "On a shared machine, try fewer -XX:ParallelGCThreads."},
    {ADVICE_FEWER_ROOTS, "Look for very many threads or very deep stacks, with `jcmd PID "
                         "Thread.print`, and for a great many loaded classes or interned strings."},
    {ADVICE_REMEMBERED_SETS, OLD_POINTS_TO_NEW},
    {ADVICE_REQUEST_TIMER, RMI_HAS_A_TIMER},
    {ADVICE_LARGER_CODE_CACHE,
     "Raise -XX:ReservedCodeCacheSize; `jcmd PID Compiler.codecache` shows how full it is.",
     UNIFIED},
    {ADVICE_LARGER_CODE_CACHE,
     "Raise -XX:ReservedCodeCacheSize; -XX:+PrintCodeCache shows how full it is at exit."},
    {ADVICE_NATIVE_MEMORY, "With -XX:NativeMemoryTracking=summary, `jcmd PID VM.native_memory` "
                           "shows what the JVM uses outside the heap."},
    {ADVICE_LARGER_PERMANENT_GENERATION,
     "Raise -XX:MaxPermSize, and set -XX:PermSize to the same, unless classes leak."},
    {ADVICE_LOG_PHASES, "Add gc+phases*=debug to -Xlog to see the phases of each pause.", UNIFIED},
    {ADVICE_LOG_PHASES,
     "-XX:+PrintGCDetails with -XX:+PrintReferenceGC shows whether references take the time."},
    {ADVICE_LOG_SAFEPOINTS, "Add safepoint to -Xlog to see them.", UNIFIED},
    {ADVICE_LOG_SAFEPOINTS, "-XX:+PrintGCApplicationStoppedTime logs them."},
    {ADVICE_SHORTER_FULL, "A full collection takes as long as the live set is large; -XX:+UseG1GC "
                          "does most of that work without a pause."},
    {ADVICE_IGNORE_EXPLICIT, "-XX:+DisableExplicitGC ignores the calls, but direct buffers rely "
                             "on them when they run short."},
    {ADVICE_GC_LOCKER,
     "Retry for longer: -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100."},
    {ADVICE_CPU_STARVED, LOOK_AT_THE_MACHINE("the log (-Xlog:async)"), .since_jdk = 17},
    {ADVICE_CPU_STARVED, LOOK_AT_THE_MACHINE("the log")},
    {ADVICE_KERNEL_TIME, "Look for swapping or the compaction of transparent huge pages. -Xms "
                         "equal to -Xmx with -XX:+AlwaysPreTouch moves page faults to the start."},
    {ADVICE_LATE_THREAD,
     "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 names the late thread."},

    {ADVICE_INITIAL_METASPACE, "Set -XX:PermSize to what the application needs once it is warm.",
     PERMANENT_GENERATION},
    {ADVICE_INITIAL_METASPACE,
     "Set -XX:MetaspaceSize to what the application needs once it is warm."},
    {ADVICE_LARGER_METASPACE, "Raise -XX:MaxPermSize, unless classes leak.", PERMANENT_GENERATION},
    {ADVICE_LARGER_METASPACE,
     "Raise -XX:MaxMetaspaceSize or -XX:CompressedClassSpaceSize, unless classes leak."},
    {ADVICE_FIND_CLASS_LEAK,
     LOOK_FOR_LOADERS("jcmd PID VM.classloader_stats", "-Xlog:class+load,class+unload"), UNIFIED},
    {ADVICE_FIND_CLASS_LEAK, LOOK_FOR_LOADERS("jmap -permstat PID", "-verbose:class"),
     PERMANENT_GENERATION},
    {ADVICE_FIND_CLASS_LEAK, LOOK_FOR_LOADERS("jmap -clstats PID", "-verbose:class")},
    {ADVICE_FIND_HEAP_LEAK, "Save `jcmd PID GC.class_histogram` twice, some time apart; `gclog "
                            "classes` then names the type that grows."},
    {ADVICE_GET_HISTOGRAMS, LOG_HISTOGRAMS("gc+classhisto*=trace to -Xlog"), UNIFIED},
    {ADVICE_GET_HISTOGRAMS, LOG_HISTOGRAMS("-XX:+PrintClassHistogramAfterFullGC")},
    {ADVICE_GET_SECOND_HISTOGRAM, "Save `jcmd PID GC.class_histogram` now and again later, and "
                                  "give both files to `gclog classes`."},
    {ADVICE_GET_LIVE_HISTOGRAMS, "`jcmd PID GC.class_histogram` counts only what is live.",
     UNIFIED},
    {ADVICE_GET_LIVE_HISTOGRAMS,
     "Add -XX:+PrintClassHistogramAfterFullGC to count only what is live."},

    {ADVICE_LOG_DETAIL, "Log with -Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags.",
     UNIFIED},
    {ADVICE_LOG_DETAIL, "Log with -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps."},
    {ADVICE_LOG_HEAP_SIZES, "Log with -Xlog:gc* until the JVM has collected several times.",
     UNIFIED},
    {ADVICE_LOG_HEAP_SIZES,
     "Log with -XX:+PrintGCDetails until the JVM has collected several times."},
    {ADVICE_LOG_METASPACE, "Log with -Xlog:gc* to see metaspace.", UNIFIED},
    {ADVICE_LOG_METASPACE, "Log with -XX:+PrintHeapAtGC to see metaspace."},
    {ADVICE_LOG_TIMES, "For a forecast, log with the decorators time,uptime.", UNIFIED},
    {ADVICE_LOG_TIMES, "For a forecast, log with -XX:+PrintGCTimeStamps."},
    {ADVICE_LOG_CAUSES, "-XX:+PrintGCCause (JDK 7u40 and later) logs the cause."},
    {ADVICE_LOG_OPERATIONS, "-Xlog:safepoint names the operation.", UNIFIED},
    {ADVICE_LOG_OPERATIONS, "-XX:+PrintSafepointStatistics names the operation."},
    {ADVICE_LOG_WITHOUT_LOSS, "Raise -XX:AsyncLogBufferSize, or use -Xlog:async:stall.",
     .since_jdk = 25},
    {ADVICE_LOG_WITHOUT_LOSS, "Raise -XX:AsyncLogBufferSize."},

    {NAME_OF_FULL_COLLECTION, "jcmd PID GC.run"},
    {ADVICE_END},
};
