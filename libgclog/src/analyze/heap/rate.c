#include "analyze/heap/rate.h"

#include "base/common.h"

void rate_add(struct rate *rate, struct interval interval)
{
    rate->count++;
    rate->bytes += (double)interval.bytes;
    if (!gclog_known(interval.from_ns) || !gclog_known(interval.to_ns))
        return;
    rate->timed_bytes += (double)interval.bytes;
    rate->timed_ns += (double)max_i64(interval.to_ns - interval.from_ns, 0);
    timeline_spread(&rate->timeline, interval.from_ns, interval.to_ns, interval.bytes);
}

/* Rounding in the log can make single intervals negative. They count, so that it cancels out. */
double rate_bytes(const struct rate *rate)
{
    return rate->count ? fmax(rate->bytes, 0) : NAN;
}

json_t *json_rate(const struct rate *rate, bool estimated)
{
    const struct member members[] = {
        {"bytes", json_whole(rate_bytes(rate))},
        {"bytes_per_s", json_whole(ratio(fmax(rate->timed_bytes, 0), rate->timed_ns / NS_PER_S))},
        {"estimated", rate->count ? json_boolean(estimated) : json_null()},
        {"bytes_per_s_series", json_timeline(&rate->timeline, 1)},
    };
    return JSON_OBJECT_OF(members);
}
