#include "whatif/outcome.h"

#include "base/json_values.h"

enum {
    /* A simulation stops after so much work, counted in young collections. */
    MOST_WORK = 400000,
    TRACING_WORK = 8 /* Of a collection that traces the whole heap. */
};

struct replay_outcome outcome_of_log(const gclog_fit *fit)
{
    const struct summary *report = &fit->report;
    const struct area_summary *area = worse_area(&fit->memory);
    return (struct replay_outcome){
        .covered_s = covered_s(report),
        .young_count =
            pauses_of_kind(report, GCLOG_PAUSE_YOUNG) + pauses_of_kind(report, GCLOG_PAUSE_MIXED),
        .full_count = pauses_of_kind(report, GCLOG_PAUSE_FULL),
        .cycle_count = pauses_of_kind(report, GCLOG_PAUSE_REMARK),
        .promoted_bytes = report->promotion.rate.bytes,
        .promoted_percent = report->promotion.percent_of_allocation,
        .pause_ms = report->pauses.all.total_ms,
        .max_pause_ms = report->pauses.all.max_ms,
        .oom_s = seconds_of(area->exhausted_at.clock_ns),
        .oom_area = fit->died ? area_name(area->area) : NULL,
        .full_s = NAN,
    };
}

struct replay_listener {
    struct replay_outcome *outcome;
    int64_t lead_ns;
    int64_t reached_ns;
    int64_t work;
    int64_t left_bytes; /* By the last pause. */
    double allocated, compared_allocated;
    double cycle_ms;    /* NAN to take what is simulated. */
    double cycle_share; /* As in struct collector_fit. */
};

/* The real collector would have done this concurrently, unless old stays too full for it. */
static bool stands_for_cycle(const struct replay_listener *trial, const gclog_collection *pause)
{
    return pause->kind == GCLOG_PAUSE_FULL && pause->cause != GCLOG_CAUSE_SYSTEM_GC &&
           (double)pause->after.heap.used < trial->cycle_share * (double)pause->after.old.capacity;
}

static void count_pause(struct replay_listener *trial, const gclog_heap_event *event)
{
    struct replay_outcome *outcome = trial->outcome;
    const gclog_collection *pause = event->collection;
    bool cycle = pause->kind == GCLOG_PAUSE_REMARK || stands_for_cycle(trial, pause);
    double ms = (double)event->duration_ns / NS_PER_MS;
    if (!isnan(trial->cycle_ms) && (cycle || pause->kind == GCLOG_PAUSE_CLEANUP))
        ms = cycle ? trial->cycle_ms : 0;
    outcome->young_count += pause->kind == GCLOG_PAUSE_YOUNG || pause->kind == GCLOG_PAUSE_MIXED;
    outcome->full_count += pause->kind == GCLOG_PAUSE_FULL && !cycle;
    outcome->cycle_count += cycle;
    if (is_plain_young_collection(pause)) {
        outcome->promoted_bytes += (double)pause->promoted_bytes;
        trial->compared_allocated += trial->allocated;
    }
    outcome->pause_ms += ms;
    outcome->max_pause_ms = fmax(outcome->max_pause_ms, ms);
}

static bool follow_trial(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    (void)heap;
    struct replay_listener *trial = context;
    if (event->type != GCLOG_HEAP_COLLECTED)
        return true;
    gclog_pause_kind kind = event->collection->kind;
    trial->reached_ns = event->start_ns + event->duration_ns;
    trial->work += kind == GCLOG_PAUSE_FULL || kind == GCLOG_PAUSE_REMARK ? TRACING_WORK : 1;
    trial->allocated += (double)(event->collection->before.heap.used - trial->left_bytes);
    trial->left_bytes = event->collection->after.heap.used;
    if (event->start_ns >= trial->lead_ns)
        count_pause(trial, event);
    if (kind <= GCLOG_PAUSE_FULL)
        trial->allocated = 0;
    return trial->work < MOST_WORK;
}

/*
 * When what the program keeps no longer fits; NAN if it always does. A simulated program that
 * thrashes sheds work, and so may never get there. A real one's clients do not wait.
 */
