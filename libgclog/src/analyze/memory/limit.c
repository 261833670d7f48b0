#include "analyze/memory/limit.h"

#include "jvm/measure.h"

/* Even a straight climb wanders: the least doubt about its slope, as a share of it. */
#define LEAST_SLOPE_DOUBT 0.12
#define MOST_SLOPE_DOUBT 0.75
#define STANDARD_ERRORS 2.0
/* An area that has committed this many times its first size is one that grows. */
#define GROWN 1.25
/* A JVM that could would have expanded a heap this full (MinHeapFreeRatio is 40). */
#define WOULD_EXPAND 0.7

/* The share of its limit that metaspace uses when full, if the log does not show its waste. */
static const struct estimate usual_metaspace_share = {0.75, 0.9, 1.0};
static const struct estimate metaspace_doubt = {0.95, 1.0, 1.05};

static struct estimate scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.low * factor, estimate.likely * factor,
                             estimate.high * factor};
}

static struct limit stated_limit(int64_t option_bytes, int64_t logged_bytes)
{
    if (gclog_known(option_bytes))
        return (struct limit){.source = LIMIT_OPTION, .bytes = (double)option_bytes};
    if (logged_bytes > 0)
        return (struct limit){.source = LIMIT_LOG, .bytes = (double)logged_bytes};
    return (struct limit){.source = LIMIT_UNKNOWN, .bytes = NAN};
}

static struct limit committed_limit(const struct meter *meter)
{
    double committed = (double)meter->largest_capacity_bytes;
    struct span tests = span_of(&meter->heap.tested);
    bool pressed = tests.count && span_last(tests)->bytes > WOULD_EXPAND * committed;
    return (struct limit){
        .source = LIMIT_COMMITTED,
        .bytes = committed,
        .may_grow = !pressed && committed > GROWN * (double)meter->first_capacity_bytes,
    };
}

struct limit heap_limit(const struct meter *meter, const struct analysis_setup *setup)
{
    const gclog_jvm *jvm = meter->jvm;
    int64_t logged_bytes = jvm->heap_max_bytes;
    if (!gclog_known(logged_bytes) && meter->fullest_percent > 0)
        logged_bytes = meter->fullest_bytes / meter->fullest_percent * 100;
    struct limit limit = stated_limit(setup->max_heap_bytes, logged_bytes);
    if (limit.source == LIMIT_UNKNOWN && meter->largest_capacity_bytes > 0)
        limit = committed_limit(meter);

    double bytes = limit.bytes;
    /* Their logged capacity leaves out the empty survivor space. */
    if (limit.source == LIMIT_COMMITTED && meter->traits->fixed_generations)
        bytes /= SHARE_WITHOUT_A_SURVIVOR;
    bytes -= (double)meter->traits->reserved_bytes;
    if (meter->old_share > 0)
        limit.old_bytes = meter->old_share * SHARE_WITHOUT_A_SURVIVOR * bytes;
    struct estimate *full = &limit.full_bytes;
    *full = scaled(meter->traits->full_share, bytes);
    if (meter->traits->adaptive_survivors && meter->survivor_capacity_bytes > 0) {
        double without_survivors = bytes - 2 * (double)meter->survivor_capacity_bytes;
        full->likely = fmin(fmax(without_survivors, full->low), full->high);
    }
    return limit;
}

struct limit metaspace_limit(const struct meter *meter, const struct analysis_setup *setup)
{
    struct limit limit = stated_limit(setup->max_metaspace_bytes, meter->jvm->metaspace_max_bytes);
    struct metaspace_use first = meter->first_metaspace, now = meter->metaspace_now;
    if (now.committed_bytes == 0) {
        limit.full_bytes = scaled(usual_metaspace_share, limit.bytes);
        return limit;
    }
    /* What is yet to be committed will be used as well as what was committed of late. */
    if (now.committed_bytes < GROWN * first.committed_bytes || now.used_bytes <= first.used_bytes)
        first = (struct metaspace_use){0, 0};
    double used_share =
        (now.used_bytes - first.used_bytes) / (now.committed_bytes - first.committed_bytes);
    double full = now.used_bytes + fmin(used_share, 1) * (limit.bytes - now.committed_bytes);
    limit.full_bytes = scaled(metaspace_doubt, full);
    return limit;
}

struct estimate likely_slopes(const struct climb *climb)
{
    double slope = climb->line.slope;
    double doubt = hypot(LEAST_SLOPE_DOUBT, STANDARD_ERRORS * climb->slope_error / slope);
    doubt = fmin(doubt, MOST_SLOPE_DOUBT);
    return (struct estimate){slope / (1 + doubt), slope, slope * (1 + doubt)};
}

static double time_to_reach(const struct line *line, double bytes, double slope, double now)
{
    double left = line->at + (bytes - line->bytes) / slope - now;
    return left < 0 ? 0 : left;
}

struct estimate time_left(const struct climb *climb, const struct limit *limit, double now)
{
    struct estimate slopes = likely_slopes(climb), full = limit->full_bytes;
    const struct line *line = &climb->line;
    /* Under a cycle of load it is a peak that first meets the limit. */
    full.low -= climb->crest_bytes;
    full.likely -= climb->crest_bytes;
    return (struct estimate){
        time_to_reach(line, full.low, slopes.high, now),
        time_to_reach(line, full.likely, slopes.likely, now),
        limit->may_grow ? NAN : time_to_reach(line, full.high, slopes.low, now),
    };
}

double time_until_old_is_full(const struct climb *climb, const struct limit *limit, double now)
{
    if (!(limit->old_bytes > 0))
        return NAN;
    return time_to_reach(&climb->line, limit->old_bytes - climb->crest_bytes, climb->line.slope,
                         now);
}
