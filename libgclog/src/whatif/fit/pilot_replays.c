/* What is found by trying short replays: pause costs, and settings that the log does not show. */
#include "simulator/heap/pause_cost.h"
#include "whatif/fit/fit.h"

/* A line through the durations is used if it explains this share of their variance. */
#define LEAST_EXPLAINED 0.25
/* The fixed part of a pause's cost is not taken to be less than this share of the mean. */
#define LEAST_SHARE 0.02

/* Workers and their overhead change the cost of copying by no more than this. */
#define MOST_COPYING_FACTOR 32.0

enum {
    /* Other pauses, of which a heap that is too full has no end, count up to this. */
    MOST_PILOT_PAUSES = 4 * EARLY_COLLECTIONS,
    LIVE_OBJECT_BYTES = 128
};

struct cost_line {
    double fixed_ns;
    double ns_per_byte; /* 0 if the log does not show it. */
};

static struct cost_line line_through(const struct cost_sums *sums)
{
    double mean_ns = sums->ns / sums->count, mean_bytes = sums->bytes / sums->count;
    double spread_bytes = sums->bytes_squared - sums->bytes * mean_bytes;
    double spread_ns = sums->ns_squared - sums->ns * mean_ns;
    double together = sums->bytes_ns - sums->bytes * mean_ns;
    if (!(together > 0 && together * together >= LEAST_EXPLAINED * spread_bytes * spread_ns))
        return (struct cost_line){mean_ns, 0};
    double fixed_ns = fmax(mean_ns - together / spread_bytes * mean_bytes, LEAST_SHARE * mean_ns);
    return (struct cost_line){fixed_ns, (mean_ns - fixed_ns) / mean_bytes};
}

static gclog_cost scaled(gclog_cost cost, double factor)
{
    if (!(factor > 0 && isfinite(factor)))
        return cost;
    return (gclog_cost){cost.fixed_ns * factor, cost.ns_per_object * factor,
                        cost.ns_per_kib * factor};
}

static void speed_up(gclog_cost *cost, int64_t workers)
{
    cost->ns_per_object /= speed_of_workers(workers);
    cost->ns_per_kib /= speed_of_workers(workers);
}

void speed_up_stand_in(gclog_heap_config *config, const struct collector_fit *real)
{
    speed_up(&config->costs.young, config->parallel_workers);
    if (real->parallel_full)
        speed_up(&config->costs.full, config->parallel_workers);
}

/* The first young collections of a replay, and what the log says that they should have taken. */
struct pilot {
    struct cost_line line;
    int64_t from_ns;
    int64_t count;
    double taken_ns, due_ns;
    double due_fixed_ns;
    struct trimmed_mean eden;
};

static double copied_as_logged(const gclog_collection *pause, const gclog_heap_config *config)
{
    const struct collector_fit *collector = fit_of(config->collector);
    return (double)(collector->copied_as_logged ? collector->copied_as_logged(pause, config)
                                                : pause->copied_bytes);
}

static bool follow_pilot(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct pilot *pilot = context;
    if (event->type != GCLOG_HEAP_COLLECTED || event->start_ns < pilot->from_ns)
        return true;
    const gclog_collection *pause = event->collection;
    if (is_plain_young_collection(pause)) {
        pilot->taken_ns += (double)event->duration_ns;
        pilot->due_fixed_ns += pilot->line.fixed_ns;
        trimmed_add(&pilot->eden, (double)pause->before.eden.used);
        pilot->due_ns +=
            pilot->line.fixed_ns +
            pilot->line.ns_per_byte * copied_as_logged(pause, gclog_heap_resolved_config(heap));
    }
    return pilot->eden.count < EARLY_COLLECTIONS && ++pilot->count < MOST_PILOT_PAUSES;
}

static gclog_status run_pilot(struct pilot *pilot, const gclog_fit *fit, gclog_error *error)
{
    *pilot = (struct pilot){.line = line_through(&fit->survey.young_cost), .from_ns = fit->lead_ns};
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    gclog_heap_totals totals;
    gclog_status status =
        gclog_simulate(&totals, &config, &fit->workload, follow_pilot, pilot, error);
    return status == GCLOG_STOPPED ? GCLOG_OK : status;
}

gclog_status correct_young_cost(gclog_fit *fit, gclog_error *error)
{
    struct pilot pilot;
    TRY(run_pilot(&pilot, fit, error));
    fit->costs.young = scaled(fit->costs.young, ratio(pilot.due_ns, pilot.taken_ns));
    return GCLOG_OK;
}

gclog_status eden_error(double *off, const gclog_fit *fit, gclog_error *error)
{
    struct pilot pilot;
    TRY(run_pilot(&pilot, fit, error));
    *off = log(ratio(trimmed_mean(&pilot.eden), trimmed_mean(&fit->survey.geometry.early_eden)));
    return GCLOG_OK;
}

/* Corrects each part of the cost: first with free copying, and then with both. */
static gclog_status shape_young_cost(gclog_fit *fit, struct cost_line line, gclog_error *error)
{
    struct pilot pilot;
    gclog_cost *cost = &fit->costs.young;
    *cost = (gclog_cost){.fixed_ns = LEAST_SHARE * line.fixed_ns};
    TRY(run_pilot(&pilot, fit, error));
    *cost = scaled(*cost, ratio(pilot.due_fixed_ns, pilot.taken_ns));
    cost->ns_per_kib = line.ns_per_byte * KIB;
    TRY(run_pilot(&pilot, fit, error));
    double factor = ratio(pilot.due_ns - pilot.due_fixed_ns, pilot.taken_ns - pilot.due_fixed_ns);
    cost->ns_per_kib *=
        fmin(fmax(isnan(factor) ? 1 : factor, 1 / MOST_COPYING_FACTOR), MOST_COPYING_FACTOR);
    return GCLOG_OK;
}

static gclog_status fit_young_cost(gclog_fit *fit, gclog_error *error)
{
    struct cost_line line = line_through(&fit->survey.young_cost);
    if (line.ns_per_byte > 0)
        TRY(shape_young_cost(fit, line, error));
    TRY(correct_young_cost(fit, error));
    const struct collector_fit *collector = fit->survey.collector;
    return collector->find_hidden_flags ? collector->find_hidden_flags(fit, error) : GCLOG_OK;
}

static void fit_full_cost(gclog_fit *fit, int64_t workers)
{
    const struct cost_sums *sums = &fit->survey.full_cost;
    gclog_cost cost = fit->costs.full;
    gclog_tally work = {.objects = llround(sums->bytes / sums->count / LIVE_OBJECT_BYTES),
                        .bytes = llround(fit->survey.full_moved_bytes / sums->count)};
    double usual_ns = cost.fixed_ns + cost_of_work(&cost, work, workers);
    fit->costs.full = scaled(cost, sums->ns / sums->count / usual_ns);
}

gclog_status fit_costs(gclog_fit *fit, gclog_error *error)
{
    gclog_heap_config config;
    gclog_heap_config_init(&config, fit->jdk);
    fit->costs = config.costs;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    if (fit->survey.full_cost.count > 0)
        fit_full_cost(fit, fit->survey.collector->parallel_full ? config.parallel_workers : 1);
    return fit->survey.young_cost.count > 0 ? fit_young_cost(fit, error) : GCLOG_OK;
}
