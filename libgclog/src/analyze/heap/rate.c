#include "analyze/heap/rate.h"

#include "base/common.h"

int64_t length_of(struct interval interval)
{
    return max_i64(known_difference(interval.to_ns, interval.from_ns), 0);
}

void rate_add(struct rate *rate, struct interval interval)
{
    rate->count++;
    rate->bytes += (double)interval.bytes;
    if (!gclog_known(interval.from_ns) || !gclog_known(interval.to_ns))
        return;
    rate->timed_bytes += (double)interval.bytes;
    rate->timed_ns += (double)length_of(interval);
    step_series_spread(&rate->series, interval.from_ns, interval.to_ns, interval.bytes);
}

json_t *json_rate(const struct rate *rate, bool estimated)
{
    double per_s = ratio(rate->timed_bytes, rate->timed_ns / NS_PER_S);
    const struct member members[] = {
        {"bytes", json_whole(rate->count ? rate->bytes : NAN)},
        {"bytes_per_s", json_whole(rate->count ? per_s : NAN)},
        {"estimated", rate->count ? json_boolean(estimated) : json_null()},
        {"bytes_per_s_series", json_step_series(&rate->series, 1)},
    };
    return JSON_OBJECT_OF(members);
}
