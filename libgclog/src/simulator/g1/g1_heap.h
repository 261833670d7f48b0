/* The G1 collector: its regions, its policy, and its three kinds of collection. */
#ifndef SIMULATOR_G1_G1_HEAP_H
#define SIMULATOR_G1_G1_HEAP_H

#include "simulator/heap/evacuate.h"
#include "simulator/heap/heap.h"

enum {
    JDK_8 = 8,
    JDK_11 = 11,
    JDK_17 = 17,
    JDK_21 = 21,
    JDK_25 = 25
};

/* A decaying average that predicts on the high side. */
struct predictor {
    int64_t samples;
    double average;
    double variance;
};

struct region_list {
    struct space **items; /* With room for every region. */
    size_t count;
};

/* An old region that is worth evacuating. */
struct mixed_candidate {
    struct space *region;
    int64_t live;
};

enum g1_phase {
    G1_YOUNG_ONLY,
    G1_BEFORE_MIXED,
    G1_MIXED
};

struct g1_marking {
    const struct marking_action *action; /* The one under way; NULL between cycles. */
    int64_t left_ns;
    int64_t gc_id;
    int64_t began_ns[GCLOG_STEP_FREE_REGIONS + 1];
    bool undoing;
    bool scanning_roots;
    bool freed_regions;
    bool aborted;
    gclog_tally live;
    gclog_tally survivors;
    int64_t *garbage; /* In each region, when the cycle began. */
};

enum {
    G1_PAUSE_HISTORY = 10
};

/* The share of time that pauses take, by which the heap grows. */
struct g1_overhead {
    struct {
        int64_t end_ns, duration_ns;
    } pauses[G1_PAUSE_HISTORY]; /* A ring. */
    int64_t pause_count;
    double latest, recent; /* Of the last pause, and of those in the ring. */
    /* A window opens with a pause that is over the budget. */
    int64_t pauses_in_window, pauses_over_budget;
    double sum_over_budget;
};

struct g1_heap {
    int64_t region_bytes;
    size_t lowest_free, highest_free;    /* No free region lies outside these. */
    struct space *eden, *survivor, *old; /* The regions that are being filled, or NULL. */
    struct region_list young;
    struct region_list humongous;
    struct region_list scratch;
    struct region_list retained; /* Left by a failed evacuation, for the next pause. */
    gclog_humongous_object *examined;

    enum g1_phase phase;
    bool marking_wanted;
    struct g1_marking marking;
    struct mixed_candidate *candidates; /* The best is last. */
    size_t candidate_count;
    int64_t min_mixed_regions;

    int64_t young_desired;
    int64_t young_target;
    int64_t max_survivors;
    int64_t age_bytes[GCLOG_MAX_AGE];
    double eden_survival;
    struct predictor copy_ns_per_byte;

    struct predictor marking_ns;
    struct predictor old_bytes_per_ns;
    int64_t marking_began_ns;
    int64_t old_bytes_after_pause;
    int64_t last_pause_end_ns;

    struct g1_overhead overhead;
    int64_t last_collection_ns;
    int64_t idle_check_ns; /* When it is next asked whether a periodic collection is due. */
};

static inline int64_t g1_committed(const gclog_heap *heap)
{
    return (int64_t)heap->space_count - heap->spaces_in[ROLE_UNCOMMITTED];
}

static inline int64_t g1_obtainable(const gclog_heap *heap)
{
    return heap->spaces_in[ROLE_FREE] + heap->spaces_in[ROLE_UNCOMMITTED];
}

static inline void region_list_add(struct region_list *list, struct space *region)
{
    list->items[list->count++] = region;
}

/* g1_regions.c */
void g1_commit(gclog_heap *heap, int64_t regions);
void g1_uncommit(gclog_heap *heap, int64_t regions);
/* Young regions come from the top and old ones from the bottom. NULL if none is free. */
struct space *g1_take_region(gclog_heap *heap, enum space_role role);
/* The lowest run of regions that holds `size` bytes, committed if need be, or NULL. */
struct space *g1_take_humongous(gclog_heap *heap, int64_t size);
void g1_free_region(gclog_heap *heap, struct space *region);
/* Frees the humongous regions that hold no object. */
void g1_free_empty_humongous(gclog_heap *heap);
/* The survivor or old region to copy into, or NULL. */
struct space *g1_destination(gclog_heap *heap, enum space_role role, int64_t size, int64_t wanted);
/* The bytes of all regions that are not young. */
int64_t g1_old_bytes(const gclog_heap *heap);

/* g1_sizing.c */
/* Keeps between MinHeapFreeRatio and MaxHeapFreeRatio free. */
void g1_resize(gclog_heap *heap);
/* Judges by the pauses before this one, as the JVM does. */
void g1_grow_if_overworked(gclog_heap *heap);
/* Takes the time of a pause into account, and ends it. */
void g1_end_pause(gclog_heap *heap, gclog_collection *pause, int64_t gc_id);

/* g1_policy.c */
void g1_init_policy(gclog_heap *heap);
int64_t g1_workers(const gclog_heap *heap);
void g1_size_young(gclog_heap *heap);
/* JDK 17 collects early if taking more regions would leave too few to copy into. */
bool g1_should_prevent_failure(const gclog_heap *heap, int64_t regions);
bool g1_should_start_marking(const gclog_heap *heap, int64_t request_bytes);
void g1_learn_from_pause(gclog_heap *heap, const struct evacuation *evacuation);
void g1_note_first_mixed(gclog_heap *heap);
/* How many of the best candidates this mixed pause takes. */
size_t g1_count_mixed_regions(const gclog_heap *heap);

/* g1_candidates.c */
void g1_choose_candidates(gclog_heap *heap);
void g1_drop_candidates(gclog_heap *heap);

/* g1_young.c */
void g1_collect_young(gclog_heap *heap, gclog_cause cause);

/* g1_marking.c */
void g1_begin_cycle(gclog_heap *heap, bool undo);
void g1_mark_for(gclog_heap *heap, int64_t ns);
/* No pause may move the survivors while marking still has to scan them. */
void g1_await_root_scan(gclog_heap *heap);
void g1_end_aborted_cycle(gclog_heap *heap);

/* g1_full.c */
enum g1_full_kind {
    G1_FULL_ORDINARY,
    G1_FULL_UPGRADED,
    G1_FULL_MAXIMAL
};

void g1_collect_all(gclog_heap *heap, gclog_cause cause, enum g1_full_kind kind);

#endif
