/* OpenJ9's optavgpause: optthruput's one space, marked while the application runs. */
#include "jvm/measure.h"

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    measure_pause_without_promotion(interpreter, pause, collection);
    measure_final_sweep(pause, collection);
}

const struct collector_traits optavgpause_traits = {
    .name = "Optavgpause",
    .read_pause = read_pause,
    .full_share = {0.92, 0.98, 1.03},
    .always_logs_pauses = true,
};
