/*
 * ZGC's pages, and the memory behind them. It has many times as many addresses as memory, so any
 * free memory serves any page, and only the amount is kept.
 */
#include "simulator/heap/heap_pauses.h"
#include "simulator/zgc/zgc_heap.h"

#include <stdlib.h>

/* Each space has addresses of its own, enough for the largest array. */
#define ADDRESSES_PER_SPACE (64 * GIB)

static bool uncommits(const gclog_heap_config *config)
{
    return config->uncommit && config->heap_min_bytes < config->heap_max_bytes;
}

static void postpone_uncommit(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    bool due = uncommits(&heap->config) && zgc->capacity > heap->config.heap_min_bytes;
    zgc->uncommit_ns =
        due ? heap->now_ns + max_i64(heap->config.uncommit_delay_s, 1) * NS_PER_S : INT64_MAX;
    zgc->recent_peak = zgc_used(zgc);
}

bool zgc_create_pages(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    /* One more, for a page that has given up its memory and is being relocated. */
    size_t most = (size_t)(heap->config.heap_max_bytes / ZGC_GRANULE) + 1;
    zgc->capacity = heap->config.heap_initial_bytes;
    zgc->medium_bytes = zgc_medium_page_bytes(heap->config.heap_max_bytes);
    postpone_uncommit(heap);
    /* The heap counts only the spaces that have been used, as a trace visits each. */
    heap->spaces = calloc(most, sizeof *heap->spaces);
    zgc->pages = calloc(most, sizeof *zgc->pages);
    zgc->spare = calloc(most, sizeof(struct zgc_page *));
    zgc->young.relocation.set = calloc(most, sizeof(struct zgc_candidate));
    zgc->old.relocation.set = calloc(most, sizeof(struct zgc_candidate));
    return heap->spaces && zgc->pages && zgc->spare && zgc->young.relocation.set &&
           zgc->old.relocation.set;
}

static struct zgc_generation *generation_of(struct zgc_heap *zgc, int age)
{
    return age == ZGC_OLD_AGE ? &zgc->old : &zgc->young;
}

static void count_bytes(struct zgc_heap *zgc, int age, int64_t bytes)
{
    generation_of(zgc, age)->used += bytes;
    if (age == 0)
        zgc->eden_bytes += bytes;
}

void zgc_note_usage(struct zgc_heap *zgc)
{
    gclog_heap_cycle *cycles[] = {&zgc->young.cycle, &zgc->old.cycle};
    int64_t used = zgc_used(zgc);
    zgc->recent_peak = max_i64(zgc->recent_peak, used);
    for (size_t i = 0; i < COUNT_OF(cycles); i++) {
        cycles[i]->used_high = max_i64(cycles[i]->used_high, used);
        cycles[i]->used_low = min_i64(cycles[i]->used_low, used);
    }
}

void zgc_resize_page(gclog_heap *heap, struct zgc_page *page, int64_t bytes)
{
    struct zgc_heap *zgc = heap->policy;
    count_bytes(zgc, page->age, bytes - page->bytes);
    page->bytes = bytes;
    page->space->capacity = max_i64(page->space->capacity, bytes);
    if (zgc_used(zgc) > zgc->capacity) {
        zgc->capacity = zgc_used(zgc);
        postpone_uncommit(heap);
    }
}

static void enter_generation(gclog_heap *heap, struct zgc_page *page, int age)
{
    page->age = age;
    count_bytes(heap->policy, age, page->bytes);
    LIST_INSERT_HEAD(&generation_of(heap->policy, age)->pages, page, link);
    space_set_role(heap, page->space,
                   age == 0            ? ROLE_EDEN
                   : age < ZGC_OLD_AGE ? ROLE_SURVIVOR
                                       : ROLE_OLD);
}

static void leave_generation(gclog_heap *heap, struct zgc_page *page)
{
    count_bytes(heap->policy, page->age, -page->bytes);
    LIST_REMOVE(page, link);
}

void zgc_age_page(gclog_heap *heap, struct zgc_page *page, int age)
{
    leave_generation(heap, page);
    enter_generation(heap, page, age);
}

static struct space *unused_space(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    if (zgc->spare_count > 0)
        return zgc->spare[--zgc->spare_count]->space;
    struct space *space = &heap->spaces[heap->space_count];
    space->address = heap->address + (int64_t)heap->space_count++ * ADDRESSES_PER_SPACE;
    heap->spaces_in[space->role]++;
    return space;
}

struct space *zgc_new_page(gclog_heap *heap, gclog_page_type type, int age, int64_t bytes)
{
    struct space *space = unused_space(heap);
    struct zgc_page *page = zgc_page_of(heap, space);
    *page = (struct zgc_page){.space = space, .type = type};
    space->capacity = 0;
    enter_generation(heap, page, age);
    zgc_resize_page(heap, page, bytes);
    return space;
}

void zgc_free_page(gclog_heap *heap, struct zgc_page *page)
{
    struct zgc_heap *zgc = heap->policy;
    leave_generation(heap, page);
    space_empty(heap, page->space);
    space_set_role(heap, page->space, ROLE_FREE);
    zgc->spare[zgc->spare_count++] = page;
}

void zgc_retire_page(gclog_heap *heap, gclog_page_type type)
{
    struct space **page = &((struct zgc_heap *)heap->policy)->allocating[type];
    if (*page)
        heap->totals.consumed_bytes += space_free(*page);
    *page = NULL;
}

/* What no page has needed for a whole delay goes back to the operating system. */
void zgc_uncommit(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    int64_t idle = zgc->capacity - max_i64(zgc->recent_peak, heap->config.heap_min_bytes);
    zgc->capacity -= idle;
    postpone_uncommit(heap);
    if (idle > 0)
        heap_raise(heap, &(gclog_heap_event){.type = GCLOG_HEAP_UNCOMMITTED,
                                             .start_ns = heap->now_ns,
                                             .uncommitted_bytes = idle});
}
