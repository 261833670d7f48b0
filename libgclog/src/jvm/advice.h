/*
 * What to try, in the flags and tools that a JVM has. The analysis decides what is wrong, and asks
 * here for the words. A collector's own rows come first, and then those of its kind of JVM.
 */
#ifndef JVM_ADVICE_H
#define JVM_ADVICE_H

#include <gclog/events.h>

/* Whole sentences, but for the names at the end. */
enum advice {
    ADVICE_END, /* Of a table. */

    ADVICE_HEADROOM,            /* Other than a larger heap. */
    ADVICE_HEADROOM_FOR_STALLS, /* Beyond the one before. */
    ADVICE_LARGER_OLD,
    ADVICE_LARGER_YOUNG,
    ADVICE_LARGER_SURVIVORS,
    ADVICE_LATER_TENURING,
    ADVICE_SIZE_REGIONS,
    ADVICE_FRAGMENTATION,
    ADVICE_DUMP_ON_ERROR,
    ADVICE_OTHER_ERROR,
    ADVICE_DIRECT_MEMORY,
    ADVICE_FIT_MEMORY,

    ADVICE_SHORTER_YOUNG,
    ADVICE_SHORTER_REMARK,
    ADVICE_SHORTER_FULL,
    ADVICE_FEWER_REFERENCES,
    ADVICE_FEWER_WORKERS,
    ADVICE_FEWER_ROOTS,
    ADVICE_REMEMBERED_SETS,
    ADVICE_REQUEST_TIMER,
    ADVICE_OWN_TIMER,
    ADVICE_LARGER_CODE_CACHE,
    ADVICE_NATIVE_MEMORY, /* Only for a JVM whose log shows its exit. */
    ADVICE_CONCURRENT_EXPLICIT,
    ADVICE_IGNORE_EXPLICIT,
    ADVICE_GC_LOCKER,
    ADVICE_CPU_STARVED,
    ADVICE_KERNEL_TIME,
    ADVICE_LATE_THREAD,

    ADVICE_INITIAL_METASPACE,
    ADVICE_LARGER_METASPACE,
    ADVICE_LARGER_PERMANENT_GENERATION,
    ADVICE_FIND_CLASS_LEAK,
    ADVICE_FIND_HEAP_LEAK,
    ADVICE_GET_HISTOGRAMS,
    ADVICE_GET_SECOND_HISTOGRAM,
    ADVICE_GET_LIVE_HISTOGRAMS,

    ADVICE_LOG_DETAIL,
    ADVICE_LOG_HEAP_SIZES,
    ADVICE_LOG_METASPACE,
    ADVICE_LOG_TIMES,
    ADVICE_LOG_CAUSES,
    ADVICE_LOG_PHASES,
    ADVICE_LOG_SAFEPOINTS,
    ADVICE_LOG_OPERATIONS,
    ADVICE_LOG_WITHOUT_LOSS,

    NAME_OF_REGION_SIZE,    /* A flag that takes "=SIZE". */
    NAME_OF_FULL_COLLECTION /* A command that asks a running JVM for one. */
};

/* The first row that holds for every JDK that may have written the log is the one. */
struct advice_row {
    enum advice advice;
    const char *text; /* Empty where there is nothing to say. */
    int since_jdk;    /* 0 for no bound. */
    int until_jdk;
    bool single_generation; /* Not in generational mode. */
};

/* Never NULL; empty if this JVM has no such means. */
const char *advice_for(const gclog_jvm *jvm, enum advice advice);

/* Shared by the collectors that do not write histograms themselves. */
#define SAVE_HISTOGRAMS_BY_HAND                                                                    \
    "save `jcmd PID GC.class_histogram` now and again later, and give both files to `gclog "       \
    "classes`."
#define EXPLICIT_GC_CAN_BE_CONCURRENT "-XX:+ExplicitGCInvokesConcurrent spares the full pause."
#define MORE_CONCURRENT_THREADS                                                                    \
    "More -XX:ConcGCThreads end a cycle sooner, if there are CPUs to spare; or allocate less."
#define NAMES_WHAT_RAN_OUT                                                                         \
    "That line names what ran out, such as threads or direct buffers. The limit of those is "      \
    "-XX:MaxDirectMemorySize"
#define FIND_DIRECT_BUFFERS                                                                        \
    "Look for buffers that are never released. If all are needed, raise -XX:MaxDirectMemorySize"
#define FIT_HEAP_TO_MEMORY "Lower -Xmx to about three quarters of the memory, or give the JVM more."
#define OLD_POINTS_TO_NEW                                                                          \
    "Old objects are often made to point to new ones, as in a large cache or array that is "       \
    "rewritten."
#define RMI_HAS_A_TIMER                                                                            \
    "RMI does that, which JMX uses too: raise -Dsun.rmi.dgc.server.gcInterval and "                \
    "-Dsun.rmi.dgc.client.gcInterval, which are in milliseconds."
#define FIND_REFERENCES                                                                            \
    "Look in a class histogram for many finalizers, cleaners or weak references."
#define PARALLEL_REFERENCES                                                                        \
    "-XX:+ParallelRefProcEnabled shares that work among the workers. " FIND_REFERENCES

#endif
