/* G1's decisions: how large eden is, and when marking starts. */
#include "simulator/g1/g1_heap.h"
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/pause_cost.h"

#include <math.h>

enum {
    TRUSTED_SAMPLES = 5,
    IHOP_SAMPLES = 3,
    MAX_MIXED_PERCENT = 10
};

static const double decay = 0.3, confidence = 0.5;
/* Before its first pause G1 assumes that much survives, and that copying is slow. */
static const double initial_survival = 0.4, initial_copy_ns_per_byte = 60;
static const double least_initial_copy_ns_per_byte = 9;
static const double survival_margin = 1.25;
/* Copying wastes the ends of buffers, and eden is sized so that twice the prediction fits. */
static const double copy_waste = 1.1, copy_safety = 2;

static void add_sample(struct predictor *predictor, double value)
{
    double weight = predictor->samples++ == 0 ? 1 : decay;
    predictor->average += weight * (value - predictor->average);
    double difference = value - predictor->average;
    predictor->variance += weight * (difference * difference - predictor->variance);
}

static double predict(const struct predictor *predictor)
{
    double doubt = predictor->average * (double)(TRUSTED_SAMPLES - predictor->samples) / 2;
    return predictor->average + confidence * fmax(sqrt(predictor->variance), doubt);
}

void g1_init_policy(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    double cost = initial_copy_ns_per_byte / (double)heap->config.parallel_workers;
    if (heap->config.jdk >= JDK_25 || cost < least_initial_copy_ns_per_byte)
        cost = least_initial_copy_ns_per_byte;
    add_sample(&g1->copy_ns_per_byte, cost);
    g1->eden_survival = initial_survival;
    g1_size_young(heap);
}

int64_t g1_workers(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    return active_workers(&heap->config, g1_committed(heap) * g1->region_bytes);
}

struct young_bounds {
    int64_t least, most;
};

static struct young_bounds young_bounds(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    const gclog_heap_config *config = &heap->config;
    int64_t committed = g1_committed(heap);
    struct young_bounds bounds = {percent_of(committed, config->young_min_percent),
                                  percent_of(committed, config->young_max_percent)};
    if (config->new_ratio)
        bounds.least = bounds.most = committed / (config->new_ratio + 1);
    if (config->young_initial_bytes)
        bounds.least = config->young_initial_bytes / g1->region_bytes;
    if (config->young_max_bytes) {
        bounds.most = config->young_max_bytes / g1->region_bytes;
        bounds.least = min_i64(bounds.least, bounds.most);
    }
    bounds.least = max_i64(bounds.least, 1);
    bounds.most = max_i64(bounds.most, bounds.least);
    return bounds;
}

static int64_t best_candidates_live(const struct g1_heap *g1, int64_t count)
{
    int64_t live = 0;
    for (size_t i = g1->candidate_count; i-- > 0 && count-- > 0;)
        live += g1->candidates[i].live;
    return live;
}

static double survivors_of(const struct g1_heap *g1, int64_t eden_regions)
{
    return g1->eden_survival * (double)(eden_regions * g1->region_bytes);
}

/* What the next pause copies besides eden's survivors. */
static double other_copying(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t old = g1->phase == G1_MIXED ? best_candidates_live(g1, g1->min_mixed_regions) : 0;
    return (double)(heap->used[ROLE_SURVIVOR] + old);
}

static double copyable_within_goal(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    double goal_ns = (double)(heap->config.pause_goal_ms * NS_PER_MS);
    return (goal_ns - heap->config.costs.young.fixed_ns) / predict(&g1->copy_ns_per_byte);
}

/* The most eden regions that meet the pause goal, and leave room for their survivors. */
static int64_t affordable_eden(const gclog_heap *heap, int64_t free_regions)
{
    const struct g1_heap *g1 = heap->policy;
    double safety = heap->config.jdk == JDK_8 ? 1 : copy_safety * copy_waste;
    double by_space = (double)free_regions / (1 + safety * g1->eden_survival);
    double by_time = (copyable_within_goal(heap) - other_copying(heap)) / (survivors_of(g1, 1) + 1);
    return (int64_t)fmax(0, fmin(by_space, by_time));
}

