/* After marking: empty pages are freed, sparse ones are chosen for relocation, and the rest age. */
#include "simulator/heap/trace.h"
#include "simulator/zgc/zgc_heap.h"

#include <stdlib.h>

enum {
    /* What survives in a run was made in bursts of at least this size, each within a page. */
    CLUMP_BYTES = 32 * 1024,
    /* A page's forwarding table has a power of two of these, and is at most half full. */
    FORWARDING_ENTRY_BYTES = 8
};

static int64_t pages_in(const struct zgc_page *page)
{
    return page->type == GCLOG_PAGE_SMALL ? page->bytes / ZGC_GRANULE : 1;
}

/* What a page is sure to hold, in whatever order objects come. */
static int64_t sure_bytes(int64_t page_bytes)
{
    return page_bytes - page_bytes / ZGC_OBJECTS_PER_PAGE;
}

static gclog_page_counts *counts_of(struct zgc_generation *generation, const struct zgc_page *page)
{
    return &generation->cycle.pages[page->age][page->type];
}

static void free_empty_pages(gclog_heap *heap, struct zgc_generation *generation,
                             struct zgc_page *page)
{
    gclog_page_counts *counts = counts_of(generation, page);
    int64_t pages = pages_in(page);
    int64_t clumps = min_i64(page->live.objects, divide_up(page->live.bytes, CLUMP_BYTES));
    int64_t empty_bytes = max_i64(pages - clumps, 0) * (page->bytes / pages);
    counts->candidates += pages;
    counts->bytes += page->bytes;
    counts->live_bytes += page->live.bytes;
    counts->empty_bytes += empty_bytes;
    generation->freed += empty_bytes;
    if (clumps == 0)
        zgc_free_page(heap, page);
    else
        zgc_resize_page(heap, page, page->bytes - empty_bytes);
}

/* The share of garbage with which a page may be left alone. */
static double tolerated_garbage(const gclog_heap *heap, const struct zgc_generation *generation)
{
    return (zgc_is_old(generation) ? heap->config.old_fragmentation_percent
                                   : heap->config.young_fragmentation_percent) /
           100;
}

static int sparsest_first(const void *left, const void *right)
{
    const struct zgc_candidate *a = left, *b = right;
    if (a->density != b->density)
        return a->density < b->density ? -1 : 1;
    return (a->page > b->page) - (a->page < b->page);
}

static size_t list_sparse_pages(gclog_heap *heap, const struct zgc_generation *generation,
                                gclog_page_type type, struct zgc_candidate *list)
{
    size_t count = 0;
    for (struct zgc_page *page = LIST_FIRST(&generation->pages); page;
         page = LIST_NEXT(page, link)) {
        if (!page->marked || page->type != type)
            continue;
        double density = (double)page->live.bytes / (double)page->bytes;
        /* A run must fit in its own memory again, as there may be no other. */
        bool fits = pages_in(page) == 1 || page->live.bytes <= sure_bytes(page->bytes);
        if (fits && 1 - density > tolerated_garbage(heap, generation))
            list[count++] = (struct zgc_candidate){page, density};
    }
    qsort(list, count, sizeof *list, sparsest_first);
    return count;
}

/* The set grows by the next pages whenever emptying them gains enough of their number. */
static size_t count_worthwhile(const gclog_heap *heap, const struct zgc_generation *generation,
                               const struct zgc_candidate *list, size_t count)
{
    size_t taken = 0;
    int64_t live = 0, further_sources = 0, targets_of_taken = 0;
    for (size_t i = 0; i < count; i++) {
        const struct zgc_page *page = list[i].page;
        live += page->live.bytes;
        further_sources += pages_in(page);
        int64_t targets = divide_up(live, sure_bytes(zgc_page_bytes(heap->policy, page->type)));
        int64_t gained = further_sources - (targets - targets_of_taken);
        if ((double)gained > tolerated_garbage(heap, generation) * (double)further_sources) {
            taken = i + 1;
            targets_of_taken = targets;
            further_sources = 0;
        }
    }
    return taken;
}

