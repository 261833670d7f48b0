/* The serial collector of a native image: two generations of chunks, collected by one thread. */
#include "jvm/measure.h"

const struct collector_traits native_serial_traits = {
    .name = "Native Image",
    .read_pause = measure_pause,
    .loads_no_classes = true,
    /* It gives up only when a full collection leaves more than the limit. */
    .full_share = {0.95, 1.0, 1.02},
    .always_logs_pauses = true,
};
