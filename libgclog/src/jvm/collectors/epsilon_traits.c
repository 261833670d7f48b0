/* Epsilon frees nothing, so all that its periodic line shows is there for good. */
#include "jvm/advice.h"
#include "jvm/measure.h"

static bool read_sample(struct interpreter *interpreter, const gclog_event *event,
                        struct collection *collection)
{
    if (event->type != GCLOG_EVENT_SAMPLE || event->sample.measure != GCLOG_HEAP_USED ||
        !gclog_known(event->sample.bytes))
        return false;
    int64_t used = event->sample.bytes;
    measure_heap(&(gclog_pool){used, used, GCLOG_UNKNOWN}, collection);
    measure_allocation(interpreter, heap_growth(interpreter, collection), collection);
    collection->collected = collection->examined_old = true;
    collection->live_bytes = used;
    return true;
}

static const struct advice_row advice[] = {
    {ADVICE_GET_HISTOGRAMS, "To see which type is growing, " SAVE_HISTOGRAMS_BY_HAND},
    {ADVICE_END},
};

const struct collector_traits epsilon_traits = {
    .name = "Epsilon",
    .read_pause = measure_pause,
    .read_other = read_sample,
    .advice = advice,
    .frees_nothing = true,
    .full_share = {1.0, 1.0, 1.0},
    .always_logs_pauses = true,
};
