#include "analyze/memory/limit.h"

#include "analyze/memory/parameters.h"
#include "jvm/measure.h"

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
    struct span settled = span_of(&meter->floors[AREA_HEAP].settled);
    bool pressed = settled.count && span_last(settled)->bytes > WOULD_EXPAND * committed;
    return (struct limit){
        .source = LIMIT_COMMITTED,
        .bytes = committed,
        .may_grow = !pressed && committed > GROWN * (double)meter->first_capacity_bytes,
    };
}

static struct estimate end_of_heap(const struct meter *meter, struct estimate full, double heap)
{
    struct estimate end = {full.low - SUDDEN_END * heap, full.likely, full.high};
    if (!meter->traits->never_collects_fully && !meter->traits->frees_nothing) {
        end.likely += LINGERING * heap;
        end.high = fmax(full.high, full.likely + LONGEST_LINGERING * heap);
    }
    /* An array grows by being copied to a larger one, which must fit beside it. */
    if (has_growing_array(meter)) {
        end.low -= 2 * (double)meter->humongous.step_bytes;
        end.likely -= (double)meter->humongous.step_bytes;
    }
    return end;
}

struct limit heap_limit(const struct meter *meter, const struct analysis_setup *setup)
{
    const gclog_jvm *jvm = meter->jvm;
    int64_t logged_bytes = jvm->heap_max_bytes;
    if (!gclog_known(logged_bytes) && meter->fullest_percent > 0)
        logged_bytes = meter->fullest_bytes / meter->fullest_percent * 100;
    struct limit limit = stated_limit(setup->max_heap_bytes, logged_bytes);
    if (meter->lowered_limit_bytes > 0 && !(limit.bytes <= (double)meter->lowered_limit_bytes))
        limit = stated_limit(GCLOG_UNKNOWN, meter->lowered_limit_bytes);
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
    /* A heap that has outgrown the memory lives on swap, and only its own limit will end it. */
    double memory = known_or_nan(jvm->memory_bytes);
    if (memory > 0 && memory < limit.bytes && (double)meter->largest_capacity_bytes < memory)
        return (struct limit){LIMIT_MEMORY,
                              memory,
                              scaled((struct estimate)MEMORY_FULL, memory),
                              scaled((struct estimate)MEMORY_FULL, memory),
                              limit.old_bytes,
                              false};
    limit.end_bytes = end_of_heap(meter, *full, bytes);
    return limit;
}

struct limit metaspace_limit(const struct meter *meter, const struct analysis_setup *setup)
{
    struct limit limit = stated_limit(setup->max_metaspace_bytes, meter->jvm->metaspace_max_bytes);
    struct metaspace_use first = meter->first_metaspace, now = meter->fullest_metaspace;
    if (now.committed_bytes == 0) {
        limit.end_bytes = limit.full_bytes = scaled((struct estimate)METASPACE_FULL, limit.bytes);
        return limit;
    }
    /* What is yet to be committed will be used as well as what was committed of late. */
    if (now.committed_bytes < GROWN * first.committed_bytes || now.used_bytes <= first.used_bytes)
        first = (struct metaspace_use){0, 0};
    double used_share =
        (now.used_bytes - first.used_bytes) / (now.committed_bytes - first.committed_bytes);
    double full = now.used_bytes + fmin(used_share, 1) * (limit.bytes - now.committed_bytes);
    limit.end_bytes = limit.full_bytes = scaled((struct estimate)METASPACE_DOUBT, full);
    return limit;
}
