#include "whatif/experiment.h"

#include "whatif/object_sizes.h"
#include "whatif/replay_tally.h"

#include <stdlib.h>

/* Without a leak, a heap is sure to run out only if a proven live set takes this share of it. */
#define FATAL_SHARE 0.85

static double usable_bytes(const gclog_heap_config *config)
{
    const struct collector_fit *collector = fit_of(config->collector);
    return (double)(config->heap_max_bytes -
                    (collector->spare_bytes ? collector->spare_bytes(config) : 0));
}

/*
 * When what the program keeps no longer fits; NAN if it always does. A simulated program that
 * thrashes sheds work, and so may never get there. A real one's clients do not wait.
 */
static double time_when_full(const struct program_model *model, const gclog_heap_config *config)
{
    const struct collector_fit *collector = fit_of(config->collector);
    double usable = usable_bytes(config), humongous_share = 1;
    if (!collector->has_humongous && model->humongous_space > 0)
        humongous_share = model->humongous_size / model->humongous_space;
    struct curve_point before = {model->start_s, 0};
    for (size_t i = 0; i < model->live.count; i++) {
        struct curve_point now = model->live.points[i];
        now.bytes += humongous_share * curve_at(&model->humongous_live, now.at);
        if (now.bytes > usable)
            return time_of_reaching(before, now, usable);
        before = now;
    }
    return before.at + ratio(usable - before.bytes,
                             model->growth_per_s + humongous_share * model->humongous_growth_per_s);
}

/*
 * The most that was surely needed at once. A program that filled its heap and then let go keeps
 * what fits, as with soft references, and would let go sooner in a smaller one.
 */
static double needed_bytes(const struct curve *tested, double heap_bytes)
{
    double needed = 0;
    bool filled = false;
    for (size_t i = 0; i < tested->count; i++) {
        double bytes = tested->points[i].bytes;
        needed = filled ? fmin(needed, bytes) : fmax(needed, bytes);
        filled |= bytes >= FATAL_SHARE * heap_bytes;
    }
    return needed;
}

/* What piles up in an old generation that is never collected may all be garbage. */
static bool is_death_proven(const struct experiment *experiment)
{
    const gclog_fit *fit = experiment->fit;
    const gclog_heap_config *config = &experiment->config;
    if (fit->died || is_confirmed_leak(&fit->memory.areas[AREA_HEAP]))
        return true;
    double factor = object_size_factor(fit, config);
    double held =
        (double)max_i64(fit->report.heap.max_bytes, fit->survey.geometry.largest_capacity);
    return (double)config->heap_max_bytes < factor * held &&
           factor * needed_bytes(&fit->floor.tested, held) >= FATAL_SHARE * usable_bytes(config);
}

static void run_out(struct experiment *experiment, double at_s, gclog_memory_area area)
{
    const gclog_fit *fit = experiment->fit;
    struct replay_outcome *outcome = &experiment->outcome;
    outcome->full_s = NAN;
    if (area == GCLOG_MEMORY_HEAP && !is_death_proven(experiment)) {
        outcome->unproven_oom_s = fit->origin_s + at_s;
        outcome->stopped = true;
    } else {
        outcome->oom_s = fit->origin_s + at_s;
        outcome->oom_area = area == GCLOG_MEMORY_HEAP ? "heap" : "metaspace";
    }
}

/* The program as this experiment plays it. */
struct played_program {
    struct program_model model;
    struct workload_plan plan;
};

/* Plays it in full, until that shows a time-lapse to be enough. */
static gclog_status play(struct replay_end *end, struct experiment *experiment,
                         struct played_program *program, double duration_s, gclog_error *error)
{
    plan_workload(&program->plan, &program->model, experiment->fit);
    TRY(tally_replay(end, experiment, &program->plan, (struct time_lapse){.speed = 1}, duration_s,
                     error));
    if (end->wanted.speed == 1)
        return GCLOG_OK;
    lapse_model(&program->model, end->wanted);
    plan_workload(&program->plan, &program->model, experiment->fit);
    return tally_replay(end, experiment, &program->plan, end->wanted, duration_s, error);
}

gclog_status experiment_run(struct experiment *experiment, gclog_error *error)
{
    const gclog_fit *fit = experiment->fit;
    TRY(gclog_fit_config(&experiment->config, fit, &experiment->change, error));
    struct played_program *program = malloc(sizeof *program);
    if (!program)
        return FAIL_NO_MEMORY(error);
    program->model = fit->model;
    resize_objects(&program->model, object_size_factor(fit, &experiment->config));
    double full_s = time_when_full(&program->model, &experiment->config);
    bool fills = full_s < seconds_of(experiment->duration_ns);
    struct replay_end end;
    gclog_status status = play(&end, experiment, program,
                               fills ? full_s : seconds_of(experiment->duration_ns), error);
    free(program);
    TRY(status);

    struct replay_outcome *outcome = &experiment->outcome;
    outcome->oom_s = outcome->unproven_oom_s = NAN;
    outcome->full_s =
        is_confirmed_leak(&fit->memory.areas[AREA_HEAP]) ? fit->origin_s + full_s : NAN;
    if (end.exhausted != GCLOG_MEMORY_NONE)
        run_out(experiment, outcome->covered_s, end.exhausted);
    else if (fills)
        run_out(experiment, full_s, GCLOG_MEMORY_HEAP);
    return GCLOG_OK;
}
