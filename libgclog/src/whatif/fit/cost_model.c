/*
 * What this program's collections cost, as multiples of what a usual program's do. Those multiples
 * come from its objects and its machine, and so carry over to another collector.
 */
#include "simulator/heap/pause_cost.h"
#include "whatif/fit/pilot_replays.h"

/* Neither part of a pause's cost is taken to be less than this share of the mean. */
#define LEAST_SHARE 0.05
/* Unless the bytes explain them, pauses that are longer than this many usual ones have a large
 * fixed part. */
#define MOST_UNPROVEN_COPYING 3.0
/* Full collections show the cost of a byte well if they left this share of the largest live set. */
#define TELLING_SHARE_OF_LIVE 0.5
/* What a concurrent collection of a usual program's young generation takes. */
#define USUAL_CYCLE_NS 5.5e6
#define USUAL_CYCLE_NS_PER_BYTE 1.25
/* How much of a small departure from the usual cost, as a logarithm, is the collector's own. */
#define SMALL_DEPARTURE 0.7
#define OWN_SHARE_OF_FIXED 0.7
#define OWN_SHARE_OF_WORK 0.45
#define OWN_SHARE_OF_CYCLE 0.9

enum {
    LIVE_OBJECT_BYTES = 128
};

static gclog_cost scaled(gclog_cost cost, double fixed, double work)
{
    return (gclog_cost){cost.fixed_ns * fixed, cost.ns_per_object * work, cost.ns_per_kib * work};
}

static double or_one(double factor)
{
    return factor > 0 && isfinite(factor) ? factor : 1;
}

static gclog_costs costs_at(struct cost_scale scale, const struct collector_fit *collector)
{
    gclog_costs costs = default_costs();
    const struct usual_costs *usual = &collector->usual;
    costs.young = scaled(costs.young, scale.fixed * or_one(usual->fixed),
                         scale.copying * or_one(usual->copying));
    costs.full = scaled(costs.full, scale.full_fixed, scale.full * or_one(usual->full));
    costs.marking = scaled(costs.marking, scale.copying, scale.copying * or_one(usual->marking));
    return costs;
}

/* A large departure from the usual cost is the program's or the machine's, and carries over whole.
 */
static double carried_over(double factor, double own_share)
{
    double departure = log(factor);
    return factor / exp(own_share * departure / (1 + pow(departure / SMALL_DEPARTURE, 2)));
}

void set_costs(gclog_heap_config *config, const gclog_fit *fit, bool as_stand_in)
{
    struct cost_scale scale = fit->scale;
    if (config->collector != fit->simulated) {
        double of_work = is_concurrent(fit->simulated) ? OWN_SHARE_OF_CYCLE : OWN_SHARE_OF_WORK;
        scale.fixed = carried_over(scale.fixed, OWN_SHARE_OF_FIXED);
        scale.copying = carried_over(scale.copying, of_work);
        scale.full = carried_over(scale.full, of_work);
    }
    config->costs = costs_at(scale, fit_of(config->collector));
    if (!as_stand_in)
        return;
    /* Its one worker is as fast as all those of the collector that it stands in for. */
    double share = 1 / speed_of_workers(config->parallel_workers);
    config->costs.young = scaled(config->costs.young, 1, share);
}

static double duration_of(struct cost_line line, const struct cost_sums *sums)
{
    return line.fixed_ns * sums->count + line.ns_per_byte * sums->bytes;
}

/* The line of the usual shape that gives the same total. */
static struct cost_line line_like(struct cost_line usual, const struct cost_sums *sums)
{
    double factor = fmin(sums->ns / duration_of(usual, sums), MOST_UNPROVEN_COPYING);
    double ns_per_byte = factor * usual.ns_per_byte;
    return (struct cost_line){(sums->ns - ns_per_byte * sums->bytes) / sums->count, ns_per_byte};
}

/* Turns the line towards that of least squares, as far as that explains the durations. */
static struct cost_line turned_to_fit(struct cost_line line, const struct cost_sums *sums)
{
    double mean_ns = sums->ns / sums->count, mean_bytes = sums->bytes / sums->count;
    double spread_bytes = sums->bytes_squared - sums->bytes * mean_bytes;
    double spread_ns = sums->ns_squared - sums->ns * mean_ns;
    double together = sums->bytes_ns - sums->bytes * mean_ns;
    double explained = ratio(together * together, spread_bytes * spread_ns);
    if (!(together > 0 && explained > 0))
        return line;
    double slope = fmin(together / spread_bytes, (1 - LEAST_SHARE) * mean_ns / mean_bytes);
    slope = line.ns_per_byte + fmin(explained * explained, 1) * (slope - line.ns_per_byte);
    return (struct cost_line){mean_ns - slope * mean_bytes, slope};
}

