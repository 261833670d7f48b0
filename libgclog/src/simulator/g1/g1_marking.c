/*
 * G1's concurrent cycle.
 *
 * G1 marks a snapshot: what was reachable when the cycle began, and all that came later, is live.
 * So the trace is made at once, at the start, and gives the very same answer; the phases then
 * take the time that the cost model gives them, and Remark and Cleanup act on what it found.
 */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

enum action_kind {
    BEGIN,
    END,
    WORK,
    REMARK,
    CLEANUP
};

struct marking_action {
    enum action_kind kind;
    gclog_concurrent_step step;
    int64_t first_jdk, last_jdk;
    /* Work takes these shares of marking's fixed cost, and of the cost of what it found. */
    double fixed_share, live_share, survivor_share;
};

#define SINCE(jdk) jdk, INT64_MAX

static const struct marking_action mark_cycle[] = {
    {BEGIN, GCLOG_STEP_MARK_CYCLE, SINCE(JDK_8), 0, 0, 0},
    {WORK, GCLOG_STEP_CLEAR_CLAIMS, JDK_11, JDK_17, 0.006, 0, 0},
    {WORK, GCLOG_STEP_SCAN_ROOTS, SINCE(JDK_8), 0.1, 0, 1},
    {BEGIN, GCLOG_STEP_MARK, SINCE(JDK_11), 0, 0, 0},
    {WORK, GCLOG_STEP_MARK_FROM_ROOTS, SINCE(JDK_8), 1, 1, 0},
    {WORK, GCLOG_STEP_PRECLEAN, SINCE(JDK_11), 0.02, 0, 0},
    {END, GCLOG_STEP_MARK, JDK_11, JDK_11, 0, 0, 0},
    {REMARK, GCLOG_STEP_MARK, SINCE(JDK_8), 0, 0, 0},
    {END, GCLOG_STEP_MARK, SINCE(JDK_17), 0, 0, 0},
    {WORK, GCLOG_STEP_REBUILD, SINCE(JDK_11), 0.3, 0.5, 0},
    {CLEANUP, GCLOG_STEP_MARK_CYCLE, SINCE(JDK_8), 0, 0, 0},
    {WORK, GCLOG_STEP_FREE_REGIONS, JDK_8, JDK_8, 0.006, 0, 0},
    {WORK, GCLOG_STEP_CLEAR_CLAIMS, SINCE(JDK_21), 0.006, 0, 0},
    {WORK, GCLOG_STEP_CLEAR_BITMAP, SINCE(JDK_8), 0.1, 0.03, 0},
    {END, GCLOG_STEP_MARK_CYCLE, SINCE(JDK_8), 0, 0, 0},
};

static const struct marking_action undo_cycle[] = {
    {BEGIN, GCLOG_STEP_UNDO_CYCLE, SINCE(JDK_17), 0, 0, 0},
    {WORK, GCLOG_STEP_CLEAR_CLAIMS, SINCE(JDK_21), 0.006, 0, 0},
    {WORK, GCLOG_STEP_CLEAR_BITMAP, SINCE(JDK_17), 0.3, 0, 0},
    {END, GCLOG_STEP_UNDO_CYCLE, SINCE(JDK_17), 0, 0, 0},
};

static void raise_step(gclog_heap *heap, gclog_heap_event_type type, gclog_concurrent_step step)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    if (type == GCLOG_HEAP_STEP_BEGAN)
        marking->began_ns[step] = heap->now_ns;
    heap_raise(heap, &(gclog_heap_event){.type = type,
                                         .gc_id = marking->gc_id,
                                         .start_ns = marking->began_ns[step],
                                         .duration_ns = heap->now_ns - marking->began_ns[step],
                                         .step = step});
}

static void take_snapshot(gclog_heap *heap)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    marking->live = heap_trace_clearing(heap, false);
    marking->survivors = (gclog_tally){0};
    heap_forget_if(heap, object_is_unreached);
    for (size_t i = 0; i < heap->space_count; i++) {
        struct space *region = &heap->spaces[i];
        space_sweep(heap, region);
        space_join_crowds(region);
        marking->garbage[i] = region->used - region->live;
        if (region->role == ROLE_SURVIVOR)
            for (const gclog_object *object = region->first; object; object = object->next)
                tally_add(&marking->survivors, object->count, object->size);
    }
}

static void free_dead_regions(gclog_heap *heap)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    int64_t free_before = heap->spaces_in[ROLE_FREE];
    g1_free_empty_humongous(heap);
    for (size_t i = 0; i < heap->space_count; i++) {
        struct space *region = &heap->spaces[i];
        if (region->role == ROLE_OLD && !region->first && !region->tracked)
            g1_free_region(heap, region);
    }
    marking->freed_regions = heap->spaces_in[ROLE_FREE] > free_before;
}

