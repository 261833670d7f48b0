#include "simulator/heap/pause_cost.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/random.h"

#include <math.h>

/* n workers are n to this power as fast as one. */
static const double parallel_efficiency = 0.8;
/* What looking at one G1 region costs, as a share of a young pause's fixed cost, up to the usual.
 */
static const double region_share = 0.03;

gclog_costs default_costs(void)
{
    return (gclog_costs){
        .young = {.fixed_ns = 300e3, .ns_per_object = 20, .ns_per_kib = 210},
        .full = {.fixed_ns = 2500e3, .ns_per_object = 105, .ns_per_kib = 350},
        .marking = {.fixed_ns = 1000e3, .ns_per_object = 40, .ns_per_kib = 10},
        .noise = 0.15,
    };
}

int64_t heap_noisy_ns(gclog_heap *heap, double ns)
{
    /* The sum of three uniform numbers is close enough to normal, and has no far tail. */
    double normal = -3;
    for (int i = 0; i < 3; i++)
        normal += 2 * random_fraction(&heap->random);
    return llround(ns * exp(heap->config.costs.noise * normal));
}

double speed_of_workers(int64_t workers)
{
    return workers == 1 ? 1 : pow((double)workers, parallel_efficiency);
}

double cost_of_work(const gclog_cost *cost, gclog_tally work, int64_t workers)
{
    return ((double)work.objects * cost->ns_per_object +
            (double)work.bytes / KIB * cost->ns_per_kib) /
           speed_of_workers(workers);
}

int64_t pause_duration_ns(const gclog_collection *pause)
{
    int64_t ns = 0;
    for (size_t i = 0; i < pause->phase_count; i++)
        ns += pause->phase_ns[i];
    return ns;
}

static void add_phase(gclog_heap *heap, gclog_collection *pause, double serial_ns,
                      double parallel_ns)
{
    int64_t ns = heap_noisy_ns(heap, serial_ns + parallel_ns);
    double parallel_share = parallel_ns > 0 ? parallel_ns / (serial_ns + parallel_ns) : 0;
    pause->phase_ns[pause->phase_count++] = ns;
    pause->cpu_ns += llround((double)ns * (1 + parallel_share * (double)(pause->workers - 1)));
}

static double cost_of_regions(const gclog_heap *heap, int64_t regions, int64_t workers)
{
    double fixed_ns = fmin(heap->config.costs.young.fixed_ns, default_costs().young.fixed_ns);
    return fixed_ns * region_share * (double)regions / speed_of_workers(workers);
}

void heap_charge_young(gclog_heap *heap, gclog_collection *pause, gclog_tally copied,
                       int64_t regions, double slowness)
{
    /* G1's phases: before, merging roots, evacuating, after, other. */
    static const struct {
        double fixed, copying, regions;
    } shares[GCLOG_COLLECTION_PHASES] = {
        {0.15, 0, 0.05}, {0.08, 0, 0.15}, {0.37, 1, 0}, {0.25, 0, 0.7}, {0.15, 0, 0.1}};
    const gclog_cost *cost = &heap->config.costs.young;
    double copying = cost_of_work(cost, copied, pause->workers) * slowness;
    double visiting = cost_of_regions(heap, regions, pause->workers);
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        add_phase(heap, pause, cost->fixed_ns * shares[i].fixed,
                  copying * shares[i].copying + visiting * shares[i].regions);
}

void heap_charge_full(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                      int64_t moved_bytes)
{
    /* Marking, planning, adjusting, moving, and what follows. */
    static const struct {
        double fixed, objects, moving;
    } shares[GCLOG_COLLECTION_PHASES] = {
        {0.55, 0.38, 0}, {0.1, 0.27, 0}, {0.28, 0.32, 0}, {0.01, 0, 1}, {0.06, 0.03, 0}};
    const gclog_cost *cost = &heap->config.costs.full;
    double visiting = cost_of_work(cost, (gclog_tally){live.objects, 0}, pause->workers);
    double moving = cost_of_work(cost, (gclog_tally){0, moved_bytes}, pause->workers);
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        add_phase(heap, pause, cost->fixed_ns * shares[i].fixed,
                  visiting * shares[i].objects + moving * shares[i].moving);
}

void heap_charge_brief(gclog_heap *heap, gclog_collection *pause, double share, int64_t regions)
{
    add_phase(heap, pause, share * heap->config.costs.young.fixed_ns,
              share * cost_of_regions(heap, regions, pause->workers));
}
