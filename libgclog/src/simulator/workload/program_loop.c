/*
 * The program's main loop. It moves in steps as long as nothing can happen within them, so its
 * cost follows the number of collections and not the number of objects.
 */
#include "simulator/workload/program.h"

#include <math.h>

enum {
    /* After a pause the program works so many times as fast, until it is back on schedule. */
    CATCH_UP_SPEED = 4,
    /* Survivors are spread over eden in so many places. */
    STEPS_PER_EDEN = 4
};

/* Work that is later than this is given up. */
static const int64_t longest_backlog_ns = 5 * NS_PER_S;

struct program_step {
    int64_t program_ns;
    int64_t clock_ns;
    double horizon_ns; /* The program's time at which a collection may next happen. */
};

static void start_and_end_flows(struct program *program)
{
    size_t count = program->running_count;
    program->running_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!flow_is_over(program, program->running[i]))
            program->running[program->running_count++] = program->running[i];
    while (program->started_count < program->flow_count &&
           program->flows[program->started_count].from_ns <= gclog_heap_uptime_ns(program->heap)) {
        struct allocation_flow *flow = &program->flows[program->started_count++];
        flow_start(program, flow);
        program->running[program->running_count++] = flow;
    }
}

static double class_bytes_per_ns(const struct program *program)
{
    return program->workload->metaspace_bytes_per_s / NS_PER_S;
}

/* How far the program gets in so much running time, as it catches up. */
static double program_ns_in(const struct program *program, int64_t clock_ns)
{
    double backlog_ns = (double)(gclog_heap_uptime_ns(program->heap) - program->now_ns);
    return (double)clock_ns + fmin(backlog_ns, (CATCH_UP_SPEED - 1) * (double)clock_ns);
}

/* Until the program does something other than allocating small objects at the same pace. */
static double next_event_ns(const struct program *program, const gclog_heap_outlook *outlook)
{
    int64_t uptime_ns = gclog_heap_uptime_ns(program->heap);
    double ns = fmin(program_ns_in(program, outlook->timer_ns),
                     (double)(program->workload->duration_ns - program->now_ns));
    for (size_t i = 0; i < program->running_count; i++)
        ns = fmin(ns, flow_next_event_ns(program, program->running[i]));
    if (program->started_count < program->flow_count)
        ns = fmin(ns, (double)(program->flows[program->started_count].from_ns - uptime_ns));
    if (program->workload->system_gc_every_ns > 0)
        ns = fmin(ns, (double)(program->next_system_gc_ns - program->now_ns));
    if (class_bytes_per_ns(program) > 0)
        ns = fmin(ns, (double)(outlook->metaspace_room_bytes + 1) / class_bytes_per_ns(program));
    return ns;
}

static struct program_step plan_step(const struct program *program)
{
    gclog_heap_outlook outlook = gclog_heap_look_ahead(program->heap);
    double pace = 0, to_overflow = (double)outlook.room_bytes;
    for (size_t i = 0; i < program->running_count; i++) {
        const struct allocation_flow *flow = program->running[i];
        if (!flow->one_by_one && flow->from_ns <= program->now_ns && flow_pace(flow) > 0) {
            pace += flow_pace(flow);
            to_overflow += (double)flow_least_bytes(program, flow);
        }
    }
    int64_t uptime_ns = gclog_heap_uptime_ns(program->heap);
    double backlog_ns = (double)(uptime_ns - program->now_ns);
    double horizon_ns = next_event_ns(program, &outlook);
    double ns = program_ns_in(
        program, min_i64(outlook.quiet_ns, program->workload->duration_ns - uptime_ns));
    if (pace > 0) {
        double part_ns = (double)outlook.eden_bytes / STEPS_PER_EDEN / pace;
        horizon_ns = fmin(horizon_ns, to_overflow / pace);
        if (horizon_ns > 1.5 * part_ns)
            ns = fmin(ns, part_ns);
    }
    ns = fmax(ceil(fmin(ns, horizon_ns)), 1);
    double caught_up_ns = floor(fmin(backlog_ns, ns * (CATCH_UP_SPEED - 1) / CATCH_UP_SPEED));
    return (struct program_step){(int64_t)ns, (int64_t)(ns - caught_up_ns),
                                 (double)program->now_ns + horizon_ns};
}

static void load_classes(struct program *program)
{
    int64_t elapsed_ns = gclog_heap_uptime_ns(program->heap) - program->classes_since_ns;
    int64_t due = (int64_t)(class_bytes_per_ns(program) * (double)elapsed_ns);
    if (!program->dead && !gclog_heap_load_classes(program->heap, due - program->class_bytes))
        program->dead = true;
    program->class_bytes = due;
}

static void take_step(struct program *program)
{
    const gclog_workload *workload = program->workload;
    struct program_step step = plan_step(program);
    /* The last nanosecond comes after the allocation, which a Remark pause at its end must see. */
    gclog_heap_run(program->heap, step.clock_ns - 1);
    program->now_ns += step.program_ns;
    if (workload->threads > 1)
        gclog_heap_switch_thread(program->heap, program->turn++ % (size_t)workload->threads);

    for (size_t i = 0; i < program->running_count; i++)
        flow_expire(program, program->running[i]);
    for (size_t i = 0; i < program->running_count; i++)
        flow_allocate_survivors(program, program->running[i], step.horizon_ns);
    for (size_t i = 0; i < program->running_count; i++)
        flow_allocate_doomed(program, program->running[i]);
    load_classes(program);
    if (program->dead)
        return;
    if (workload->system_gc_every_ns > 0 && program->now_ns >= program->next_system_gc_ns) {
        gclog_heap_system_gc(program->heap);
        program->next_system_gc_ns += workload->system_gc_every_ns;
    }
    gclog_heap_run(program->heap, 1);
}

static void give_up_old_backlog(struct program *program)
{
    int64_t earliest_ns = gclog_heap_uptime_ns(program->heap) - longest_backlog_ns;
    if (program->now_ns < earliest_ns)
        program->now_ns = program->resumed_ns = earliest_ns;
}

gclog_status gclog_workload_run(const gclog_workload *workload, gclog_heap *heap,
                                gclog_error *error)
{
    TRY(gclog_workload_check(workload, error));
    struct program program = {.heap = heap, .workload = workload};
    gclog_status status = program_open(&program, error);
    while (status == GCLOG_OK && !program.dead &&
           gclog_heap_uptime_ns(heap) < workload->duration_ns) {
        give_up_old_backlog(&program);
        start_and_end_flows(&program);
        if (gclog_heap_status(heap) != GCLOG_OK)
            break;
        take_step(&program);
    }
    program_close(&program);
    TRY(status);
    if (program.out_of_memory)
        return FAIL_NO_MEMORY(error);
    gclog_heap_exit(heap);
    if (gclog_heap_status(heap) == GCLOG_STOPPED)
        return FAIL(error, GCLOG_STOPPED, "the listener stopped the heap");
    return gclog_heap_status(heap) == GCLOG_OK ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status gclog_simulate(gclog_heap_totals *totals, const gclog_heap_config *config,
                            const gclog_workload *workload, gclog_heap_listener listener,
                            void *context, gclog_error *error)
{
    gclog_heap *heap;
    TRY(gclog_heap_new(&heap, config, listener, context, error));
    gclog_status status = gclog_workload_run(workload, heap, error);
    *totals = *gclog_heap_running_totals(heap);
    gclog_heap_free(heap);
    return status;
}
