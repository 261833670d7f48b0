/* A run's "pauses", "concurrent_phases", "safepoints" and "stalls". */
#include "serialize/parts.h"

static json_t *json_durations(const struct durations *durations, bool logged)
{
    const struct json_member members[] = {
        {"count", logged ? json_integer(durations->count) : json_null()},
        {"total_ms", json_figure(durations->total_ms)},
        {"mean_ms", json_figure(durations->mean_ms)},
        {"p50_ms", json_figure(durations->p50_ms)},
        {"p90_ms", json_figure(durations->p90_ms)},
        {"p99_ms", json_figure(durations->p99_ms)},
        {"p999_ms", json_figure(durations->p999_ms)},
        {"max_ms", json_figure(durations->max_ms)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_kinds(const struct pause_summary *pauses)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (int kind = 0; complete && kind < PAUSE_KIND_COUNT; kind++) {
        if (pauses->by_kind[kind].count == 0)
            continue;
        json_t *name = json_pack("{ss}", "kind", gclog_pause_kind_name((gclog_pause_kind)kind));
        complete = append(rows, json_merged(name, json_durations(&pauses->by_kind[kind], true)));
    }
    return json_if(complete, rows);
}

static json_t *json_cause(const void *context, const void *item)
{
    (void)context;
    const struct cause_durations *row = item;
    return json_merged(json_pack("{ss so}", "kind", gclog_pause_kind_name(row->kind), "cause",
                                 json_text(row->cause)),
                       json_durations(&row->durations, true));
}

static json_t *json_long_pause(const void *run, const void *item)
{
    const struct long_pause *worst = item;
    const gclog_pause *pause = &worst->pause;
    const struct json_member members[] = {
        {"duration_ms", json_ms(pause->duration_ns)},
        {"kind", json_string(gclog_pause_kind_name(pause->kind))},
        {"name", json_text(pause->name)},
        {"cause", json_text(pause->cause)},
        {"heap_before_bytes", json_known(pause->heap.before)},
        {"heap_after_bytes", json_known(pause->heap.after)},
        {"user_ms", json_ms(pause->user_ns)},
        {"sys_ms", json_ms(pause->sys_ns)},
    };
    return json_merged(JSON_OBJECT_OF(members), json_moment(run, worst->moment));
}

static json_t *json_window(const void *run, const void *item)
{
    const struct worst_window *window = item;
    const struct json_member members[] = {
        {"length_s", json_seconds(window->length_ns)},
        {"paused_ms", json_ms(window->paused_ns)},
        {"throughput_percent", json_figure(throughput_percent_in(window))},
    };
    return json_merged(JSON_OBJECT_OF(members), json_moment(run, window->start));
}

static json_t *json_percentile(const void *context, const void *item)
{
    const struct pause_summary *pauses = context;
    const double *percent = item;
    return json_pack("{sf so}", "percent", *percent, "ms",
                     json_figure(pauses->percentiles_ms[percent - pauses->percents]));
}

static json_t *json_bin(const void *context, const void *item)
{
    (void)context;
    const struct duration_bin *bin = item;
    return json_pack("{so sI}", "up_to_ms", json_ms(bin->up_to_ns), "count",
                     (json_int_t)bin->count);
}

static json_t *json_named_tally(const void *run, const void *item)
{
    const struct named_tally *row = item;
    return json_merged(json_pack("{so}", "name", json_text(row->name)),
                       json_tally(run, &row->tally));
}

static json_t *json_named(const gclog_run *run, struct named_rows named)
{
    return JSON_ITEMS(named.rows, named.count, json_named_tally, run);
}

static json_t *json_pauses(const struct summary *summary, bool in_depth)
{
    const struct pause_summary *pauses = &summary->pauses;
    const gclog_run *run = summary->run;
    const struct json_member members[] = {
        {"full_count",
         pauses->logged ? json_integer(pauses->by_kind[GCLOG_PAUSE_FULL].count) : json_null()},
        {"throughput_percent", json_figure(pauses->throughput_percent)},
        {"by_kind", json_kinds(pauses)},
        {"by_cause", JSON_ITEMS(pauses->by_cause, pauses->cause_count, json_cause, NULL)},
        {"worst", JSON_ITEMS(pauses->worst, pauses->worst_count, json_long_pause, run)},
        {"worst_windows", JSON_ITEMS(pauses->windows, pauses->window_count, json_window, run)},
        {"max_ms_series", json_steps(pauses->longest_ns, NS_PER_MS)},
    };
    json_t *object =
        json_merged(json_durations(&pauses->all, pauses->logged), JSON_OBJECT_OF(members));
    bool complete =
        pauses->percentile_count == 0 ||
        put(object, "percentiles",
            JSON_ITEMS(pauses->percents, pauses->percentile_count, json_percentile, pauses));
    if (in_depth)
        complete =
            complete &&
            put(object, "histogram",
                JSON_ITEMS(pauses->histogram.bins, pauses->histogram.bin_count, json_bin, NULL)) &&
            put(object, "phases", json_named(run, pauses->phases));
    return json_if(complete, object);
}

/* The tally, and in depth the percentiles too. */
static json_t *json_waits(const gclog_run *run, const struct tally *tally,
                          const struct durations *times, bool in_depth)
{
    json_t *object = json_tally(run, tally);
    return tally->count > 0 && in_depth ? json_merged(json_durations(times, true), object) : object;
}

static json_t *json_safepoints(const gclog_run *run, const struct wait_summary *waits,
                               bool in_depth)
{
    json_t *object = json_tally(run, &waits->safepoints);
    if (waits->safepoints.count == 0)
        return object;
    bool complete =
        put(object, "worst_operation", json_text(waits->worst_operation)) &&
        put(object, "reach", json_waits(run, &waits->reaching, &waits->reach_times, in_depth)) &&
        (!in_depth || put(object, "operations", json_named(run, waits->operations)));
    return json_if(complete, object);
}

json_t *json_pause_keys(const struct summary *summary)
{
    const gclog_run *run = summary->run;
    const struct wait_summary *waits = &summary->waits;
    bool in_depth = summary->in_depth & GCLOG_TOPIC_PAUSES;
    json_t *keys = json_object();
    bool complete =
        put(keys, "pauses", json_pauses(summary, in_depth)) &&
        (!in_depth ||
         put(keys, "concurrent_phases", json_named(run, summary->pauses.concurrent_phases))) &&
        put(keys, "safepoints", json_safepoints(run, waits, in_depth)) &&
        put(keys, "stalled_percent", json_figure(waits->stalled_percent)) &&
        put(keys, "stalls", json_waits(run, &waits->stalls, &waits->stall_times, in_depth));
    return json_if(complete, keys);
}
