/* What a collection promotes was allocated since the last one that could promote. */
#ifndef ANALYZE_HEAP_PROMOTION_INTERVAL_H
#define ANALYZE_HEAP_PROMOTION_INTERVAL_H

#include "base/common.h"
#include "jvm/collection.h"

#define NOTHING_ALLOCATED ((struct timed_bytes){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN})

static inline int64_t interval_ns(struct timed_bytes interval)
{
    return max_i64(known_difference(interval.to_ns, interval.from_ns), 0);
}

/*
 * Takes every step of a collection, and gives that allocation for one that promotes. `pending`
 * starts as NOTHING_ALLOCATED, and the caller sets it so again at a gap.
 */
static inline struct timed_bytes promotion_interval(struct timed_bytes *pending,
                                                    const struct collection *collection)
{
    struct timed_bytes allocated = collection->allocated, interval = *pending;
    if (gclog_known(allocated.bytes) && gclog_known(interval.bytes))
        interval = (struct timed_bytes){interval.from_ns, allocated.to_ns,
                                        known_sum(interval.bytes, allocated.bytes)};
    else if (gclog_known(allocated.bytes))
        interval = allocated;
    *pending = collection->promotes ? NOTHING_ALLOCATED : interval;
    return interval;
}

#endif
