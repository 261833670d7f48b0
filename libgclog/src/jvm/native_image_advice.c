/* What a GraalVM native image can be told, when it is built or when it is started. */
#include "jvm/advice.h"

#define COMPARE_HEAP_DUMPS                                                                         \
    "with --enable-monitoring=heapdump, send it SIGUSR1 twice, some time apart, and compare the "  \
    "two heap dumps."

const struct advice_row native_image_advice[] = {
    {ADVICE_HEADROOM, "`gclog promotion` shows what fills the old generation."},
    {ADVICE_LARGER_OLD, "lower -Xmn."},
    {ADVICE_LARGER_YOUNG, "Enlarge the young generation with -Xmn."},
    {ADVICE_DUMP_ON_ERROR, "In an image that is built with --enable-monitoring=heapdump, "
                           "-XX:+HeapDumpOnOutOfMemoryError records what fills the heap."},
    {ADVICE_OTHER_ERROR, NAMES_WHAT_RAN_OUT "."},
    {ADVICE_DIRECT_MEMORY, FIND_DIRECT_BUFFERS "."},
    {ADVICE_FIT_MEMORY, FIT_HEAP_TO_MEMORY},

    {ADVICE_SHORTER_YOUNG,
     "An incremental collection grows with what survives it; a smaller -Xmn bounds that."},
    {ADVICE_SHORTER_FULL, "A full collection takes as long as the live set is large. Oracle "
                          "GraalVM can build the image with --gc=G1, which has shorter pauses."},
    {ADVICE_IGNORE_EXPLICIT, "-XX:+DisableExplicitGC ignores the calls."},

    {ADVICE_FIND_HEAP_LEAK, "Build the image " COMPARE_HEAP_DUMPS},
    {ADVICE_GET_HISTOGRAMS, "To see which type is growing, build the image " COMPARE_HEAP_DUMPS},

    {ADVICE_LOG_DETAIL, "Start the image with -XX:+PrintGC -XX:+VerboseGC."},
    {ADVICE_LOG_HEAP_SIZES,
     "Run the image with -XX:+PrintGC -XX:+VerboseGC until it has collected several times."},
    {ADVICE_LOG_TIMES, "For a forecast, start the image with -XX:+PrintGCTimeStamps too."},
    {ADVICE_END},
};
