/* ZGC as the heap sees it: setting up, and finding a page for an allocation. */
#include "simulator/zgc/zgc_heap.h"
#include "simulator/heap/ergonomics.h"

#include <stdlib.h>

enum {
    GUESSED_SOFT_MAX_PERCENT = 90,
    CONCURRENT_CPU_PERCENT = 25,
    PARALLEL_CPU_PERCENT = 60,
    /* A page for each worker must not take more of the heap. */
    WORKER_HEAP_PERCENT = 2,
    /* A run ends once it has so many, which keeps it within its addresses. */
    MAX_RUN_PAGES = 4096
};

static const int64_t largest_heap = 16 * KIB * GIB;

static int64_t default_workers(const gclog_heap_config *config, int64_t cpu_percent)
{
    return clamp_i64(percent_of(config->heap_max_bytes, WORKER_HEAP_PERCENT) / ZGC_GRANULE, 1,
                     divide_up(config->cpus * cpu_percent, 100));
}

static void zgc_choose_defaults(gclog_heap_config *config, bool heap_guessed)
{
    if (config->soft_max_bytes == 0 && heap_guessed)
        config->soft_max_bytes = percent_of(config->heap_max_bytes, GUESSED_SOFT_MAX_PERCENT);
    if (config->parallel_workers == 0)
        config->parallel_workers = default_workers(config, PARALLEL_CPU_PERCENT);
    if (config->concurrent_workers == 0)
        config->concurrent_workers = default_workers(config, CONCURRENT_CPU_PERCENT);
}

/* Each age has pages of its own, partly filled, and together they must stay a small share. */
static int64_t affordable_ages(const gclog_heap_config *config)
{
    int64_t bytes_per_age =
        config->concurrent_workers * ZGC_GRANULE + zgc_medium_page_bytes(config->heap_max_bytes);
    double share = (double)config->heap_max_bytes * config->young_fragmentation_percent / 100;
    return min_i64((int64_t)ceil(share / (double)bytes_per_age), ZGC_OLD_AGE);
}

static gclog_status zgc_resolve(gclog_heap_config *config, gclog_error *error)
{
    if (config->jdk < ZGC_FIRST_JDK)
        return FAIL(error, GCLOG_EARGUMENT,
                    "only generational ZGC is simulated, which JDK %lld lacks: take JDK 21 or 25, "
                    "with --jdk",
                    (long long)config->jdk);
    if (!config->generational)
        return FAIL(error, GCLOG_EARGUMENT,
                    "only generational ZGC is simulated: on JDK %lld, add -XX:+ZGenerational",
                    (long long)config->jdk);
    if (config->heap_max_bytes > largest_heap)
        return FAIL(error, GCLOG_EARGUMENT, "ZGC's heap is at most 16t");
    align_heap(config, ZGC_GRANULE);
    if (config->soft_max_bytes > config->heap_max_bytes)
        return FAIL(error, GCLOG_EARGUMENT,
                    "SoftMaxHeapSize is above the maximum heap size (-Xmx)");
    if (config->soft_max_bytes == 0)
        config->soft_max_bytes = config->heap_max_bytes;
    if (config->max_tenuring_threshold >= ZGC_OLD_AGE)
        config->max_tenuring_threshold = affordable_ages(config);
    config->compressed_references = false;
    return GCLOG_OK;
}

static bool zgc_open(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy = calloc(1, sizeof *zgc);
    if (!zgc)
        return false;
    zgc->young.cycle.scope = GCLOG_CYCLE_YOUNG;
    zgc->old.cycle.scope = GCLOG_CYCLE_OLD;
    return zgc_create_pages(heap);
}

static void zgc_close(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    free(zgc->pages);
    free(zgc->spare);
    free(zgc->young.relocation.set);
    free(zgc->old.relocation.set);
    free(zgc);
}

static gclog_page_type page_type_for(const struct zgc_heap *zgc, int64_t size)
{
    if (size <= ZGC_GRANULE / ZGC_OBJECTS_PER_PAGE)
        return GCLOG_PAGE_SMALL;
    return size <= zgc->medium_bytes / ZGC_OBJECTS_PER_PAGE ? GCLOG_PAGE_MEDIUM : GCLOG_PAGE_LARGE;
}

/* How many small pages the program can take, the last of which may start a collection. */
static int64_t pages_to_trigger(const gclog_heap *heap)
{
    return divide_up(clamp_i64(zgc_bytes_to_trigger(heap), 1, zgc_free(heap) + 1), ZGC_GRANULE);
}

