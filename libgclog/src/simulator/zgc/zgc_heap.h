/*
 * Generational ZGC. The program allocates in pages, the director decides when to collect, and the
 * driver runs a cycle of each generation on the virtual clock, side by side with the program.
 */
#ifndef SIMULATOR_ZGC_ZGC_HEAP_H
#define SIMULATOR_ZGC_ZGC_HEAP_H

#include "simulator/heap/heap.h"
#include "simulator/zgc/zgc_sizes.h"

#include <sys/queue.h>

/* A level of usage, or a time, that is never reached. */
#define ZGC_NEVER INT64_MAX

enum {
    ZGC_OLD_AGE = GCLOG_MAX_AGE - 1,
    ZGC_WARMUPS = 3,
    ZGC_RATE_SAMPLES = 100
};

/*
 * What ZGC keeps beside a `struct space`. The small pages that the program fills in one step are a
 * single space, a *run*: its streams allocate at the same time, so their objects lie mingled, and
 * the cost of simulating them does not grow with the number of pages.
 */
struct zgc_page {
    struct space *space;
    LIST_ENTRY(zgc_page) link; /* In its generation. */
    gclog_page_type type;
    int age;
    int64_t bytes; /* The memory that it holds. A run gives up its empty pages. */
    gclog_tally live;
    bool marked; /* It was there when its generation's cycle began, and is not yet dealt with. */
};

/* A mean and a variance in which the latest value counts most. */
struct zgc_average {
    double mean, variance;
    bool begun;
};

enum zgc_phase {
    ZGC_IDLE,
    ZGC_MARK_START,
    ZGC_MARK,
    ZGC_MARK_END,
    ZGC_MARK_FREE,
    ZGC_NON_STRONG,
    ZGC_RESET,
    ZGC_SELECT,
    ZGC_REMAP,
    ZGC_RELOCATE_START,
    ZGC_RELOCATE,
    ZGC_REPORT
};

struct zgc_candidate {
    struct zgc_page *page;
    double density;
};

/* The pages that a cycle empties, in the order in which it does. */
struct zgc_relocation {
    struct zgc_candidate *set;
    size_t count, done, slice_end;
    gclog_tally live;
    struct space *targets[GCLOG_PAGE_LARGE][GCLOG_MAX_AGE];
};

struct zgc_generation {
    LIST_HEAD(, zgc_page) pages;
    int64_t used;

    /* Its latest cycle. */
    gclog_heap_cycle cycle;
    int64_t gc_id;
    int64_t marking_count;
    enum zgc_phase phase;
    bool waiting;          /* The old generation, for a young cycle to end. */
    int64_t left_ns;       /* Of the phase, or of the slice of relocation. */
    int64_t usual_workers; /* While it borrows more for remapping. */
    int64_t began_ns, phase_began_ns, ended_ns;
    int64_t parallel_ns, parallel_cpu_ns;
    gclog_tally live;
    int64_t freed, promoted, compacted;
    struct zgc_relocation relocation;

    /* What the director knows of earlier ones. */
    struct zgc_average serial_time, parallel_time, reclaimed;
    double last_workers;
    int64_t last_live_bytes, heap_used_after;
};

/* A minor or a major collection, from when it is asked for until it has ended. */
struct zgc_collection {
    gclog_cause cause; /* None if there is none. */
    bool running;
    int64_t young_workers, old_workers;
    int64_t gc_id, began_ns, used_before;
};

struct zgc_allocation_rate {
    int64_t unsampled_bytes, sampled_ns;
    size_t count;
    struct {
        double bytes, ns, rate;
    } samples[ZGC_RATE_SAMPLES];
    double window_bytes, window_ns;
    double mean, deviation, predicted; /* Bytes a nanosecond. */
};

/* The program waits for memory. */
struct zgc_stall {
    int64_t bytes; /* 0 if it does not. */
    int64_t began_ns;
    int64_t young_markings, old_markings; /* How many had begun by then. */
    bool hopeless;
};

struct zgc_heap {
    struct zgc_page *pages; /* One for each of the heap's spaces. */
    struct zgc_page **spare;
    size_t spare_count;
    int64_t medium_bytes; /* 0 in a heap too small for medium pages. */
    int64_t capacity, eden_bytes;
    int64_t uncommit_ns, recent_peak;
    struct space *allocating[GCLOG_PAGE_LARGE];
    int64_t run_began_ns;

    struct zgc_generation young, old;
    struct zgc_collection minor, major;
    gclog_cause awaited; /* Of the major collection that the program waits for. */
    struct zgc_stall stall;

    struct zgc_allocation_rate rate;
    int64_t warmups;
    int64_t young_markings_at_major;
    int64_t director_ns; /* When it next looks, unless the program takes a page before. */
};

static inline struct zgc_page *zgc_page_of(const gclog_heap *heap, const struct space *space)
{
    return &((struct zgc_heap *)heap->policy)->pages[space - heap->spaces];
}

