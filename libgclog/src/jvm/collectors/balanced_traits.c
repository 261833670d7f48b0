/*
 * OpenJ9's balanced: a heap of regions, marked in increments. Each partial collection takes eden
 * and some older regions too, so the log does not tell what was promoted.
 */
#include "jvm/advice.h"
#include "jvm/measure.h"

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, "A lower -Xmnx leaves more room to copy into."},
    {ADVICE_LARGER_YOUNG, "Let eden grow: raise -Xgc:targetPausetime, and drop -Xmn if it is set."},
    {ADVICE_SHORTER_YOUNG, "Lower -Xgc:targetPausetime, and drop -Xmn if it is set."},
    {ADVICE_SHORTER_FULL, "A global collection cannot be made short, only prevented."},
    {ADVICE_END},
};

const struct collector_traits balanced_traits = {
    .name = "Balanced",
    .read_pause = measure_pause_without_promotion,
    .advice = advice,
    .avoids_full_collections = true,
    .full_share = {0.92, 0.99, 1.08},
    .always_logs_pauses = true,
};
