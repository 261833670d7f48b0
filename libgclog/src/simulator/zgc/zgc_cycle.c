/* The cycle of one generation: its pauses, its concurrent phases, and what each of them costs. */
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/zgc/zgc_heap.h"

#include <string.h>

enum {
    LEAST_WORK_NS = 200
};

/* Work beside the program varies so many times as much as a pause, and the director feels that. */
#define CONCURRENT_NOISE 2.4

/* A phase costs multiples of the three parts of marking's cost. */
static const struct zgc_phase_cost {
    gclog_concurrent_step step;
    bool parallel;
    bool only_old;
    double fixed_before_25, fixed; /* JDK 21 walks its whole page table in some. */
    double per_object, per_kib;
} phases[] = {
    [ZGC_MARK] = {GCLOG_STEP_MARK, true, false, 0.8, 0.8, 1.1, 9},
    [ZGC_MARK_FREE] = {GCLOG_STEP_MARK_FREE, false, false, 0.0004, 0.0004, 0, 0},
    [ZGC_NON_STRONG] = {GCLOG_STEP_NON_STRONG, true, true, 0.8, 0.8, 0, 0},
    [ZGC_RESET] = {GCLOG_STEP_RESET_RELOCATION_SET, false, false, 0.001, 0.001, 0, 0},
    [ZGC_SELECT] = {GCLOG_STEP_SELECT_RELOCATION_SET, false, false, 1.6, 0.05, 0.2, 2},
    [ZGC_REMAP] = {GCLOG_STEP_REMAP, true, true, 9, 0.5, 0, 0},
    [ZGC_RELOCATE] = {GCLOG_STEP_RELOCATE, true, false, 0.02, 0.02, 1.25, 18},
};

static void raise_cycle(gclog_heap *heap, const struct zgc_generation *generation,
                        gclog_heap_event_type type, int64_t start_ns)
{
    heap_raise(heap, &(gclog_heap_event){.type = type,
                                         .gc_id = generation->gc_id,
                                         .start_ns = start_ns,
                                         .duration_ns = heap->now_ns - start_ns,
                                         .cycle = &generation->cycle});
}

void zgc_set_workers(gclog_heap *heap, struct zgc_generation *generation, int64_t workers)
{
    generation->cycle.workers = workers;
    raise_cycle(heap, generation, GCLOG_HEAP_WORKERS_SET, heap->now_ns);
}

/* Only marking and relocation can change their workers as they go. */
void zgc_adjust_workers(gclog_heap *heap, struct zgc_generation *generation, int64_t workers)
{
    gclog_heap_cycle *cycle = &generation->cycle;
    if (workers == cycle->workers ||
        (generation->phase != ZGC_MARK && generation->phase != ZGC_RELOCATE))
        return;
    generation->left_ns = (int64_t)ceil(
        (double)generation->left_ns * speed_of_workers(cycle->workers) / speed_of_workers(workers));
    cycle->former_workers = cycle->workers;
    zgc_set_workers(heap, generation, workers);
    cycle->former_workers = 0;
}

static void note_moment(const struct zgc_heap *zgc, struct zgc_generation *generation,
                        gclog_cycle_point point)
{
    gclog_cycle_moment *moments = generation->cycle.moments;
    int64_t used_before =
        point == GCLOG_AT_MARK_START ? generation->used : moments->generation_used;
    moments[point] = (gclog_cycle_moment){
        .capacity = zgc->capacity,
        .used = zgc_used(zgc),
        .generation_used = generation->used,
        .allocated = generation->used - used_before + generation->freed - generation->compacted,
        .reclaimed = generation->freed - generation->compacted - generation->promoted,
        .promoted = generation->promoted,
        .compacted = generation->compacted,
        .stalled = zgc->stall.bytes > 0,
    };
}

static void open_books(const struct zgc_heap *zgc, struct zgc_generation *generation)
{
    generation->freed = generation->promoted = generation->compacted = 0;
    generation->cycle.used_high = generation->cycle.used_low = zgc_used(zgc);
    note_moment(zgc, generation, GCLOG_AT_MARK_START);
}

/* A major collection marks both generations from its last young cycle on. */
static bool marks_old_too(const gclog_heap_cycle *cycle)
{
    return cycle->major && cycle->scope != GCLOG_CYCLE_PROMOTE_ALL;
}