static void select_pages(gclog_heap *heap, struct zgc_generation *generation, gclog_page_type type)
{
    struct zgc_relocation *relocation = &generation->relocation;
    struct zgc_candidate *list = relocation->set + relocation->count;
    size_t count = list_sparse_pages(heap, generation, type, list);
    count = count_worthwhile(heap, generation, list, count);
    relocation->count += count;
    for (size_t i = 0; i < count; i++) {
        struct zgc_page *page = list[i].page;
        int64_t pages = pages_in(page), entries = 2 * divide_up(page->live.objects, pages);
        page->marked = false;
        counts_of(generation, page)->selected += pages;
        counts_of(generation, page)->relocated_bytes += page->live.bytes;
        generation->cycle.forwarding_bytes +=
            pages * power_of_two_below(2 * entries - 1) * FORWARDING_ENTRY_BYTES;
        tally_merge(&relocation->live, page->live);
    }
}

/*
 * Objects stay young the longer, the faster they die from one age to the next and the less of the
 * heap they take. The second counts for less while the program allocates nearly as much during a
 * cycle as that finds dead.
 */
static int64_t tenuring_threshold(const gclog_heap *heap, const gclog_heap_cycle *cycle)
{
    if (cycle->scope == GCLOG_CYCLE_PROMOTE_ALL || cycle->live_bytes == 0)
        return 0;
    double survival_sum = 0, survival_count = 0, younger = 0;
    int64_t ages_in_use = 0;
    for (int age = 0; age < ZGC_OLD_AGE; age++) {
        double live = 0;
        for (size_t type = 0; type < GCLOG_PAGE_TYPES; type++)
            live += (double)cycle->pages[age][type].live_bytes;
        if (live > 0 && younger > 0) {
            survival_sum += live / younger;
            survival_count++;
        }
        ages_in_use = live > 0 ? age + 1 : ages_in_use;
        younger = live;
    }
    double mortality = survival_count > 0 ? survival_count / survival_sum : 1;
    double garbage =
        (double)(cycle->moments[GCLOG_AT_MARK_START].generation_used - cycle->live_bytes);
    double pressure = (double)cycle->moments[GCLOG_AT_MARK_END].allocated / (garbage + 1);
    double smallness = fmax((double)heap->config.soft_max_bytes / (double)cycle->live_bytes, 1);
    double ages = mortality * log(smallness) / log(fmax(16 * fmin(pressure, 1), 2));
    return min_i64(max_i64(llround(fmin(ages, ZGC_OLD_AGE)), 1),
                   min_i64(ages_in_use, heap->config.max_tenuring_threshold));
}

int zgc_next_age(const struct zgc_generation *generation, int age)
{
    return zgc_is_old(generation) || age >= generation->cycle.tenuring_threshold ? ZGC_OLD_AGE
                                                                                 : age + 1;
}

static void age_in_place(gclog_heap *heap, struct zgc_generation *young, struct zgc_page *page,
                         gclog_tally *promoted)
{
    zgc_age_page(heap, page, zgc_next_age(young, page->age));
    for (gclog_object *object = page->space->first; object; object = object->next) {
        object_set_age(object, page->age);
        heap_remember_if_needed(heap, object);
    }
    if (page->age == ZGC_OLD_AGE) {
        young->freed += page->bytes;
        young->promoted += page->live.bytes;
        tally_merge(promoted, page->live);
    }
}

gclog_tally zgc_select(gclog_heap *heap, struct zgc_generation *generation)
{
    generation->relocation = (struct zgc_relocation){.set = generation->relocation.set};
    generation->cycle.live_bytes = generation->last_live_bytes = generation->live.bytes;
    for (struct zgc_page *page = LIST_FIRST(&generation->pages), *next; page; page = next) {
        next = LIST_NEXT(page, link);
        if (page->marked)
            free_empty_pages(heap, generation, page);
    }
    select_pages(heap, generation, GCLOG_PAGE_MEDIUM);
    select_pages(heap, generation, GCLOG_PAGE_SMALL);
    if (!zgc_is_old(generation))
        generation->cycle.tenuring_threshold = tenuring_threshold(heap, &generation->cycle);

    gclog_tally promoted = {0};
    for (struct zgc_page *page = LIST_FIRST(&generation->pages), *next; page; page = next) {
        next = LIST_NEXT(page, link);
        if (page->marked && !zgc_is_old(generation))
            age_in_place(heap, generation, page, &promoted);
        page->marked = false;
    }
    zgc_note_usage(heap->policy);
    return promoted;
}
