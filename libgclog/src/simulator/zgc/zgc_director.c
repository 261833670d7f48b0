/*
 * When ZGC collects. The JVM tests its rules a hundred times a second. Here each rule says at what
 * usage and from what time on it holds, so that the program can go straight there.
 */
#include "simulator/zgc/zgc_heap.h"

enum {
    WARMUP_STEP_PERCENT = 10,
    /* A young generation up to this share of the heap is not worth a collection. */
    SMALL_YOUNG_PERCENT = 5,
    HIGH_USAGE_FREE_PERCENT = 5,
    /* A proactive collection halves the throughput while it runs, and may cost 1% in all. */
    PROACTIVE_INTERVALS = 49,
    PROACTIVE_GROWTH_PERCENT = 10,
    PROACTIVE_IDLE_S = 300,
    MAX_TRIGGERS = 7
};

struct zgc_trigger {
    gclog_cause cause;
    bool major;
    int64_t used_bytes;
    int64_t from_ns;
};

/* In the order of their precedence. */
struct zgc_triggers {
    struct zgc_trigger items[MAX_TRIGGERS];
    size_t count;
};

static void add(struct zgc_triggers *triggers, struct zgc_trigger trigger)
{
    triggers->items[triggers->count++] = trigger;
}

static int64_t after_last_cycle(const struct zgc_generation *generation, double ns)
{
    return generation->ended_ns + (int64_t)fmin(ceil(ns), (double)(ZGC_NEVER / 2));
}

static void add_major_triggers(struct zgc_triggers *triggers, const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    const gclog_heap_config *config = &heap->config;
    if (config->major_interval_s > 0)
        add(triggers,
            (struct zgc_trigger){GCLOG_CAUSE_TIMER, true, 0,
                                 after_last_cycle(&zgc->old, config->major_interval_s * NS_PER_S)});
    if (config->intervals_only)
        return;
    if (zgc->warmups < ZGC_WARMUPS) {
        int64_t level =
            percent_of(config->soft_max_bytes, (zgc->warmups + 1) * WARMUP_STEP_PERCENT);
        add(triggers, (struct zgc_trigger){GCLOG_CAUSE_WARMUP, true, level, 0});
    } else if (config->proactive) {
        double rest_ns =
            PROACTIVE_INTERVALS * (zgc_cycle_ns(&zgc->young) + zgc_cycle_ns(&zgc->old));
        int64_t grown =
            zgc->old.heap_used_after + percent_of(config->soft_max_bytes, PROACTIVE_GROWTH_PERCENT);
        add(triggers, (struct zgc_trigger){GCLOG_CAUSE_PROACTIVE, true, grown,
                                           after_last_cycle(&zgc->old, rest_ns)});
        rest_ns = fmax(rest_ns, PROACTIVE_IDLE_S * NS_PER_S);
        add(triggers, (struct zgc_trigger){GCLOG_CAUSE_PROACTIVE, true, 0,
                                           after_last_cycle(&zgc->old, rest_ns)});
    }
}

static int64_t small_young_bytes(const gclog_heap_config *config)
{
    return percent_of(config->soft_max_bytes, SMALL_YOUNG_PERCENT);
}

static int64_t high_usage_bytes(const gclog_heap *heap)
{
    int64_t soft_max = heap->config.soft_max_bytes;
    return zgc_usable_bytes(heap, soft_max) - percent_of(soft_max, HIGH_USAGE_FREE_PERCENT);
}

/* The soft limit is to be kept at the usual rate, and the hard one even in a spike. */
static struct zgc_pace pace_for_both_limits(const gclog_heap *heap)
{
    struct zgc_pace soft = zgc_pace_for(heap, heap->config.soft_max_bytes, false);
    struct zgc_pace hard = zgc_pace_for(heap, heap->config.heap_max_bytes, true);
    return (struct zgc_pace){max_i64(soft.workers, hard.workers),
                             min_i64(soft.start_bytes, hard.start_bytes)};
}

static void add_minor_triggers(struct zgc_triggers *triggers, const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    const gclog_heap_config *config = &heap->config;
    if (config->minor_interval_s > 0)
        add(triggers, (struct zgc_trigger){
                          GCLOG_CAUSE_TIMER, false, 0,
                          after_last_cycle(&zgc->young, config->minor_interval_s * NS_PER_S)});
    if (config->intervals_only)
        return;
    int64_t least = zgc->old.used + small_young_bytes(config) + 1;
    if (!zgc_stalls_for_old(zgc))
        add(triggers,
            (struct zgc_trigger){GCLOG_CAUSE_ALLOCATION_RATE, false,
                                 max_i64(pace_for_both_limits(heap).start_bytes, least), 0});
    add(triggers, (struct zgc_trigger){GCLOG_CAUSE_HIGH_USAGE, false,
                                       max_i64(high_usage_bytes(heap), least), 0});
}

