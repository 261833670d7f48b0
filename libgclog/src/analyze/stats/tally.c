#include "analyze/stats/tally.h"

#include "base/common.h"

json_t *json_tally(const gclog_run *run, const struct tally *tally)
{
    if (tally->count == 0)
        return json_null();
    const struct member members[] = {
        {"count", json_integer(tally->count)},
        {"total_ms", json_figure(tally->total_ns / NS_PER_MS)},
        {"max_ms", json_ms(tally->max_ns)},
        {"first", json_moment(run, tally->first)},
        {"worst", json_moment(run, tally->worst)},
    };
    return JSON_OBJECT_OF(members);
}
