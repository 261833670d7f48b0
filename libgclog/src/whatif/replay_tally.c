#include "whatif/replay_tally.h"

/* The fractions of its multiples spread evenly, however many are taken. */
#define GOLDEN_RATIO 1.6180339887

enum {
    /* A simulation stops after so much work, counted in young collections. */
    MOST_WORK = 400000,
    FEW_PAUSES = 2,
    TRACING_WORK = 8 /* Of a collection that traces the whole heap. */
};

struct replay_tally {
    const struct experiment *experiment;
    struct replay_outcome *outcome;
    int64_t lead_ns;
    struct time_lapse lapse, wanted;
    struct lapse_finder finder;
    double cycle_share; /* As in struct collector_fit. */

    double reached_s;
    int64_t work;
    gclog_heap_totals at_last_collection;
    /* A young pause that escalates. Older JDKs log it and the full collection as one. */
    double escalated_ms;
    int64_t pauses_with_escalated;
    int64_t logged_counts[PAUSE_KIND_COUNT];
    struct distribution pauses, lapsed_pauses;
};

/* How many real events one at this time stands for. */
static double weight_at(const struct replay_tally *tally, const gclog_heap_event *event)
{
    if (event->start_ns < tally->lead_ns)
        return 0;
    bool lapsed = seconds_of(event->start_ns - tally->lead_ns) > tally->lapse.from_s;
    return lapsed ? (double)tally->lapse.speed : 1;
}

static void add_to_percentiles(struct replay_tally *tally, double ms, double weight)
{
    distribution_add(weight > 1 ? &tally->lapsed_pauses : &tally->pauses,
                     llround(fmin(ms * NS_PER_MS, (double)(INT64_MAX / 2))));
}

static void add_duration(struct replay_tally *tally, double ms, double weight)
{
    tally->outcome->pause_ms += weight * ms;
    add_to_percentiles(tally, ms, weight);
}

/* A pause like those of its kind in the log: their mean, and each of their percentiles in turn. */
static void add_logged_pause(struct replay_tally *tally, gclog_pause_kind kind, double weight)
{
    const struct durations *logged = &tally->experiment->fit->report.pauses.by_kind[kind];
    if (logged->count == 0)
        return;
    double last_share = 1 - 1 / (double)logged->count;
    double share = fmod(GOLDEN_RATIO * (double)++tally->logged_counts[kind], 1);
    struct curve_point median = {0.5, logged->p50_ms}, p90 = {0.9, logged->p90_ms},
                       p99 = {0.99, logged->p99_ms};
    double ms = share >= last_share ? logged->max_ms
                : share > p99.at    ? logged->p99_ms
                : share > p90.at    ? line_between(p90, p99, share)
                                    : line_between(median, p90, fmax(share, median.at));
    tally->outcome->pause_ms += weight * logged->mean_ms;
    add_to_percentiles(tally, ms, weight);
}

/* The pauses of a concurrent cycle depend on roots, references and classes, not on the heap. */
static void add_cycle_pause(struct replay_tally *tally, gclog_pause_kind kind, double ms,
                            double weight)
{
    const gclog_fit *fit = tally->experiment->fit;
    gclog_collector collector = tally->experiment->config.collector;
    if (collector == fit->jvm.collector && fit->report.pauses.by_kind[kind].count > 0)
        add_logged_pause(tally, kind, weight);
    else
        add_duration(tally,
                     ms + (kind == GCLOG_PAUSE_REMARK ? fit_of(collector)->usual.remark_ms : 0),
                     weight);
}

/* The real collector would have done this concurrently, unless old stays too full for it. */
static bool stands_for_cycle(const struct replay_tally *tally, const gclog_collection *pause)
{
    return pause->kind == GCLOG_PAUSE_FULL && pause->cause != GCLOG_CAUSE_SYSTEM_GC &&
           (double)pause->after.heap.used < tally->cycle_share * (double)pause->after.old.capacity;
}

