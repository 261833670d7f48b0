/* The shapes that recur throughout a report. */
#include "serialize/parts.h"

json_t *json_date(const gclog_run *run, struct moment moment)
{
    if (!gclog_known(run->origin_epoch_ms) || !gclog_known(moment.clock_ns))
        return json_null();
    return json_text(date_at(run, moment).text);
}

json_t *json_moment(const gclog_run *run, struct moment moment)
{
    const struct json_member members[] = {
        {"time_s", json_seconds(moment.clock_ns)},
        {"date", json_date(run, moment)},
        {"file", json_text(moment.file)},
        {"line", json_known(moment.line)},
    };
    return JSON_OBJECT_OF(members);
}

json_t *json_tally(const gclog_run *run, const struct tally *tally)
{
    if (tally->count == 0)
        return json_null();
    const struct json_member members[] = {
        {"count", json_integer(tally->count)},     {"total_ms", json_figure(total_ms_of(tally))},
        {"max_ms", json_figure(max_ms_of(tally))}, {"first", json_moment(run, tally->first)},
        {"worst", json_moment(run, tally->worst)},
    };
    return JSON_OBJECT_OF(members);
}

json_t *json_items(const void *items, size_t count, size_t size, item_serializer serialize,
                   const void *context)
{
    json_t *array = json_array();
    bool complete = array;
    for (size_t i = 0; complete && i < count; i++)
        complete = append(array, serialize(context, (const char *)items + i * size));
    return json_if(complete, array);
}

static json_t *json_step(const void *context, const void *step)
{
    int64_t divisor = *(const int64_t *)context;
    double value = step_value(step);
    return divisor == 1 ? json_whole(value) : json_figure(value / (double)divisor);
}

json_t *json_steps(struct series_steps series, int64_t divisor)
{
    return JSON_ITEMS(series.steps, series.count, json_step, &divisor);
}