/* How many workers share a pause, and what else it costs, is the collector's affair: try it. */
static gclog_status try_usual_line(struct cost_line *usual, struct pilot *pilot, gclog_fit *fit,
                                   gclog_error *error)
{
    const struct cost_sums *young = &pilot->young;
    fit->scale.copying = 0;
    TRY(run_pilot(pilot, fit, error));
    usual->fixed_ns = ratio(young->ns, young->count);
    fit->scale.copying = 1;
    TRY(run_pilot(pilot, fit, error));
    usual->ns_per_byte = ratio(
        fmax(young->ns - usual->fixed_ns * young->count, LEAST_SHARE * young->ns), young->bytes);
    return GCLOG_OK;
}

gclog_status correct_young_cost(gclog_fit *fit, gclog_error *error)
{
    struct pilot pilot;
    TRY(run_pilot(&pilot, fit, error));
    double due_ns = duration_of(fit->young_line, &pilot.young);
    double factor = or_one(ratio(due_ns, pilot.young.ns));
    if (factor > 1 && fit->scale.fixed > 1) {
        /* What a collector adds to the fixed part does not grow with it, and is made up for. */
        double fixed_ns = costs_at(fit->scale, fit_of(fit->simulated)).young.fixed_ns;
        fit->scale.fixed *= 1 + (due_ns - pilot.young.ns) / pilot.young.count / fixed_ns;
    } else {
        fit->scale.fixed *= factor;
        fit->scale.copying *= factor;
    }
    return GCLOG_OK;
}

static gclog_status fit_young_pauses(gclog_fit *fit, gclog_error *error)
{
    struct cost_line usual;
    struct pilot pilot;
    TRY(try_usual_line(&usual, &pilot, fit, error));
    struct cost_sums sums = fit->survey.young_cost;
    if (sums.bytes == 0)
        sums.bytes = sums.count * ratio(pilot.young.bytes, pilot.young.count);
    fit->young_line = turned_to_fit(line_like(usual, &sums), &fit->survey.young_cost);
    fit->scale.fixed = or_one(fit->young_line.fixed_ns / usual.fixed_ns);
    fit->scale.copying = or_one(fit->young_line.ns_per_byte / usual.ns_per_byte);
    return correct_young_cost(fit, error);
}

static void fit_young_cycles(gclog_fit *fit)
{
    const struct cost_sums *sums = &fit->survey.young_cost;
    struct cost_line usual = {USUAL_CYCLE_NS, USUAL_CYCLE_NS_PER_BYTE};
    fit->scale.copying = or_one(sums->ns / duration_of(usual, sums));
}

/* One of a heap that was nearly empty, as at a launch, tells only the fixed part. */
static void fit_full_pauses(gclog_fit *fit, int64_t workers)
{
    const struct cost_sums *sums = &fit->survey.full_cost;
    gclog_cost cost = costs_at(fit->scale, fit_of(fit->simulated)).full;
    double mean_ns = sums->ns / sums->count, left = sums->bytes / sums->count;
    gclog_tally work = {.objects = llround(left / LIVE_OBJECT_BYTES),
                        .bytes = llround(fit->survey.full_moved_bytes / sums->count)};
    double work_ns = cost_of_work(&cost, work, workers);
    double factor = or_one(mean_ns / (cost.fixed_ns + work_ns));
    double telling = fmin(ratio(left, TELLING_SHARE_OF_LIVE * curve_peak(&fit->model.live)), 1);
    double of_work = fmin(pow(factor, telling), factor);
    fit->scale.full *= of_work;
    fit->scale.full_fixed *= or_one((mean_ns - of_work * work_ns) / cost.fixed_ns);
}

gclog_status fit_costs(gclog_fit *fit, gclog_error *error)
{
    const struct survey *survey = &fit->survey;
    const struct collector_fit *collector = survey->collector;
    fit->scale = (struct cost_scale){1, 1, 1, 1};
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    if (survey->young_cost.count > 0 && is_concurrent(fit->jvm.collector))
        fit_young_cycles(fit);
    else if (survey->young_cost.count > 0)
        TRY(fit_young_pauses(fit, error));
    fit->scale.full = fit->scale.copying;
    if (survey->full_cost.count > 0)
        fit_full_pauses(fit, collector->parallel_full ? config.parallel_workers : 1);
    return survey->young_cost.count > 0 && collector->find_hidden_flags
               ? collector->find_hidden_flags(fit, error)
               : GCLOG_OK;
}