static void start_marking(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    zgc_mark(heap, marks_old_too(&zgc->young.cycle));
    open_books(zgc, &zgc->young);
    if (marks_old_too(&zgc->young.cycle)) {
        open_books(zgc, &zgc->old);
        zgc->young_markings_at_major = zgc->young.marking_count;
    }
}

static void stop_the_world(gclog_heap *heap, struct zgc_generation *generation)
{
    static const struct {
        gclog_pause_kind kind;
        gclog_safepoint_reason reasons[2]; /* Without the old generation, and with it. */
        double ns;
    } pauses[] = {
        [ZGC_MARK_START] = {GCLOG_PAUSE_INITIAL_MARK,
                            {GCLOG_FOR_YOUNG_MARK_START, GCLOG_FOR_MAJOR_MARK_START},
                            12e3},
        [ZGC_MARK_END] = {GCLOG_PAUSE_REMARK,
                          {GCLOG_FOR_YOUNG_MARK_END, GCLOG_FOR_OLD_MARK_END},
                          13e3},
        [ZGC_RELOCATE_START] = {GCLOG_PAUSE_RELOCATE,
                                {GCLOG_FOR_YOUNG_RELOCATION, GCLOG_FOR_OLD_RELOCATION},
                                8e3},
    };
    enum zgc_phase phase = generation->phase;
    bool old = phase == ZGC_MARK_START ? marks_old_too(&generation->cycle) : zgc_is_old(generation);
    gclog_collection pause;
    heap_enter_safepoint(heap, pauses[phase].reasons[old]);
    heap_begin_pause(heap, &pause, pauses[phase].kind, generation->cycle.cause);
    if (phase == ZGC_MARK_START)
        start_marking(heap);
    else
        note_moment(heap->policy, generation,
                    phase == ZGC_MARK_END ? GCLOG_AT_MARK_END : GCLOG_AT_RELOCATE_START);
    pause.flags = zgc_is_old(generation) ? GCLOG_OLD_GENERATION : GCLOG_YOUNG_GENERATION;
    pause.cycle = &generation->cycle;
    pause.cpu_ns = pause.phase_ns[pause.phase_count++] = heap_noisy_ns(heap, pauses[phase].ns);
    heap_end_pause(heap, &pause, generation->gc_id);
    heap_leave_safepoint(heap);
}

static void charge(gclog_heap *heap, struct zgc_generation *generation, gclog_tally work)
{
    const struct zgc_phase_cost *phase = &phases[generation->phase];
    const gclog_cost *marking = &heap->config.costs.marking;
    gclog_cost cost = {0, marking->ns_per_object * phase->per_object,
                       marking->ns_per_kib * phase->per_kib};
    double ns = marking->fixed_ns *
                    (heap->config.jdk < ZGC_JDK_25 ? phase->fixed_before_25 : phase->fixed) +
                cost_of_work(&cost, work, phase->parallel ? generation->cycle.workers : 1);
    double chance = pow((double)heap_noisy_ns(heap, NS_PER_S) / NS_PER_S, CONCURRENT_NOISE);
    generation->left_ns = max_i64(llround(ns * chance), LEAST_WORK_NS);
}

static void begin_work(gclog_heap *heap, struct zgc_generation *generation)
{
    const struct zgc_heap *zgc = heap->policy;
    gclog_tally work = {0};
    generation->phase_began_ns = heap->now_ns;
    if (generation->phase == ZGC_MARK) {
        work = generation->live;
    } else if (generation->phase == ZGC_SELECT) {
        work = zgc_select(heap, generation);
        tally_merge(&work, generation->relocation.live);
        zgc_relieve_stall(heap);
    } else if (generation->phase == ZGC_REMAP) {
        /* No young cycle can run beside it, so it has the workers of both. */
        generation->usual_workers = generation->cycle.workers;
        zgc_set_workers(heap, generation,
                        min_i64(generation->cycle.workers + zgc->young.cycle.workers,
                                heap->config.concurrent_workers));
    } else if (generation->phase == ZGC_RELOCATE) {
        work = zgc_plan_slice(&generation->relocation);
    }
    charge(heap, generation, work);
}