static inline int64_t zgc_used(const struct zgc_heap *zgc)
{
    return zgc->young.used + zgc->old.used;
}

static inline int64_t zgc_free(const gclog_heap *heap)
{
    return heap->config.heap_max_bytes - zgc_used(heap->policy);
}

/* Of a small or a medium page. */
static inline int64_t zgc_page_bytes(const struct zgc_heap *zgc, gclog_page_type type)
{
    return type == GCLOG_PAGE_SMALL ? ZGC_GRANULE : zgc->medium_bytes;
}

static inline bool zgc_is_old(const struct zgc_generation *generation)
{
    return generation->cycle.scope == GCLOG_CYCLE_OLD;
}

/* zgc_pages.c */
bool zgc_create_pages(gclog_heap *heap);
/* The caller has seen to it that so much is free. */
struct space *zgc_new_page(gclog_heap *heap, gclog_page_type type, int age, int64_t bytes);
/* Takes memory for it, or gives some back. */
void zgc_resize_page(gclog_heap *heap, struct zgc_page *page, int64_t bytes);
void zgc_age_page(gclog_heap *heap, struct zgc_page *page, int age);
void zgc_free_page(gclog_heap *heap, struct zgc_page *page);
/* The program allocates no more in its present page of that type. */
void zgc_retire_page(gclog_heap *heap, gclog_page_type type);
void zgc_note_usage(struct zgc_heap *zgc);
void zgc_uncommit(gclog_heap *heap);

/* zgc_marking.c */
void zgc_mark(gclog_heap *heap, bool with_old);

/* zgc_selection.c: returns what it promoted without moving. */
gclog_tally zgc_select(gclog_heap *heap, struct zgc_generation *generation);
int zgc_next_age(const struct zgc_generation *generation, int age);

/* zgc_relocation.c */
/* Returns what lives in the pages that are next to be relocated. */
gclog_tally zgc_plan_slice(struct zgc_relocation *relocation);
void zgc_relocate_slice(gclog_heap *heap, struct zgc_generation *generation);

/* zgc_cycle.c */
void zgc_begin_cycle(gclog_heap *heap, struct zgc_generation *generation, gclog_cycle_scope scope,
                     const struct zgc_collection *collection);
/* Goes on until there is work to wait for, or to the end of the cycle. */
void zgc_proceed(gclog_heap *heap, struct zgc_generation *generation);
void zgc_work(gclog_heap *heap, struct zgc_generation *generation, int64_t ns);
void zgc_finish_work(gclog_heap *heap, struct zgc_generation *generation);
void zgc_set_workers(gclog_heap *heap, struct zgc_generation *generation, int64_t workers);
void zgc_adjust_workers(gclog_heap *heap, struct zgc_generation *generation, int64_t workers);

static inline bool zgc_is_working(const struct zgc_generation *generation)
{
    return generation->phase != ZGC_IDLE && !generation->waiting;
}

/* zgc_driver.c */
/* A request is dropped if there is a collection of that kind already. */
void zgc_request(struct zgc_collection *collection, gclog_cause cause, int64_t young_workers,
                 int64_t old_workers);
/* Lets the director look, and starts what it asks for. */
void zgc_direct(gclog_heap *heap);
int64_t zgc_quiet_ns(const gclog_heap *heap);
void zgc_run(gclog_heap *heap, int64_t ns);
void zgc_collect_young(gclog_heap *heap);
void zgc_collect_all(gclog_heap *heap, gclog_cause cause);
/* Stalls the program until so much is free. False if it never will be. */
bool zgc_await_memory(gclog_heap *heap, int64_t bytes);
void zgc_relieve_stall(gclog_heap *heap);

static inline bool zgc_stalls_for_old(const struct zgc_heap *zgc)
{
    return zgc->stall.bytes > 0 && zgc->young.marking_count > zgc->stall.young_markings &&
           zgc->old.marking_count == zgc->stall.old_markings;
}

/* zgc_director.c */
void zgc_decide(gclog_heap *heap);
/* How much more the heap may use before the director starts a collection. */
int64_t zgc_bytes_to_trigger(const gclog_heap *heap);

/* zgc_pacing.c */
struct zgc_pace {
    int64_t workers;     /* That a young cycle would need now. */
    int64_t start_bytes; /* The usage of the heap at which it must begin. */
};

struct zgc_workers {
    int64_t young, old;
};

void zgc_average_add(struct zgc_average *average, double value);
void zgc_sample_allocation(gclog_heap *heap);
/* What one worker may need for a cycle, with room for chance. */
double zgc_cycle_ns(const struct zgc_generation *generation);
/* Less what relocation needs to get going. */
int64_t zgc_usable_bytes(const gclog_heap *heap, int64_t capacity);
struct zgc_pace zgc_pace_for(const gclog_heap *heap, int64_t capacity, bool expect_spikes);
struct zgc_workers zgc_share_workers(const gclog_heap *heap, int64_t young, bool starts_major);

#endif