void g1_size_young(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    struct young_bounds bounds = young_bounds(heap);
    int64_t survivors = heap->spaces_in[ROLE_SURVIVOR], free_regions = heap->spaces_in[ROLE_FREE];
    int64_t reserve = divide_up(g1_committed(heap) * heap->config.reserve_percent, 100);
    int64_t outside_reserve = max_i64(free_regions - reserve, 0);
    int64_t least = max_i64(bounds.least, survivors + 1);

    if (heap->config.jdk <= JDK_17) {
        int64_t eden = g1->phase == G1_MIXED ? 0 : affordable_eden(heap, outside_reserve);
        g1->young_desired = clamp_i64(survivors + eden, least, bounds.most);
        g1->young_target = clamp_i64(g1->young_desired, least, outside_reserve);
    } else {
        int64_t eden = affordable_eden(heap, free_regions);
        g1->young_desired = clamp_i64(survivors + eden, least, bounds.most);
        int64_t from_reserve = min_i64(bounds.least, (reserve + 1) / 2);
        int64_t allowed = min_i64(outside_reserve + from_reserve, free_regions);
        g1->young_target = survivors + clamp_i64(g1->young_desired - survivors, 1, allowed);
    }
}

bool g1_should_prevent_failure(const gclog_heap *heap, int64_t regions)
{
    const struct g1_heap *g1 = heap->policy;
    if (heap->config.jdk != JDK_17 || (g1->young.count == 0 && g1->candidate_count == 0))
        return false;
    double per_region = (double)g1->region_bytes / copy_waste;
    double needed = ceil(survivors_of(g1, heap->spaces_in[ROLE_EDEN]) / per_region) +
                    ceil(other_copying(heap) / per_region);
    return needed > (double)(g1_obtainable(heap) - regions);
}

static double marking_threshold(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    const gclog_heap_config *config = &heap->config;
    int64_t committed = g1_committed(heap) * g1->region_bytes;
    if (!config->adaptive_ihop || g1->marking_ns.samples < IHOP_SAMPLES)
        return (double)percent_of(committed, config->ihop_percent);
    int64_t target = min_i64(percent_of(config->heap_max_bytes,
                                        100 - config->reserve_percent - config->heap_waste_percent),
                             percent_of(committed, 100 - config->heap_waste_percent));
    return (double)(target - g1->young_desired * g1->region_bytes) -
           predict(&g1->marking_ns) * predict(&g1->old_bytes_per_ns);
}

bool g1_should_start_marking(const gclog_heap *heap, int64_t request_bytes)
{
    const struct g1_heap *g1 = heap->policy;
    return !g1->marking.action && g1->phase == G1_YOUNG_ONLY &&
           (double)(g1_old_bytes(heap) + request_bytes) > marking_threshold(heap);
}

void g1_note_first_mixed(gclog_heap *heap)
{
    struct g1_heap *g1 = heap->policy;
    add_sample(&g1->marking_ns, (double)(heap->now_ns - g1->marking_began_ns));
}

size_t g1_count_mixed_regions(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t most = divide_up(g1_committed(heap) * MAX_MIXED_PERCENT, 100);
    double budget = copyable_within_goal(heap) - (double)heap->used[ROLE_SURVIVOR] -
                    survivors_of(g1, heap->spaces_in[ROLE_EDEN]);
    size_t count = 0;
    for (; count < g1->candidate_count; count++) {
        budget -= (double)g1->candidates[g1->candidate_count - 1 - count].live;
        if ((int64_t)count >= g1->min_mixed_regions && (budget < 0 || (int64_t)count >= most))
            break;
    }
    return count;
}

void g1_learn_from_pause(gclog_heap *heap, const struct evacuation *evacuation)
{
    struct g1_heap *g1 = heap->policy;
    const gclog_collection *pause = evacuation->collection;
    int64_t pause_ns = pause_duration_ns(pause);
    double interval_ns = (double)(heap->now_ns + pause_ns - g1->last_pause_end_ns) + 1;
    if (pause->before.eden.used > 0)
        g1->eden_survival = fmin(1, survival_margin * (double)evacuation->eden_survivor_bytes /
                                        (double)pause->before.eden.used);
    /* When next to nothing was copied, the pause tells nothing about the cost of a byte. */
    double copy_ns = fmax((double)pause_ns - heap->config.costs.young.fixed_ns, 1);
    add_sample(&g1->copy_ns_per_byte,
               copy_ns / (double)max_i64(evacuation->copied.bytes, g1->region_bytes));
    if (pause->kind == GCLOG_PAUSE_YOUNG) {
        int64_t growth = max_i64(g1_old_bytes(heap) - g1->old_bytes_after_pause, 0);
        add_sample(&g1->old_bytes_per_ns, (double)growth / interval_ns);
    }
    g1->old_bytes_after_pause = g1_old_bytes(heap);
    g1->last_pause_end_ns = heap->now_ns + pause_ns;
}
