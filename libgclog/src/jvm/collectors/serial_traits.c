/* Serial: two generations, each collected by one thread with the application stopped. */
#include "jvm/measure.h"

const struct collector_traits serial_traits = {
    .name = "Serial",
    .read_pause = measure_pause,
    .fixed_generations = true,
    .full_share = {0.94, SHARE_WITHOUT_A_SURVIVOR, 1.0},
    .always_logs_pauses = true,
};