/* The part of this pause that came as an event of its own. */
static double settle_escalated(struct replay_tally *tally, int64_t pause_count, double weight)
{
    double ms = tally->escalated_ms;
    tally->escalated_ms = 0;
    if (ms == 0 || pause_count == tally->pauses_with_escalated)
        return ms;
    tally->outcome->counts.young += weight;
    add_duration(tally, ms, weight);
    return 0;
}

static void add_pause(struct replay_tally *tally, const gclog_heap_event *event,
                      int64_t pause_count, double weight)
{
    const gclog_collection *pause = event->collection;
    bool is_cycle = stands_for_cycle(tally, pause);
    double ms = settle_escalated(tally, is_cycle ? GCLOG_UNKNOWN : pause_count, weight) +
                (double)event->duration_ns / NS_PER_MS;
    if (pause->kind == GCLOG_PAUSE_YOUNG && pause->flags & GCLOG_ESCALATED) {
        tally->escalated_ms = ms;
        tally->pauses_with_escalated = pause_count;
    } else if (is_cycle) {
        tally->outcome->counts.cycles += weight;
        add_logged_pause(tally, GCLOG_PAUSE_INITIAL_MARK, weight);
        add_logged_pause(tally, GCLOG_PAUSE_REMARK, weight);
    } else {
        count_pause(&tally->outcome->counts, pause->kind, pause->flags, weight);
        if (pause->kind <= GCLOG_PAUSE_FULL)
            add_duration(tally, ms, weight);
        else
            add_cycle_pause(tally, pause->kind, ms, weight);
    }
}

/* As in a report, only the collections of the young generation alone show promotion. */
static void add_promotion(struct replay_tally *tally, const gclog_heap_totals *totals,
                          const gclog_collection *pause, double weight)
{
    const gclog_heap_totals *last = &tally->at_last_collection;
    if (is_plain_young_collection(pause) || pause->flags & GCLOG_YOUNG_GENERATION) {
        tally->outcome->promoted_bytes +=
            weight * (double)(totals->promoted_bytes - last->promoted_bytes);
        tally->outcome->allocated_bytes +=
            weight * (double)(totals->consumed_bytes - last->consumed_bytes);
    } else if (pause->kind > GCLOG_PAUSE_FULL) {
        return;
    }
    tally->at_last_collection = *totals;
}

static bool follow_replay(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct replay_tally *tally = context;
    double weight = weight_at(tally, event);
    if (event->type == GCLOG_HEAP_STALLED) {
        tally->outcome->stall_count += weight;
        tally->outcome->stalled_ms += weight * (double)event->duration_ns / NS_PER_MS;
    }
    if (event->type != GCLOG_HEAP_COLLECTED)
        return true;
    const gclog_collection *pause = event->collection;
    const gclog_heap_totals *totals = gclog_heap_running_totals(heap);
    if (weight > 0)
        add_pause(tally, event, totals->pause_count, weight);
    add_promotion(tally, totals, pause, weight);

    struct pause_counts counts = {0};
    count_pause(&counts, pause->kind, pause->flags, 1);
    bool collects_old = counts.cycles + counts.full > 0;
    int64_t work = collects_old ? TRACING_WORK : 1;
    tally->work += work;
    tally->reached_s = seconds_of(event->start_ns + event->duration_ns - tally->lead_ns);
    if (tally->lapse.speed == 1)
        tally->wanted = lapse_finder_add(&tally->finder, tally->reached_s, work, collects_old);
    return tally->work < MOST_WORK && tally->wanted.speed == 1;
}

