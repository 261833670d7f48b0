#include "whatif/fit/cycle_as_pause.h"

#include "base/common.h"

/* A log cuts its sizes down to whole MiB, so each is this much too small on average. */
#define CUT_OFF (MIB / 2)

bool cycle_as_pause(gclog_pause *pause, struct collection *collection, struct cycle_memory *memory,
                    const gclog_cycle *cycle)
{
    int64_t old = known_difference(cycle->heap.after, cycle->generation_after_bytes);
    if (collection->scope != SCOPE_YOUNG || !collection->has_sizes || cycle->aborted || old < 0 ||
        cycle->live_bytes < 0 || cycle->live_bytes > cycle->heap.before)
        return false;
    int64_t live = cycle->live_bytes + CUT_OFF;
    int64_t promoted =
        cycle->promoted_bytes > 0 ? min_i64(cycle->promoted_bytes, live - CUT_OFF) + CUT_OFF : 0;
    int64_t young = known_sum(memory->survivors, known_or(collection->allocated.bytes, 0));
    int64_t survivors = memory->survivors = live - promoted,
            old_before = max_i64(old - promoted, 0);
    if (!gclog_known(known_sum(young, old)) || !gclog_known(known_sum(live, old)))
        return false;
    collection->before = (struct occupancy){young + old_before, young, old_before};
    collection->after = (struct occupancy){live + old_before, survivors, old_before + promoted};
    collection->promoted_bytes = promoted;

    gclog_event blank;
    gclog_event_init(&blank, GCLOG_EVENT_PAUSE);
    *pause = blank.pause;
    pause->kind = GCLOG_PAUSE_YOUNG;
    pause->duration_ns = cycle->duration_ns;
    pause->heap = cycle->heap;
    pause->young.after = survivors;
    pause->tenuring_threshold = cycle->tenuring_threshold;
    return true;
}