static double time_when_full(const struct program_model *model, const gclog_heap_config *config)
{
    const struct collector_fit *collector = fit_of(config->collector);
    int64_t spare = collector->spare_bytes ? collector->spare_bytes(config) : 0;
    double usable = (double)(config->heap_max_bytes - spare), humongous_share = 1;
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

static double cycle_share(const gclog_fit *fit, const gclog_change *change)
{
    return uses_stand_in(fit, change) ? fit->survey.collector->cycle_share : 0;
}

/* The pauses of a concurrent cycle, where the log tells them better than the simulation. */
static double cycle_ms(const gclog_fit *fit, const gclog_change *change,
                       const gclog_heap_config *config)
{
    double ms = ratio(fit->survey.cycle_pause_ns / NS_PER_MS,
                      pauses_of_kind(&fit->report, GCLOG_PAUSE_REMARK));
    if (cycle_share(fit, change) > 0)
        return isnan(ms) ? 0 : ms;
    return config->collector == fit->jvm.collector ? ms : NAN;
}

static void run_out(struct replay_outcome *outcome, double at_s, gclog_memory_area area)
{
    outcome->oom_s = at_s;
    outcome->oom_area = area == GCLOG_MEMORY_HEAP ? "heap" : "metaspace";
    outcome->full_s = NAN;
}

gclog_status experiment_run(struct experiment *experiment, gclog_error *error)
{
    const gclog_fit *fit = experiment->fit;
    struct replay_outcome *outcome = &experiment->outcome;
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, &experiment->change, error));
    double full_s = time_when_full(&fit->model, &config);
    bool fills = full_s * NS_PER_S < (double)experiment->duration_ns;
    gclog_workload workload = fit->workload;
    workload.duration_ns =
        fit->lead_ns + (fills ? llround(full_s * NS_PER_S) + 1 : experiment->duration_ns);

    *outcome = (struct replay_outcome){.oom_s = NAN, .full_s = fit->origin_s + full_s};
    struct replay_listener trial = {.outcome = outcome,
                                    .lead_ns = fit->lead_ns,
                                    .cycle_ms = cycle_ms(fit, &experiment->change, &config),
                                    .cycle_share = cycle_share(fit, &experiment->change)};
    gclog_heap_totals totals;
    gclog_status status = gclog_simulate(&totals, &config, &workload, follow_trial, &trial, error);
    if (status != GCLOG_OK && status != GCLOG_STOPPED)
        return status;
    outcome->promoted_percent = 100 * ratio(outcome->promoted_bytes, trial.compared_allocated);
    outcome->stopped = status == GCLOG_STOPPED;
    bool died = !outcome->stopped && totals.exhausted != GCLOG_MEMORY_NONE;
    int64_t end_ns = outcome->stopped ? trial.reached_ns
                     : died           ? totals.exhausted_ns
                                      : workload.duration_ns;
    outcome->covered_s = (double)max_i64(end_ns - fit->lead_ns, 0) / NS_PER_S;
    if (died)
        run_out(outcome, fit->origin_s + outcome->covered_s, totals.exhausted);
    else if (fills)
        run_out(outcome, outcome->full_s, GCLOG_MEMORY_HEAP);
    return GCLOG_OK;
}

double outcome_throughput(const struct replay_outcome *outcome)
{
    double paused_share = ratio(outcome->pause_ms / 1000, outcome->covered_s);
    return paused_share > 1 ? 0 : 100 * (1 - paused_share);
}

json_t *json_outcome(const struct replay_outcome *outcome)
{
    const struct json_member members[] = {
        {"covered_s", json_figure(outcome->covered_s)},
        {"young_count", json_whole(outcome->young_count)},
        {"full_count", json_whole(outcome->full_count)},
        {"cycle_count", json_whole(outcome->cycle_count)},
        {"promoted_bytes", json_whole(outcome->promoted_bytes)},
        {"promoted_percent", json_figure(outcome->promoted_percent)},
        {"pause_total_ms", json_figure(outcome->pause_ms)},
        {"pause_max_ms", json_figure(outcome->max_pause_ms)},
        {"throughput_percent", json_figure(outcome_throughput(outcome))},
        {"oom_uptime_s", json_figure(outcome->oom_s)},
        {"oom_area", json_text(outcome->oom_area)},
        {"later_oom_uptime_s", json_figure(outcome->full_s)},
        {"stopped_early", json_boolean(outcome->stopped)},
    };
    return JSON_OBJECT_OF(members);
}
