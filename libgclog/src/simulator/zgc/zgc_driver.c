/*
 * Minor and major collections, and the program's waits for them. A minor one is a young cycle. A
 * major one is a young cycle and then an old one, beside which minor collections may run.
 */
#include "simulator/heap/heap_pauses.h"
#include "simulator/zgc/zgc_heap.h"

#define DIRECTOR_TICK_NS (10 * NS_PER_MS)

void zgc_request(struct zgc_collection *collection, gclog_cause cause, int64_t young_workers,
                 int64_t old_workers)
{
    if (collection->cause == GCLOG_CAUSE_NONE)
        *collection = (struct zgc_collection){
            .cause = cause, .young_workers = young_workers, .old_workers = old_workers};
}

static void request_urgently(const gclog_heap *heap, struct zgc_collection *collection,
                             gclog_cause cause)
{
    int64_t workers = heap->config.concurrent_workers;
    zgc_request(collection, cause, workers, workers);
}

static void end_stall(gclog_heap *heap)
{
    struct zgc_stall *stall = &((struct zgc_heap *)heap->policy)->stall;
    int64_t ns = heap->now_ns - stall->began_ns;
    stall->bytes = 0;
    heap->totals.stall_count++;
    heap->totals.stall_ns += ns;
    heap->totals.max_stall_ns = max_i64(heap->totals.max_stall_ns, ns);
    heap_raise(heap, &(gclog_heap_event){.type = GCLOG_HEAP_STALLED,
                                         .start_ns = stall->began_ns,
                                         .duration_ns = ns});
}

void zgc_relieve_stall(gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    if (zgc->stall.bytes > 0 && zgc->stall.bytes <= zgc_free(heap))
        end_stall(heap);
}

/* A stall first gets a young cycle that began after it, and then an old one. */
static void collect_for_stall(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    if (zgc->stall.bytes > 0)
        request_urgently(
            heap, zgc->young.marking_count > zgc->stall.young_markings ? &zgc->major : &zgc->minor,
            GCLOG_CAUSE_ALLOCATION_STALL);
}

static void raise_collection(gclog_heap *heap, const struct zgc_collection *collection,
                             gclog_heap_event_type type)
{
    const struct zgc_heap *zgc = heap->policy;
    bool major = collection == &zgc->major;
    gclog_heap_cycle whole = {.scope = major ? GCLOG_CYCLE_MAJOR : GCLOG_CYCLE_MINOR,
                              .cause = collection->cause,
                              .major = major,
                              .used_before = collection->used_before,
                              .used_after = zgc_used(zgc)};
    heap_raise(heap, &(gclog_heap_event){.type = type,
                                         .gc_id = collection->gc_id,
                                         .start_ns = collection->began_ns,
                                         .duration_ns = heap->now_ns - collection->began_ns,
                                         .cycle = &whole});
}

static void begin_collection(gclog_heap *heap, struct zgc_collection *collection)
{
    struct zgc_heap *zgc = heap->policy;
    gclog_cycle_scope first = GCLOG_CYCLE_YOUNG;
    collection->running = true;
    collection->gc_id = zgc->young.gc_id = heap->next_gc_id++;
    collection->began_ns = heap->now_ns;
    collection->used_before = zgc_used(zgc);
    raise_collection(heap, collection, GCLOG_HEAP_CYCLE_BEGAN);
    zgc_set_workers(heap, &zgc->young, collection->young_workers);
    if (collection == &zgc->major) {
        gclog_cause cause = collection->cause;
        bool last_resort = cause == GCLOG_CAUSE_ALLOCATION_STALL ||
                           cause == GCLOG_CAUSE_METADATA_LAST_RESORT || zgc_stalls_for_old(zgc);
        if (last_resort || cause == GCLOG_CAUSE_SYSTEM_GC)
            first = GCLOG_CYCLE_PROMOTE_ALL;
        zgc->old.cycle.last_resort = last_resort;
        zgc->old.gc_id = collection->gc_id;
        zgc_set_workers(heap, &zgc->old, collection->old_workers);
    }
    zgc_begin_cycle(heap, &zgc->young, first, collection);
}

static void end_collection(gclog_heap *heap, struct zgc_collection *collection)
{
    raise_collection(heap, collection, GCLOG_HEAP_CYCLE_ENDED);
    *collection = (struct zgc_collection){0};
}

static void end_major(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    if (zgc->awaited == zgc->major.cause)
        zgc->awaited = GCLOG_CAUSE_NONE;
    heap->totals.major_count++;
    metaspace_move_threshold(heap);
    soft_references_note_collection(heap, zgc_used(zgc));
    end_collection(heap, &zgc->major);
    if (zgc->stall.bytes > 0 && zgc->old.cycle.last_resort &&
        zgc->old.marking_count > zgc->stall.old_markings) {
        zgc->stall.hopeless = true;
        end_stall(heap);
    }
    request_urgently(heap, &zgc->major, zgc->awaited);
    collect_for_stall(heap);
    zgc->director_ns = min_i64(zgc->director_ns, round_up(heap->now_ns, DIRECTOR_TICK_NS));
}

