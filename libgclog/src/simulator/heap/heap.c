/* A heap's life, and the calls that go straight to its collector. */
#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/simulated.h"

#include <stdlib.h>

enum {
    LAUNCH_NS = 3200000, /* Uptime when the JVM has set up its heap. */
    FIRST_JDK_WITH_ARCHIVE_IN_OLD = 21
};

/* The JVM puts the heap where references compress best: it ends at 4 GiB or at 32 GiB. */
static int64_t heap_address(const gclog_heap_config *config)
{
    static const int64_t lowest = 2 * GIB, uncompressed = INT64_C(0x7e0000000000);
    for (int64_t end = 4 * GIB; end <= 32 * GIB && config->compressed_references; end *= 8)
        if (end - config->heap_max_bytes >= lowest)
            return end - config->heap_max_bytes;
    return config->compressed_references ? 64 * GIB : uncompressed;
}

gclog_status gclog_heap_new(gclog_heap **out, const gclog_heap_config *config,
                            gclog_heap_listener listener, void *context, gclog_error *error)
{
    *out = NULL;
    gclog_heap_config resolved = *config;
    TRY(gclog_heap_config_resolve(&resolved, error));
    gclog_heap *heap = malloc(sizeof *heap);
    if (!heap)
        return FAIL_NO_MEMORY(error);
    *heap = (gclog_heap){
        .config = resolved,
        .collector = simulated_collector(resolved.collector)->heap,
        .listener = listener,
        .context = context,
        .random = resolved.seed,
        .address = heap_address(&resolved),
        .metaspace.threshold = resolved.metaspace_threshold_bytes,
        .thread_count = 1,
    };
    heap->now_ns = heap_noisy_ns(heap, LAUNCH_NS);
    if (!heap->collector->open(heap))
        heap->status = GCLOG_ENOMEM;
    else if (resolved.archived_objects && resolved.jdk >= FIRST_JDK_WITH_ARCHIVE_IN_OLD &&
             heap->collector->claim_old)
        heap_map_archive(heap);
    if (heap->status != GCLOG_OK) {
        gclog_heap_free(heap);
        return FAIL_NO_MEMORY(error);
    }
    heap_raise(heap, &(gclog_heap_event){.type = GCLOG_HEAP_STARTED, .duration_ns = heap->now_ns});
    *out = heap;
    return GCLOG_OK;
}

void gclog_heap_free(gclog_heap *heap)
{
    if (!heap)
        return;
    if (heap->policy)
        heap->collector->close(heap);
    for (size_t i = 0; i < heap->space_count; i++)
        free_objects(heap->spaces[i].first);
    for (size_t i = 0; i < heap->type_count; i++) {
        free(heap->types[i].name);
        free(heap->types[i].fields);
    }
    free(heap->spaces);
    free(heap->types);
    free(heap->census);
    free(heap->roots);
    free(heap->free_handles);
    free(heap->soft.handles);
    free(heap);
}

gclog_status gclog_heap_status(const gclog_heap *heap)
{
    return heap->status;
}

int64_t gclog_heap_uptime_ns(const gclog_heap *heap)
{
    return heap->now_ns;
}

void gclog_heap_run(gclog_heap *heap, int64_t ns)
{
    if (heap->collector->run && heap->status == GCLOG_OK)
        heap->collector->run(heap, ns);
    else
        heap->now_ns += ns;
}

void gclog_heap_system_gc(gclog_heap *heap)
{
    if (heap->config.explicit_gc_disabled || heap->status != GCLOG_OK)
        return;
    if (heap->collector->is_concurrent) {
        heap->collector->collect_fully(heap, GCLOG_CAUSE_SYSTEM_GC);
        return;
    }
    if (heap->config.explicit_gc_concurrent && heap->collector->start_marking) {
        heap_enter_safepoint(heap, GCLOG_FOR_MARKING);
        heap->collector->start_marking(heap, GCLOG_CAUSE_SYSTEM_GC);
    } else {
        heap_enter_safepoint(heap, GCLOG_FOR_FULL_COLLECTION);
        heap->collector->collect_fully(heap, GCLOG_CAUSE_SYSTEM_GC);
    }
    heap_leave_safepoint(heap);
}

void gclog_heap_exit(gclog_heap *heap)
{
    if (heap->collector->collects_at_exit && heap->status == GCLOG_OK && !heap->totals.exhausted)
        heap->collector->collect_fully(heap, GCLOG_CAUSE_EXIT);
    heap_raise(heap, &(gclog_heap_event){.type = GCLOG_HEAP_EXITED, .start_ns = heap->now_ns});
}

gclog_heap_outlook gclog_heap_look_ahead(const gclog_heap *heap)
{
    gclog_heap_outlook outlook = {
        .metaspace_room_bytes = metaspace_room(heap), .quiet_ns = INT64_MAX, .timer_ns = INT64_MAX};
    heap->collector->look_ahead(heap, &outlook);
    outlook.room_bytes += heap->tlabs[heap->thread].left.bytes;
    return outlook;
}

const gclog_heap_config *gclog_heap_resolved_config(const gclog_heap *heap)
{
    return &heap->config;
}

gclog_heap_state gclog_heap_measure(const gclog_heap *heap)
{
    gclog_heap_state state = {.heap.address = heap->address};
    heap->collector->measure(heap, &state);
    metaspace_measure(heap, &state);
    return state;
}

char gclog_heap_region_letter(const gclog_heap *heap, size_t region)
{
    static const char letters[ROLE_COUNT] = {' ', '.', 'E', 'S', 'O', 'H', 'H', 'A'};
    return letters[region < heap->space_count ? heap->spaces[region].role : ROLE_UNCOMMITTED];
}

const gclog_heap_totals *gclog_heap_running_totals(const gclog_heap *heap)
{
    return &heap->totals;
}