static void close_books(gclog_heap *heap, struct zgc_generation *generation)
{
    struct zgc_heap *zgc = heap->policy;
    gclog_heap_cycle *cycle = &generation->cycle;
    note_moment(zgc, generation, GCLOG_AT_RELOCATE_END);
    cycle->used_after = generation->heap_used_after = zgc_used(zgc);
    heap->totals.promoted_bytes += generation->promoted;
    generation->ended_ns = heap->now_ns;
    generation->last_workers =
        ratio((double)generation->parallel_cpu_ns, (double)generation->parallel_ns);
    zgc->warmups += zgc_is_old(generation) && cycle->cause == GCLOG_CAUSE_WARMUP;
    /* The two that clear the way for a thorough collection say nothing of the usual ones. */
    if (cycle->scope == GCLOG_CYCLE_PROMOTE_ALL || cycle->scope == GCLOG_CYCLE_COLLECT_ROOTS)
        return;
    zgc_average_add(&generation->serial_time,
                    (double)(heap->now_ns - generation->began_ns - generation->parallel_ns));
    zgc_average_add(&generation->parallel_time, (double)generation->parallel_cpu_ns);
    zgc_average_add(&generation->reclaimed,
                    (double)cycle->moments[GCLOG_AT_RELOCATE_END].reclaimed);
}

void zgc_proceed(gclog_heap *heap, struct zgc_generation *generation)
{
    const struct zgc_heap *zgc = heap->policy;
    for (;; generation->phase++) {
        enum zgc_phase phase = generation->phase;
        generation->waiting = zgc_is_old(generation) && zgc->young.phase != ZGC_IDLE &&
                              (phase == ZGC_REMAP || phase == ZGC_REPORT);
        if (generation->waiting)
            return;
        if (phase == ZGC_REPORT) {
            generation->phase = ZGC_IDLE;
            raise_cycle(heap, generation, GCLOG_HEAP_CYCLE_ENDED, generation->began_ns);
            return;
        }
        if (phase == ZGC_MARK_START || phase == ZGC_MARK_END || phase == ZGC_RELOCATE_START) {
            stop_the_world(heap, generation);
        } else if (zgc_is_old(generation) || !phases[phase].only_old) {
            begin_work(heap, generation);
            return;
        }
    }
}

void zgc_begin_cycle(gclog_heap *heap, struct zgc_generation *generation, gclog_cycle_scope scope,
                     const struct zgc_collection *collection)
{
    const struct zgc_heap *zgc = heap->policy;
    gclog_heap_cycle *cycle = &generation->cycle;
    cycle->scope = scope;
    cycle->cause = collection->cause;
    cycle->major = collection == &zgc->major;
    cycle->used_before = zgc_used(zgc);
    cycle->forwarding_bytes = 0;
    memset(cycle->pages, 0, sizeof cycle->pages);
    generation->began_ns = heap->now_ns;
    generation->parallel_ns = generation->parallel_cpu_ns = 0;
    generation->phase = zgc_is_old(generation) ? ZGC_MARK : ZGC_MARK_START;
    raise_cycle(heap, generation, GCLOG_HEAP_CYCLE_BEGAN, heap->now_ns);
    zgc_proceed(heap, generation);
}

void zgc_work(gclog_heap *heap, struct zgc_generation *generation, int64_t ns)
{
    bool parallel = phases[generation->phase].parallel;
    int64_t cpu_ns = parallel ? ns * generation->cycle.workers : ns;
    generation->left_ns -= ns;
    heap->totals.concurrent_cpu_ns += cpu_ns;
    if (parallel) {
        generation->parallel_ns += ns;
        generation->parallel_cpu_ns += cpu_ns;
    }
}

void zgc_finish_work(gclog_heap *heap, struct zgc_generation *generation)
{
    struct zgc_relocation *relocation = &generation->relocation;
    if (generation->phase == ZGC_REMAP)
        zgc_set_workers(heap, generation, generation->usual_workers);
    if (generation->phase == ZGC_RELOCATE) {
        zgc_relocate_slice(heap, generation);
        zgc_relieve_stall(heap);
        if (relocation->done < relocation->count) {
            charge(heap, generation, zgc_plan_slice(relocation));
            return;
        }
        close_books(heap, generation);
    }
    generation->cycle.step = phases[generation->phase].step;
    raise_cycle(heap, generation, GCLOG_HEAP_CYCLE_STEPPED, generation->phase_began_ns);
    generation->phase++;
    zgc_proceed(heap, generation);
}