/* Only one of a young cycle and the old generation's remapping can run at a time. */
static void start_what_waits(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    if (zgc->young.phase != ZGC_IDLE)
        return;
    if (zgc->old.waiting)
        zgc_proceed(heap, &zgc->old);
    if (zgc->major.running && zgc->old.phase == ZGC_IDLE)
        end_major(heap);
    if (zgc->major.cause != GCLOG_CAUSE_NONE && !zgc->major.running)
        begin_collection(heap, &zgc->major);
    else if (zgc->minor.cause != GCLOG_CAUSE_NONE && zgc->old.phase != ZGC_REMAP)
        begin_collection(heap, &zgc->minor);
}

void zgc_direct(gclog_heap *heap)
{
    zgc_decide(heap);
    start_what_waits(heap);
}

static void after_young_cycle(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    if (zgc->young.cycle.scope == GCLOG_CYCLE_PROMOTE_ALL) {
        zgc_begin_cycle(heap, &zgc->young, GCLOG_CYCLE_COLLECT_ROOTS, &zgc->major);
        return;
    }
    if (zgc->young.cycle.major) {
        zgc_begin_cycle(heap, &zgc->old, GCLOG_CYCLE_OLD, &zgc->major);
    } else {
        heap->totals.minor_count++;
        end_collection(heap, &zgc->minor);
    }
    collect_for_stall(heap);
    zgc->director_ns = heap->now_ns;
}

int64_t zgc_quiet_ns(const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    int64_t ns = max_i64(min_i64(zgc->director_ns, zgc->uncommit_ns) - heap->now_ns, 0);
    if (zgc_is_working(&zgc->young))
        ns = min_i64(ns, zgc->young.left_ns);
    return zgc_is_working(&zgc->old) ? min_i64(ns, zgc->old.left_ns) : ns;
}

static void pass_time(gclog_heap *heap, int64_t ns)
{
    struct zgc_heap *zgc = heap->policy;
    heap->now_ns += ns;
    if (zgc_is_working(&zgc->young))
        zgc_work(heap, &zgc->young, ns);
    if (zgc_is_working(&zgc->old))
        zgc_work(heap, &zgc->old, ns);
}

/* Returns the time that it waited for it. */
static int64_t take_next_step(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    int64_t ns = zgc_quiet_ns(heap);
    pass_time(heap, ns);
    if (zgc_is_working(&zgc->young) && zgc->young.left_ns == 0) {
        zgc_finish_work(heap, &zgc->young);
        if (zgc->young.phase == ZGC_IDLE)
            after_young_cycle(heap);
    } else if (zgc_is_working(&zgc->old) && zgc->old.left_ns == 0) {
        zgc_finish_work(heap, &zgc->old);
    } else if (zgc->uncommit_ns <= heap->now_ns) {
        zgc_uncommit(heap);
    } else {
        zgc_decide(heap);
    }
    start_what_waits(heap);
    return ns;
}

void zgc_run(gclog_heap *heap, int64_t ns)
{
    zgc_sample_allocation(heap);
    while (heap->status == GCLOG_OK && zgc_quiet_ns(heap) <= ns)
        ns -= take_next_step(heap);
    pass_time(heap, ns);
}

bool zgc_await_memory(gclog_heap *heap, int64_t bytes)
{
    struct zgc_heap *zgc = heap->policy;
    zgc_sample_allocation(heap);
    zgc->stall = (struct zgc_stall){bytes, heap->now_ns, zgc->young.marking_count,
                                    zgc->old.marking_count, false};
    collect_for_stall(heap);
    zgc_direct(heap);
    while (zgc->stall.bytes > 0 && heap->status == GCLOG_OK)
        take_next_step(heap);
    return !zgc->stall.hopeless && heap->status == GCLOG_OK;
}

void zgc_collect_young(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    int64_t before = heap->totals.minor_count;
    request_urgently(heap, &zgc->minor, GCLOG_CAUSE_ALLOCATION_RATE);
    start_what_waits(heap);
    while (heap->totals.minor_count == before && heap->status == GCLOG_OK)
        take_next_step(heap);
}

/* The program waits for it, unless metaspace has only reached its threshold. */
void zgc_collect_all(gclog_heap *heap, gclog_cause cause)
{
    struct zgc_heap *zgc = heap->policy;
    if (cause != GCLOG_CAUSE_METADATA)
        zgc->awaited = cause;
    request_urgently(heap, &zgc->major, cause);
    start_what_waits(heap);
    while (zgc->awaited != GCLOG_CAUSE_NONE && heap->status == GCLOG_OK)
        take_next_step(heap);
}
