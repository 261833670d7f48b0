#include "simulator/parallel/size_policy.h"
#include "simulator/heap/heap_sizes.h"

enum {
    TIME_WEIGHT_PERCENT = 25,
    PAUSE_PADDING = 1,
    SURVIVOR_PADDING = 3,
    GROWTH_PERCENT = 20,
    FIRST_SUPPLEMENT_PERCENT = 80,
    YOUNG_SUPPLEMENT_HALF_LIFE = 8, /* In collections. */
    OLD_SUPPLEMENT_HALF_LIFE = 2,
    SHRINKING_PERCENT = 5,
    /* Survivors keep their size, and nothing shrinks for footprint, before so many pauses. */
    SETTLING_COLLECTIONS = 5,
    /* Full collections count for less once so many of their periods have passed without one. */
    PERIODS_BEFORE_DECAY = 10
};

/* The tenuring threshold moves when one generation costs so much more than the other. */
static const double cost_tolerance = 1.1;

static struct generation_record new_record(int64_t room)
{
    return (struct generation_record){
        .wanted_room = room,
        .supplement_percent = FIRST_SUPPLEMENT_PERCENT,
        .pause_ns = {TIME_WEIGHT_PERCENT, PAUSE_PADDING},
        .period_ns = {TIME_WEIGHT_PERCENT},
        .time_share = {TIME_WEIGHT_PERCENT},
    };
}

void size_policy_init(struct size_policy *policy, const gclog_heap_config *config,
                      const struct generations *spaces)
{
    const gclog_adaptive_sizing *flags = &config->sizing;
    *policy = (struct size_policy){
        .flags = flags,
        .time_share_goal = 1 / (1 + (double)config->gc_time_ratio),
        .young = new_record(spaces->eden->capacity),
        .old = new_record(min_i64(spaces->eden->capacity, spaces->old->capacity)),
        .wanted_survivor = spaces->to->capacity,
        .survived = {flags->weight_percent, SURVIVOR_PADDING},
        .eden_live = {flags->weight_percent},
        .old_live = {flags->weight_percent},
    };
}

void size_policy_time_pause(struct generation_record *record, int64_t start_ns, int64_t ns,
                            bool counts)
{
    double period_ns = (double)(start_ns + ns - record->last_end_ns);
    record->last_end_ns = start_ns + ns;
    if (!counts)
        return;
    average_add(&record->pause_ns, (double)ns);
    average_add(&record->period_ns, period_ns);
    average_add(&record->time_share, (double)ns / period_ns);

    double room_offset = (double)record->wanted_room - record->mean_room;
    record->mean_room += room_offset / (double)record->pause_ns.count;
    record->mean_pause_ns += ((double)ns - record->mean_pause_ns) / (double)record->pause_ns.count;
    record->covariance += room_offset * ((double)ns - record->mean_pause_ns);
}

static bool has_settled(const struct size_policy *policy)
{
    return policy->young.pause_ns.count >= SETTLING_COLLECTIONS;
}

static double total_time_share(const struct size_policy *policy)
{
    return fmin(policy->young.time_share.mean + policy->old.time_share.mean, 1);
}

int size_policy_plan_survivors(struct size_policy *policy, bool overflowed, int64_t young_limit)
{
    if (!has_settled(policy))
        return 0;
    int64_t limit =
        max_i64(round_down(young_limit / policy->flags->min_survivor_ratio, SPACE_ALIGNMENT),
                SPACE_ALIGNMENT);
    int64_t needed = round_up((int64_t)average_padded(&policy->survived), SPACE_ALIGNMENT);
    policy->wanted_survivor = clamp_i64(needed, SPACE_ALIGNMENT, limit);

    double young_share = policy->young.time_share.mean, old_share = policy->old.time_share.mean;
    if (overflowed || needed > limit || young_share > old_share * cost_tolerance)
        return -1;
    return old_share > young_share * cost_tolerance;
}

/* The generation with the longer pauses, if they are too long; else NULL. */
static const struct generation_record *over_pause_goal(const struct size_policy *policy)
{
    bool young = average_padded(&policy->young.pause_ns) > average_padded(&policy->old.pause_ns);
    const struct generation_record *slower = young ? &policy->young : &policy->old;
    double goal_ns = (double)policy->flags->pause_goal_ms * NS_PER_MS;
    return goal_ns > 0 && average_padded(&slower->pause_ns) > goal_ns ? slower : NULL;
}

