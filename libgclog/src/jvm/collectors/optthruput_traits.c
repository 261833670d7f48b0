/* OpenJ9's optthruput: one space, which every collection marks and sweeps in a pause. */
#include "jvm/advice.h"
#include "jvm/measure.h"

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, ""},
    {ADVICE_SHORTER_FULL, "Every collection of this policy takes as long as the live set is large; "
                          "-Xgcpolicy:gencon has shorter ones."},
    {ADVICE_END},
};

const struct collector_traits optthruput_traits = {
    .name = "Optthruput",
    .read_pause = measure_pause_without_promotion,
    .advice = advice,
    .full_share = {0.92, 0.98, 1.0},
    .always_logs_pauses = true,
};
