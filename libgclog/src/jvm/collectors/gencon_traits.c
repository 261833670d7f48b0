/* OpenJ9's gencon: a copying nursery, and a tenure space that is marked concurrently and swept. */
#include "jvm/advice.h"
#include "jvm/measure.h"

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    measure_pause(interpreter, pause, collection);
    measure_final_sweep(pause, collection);
}

static const struct advice_row advice[] = {
    {ADVICE_LARGER_YOUNG, "Enlarge the nursery with -Xmn; by default it is a quarter of the heap."},
    {ADVICE_SHORTER_YOUNG, "A scavenge grows with what survives it (see `gclog promotion`). A "
                           "smaller -Xmn bounds that, and -Xgc:concurrentScavenge does most of it "
                           "without a pause."},
    {ADVICE_OWN_TIMER, "It collects only when the application is idle, to give memory back. "
                       "-XX:-IdleTuningGcOnIdle turns that off."},
    {ADVICE_END},
};

const struct collector_traits gencon_traits = {
    .name = "Gencon",
    .read_pause = read_pause,
    .advice = advice,
    .timer_waits_for_idleness = true,
    /* The survivor space takes up to half of the nursery, which is a quarter of the heap. */
    .full_share = {0.82, 0.92, 1.0},
    .always_logs_pauses = true,
};