static struct zgc_triggers list_triggers(const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    struct zgc_triggers triggers = {.count = 0};
    bool no_major = zgc->major.cause == GCLOG_CAUSE_NONE;
    if (no_major)
        add_major_triggers(&triggers, heap);
    if (zgc->minor.cause == GCLOG_CAUSE_NONE && (no_major || zgc->old.phase != ZGC_IDLE))
        add_minor_triggers(&triggers, heap);
    return triggers;
}

int64_t zgc_bytes_to_trigger(const gclog_heap *heap)
{
    struct zgc_triggers triggers = list_triggers(heap);
    int64_t level = ZGC_NEVER;
    for (size_t i = 0; i < triggers.count; i++)
        if (triggers.items[i].from_ns <= heap->now_ns)
            level = min_i64(level, triggers.items[i].used_bytes);
    return level - zgc_used(heap->policy);
}

/* Whether a minor collection that is due had better be a major one. */
static bool old_is_worth_collecting(const gclog_heap *heap)
{
    const struct zgc_heap *zgc = heap->policy;
    if (zgc->warmups == 0)
        return false;
    double young_ns = zgc_cycle_ns(&zgc->young), young_gain = zgc->young.reclaimed.mean;
    double old_ns = zgc_cycle_ns(&zgc->old), old_gain = zgc->old.reclaimed.mean;
    if (young_gain <= 0 || old_gain * young_ns > young_gain * old_ns)
        return true;
    if (zgc->young.used <= small_young_bytes(&heap->config) &&
        zgc_used(zgc) >= high_usage_bytes(heap))
        return true;
    /* What may be garbage in old makes young cycles more frequent, for as many again as so far. */
    double suspect = (double)(zgc->old.used - zgc->old.last_live_bytes);
    double cycles = (double)(zgc->young.marking_count - zgc->young_markings_at_major);
    return cycles * young_ns * suspect / young_gain > old_ns;
}

static void start_collection(gclog_heap *heap, struct zgc_trigger trigger)
{
    struct zgc_heap *zgc = heap->policy;
    if (!trigger.major && zgc->major.cause == GCLOG_CAUSE_NONE && old_is_worth_collecting(heap))
        trigger = (struct zgc_trigger){.cause = GCLOG_CAUSE_ALLOCATION_RATE, .major = true};
    struct zgc_workers workers =
        zgc_share_workers(heap, pace_for_both_limits(heap).workers, trigger.major);
    if (!trigger.major)
        zgc_adjust_workers(heap, &zgc->old, workers.old);
    zgc_request(trigger.major ? &zgc->major : &zgc->minor, trigger.cause, workers.young,
                workers.old);
}

/* A young cycle that will not end in time gets twice as many more workers as it lacks. */
static void add_workers(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    struct zgc_pace pace = zgc_pace_for(heap, heap->config.heap_max_bytes, false);
    if (zgc_used(zgc) < pace.start_bytes)
        return;
    int64_t present = zgc->young.cycle.workers;
    int64_t wanted = present + 2 * max_i64(pace.workers - present, 0);
    struct zgc_workers workers =
        zgc_share_workers(heap, min_i64(wanted, heap->config.concurrent_workers), false);
    zgc_adjust_workers(heap, &zgc->old, workers.old);
    zgc_adjust_workers(heap, &zgc->young, workers.young);
}

void zgc_decide(gclog_heap *heap)
{
    struct zgc_heap *zgc = heap->policy;
    struct zgc_triggers triggers = list_triggers(heap);
    zgc->director_ns = ZGC_NEVER;
    for (const struct zgc_trigger *trigger = triggers.items;
         trigger < triggers.items + triggers.count; trigger++) {
        if (trigger->from_ns > heap->now_ns) {
            zgc->director_ns = min_i64(zgc->director_ns, trigger->from_ns);
        } else if (zgc_used(zgc) >= trigger->used_bytes) {
            start_collection(heap, *trigger);
            return;
        }
    }
    if (zgc->young.phase != ZGC_IDLE)
        add_workers(heap);
}
