/* SmartEiffel's collector. Its -gc_info blocks have no times and no live bytes. */
#include "jvm/advice.h"
#include "jvm/measure.h"

#define ONLY_COUNTS "The counts of -gc_info are cumulative, not live; `gclog classes` shows them."

static const struct advice_row advice[] = {
    {ADVICE_LOG_DETAIL, ""},
    {ADVICE_LOG_HEAP_SIZES, ONLY_COUNTS},
    {ADVICE_LOG_METASPACE, ONLY_COUNTS},
    {ADVICE_END},
};

const struct collector_traits chunk_traits = {
    .name = "chunk",
    .read_pause = measure_pause,
    .advice = advice,
    .full_share = {0.85, 0.97, 1.05},
    .always_logs_pauses = true,
};
