/* Parallel: Serial's generations, collected by many threads and sized as it goes. */
#include "jvm/advice.h"
#include "jvm/measure.h"

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    measure_pause(interpreter, pause, collection);
    /* It answers one request with a young pause and then a full one. */
    collection->principal = !(is_requested(collection->cause) && pause->kind == GCLOG_PAUSE_YOUNG);
}

static const struct advice_row advice[] = {
    {ADVICE_LARGER_SURVIVORS, ""},
    /* It is the default from JDK 17. */
    {ADVICE_FEWER_REFERENCES, PARALLEL_REFERENCES, .until_jdk = 16},
    {ADVICE_END},
};

const struct collector_traits parallel_traits = {
    .name = "Parallel",
    .read_pause = read_pause,
    .advice = advice,
    .fixed_generations = true,
    .adaptive_survivors = true,
    .full_share = {0.78, 0.95, 1.0},
    .gives_up_when_brimful = true, /* From JDK 26, after one full collection. */
    .retries_after_young = true,
    .always_logs_pauses = true,
};
