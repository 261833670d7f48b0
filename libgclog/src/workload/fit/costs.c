/* Pause costs, from the pauses of the log. */
#include "analyze/json.h"
#include "collector/heap.h"
#include "workload/fit/fit.h"

/* A line through the durations is used if it explains this share of their variance. */
#define LEAST_EXPLAINED 0.25
/* Neither part of a pause's cost is taken to be less than this share of the mean. */
#define LEAST_SHARE 0.1

enum {
    PILOT_COLLECTIONS = 1000,
    LIVE_OBJECT_BYTES = 128
};

struct line {
    double fixed_ns;
    double ns_per_byte; /* 0 if the log does not show it. */
};

static struct line line_through(const struct regression *sums)
{
    double mean_ns = sums->ns / sums->count, mean_bytes = sums->bytes / sums->count;
    double spread_bytes = sums->bytes_squared - sums->bytes * mean_bytes;
    double spread_ns = sums->ns_squared - sums->ns * mean_ns;
    double together = sums->bytes_ns - sums->bytes * mean_ns;
    if (!(together > 0 && together * together >= LEAST_EXPLAINED * spread_bytes * spread_ns))
        return (struct line){mean_ns, 0};
    double fixed_ns = fmax(mean_ns - together / spread_bytes * mean_bytes, LEAST_SHARE * mean_ns);
    return (struct line){fixed_ns, (mean_ns - fixed_ns) / mean_bytes};
}

static gclog_cost scaled(gclog_cost cost, double factor)
{
    if (!(factor > 0 && isfinite(factor)))
        return cost;
    return (gclog_cost){cost.fixed_ns * factor, cost.ns_per_object * factor,
                        cost.ns_per_kib * factor};
}

static double speed_of(int64_t workers)
{
    static const gclog_cost cost = {.ns_per_object = 1};
    return 1 / cost_of_work(&cost, (gclog_tally){.objects = 1}, workers);
}

void speed_up_stand_in(gclog_heap_config *config)
{
    gclog_cost *costs[] = {&config->costs.young, &config->costs.full};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        costs[i]->ns_per_object /= speed_of(config->parallel_workers);
        costs[i]->ns_per_kib /= speed_of(config->parallel_workers);
    }
}

/* The first young collections of a replay, and what the log says that they should have taken. */
struct pilot {
    struct line line;
    int64_t from_ns;
    int64_t count;
    double taken_ns, due_ns;
};

static bool follow_pilot(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    (void)heap;
    struct pilot *pilot = context;
    if (event->type != GCLOG_HEAP_COLLECTED || event->start_ns < pilot->from_ns)
        return true;
    const gclog_collection *pause = event->collection;
    if (pause->kind == GCLOG_PAUSE_YOUNG && !pause->skipped &&
        !(pause->flags & (GCLOG_EVACUATION_FAILED | GCLOG_PROMOTION_FAILED))) {
        pilot->taken_ns += (double)event->duration_ns;
        pilot->due_ns +=
            pilot->line.fixed_ns + pilot->line.ns_per_byte * (double)pause->copied_bytes;
    }
    return ++pilot->count < PILOT_COLLECTIONS;
}

/* How many workers share a pause, and what else it costs, is the collector's affair: try it. */
static gclog_status fit_young_cost(gclog_fit *fit, int64_t workers, gclog_error *error)
{
    struct pilot pilot = {.line = line_through(&fit->survey.young_cost), .from_ns = fit->lead_ns};
    if (pilot.line.ns_per_byte > 0)
        fit->costs.young =
            (gclog_cost){.fixed_ns = pilot.line.fixed_ns,
                         .ns_per_kib = pilot.line.ns_per_byte * KIB * speed_of(workers)};
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    gclog_heap_totals totals;
    gclog_status status =
        gclog_simulate(&totals, &config, &fit->workload, follow_pilot, &pilot, error);
    fit->costs.young = scaled(fit->costs.young, ratio(pilot.due_ns, pilot.taken_ns));
    return status == GCLOG_STOPPED ? GCLOG_OK : status;
}

static void fit_full_cost(gclog_fit *fit, int64_t workers)
{
    const struct regression *sums = &fit->survey.full_cost;
    /* How much a full collection moves is in no log, so its cost follows the objects alone. */
    gclog_cost cost = fit->costs.full;
    cost.ns_per_kib = 0;
    gclog_tally live = {.objects = llround(sums->bytes / sums->count / LIVE_OBJECT_BYTES)};
    double usual_ns = cost.fixed_ns + cost_of_work(&cost, live, workers);
    fit->costs.full = scaled(cost, sums->ns / sums->count / usual_ns);
}

gclog_status fit_costs(gclog_fit *fit, gclog_error *error)
{
    gclog_heap_config config;
    gclog_heap_config_init(&config, fit->jdk);
    fit->costs = config.costs;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    int64_t workers = fit->jvm.collector == GCLOG_SERIAL ? 1 : config.parallel_workers;
    if (fit->survey.full_cost.count > 0)
        fit_full_cost(fit, workers);
    return fit->survey.young_cost.count > 0 ? fit_young_cost(fit, workers, error) : GCLOG_OK;
}
