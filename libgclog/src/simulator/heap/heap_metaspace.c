#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"

/* How a class is divided, and how metaspace grows. */
enum {
    USED_PERCENT = 75,
    CLASS_COMMITTED_PERCENT = 9,
    CLASS_USED_PERCENT = 2,
    COMMIT_GRANULE = 64 * 1024,
    THRESHOLD_STEP = 4 * 1024 * 1024,
    MIN_FREE_PERCENT = 40
};

/* What a small program has loaded before its own work begins. */
struct boot_metaspace {
    int64_t used, committed, class_used, class_committed;
};

static const struct boot_metaspace *boot(const gclog_heap *heap)
{
    static const struct boot_metaspace jdk_8 = {2720 * KIB + 408, 4864 * KIB, 281 * KIB + 200,
                                                512 * KIB},
                                       jdk_11 = {3410 * KIB + 616, 4864 * KIB, 298 * KIB + 88,
                                                 512 * KIB},
                                       with_archive = {1176 * KIB + 312, 1344 * KIB, 127 * KIB + 96,
                                                       192 * KIB};
    return heap->config.jdk == 8 ? &jdk_8 : heap->config.jdk == 11 ? &jdk_11 : &with_archive;
}

static int64_t committed(const gclog_heap *heap)
{
    return boot(heap)->committed + round_up(heap->metaspace.loaded, COMMIT_GRANULE);
}

void metaspace_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    int64_t loaded = heap->metaspace.loaded;
    state->metaspace.used = boot(heap)->used + percent_of(loaded, USED_PERCENT);
    state->metaspace.capacity = committed(heap);
    state->class_space.used = boot(heap)->class_used + percent_of(loaded, CLASS_USED_PERCENT);
    state->class_space.capacity =
        boot(heap)->class_committed +
        round_down(percent_of(loaded, CLASS_COMMITTED_PERCENT), COMMIT_GRANULE);
    state->metaspace_threshold = heap->metaspace.threshold;
}

static int64_t room_below(const gclog_heap *heap, int64_t level)
{
    return round_down(level - boot(heap)->committed, COMMIT_GRANULE) - heap->metaspace.loaded;
}

static int64_t class_space_room(const gclog_heap *heap)
{
    return (heap->config.class_space_bytes - boot(heap)->class_committed) * 100 /
               CLASS_COMMITTED_PERCENT -
           heap->metaspace.loaded;
}

static int64_t limit(const gclog_heap *heap)
{
    return heap->config.metaspace_max_bytes ? heap->config.metaspace_max_bytes : INT64_MAX / 2;
}

int64_t metaspace_room(const gclog_heap *heap)
{
    return max_i64(0, min_i64(room_below(heap, heap->metaspace.threshold), class_space_room(heap)));
}

void metaspace_move_threshold(gclog_heap *heap)
{
    int64_t desired = committed(heap) * 100 / (100 - MIN_FREE_PERCENT);
    desired = max_i64(round_up(desired, COMMIT_GRANULE), heap->metaspace.threshold);
    heap->metaspace.threshold = min_i64(desired, limit(heap));
}

static bool expand(gclog_heap *heap)
{
    if (metaspace_room(heap) == 0)
        heap->metaspace.threshold =
            min_i64(max_i64(heap->metaspace.threshold, boot(heap)->committed) + THRESHOLD_STEP,
                    limit(heap));
    return metaspace_room(heap) > 0;
}

static bool collect_and_expand(gclog_heap *heap)
{
    bool found = false;
    if (heap->collector->start_marking) {
        heap->collector->start_marking(heap, GCLOG_CAUSE_METADATA);
        found = expand(heap);
    }
    if (!found) {
        heap->collector->collect_fully(heap, GCLOG_CAUSE_METADATA);
        found = expand(heap);
    }
    if (!found)
        heap->collector->collect_fully(heap, GCLOG_CAUSE_METADATA_LAST_RESORT);
    return found;
}

static bool make_room(gclog_heap *heap)
{
    if (heap->collector->is_concurrent)
        return collect_and_expand(heap);
    heap_enter_safepoint(heap, GCLOG_FOR_METADATA);
    bool found = collect_and_expand(heap);
    heap_leave_safepoint(heap);
    return found;
}

bool gclog_heap_load_classes(gclog_heap *heap, int64_t bytes)
{
    while (bytes > 0 && heap->status == GCLOG_OK) {
        if (metaspace_room(heap) == 0 && !make_room(heap)) {
            heap_raise_exhausted(heap, class_space_room(heap) > 0 ? GCLOG_MEMORY_METASPACE
                                                                  : GCLOG_MEMORY_CLASS_SPACE);
            return false;
        }
        int64_t part = min_i64(bytes, metaspace_room(heap));
        heap->metaspace.loaded += part;
        bytes -= part;
    }
    return heap->status == GCLOG_OK;
}