/* Returns the space, and in `bytes` the memory that it has gained. */
static struct space *take_small_pages(gclog_heap *heap, const struct allocation_request *request,
                                      int64_t *bytes)
{
    struct zgc_heap *zgc = heap->policy;
    struct space *run = zgc->allocating[GCLOG_PAGE_SMALL];
    int64_t filling = round_down(ZGC_GRANULE, request->size);
    int64_t pages = min_i64(divide_up(request->wanted, filling), MAX_RUN_PAGES);
    if (pages > 1)
        pages = min_i64(pages, min_i64(pages_to_trigger(heap), zgc_free(heap) / ZGC_GRANULE));
    *bytes = pages * ZGC_GRANULE;
    /* No object reaches over the end of a page. */
    int64_t waste = (pages - 1) * (ZGC_GRANULE - filling);
    if (run && zgc->run_began_ns == heap->now_ns && run->capacity < MAX_RUN_PAGES * ZGC_GRANULE) {
        waste += space_free(run);
        zgc_resize_page(heap, zgc_page_of(heap, run), run->capacity + *bytes);
    } else {
        zgc_retire_page(heap, GCLOG_PAGE_SMALL);
        run = zgc_new_page(heap, GCLOG_PAGE_SMALL, 0, *bytes);
        zgc->run_began_ns = heap->now_ns;
    }
    space_bump(heap, run, waste);
    heap->totals.consumed_bytes += waste;
    return zgc->allocating[GCLOG_PAGE_SMALL] = run;
}

static struct space *take_pages(gclog_heap *heap, const struct allocation_request *request,
                                gclog_page_type type, int64_t bytes)
{
    struct zgc_heap *zgc = heap->policy;
    struct space *space;
    if (type == GCLOG_PAGE_SMALL) {
        space = take_small_pages(heap, request, &bytes);
    } else if (type == GCLOG_PAGE_MEDIUM) {
        zgc_retire_page(heap, type);
        space = zgc->allocating[type] = zgc_new_page(heap, type, 0, bytes);
    } else {
        space = zgc_new_page(heap, type, 0, bytes);
        space->capacity = request->size;
        heap->totals.consumed_bytes += bytes - request->size;
    }
    zgc_note_usage(zgc);
    zgc->rate.unsampled_bytes += bytes;
    /* Not before the caller has put its object there. */
    zgc->director_ns = heap->now_ns;
    return space;
}

static bool zgc_claim(gclog_heap *heap, const struct allocation_request *request,
                      struct allocation_grant *grant)
{
    struct zgc_heap *zgc = heap->policy;
    gclog_page_type type = page_type_for(zgc, request->size);
    bool shared = type != GCLOG_PAGE_LARGE;
    if (shared && zgc->allocating[type] && space_grant(heap, zgc->allocating[type], request, grant))
        return true;
    int64_t bytes = shared ? zgc_page_bytes(zgc, type) : round_up(request->size, ZGC_GRANULE);
    zgc_direct(heap);
    if (zgc_free(heap) < bytes && !zgc_await_memory(heap, bytes))
        return false;
    return space_grant(heap, take_pages(heap, request, type, bytes), request, grant);
}

static void zgc_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    const struct zgc_heap *zgc = heap->policy;
    state->heap.used = zgc_used(zgc);
    state->heap.capacity = zgc->capacity;
    state->eden.used = state->eden.capacity = zgc->eden_bytes;
    state->survivor.used = state->survivor.capacity = zgc->young.used - zgc->eden_bytes;
    state->old.used = state->old.capacity = zgc->old.used;
}

static void zgc_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    const struct zgc_heap *zgc = heap->policy;
    const struct space *run = zgc->allocating[GCLOG_PAGE_SMALL];
    outlook->room_bytes = (pages_to_trigger(heap) - 1) * ZGC_GRANULE + (run ? space_free(run) : 0);
    outlook->eden_bytes = max_i64(zgc_free(heap) + zgc->eden_bytes, ZGC_GRANULE);
    outlook->large_bytes = ZGC_GRANULE / ZGC_OBJECTS_PER_PAGE;
    /* Whatever step it takes next, a collection may follow. */
    outlook->quiet_ns = outlook->timer_ns = zgc_quiet_ns(heap);
}

const struct heap_policy zgc_policy = {
    .choose_defaults = zgc_choose_defaults,
    .resolve = zgc_resolve,
    .open = zgc_open,
    .close = zgc_close,
    .claim = zgc_claim,
    .collect_some = zgc_collect_young,
    .collect_fully = zgc_collect_all,
    .measure = zgc_measure,
    .look_ahead = zgc_look_ahead,
    .run = zgc_run,
    .is_jvm = true,
    .is_concurrent = true,
};