static bool misses_throughput_goal(const struct size_policy *policy, int64_t now_ns)
{
    double old_share = policy->old.time_share.mean;
    double patience_ns = PERIODS_BEFORE_DECAY * policy->old.period_ns.mean;
    double quiet_ns = (double)(now_ns - policy->old.last_end_ns);
    if (quiet_ns > patience_ns)
        old_share *= patience_ns / quiet_ns;
    return policy->young.time_share.mean + old_share > policy->time_share_goal;
}

/* What the first unmet goal makes of one generation's `room`, beside that of the other. */
static int64_t adjusted_room(const struct size_policy *policy,
                             const struct generation_record *record, int64_t room,
                             int64_t other_room, int64_t now_ns)
{
    const struct generation_record *too_slow = over_pause_goal(policy);
    int64_t step_down = percent_of(room, SHRINKING_PERCENT);
    double change = 0;
    if (too_slow) {
        if (too_slow == record && record->covariance >= 0)
            change = (double)-round_down(step_down, SPACE_ALIGNMENT);
    } else if (misses_throughput_goal(policy, now_ns)) {
        int64_t step_up = percent_of(room, GROWTH_PERCENT + record->supplement_percent);
        change = (double)round_up(step_up, SPACE_ALIGNMENT) * record->time_share.mean /
                 total_time_share(policy);
    } else if (has_settled(policy)) {
        change = (double)-step_down * (double)room / (double)max_i64(room + other_room, 1);
    }
    return max_i64(round_up(room + (int64_t)change, SPACE_ALIGNMENT), SPACE_ALIGNMENT);
}

void size_policy_plan_eden(struct size_policy *policy, const struct space *eden, int64_t eden_limit,
                           int64_t now_ns)
{
    average_add(&policy->eden_live, (double)eden->used);
    int64_t room =
        adjusted_room(policy, &policy->young, eden->capacity, policy->old.wanted_room, now_ns);
    int64_t limit = round_down(eden_limit, SPACE_ALIGNMENT);
    /* The limit stops eden from growing, but never makes it shrink. */
    policy->young.wanted_room = room > limit ? max_i64(limit, eden->capacity) : room;
}

static void fade_growth(struct generation_record *record, int64_t half_life)
{
    if (record->pause_ns.count % half_life == 0)
        record->supplement_percent /= 2;
}

void size_policy_fade_young_growth(struct size_policy *policy)
{
    fade_growth(&policy->young, YOUNG_SUPPLEMENT_HALF_LIFE);
}

int64_t size_policy_plan_old(struct size_policy *policy, const struct generations *spaces,
                             int64_t now_ns)
{
    struct generation_record *old = &policy->old;
    int64_t used = spaces->old->used;
    average_add(&policy->old_live, (double)used);
    int64_t limit = max_i64(spaces->old_max - (int64_t)policy->old_live.mean, old->wanted_room);
    old->wanted_room =
        min_i64(adjusted_room(policy, old, old->wanted_room, spaces->eden->capacity, now_ns),
                round_down(limit, SPACE_ALIGNMENT));
    fade_growth(old, OLD_SUPPLEMENT_HALF_LIFE);

    int64_t capacity = used + old->wanted_room + (int64_t)average_padded(&spaces->promotion);
    capacity = max_i64(capacity, heap_capacity_for(used, policy->flags->min_free_percent));
    if (policy->flags->max_free_percent < 100)
        capacity = min_i64(capacity, heap_capacity_for(used, policy->flags->max_free_percent));
    return round_up(capacity, SPACE_ALIGNMENT);
}

bool size_policy_sees_overhead(const struct size_policy *policy, const struct generations *spaces,
                               int64_t eden_limit)
{
    double full_share = 1 - (double)policy->flags->free_limit_percent / 100;
    double eden_live = fmin((double)spaces->eden->used, policy->eden_live.mean);
    return total_time_share(policy) > (double)policy->flags->time_limit_percent / 100 &&
           policy->old_live.mean > full_share * (double)spaces->old_max &&
           eden_live > full_share * (double)eden_limit;
}
