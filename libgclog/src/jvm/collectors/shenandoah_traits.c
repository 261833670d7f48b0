/* Shenandoah: its sizes are on the concurrent phases, and its causes on a line before the cycle. */
#include "base/common.h"
#include "jvm/advice.h"
#include "jvm/measure.h"

#include <string.h>

struct shenandoah_memo {
    int64_t announced;     /* The cause of the next pause. */
    int64_t next_garbage;  /* Announced, and to go in the next cleanup. */
    int64_t later_garbage; /* In the one after it, once the collection set is evacuated. */
    int64_t shows_falls;
    int64_t holds_allocation; /* Until it does. */
    int64_t held_bytes;
    int64_t held_from_ns;
    int64_t old_known;
    int64_t old_bytes;
};
ASSERT_FITS_MEMO(struct shenandoah_memo);

/*
 * From JDK 26, plain -Xlog:gc never shows the heap fall, and its growth is then far less than what
 * was allocated. So none is told until a fall has been seen.
 */
static void measure_growth(struct interpreter *interpreter, int64_t during,
                           struct collection *collection)
{
    struct shenandoah_memo *memo = MEMO_OF(interpreter, struct shenandoah_memo);
    struct timed_bytes *allocated = &collection->allocated;
    collection->allocation_estimated = true;
    measure_allocation(interpreter, known_sum(heap_growth(interpreter, collection), during),
                       collection);
    if (!gclog_known(allocated->bytes))
        return;
    if (memo->holds_allocation) {
        allocated->from_ns = memo->held_from_ns;
        allocated->bytes += memo->held_bytes;
    }
    memo->holds_allocation = !memo->shows_falls;
    memo->held_bytes = allocated->bytes;
    memo->held_from_ns = allocated->from_ns;
    if (memo->holds_allocation)
        allocated->bytes = GCLOG_UNKNOWN;
}

static enum collection_scope scope_of_cycle(unsigned flags)
{
    if (flags & GCLOG_YOUNG_GENERATION)
        return SCOPE_YOUNG;
    return flags & GCLOG_OLD_GENERATION ? SCOPE_OLD : SCOPE_HEAP;
}

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    struct shenandoah_memo *memo = MEMO_OF(interpreter, struct shenandoah_memo);
    if (pause->kind > GCLOG_PAUSE_DEGENERATED)
        collection->scope = scope_of_cycle(pause->flags);
    if (!pause->cause && memo->announced)
        collection->cause = (enum cause)memo->announced;
    else if (!pause->cause && pause->kind == GCLOG_PAUSE_FULL)
        collection->cause = CAUSE_ALLOCATION;
    memo->announced = CAUSE_UNKNOWN;
    /* An object that it cannot promote stays young, and no full collection follows. */
    collection->failures &= ~(unsigned)FAILED_PROMOTION;
    if (pause->flags & GCLOG_ESCALATED)
        collection->failures |= FAILED_DEGENERATED;
    measure_generations(pause, collection);
    measure_live(interpreter, pause, collection);
    if (!collection->has_sizes)
        return;
    memo->next_garbage = memo->later_garbage = 0;
    measure_growth(interpreter, 0, collection);
}

static bool read_phase(struct interpreter *interpreter, const gclog_concurrent_phase *phase,
                       struct collection *collection)
{
    struct shenandoah_memo *memo = MEMO_OF(interpreter, struct shenandoah_memo);
    measure_heap(&phase->heap, collection);
    if (!collection->has_sizes)
        return false;
    int64_t growth = phase->heap.after - phase->heap.before;
    collection->scope = scope_of_cycle(phase->flags);
    bool cleanup = strstr(phase->name, "cleanup");
    collection->collected = growth < 0 || cleanup;
    collection->live_bytes = phase->heap.after;
    if (cleanup) {
        /* From JDK 26 it takes the garbage off the count before the phase that prints sizes. */
        if (growth >= 0)
            collection->before.total += memo->next_garbage;
        memo->next_garbage = memo->later_garbage;
        memo->later_garbage = 0;
    }
    memo->shows_falls |= collection->after.total < collection->before.total;
    measure_growth(interpreter, max_i64(growth, 0), collection);
    return true;
}

/* In generational mode, promotion shows only in the size of the old generation after a cycle. */
static bool read_sample(struct shenandoah_memo *memo, const gclog_sample *sample,
                        struct collection *collection)
{
    if (sample->measure == GCLOG_IMMEDIATE_GARBAGE) {
        memo->next_garbage = known_or(sample->bytes, 0);
        memo->later_garbage = 0;
    }
    if (sample->measure == GCLOG_COLLECTION_SET_GARBAGE)
        memo->later_garbage = known_or(sample->bytes, 0);
    if (sample->measure != GCLOG_OLD_USED)
        return false;
    collection->scope = SCOPE_YOUNG;
    collection->promotes = collection->promotion_estimated = true;
    if (memo->old_known && sample->bytes >= memo->old_bytes)
        collection->promoted_bytes = sample->bytes - memo->old_bytes;
    memo->old_known = gclog_known(sample->bytes);
    memo->old_bytes = sample->bytes;
    return true;
}

static enum cause cause_of_trigger(const char *text)
{
    if (text && strstr(text, "System.gc"))
        return CAUSE_EXPLICIT;
    return text && strstr(text, "Metadata") ? CAUSE_METADATA : CAUSE_DIAGNOSTIC;
}

static bool read_other(struct interpreter *interpreter, const gclog_event *event,
                       struct collection *collection)
{
    struct shenandoah_memo *memo = MEMO_OF(interpreter, struct shenandoah_memo);
    if (event->type == GCLOG_EVENT_CONCURRENT_PHASE)
        return read_phase(interpreter, &event->concurrent_phase, collection);
    if (event->type == GCLOG_EVENT_SAMPLE)
        return read_sample(memo, &event->sample, collection);
    if (event->type == GCLOG_EVENT_NOTICE && event->notice.kind == GCLOG_NOTICE_GC_REQUESTED)
        memo->announced = cause_of_trigger(event->notice.text);
    else if (event->type == GCLOG_EVENT_GAP)
        memo->old_known = memo->holds_allocation = false;
    return false;
}

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, MORE_CONCURRENT_THREADS},
    {ADVICE_GET_HISTOGRAMS, "To see which type is growing, " SAVE_HISTOGRAMS_BY_HAND},
    {ADVICE_END},
};

const struct collector_traits shenandoah_traits = {
    .name = "Shenandoah",
    .read_pause = read_pause,
    .read_other = read_other,
    .advice = advice,
    .low_latency = true,
    .avoids_full_collections = true,
    .full_share = {0.88, 0.96, 1.05}, /* It keeps a reserve to evacuate into. */
    .gives_up_after_one_full = true,
    .always_logs_pauses = true,
    .allocation_needs_detail = true,
};
