/* A run's "oom": the verdict on each area, with the worse one's keys at the top. */
#include "serialize/parts.h"

/* A forecast further off than this has no date: the clock's 64 bits end at 292 years. */
#define LONGEST_DATED_S (100 * 365 * 86400.0)

static const char *const verdict_names[] = {
    [VERDICT_STABLE] = "stable",   [VERDICT_UNKNOWN] = "unknown",     [VERDICT_RISING] = "rising",
    [VERDICT_LEAKING] = "leaking", [VERDICT_EXHAUSTED] = "exhausted",
};

static const char *const pattern_names[] = {
    [PATTERN_NONE] = NULL,
    [PATTERN_LEVEL] = "level",
    [PATTERN_SAWTOOTH] = "sawtooth",
    [PATTERN_WARM_UP] = "warm-up",
    [PATTERN_UNTESTED] = "untested",
    [PATTERN_FILLING] = "filling",
    [PATTERN_LEAK] = "leak",
    [PATTERN_SPIKE] = "spike",
    [PATTERN_FRAGMENTATION] = "fragmentation",
    [PATTERN_OVERSIZED_REQUEST] = "oversized-request",
    [PATTERN_TOO_SMALL] = "heap-too-small",
    [PATTERN_NO_COLLECTOR] = "no-collector",
};

static const char *const stage_names[] = {
    [STAGE_FLOOR_RISES] = "floor-rises",
    [STAGE_POOR_RECLAIM] = "poor-reclaim",
    [STAGE_EVACUATION_FAILS] = "evacuation-fails",
    [STAGE_FULL_STORM] = "full-storm",
    [STAGE_LAST_RESORT] = "last-resort",
    [STAGE_ERROR] = "error",
    [STAGE_RECOVERED] = "recovered",
};

static const char *const source_names[] = {
    [LIMIT_UNKNOWN] = NULL,          [LIMIT_OPTION] = "option", [LIMIT_LOG] = "log",
    [LIMIT_COMMITTED] = "committed", [LIMIT_MEMORY] = "memory",
};

static json_t *json_statement(const void *run, const void *item)
{
    const struct statement *statement = item;
    return json_merged(json_moment(run, statement->moment),
                       json_pack("{ss}", "text", statement->sentence.text));
}

static json_t *json_stage(const void *run, const void *item)
{
    const struct stage_summary *stage = item;
    return json_merged(
        json_pack("{ss sI}", "stage", stage_names[stage->stage], "count", (json_int_t)stage->count),
        json_statement(run, &stage->statement));
}

static json_t *date_after(const struct summary *summary, const struct area_summary *area,
                          double seconds)
{
    if (!(seconds < LONGEST_DATED_S))
        return json_null();
    return json_date(summary->run,
                     moment_at(summary->end, (int64_t)((area->end_s + seconds) * NS_PER_S)));
}

static json_t *json_area(const struct summary *summary, const struct area_summary *area)
{
    const gclog_run *run = summary->run;
    bool exhausted = area->verdict == VERDICT_EXHAUSTED;
    struct estimate left = area->remaining_s;
    const struct json_member members[] = {
        {"verdict", json_string(verdict_names[area->verdict])},
        {"area", json_string(area_name(area->area))},
        {"summary", json_string(area->summary.text)},
        {"pattern", json_text(pattern_names[area->pattern])},
        {"proved", exhausted ? json_boolean(area->proved) : json_null()},
        {"live_bytes", json_whole(area->live_bytes)},
        {"limit_bytes", json_whole(area->limit_bytes)},
        {"limit_source", json_text(source_names[area->limit_source])},
        {"growth_bytes_per_s", json_figure(area->growth_bytes_per_s)},
        {"hidden_growth_bytes_per_s", json_figure(area->hidden_growth_bytes_per_s)},
        {"safe_s", json_figure(area->safe_s)},
        {"began", area->climbs ? json_moment(run, area->began) : json_null()},
        {"began_earlier", area->climbs ? json_boolean(area->began_earlier) : json_null()},
        {"exhausted_at", exhausted ? json_moment(run, area->exhausted_at) : json_null()},
        {"old_full_s", json_figure(area->old_full_s)},
        {"remaining_s", json_figure(left.likely)},
        {"remaining_low_s", json_figure(left.low)},
        {"remaining_high_s", json_figure(left.high)},
        {"full_date", date_after(summary, area, left.likely)},
        {"full_date_low", date_after(summary, area, left.low)},
        {"full_date_high", date_after(summary, area, left.high)},
        {"advice", json_text(area->advice.text)},
        {"evidence", JSON_ITEMS(area->evidence, area->evidence_count, json_statement, run)},
        {"stages", JSON_ITEMS(area->stages, area->stage_count, json_stage, run)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_area_with_sequel(const struct summary *summary, enum area area)
{
    const struct area_summary *afterwards = summary->memory.afterwards[area];
    json_t *object = json_area(summary, &summary->memory.areas[area]);
    return json_if(
        put(object, "afterwards", afterwards ? json_area(summary, afterwards) : json_null()),
        object);
}

static json_t *json_floor_point(const void *context, const void *item)
{
    (void)context;
    const struct floor_point *point = item;
    return json_pack("{so so sb}", "time_s", json_seconds(point->clock_ns), "bytes",
                     json_whole(point->bytes), "tested", point->tested);
}

static json_t *json_forecast_point(const void *context, const void *item)
{
    (void)context;
    const struct forecast_point *point = item;
    const struct json_member members[] = {
        {"time_s", json_figure(point->time_s)},
        {"bytes", json_whole(point->bytes.likely)},
        {"low_bytes", json_whole(point->bytes.low)},
        {"high_bytes", json_whole(point->bytes.high)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_area_in_full(const struct summary *summary, enum area area)
{
    json_t *object = json_area_with_sequel(summary, area);
    if (!(summary->in_depth & GCLOG_TOPIC_OOM))
        return object;
    const struct area_chart *chart = &summary->memory.charts[area];
    const struct json_member members[] = {
        {"floor", JSON_ITEMS(chart->floor, chart->floor_count, json_floor_point, NULL)},
        {"forecast", JSON_ITEMS(chart->forecast, chart->forecast_count, json_forecast_point, NULL)},
    };
    return json_merged(object, JSON_OBJECT_OF(members));
}

json_t *json_memory(const struct summary *summary)
{
    json_t *object = json_area_with_sequel(summary, summary->memory.worse);
    bool complete = object;
    for (int area = 0; complete && area < AREA_COUNT; area++)
        complete =
            put(object, area_name((enum area)area), json_area_in_full(summary, (enum area)area));
    return json_if(complete, object);
}