static void pause_cycle(gclog_heap *heap, bool remark)
{
    static const double remark_share = 1, freeing_share = 0.3, cleanup_share = 0.06;
    const struct g1_heap *g1 = heap->policy;
    gclog_collection pause;
    heap_enter_safepoint(heap, remark ? GCLOG_FOR_REMARK : GCLOG_FOR_CLEANUP);
    heap_begin_pause(heap, &pause, remark ? GCLOG_PAUSE_REMARK : GCLOG_PAUSE_CLEANUP,
                     GCLOG_CAUSE_NONE);
    bool frees = heap->config.jdk == JDK_8 ? !remark : remark;
    if (frees)
        free_dead_regions(heap);
    if (remark && heap->config.jdk > JDK_11)
        g1_resize(heap);
    if (!remark)
        g1_choose_candidates(heap);
    pause.workers = g1_workers(heap);
    heap_charge_brief(heap, &pause,
                      remark  ? remark_share
                      : frees ? freeing_share
                              : cleanup_share,
                      g1_committed(heap));
    g1_end_pause(heap, &pause, g1->marking.gc_id);
    heap_leave_safepoint(heap);
}

static int64_t work_ns(gclog_heap *heap, const struct g1_marking *marking)
{
    const gclog_cost *cost = &heap->config.costs.marking;
    int64_t workers = heap->config.concurrent_workers;
    const struct marking_action *action = marking->action;
    return heap_noisy_ns(heap, action->fixed_share * cost->fixed_ns +
                                   action->live_share * cost_of_work(cost, marking->live, workers) +
                                   action->survivor_share *
                                       cost_of_work(cost, marking->survivors, workers));
}

/* Goes on with the cycle until some work has to be waited for, or to its end. */
static void proceed(gclog_heap *heap)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    for (;; marking->action++) {
        const struct marking_action *action = marking->action;
        if (heap->config.jdk < action->first_jdk || heap->config.jdk > action->last_jdk ||
            (action->step == GCLOG_STEP_FREE_REGIONS && !marking->freed_regions))
            continue;
        if (action->kind == REMARK || action->kind == CLEANUP)
            pause_cycle(heap, action->kind == REMARK);
        else
            raise_step(heap, action->kind == END ? GCLOG_HEAP_STEP_ENDED : GCLOG_HEAP_STEP_BEGAN,
                       action->step);
        if (action->kind == WORK) {
            marking->left_ns = work_ns(heap, marking);
            return;
        }
        if (action->kind == END && action->step != GCLOG_STEP_MARK) {
            marking->action = NULL;
            return;
        }
    }
}

void g1_begin_cycle(gclog_heap *heap, bool undo)
{
    struct g1_heap *g1 = heap->policy;
    g1->marking.gc_id = heap->next_gc_id++;
    g1->marking.action = undo ? undo_cycle : mark_cycle;
    g1->marking.undoing = undo;
    g1->marking.scanning_roots = !undo;
    g1->marking_began_ns = heap->now_ns;
    if (!undo)
        take_snapshot(heap);
    proceed(heap);
}

static void finish_work(gclog_heap *heap)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    heap->now_ns += marking->left_ns;
    marking->scanning_roots &= marking->action->step != GCLOG_STEP_SCAN_ROOTS;
    raise_step(heap, GCLOG_HEAP_STEP_ENDED, marking->action++->step);
    proceed(heap);
}

void g1_mark_for(gclog_heap *heap, int64_t ns)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    while (marking->action && marking->left_ns <= ns) {
        ns -= marking->left_ns;
        finish_work(heap);
    }
    if (marking->action)
        marking->left_ns -= ns;
    heap->now_ns += ns;
}

void g1_await_root_scan(gclog_heap *heap)
{
    const struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    while (marking->scanning_roots)
        finish_work(heap);
}

void g1_end_aborted_cycle(gclog_heap *heap)
{
    struct g1_marking *marking = &((struct g1_heap *)heap->policy)->marking;
    if (!marking->aborted)
        return;
    if (heap->config.jdk > JDK_8)
        raise_step(heap, GCLOG_HEAP_STEP_ENDED, marking->action->step);
    if (marking->undoing) {
        raise_step(heap, GCLOG_HEAP_STEP_ENDED, GCLOG_STEP_UNDO_CYCLE);
    } else {
        raise_step(heap, GCLOG_HEAP_MARKING_ABORTED, GCLOG_STEP_MARK_CYCLE);
        raise_step(heap, GCLOG_HEAP_STEP_ENDED, GCLOG_STEP_MARK_CYCLE);
    }
    marking->aborted = false;
    marking->action = NULL;
}
