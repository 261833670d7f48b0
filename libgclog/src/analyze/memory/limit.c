#include "analyze/memory/limit.h"

#include "base/common.h"

/* Even a straight climb wanders: the least doubt about its slope, as a share of it. */
#define LEAST_SLOPE_DOUBT 0.12
#define MOST_SLOPE_DOUBT 0.75
#define STANDARD_ERRORS 2.0
/* A heap that has committed this many times its first size is one that grows. */
#define GROWN 1.25
/* A JVM that could would have expanded a heap this full (MinHeapFreeRatio is 40). */
#define WOULD_EXPAND 0.7
/* How far the share of committed metaspace that is in use may drift. */
#define METASPACE_SHARE_DOUBT 0.05
#define USUAL_METASPACE_SHARE 0.9

/*
 * The share of -Xmx that the floor reads when the heap is full. Serial, CMS and Parallel keep a
 * survivor space empty, and Shenandoah an evacuation reserve. Shares over 1 allow for garbage in
 * a concurrent collector's floor, which is squeezed out before the end.
 */
static struct estimate full_share(gclog_collector collector)
{
    switch (collector) {
    case GCLOG_SERIAL:
    case GCLOG_CMS:
        return (struct estimate){0.94, 0.967, 1.0};
    case GCLOG_PARALLEL:
        return (struct estimate){0.78, 0.92, 0.98};
    case GCLOG_G1:
        return (struct estimate){0.95, 1.0, 1.08};
    case GCLOG_ZGC:
        return (struct estimate){0.88, 0.98, 1.05};
    case GCLOG_SHENANDOAH:
        return (struct estimate){0.88, 0.96, 1.05};
    case GCLOG_EPSILON:
        return (struct estimate){1.0, 1.0, 1.0};
    default:
        return (struct estimate){0.85, 0.97, 1.05};
    }
}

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

struct limit heap_limit(const struct meter *meter, const struct scope *scope)
{
    struct limit limit = stated_limit(scope->max_heap_bytes, meter->jvm->heap_max_bytes);
    gclog_collector collector = meter->jvm->collector;
    struct estimate share = full_share(collector);
    double committed = (double)meter->largest_capacity_bytes;
    if (limit.source == LIMIT_UNKNOWN && committed > 0) {
        struct span tests = span_of(&meter->heap.tested);
        bool pressed = tests.count && span_last(tests)->bytes > WOULD_EXPAND * committed;
        limit.source = LIMIT_COMMITTED;
        limit.bytes = committed;
        limit.may_grow = !pressed && committed > GROWN * (double)meter->first_capacity_bytes;
        /* Their logged capacity already leaves out the empty survivor space. */
        if (collector == GCLOG_SERIAL || collector == GCLOG_CMS || collector == GCLOG_PARALLEL)
            share = scaled(share, 1 / full_share(GCLOG_SERIAL).likely);
    }
    limit.full_bytes = scaled(share, limit.bytes);
    return limit;
}

struct limit metaspace_limit(const struct meter *meter, const struct scope *scope)
{
    struct limit limit = stated_limit(scope->max_metaspace_bytes, meter->jvm->metaspace_max_bytes);
    double share = meter->metaspace_used_share;
    struct estimate shares = {share * (1 - METASPACE_SHARE_DOUBT), share,
                              fmin(1, share * (1 + METASPACE_SHARE_DOUBT))};
    if (isnan(share))
        shares = (struct estimate){2 * USUAL_METASPACE_SHARE - 1, USUAL_METASPACE_SHARE, 1};
    limit.full_bytes = scaled(shares, limit.bytes);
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
