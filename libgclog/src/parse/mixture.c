#include "parse/mixture.h"

#include "base/common.h"

#include <stdlib.h>

enum {
    TELLING_SIGNS = 4,
    OTHER_ORIGIN_MS = 1000,
    SAME_ORIGIN_MS = 100
};

void mixture_start_stretch(struct mixture *mixture)
{
    mixture->last_id = mixture->highest_id = GCLOG_UNKNOWN;
    mixture->origin_ms = mixture->origin_before_ms = GCLOG_UNKNOWN;
    mixture->silence_start_ns = mixture->silence_end_ns = GCLOG_UNKNOWN;
}

void mixture_note_silence(struct mixture *mixture, int64_t start_ns, int64_t end_ns)
{
    mixture->silence_start_ns = start_ns;
    mixture->silence_end_ns = end_ns;
}

/* The pause that opens a collection has a higher id than the last. Only ZGC gives two one id. */
static bool id_steps_back(struct mixture *mixture, const gclog_jvm *jvm, const gclog_event *event)
{
    gclog_pause_kind kind = event->pause.kind;
    bool is_concurrent = jvm->collector == GCLOG_ZGC || jvm->collector == GCLOG_SHENANDOAH;
    bool opens = is_concurrent ? kind == GCLOG_PAUSE_INITIAL_MARK
                               : kind == GCLOG_PAUSE_YOUNG || kind == GCLOG_PAUSE_MIXED;
    if (!opens || !gclog_known(event->gc_id) || jvm->format != GCLOG_FORMAT_UNIFIED)
        return false;
    bool steps_back = mixture->last_id == mixture->highest_id &&
                      event->gc_id + jvm->generational <= mixture->last_id;
    mixture->last_id = event->gc_id;
    mixture->highest_id = max_i64(mixture->highest_id, event->gc_id);
    return steps_back;
}

/* A date that is set moves the time of launch once. Two JVMs move it to and fro. */
static bool origin_comes_back(struct mixture *mixture, const gclog_jvm *jvm,
                              const gclog_event *event)
{
    if (jvm->clock != GCLOG_CLOCK_UPTIME || !gclog_known(event->clock_ns) ||
        !gclog_known(event->epoch_ms))
        return false;
    int64_t origin_ms = event->epoch_ms - event->clock_ns / NS_PER_MS, last_ms = mixture->origin_ms;
    mixture->origin_ms = origin_ms;
    if (!gclog_known(last_ms) || llabs(origin_ms - last_ms) < OTHER_ORIGIN_MS)
        return false;
    int64_t before_ms = mixture->origin_before_ms;
    mixture->origin_before_ms = last_ms;
    return gclog_known(before_ms) && llabs(origin_ms - before_ms) < SAME_ORIGIN_MS;
}

bool mixture_note_pause(struct mixture *mixture, const gclog_jvm *jvm, const gclog_event *event)
{
    mixture->signs += id_steps_back(mixture, jvm, event);
    mixture->signs += origin_comes_back(mixture, jvm, event);
    return mixture->signs >= TELLING_SIGNS;
}

bool mixture_note_fall(struct mixture *mixture, int64_t reading_ns)
{
    /* What looked like a silence was the leap to another JVM's clock, and this is the way back. */
    mixture->signs += gclog_known(mixture->silence_start_ns) &&
                      reading_ns >= mixture->silence_start_ns &&
                      reading_ns < mixture->silence_end_ns;
    return mixture->signs >= TELLING_SIGNS;
}