/* False without memory. */
static bool sum_up(struct replay_tally *tally)
{
    struct replay_outcome *outcome = tally->outcome;
    struct distribution *lapsed = &tally->lapsed_pauses;
    if (!distribution_settle(&tally->pauses) || !distribution_settle(lapsed))
        return false;
    for (size_t i = 0; i < lapsed->entry_count; i++)
        lapsed->entries[i].count *= tally->lapse.speed;
    if (!distribution_include(&tally->pauses, lapsed))
        return false;
    struct durations durations = durations_of(&tally->pauses);
    outcome->p99_pause_ms = fmax(durations.p99_ms, 0);
    double few_percent = 100 * ratio(FEW_PAUSES, (double)tally->pauses.count);
    outcome->p99_below_ms = fmax(percentile_ms(&tally->pauses, fmax(99 - few_percent, 50)), 0);
    outcome->p99_above_ms = fmax(percentile_ms(&tally->pauses, fmin(99 + few_percent, 100)), 0);
    outcome->max_pause_ms = fmax(durations.max_ms, 0);
    outcome->promoted_percent = 100 * ratio(outcome->promoted_bytes, outcome->allocated_bytes);
    return true;
}

/* Unless they leak, no more classes are loaded than in the log. Their pace counts if they do not
 * fit. */
static void level_metaspace(gclog_workload *workload, const struct experiment *experiment)
{
    const gclog_fit *fit = experiment->fit;
    const gclog_workload *logged = &fit->plan.workload;
    int64_t limit = experiment->config.metaspace_max_bytes;
    if (is_confirmed_leak(&fit->memory.areas[AREA_METASPACE]) ||
        (limit > 0 && limit < fit->survey.geometry.metaspace_committed))
        return;
    workload->metaspace_bytes = logged->metaspace_bytes + llround(logged->metaspace_bytes_per_s *
                                                                  seconds_of(logged->duration_ns));
    workload->metaspace_bytes_per_s = 0;
}

gclog_status tally_replay(struct replay_end *end, struct experiment *experiment,
                          const struct workload_plan *plan, struct time_lapse lapse,
                          double duration_s, gclog_error *error)
{
    const gclog_fit *fit = experiment->fit;
    struct replay_outcome *outcome = &experiment->outcome;
    double no_stalls = is_concurrent(experiment->config.collector) ? 0 : NAN;
    *outcome = (struct replay_outcome){
        .stall_count = no_stalls, .stalled_ms = no_stalls, .sampled = lapse.speed > 1};
    gclog_workload workload = plan->workload;
    level_metaspace(&workload, experiment);
    struct replay_tally tally = {
        .experiment = experiment,
        .outcome = outcome,
        .lead_ns = plan->lead_ns,
        .lapse = lapse,
        .wanted.speed = 1,
        .finder = lapse_finder_for(fit, &workload, duration_s),
        .cycle_share =
            uses_stand_in(fit, &experiment->change) ? fit->survey.collector->cycle_share : 0,
    };
    workload.duration_ns =
        plan->lead_ns + max_i64(llround(lapsed_time(lapse, duration_s) * NS_PER_S), 1);
    gclog_heap_totals totals;
    gclog_status status =
        gclog_simulate(&totals, &experiment->config, &workload, follow_replay, &tally, error);
    outcome->stopped = status == GCLOG_STOPPED;
    if (status == GCLOG_OK || outcome->stopped)
        status = sum_up(&tally) ? GCLOG_OK : FAIL_NO_MEMORY(error);
    distribution_free(&tally.pauses);
    distribution_free(&tally.lapsed_pauses);
    TRY(status);

    *end =
        (struct replay_end){tally.wanted, outcome->stopped ? GCLOG_MEMORY_NONE : totals.exhausted};
    if (end->exhausted != GCLOG_MEMORY_NONE)
        tally.reached_s = seconds_of(totals.exhausted_ns - plan->lead_ns);
    bool ended_early = outcome->stopped || end->exhausted != GCLOG_MEMORY_NONE;
    outcome->covered_s =
        ended_early ? fmin(fmax(real_time(lapse, tally.reached_s), 0), duration_s) : duration_s;
    return GCLOG_OK;
}
