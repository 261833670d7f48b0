/* Whether a run meets the user's own limits. */
#include "analyze/database.h"

#include <gclog/check.h>

#include <stdlib.h>

struct limit_check {
    const gclog_limit *limits;
    size_t count;
    gclog_limit_fn receive;
    void *context;
    bool stopped;
};

static gclog_limit_result result_of(gclog_limit_outcome outcome, double value, const char *reason)
{
    return (gclog_limit_result){.outcome = outcome, .value = value, .reason = reason};
}

/* Pauses may hide in a gap, so a log with one can break a limit but not meet it. */
static gclog_limit_result judge_pauses(const struct summary *run, double value, bool within)
{
    if (!run->pauses.logged || isnan(value))
        return result_of(GCLOG_LIMIT_UNSETTLED, NAN, "the log does not show it");
    if (within && run->gap_count > 0)
        return result_of(GCLOG_LIMIT_UNSETTLED, value, "part of the log is missing");
    return result_of(within ? GCLOG_LIMIT_MET : GCLOG_LIMIT_BROKEN, value, NULL);
}

static gclog_limit_result judge_duration(const struct summary *run, double ms, double bound)
{
    if (run->pauses.all.count == 0)
        ms = 0;
    return judge_pauses(run, ms, ms <= bound);
}

static gclog_limit_result judge_leak(const struct summary *run)
{
    const struct area_summary *area = worse_area(&run->memory);
    gclog_limit_outcome outcome = GCLOG_LIMIT_UNSETTLED;
    if (area->verdict == VERDICT_STABLE)
        outcome = GCLOG_LIMIT_MET;
    else if (area->verdict >= VERDICT_LEAKING)
        outcome = GCLOG_LIMIT_BROKEN;
    return result_of(outcome, NAN, area->summary.text);
}

/* The whole interval of each area's forecast must lie beyond the limit. */
static gclog_limit_result judge_time_left(const struct summary *run, double bound)
{
    const struct area_summary *areas = run->memory.areas, *worse = worse_area(&run->memory);
    gclog_limit_result result = judge_leak(run);
    result.value = worse->remaining_s.likely;
    if (isnan(result.value) || areas[AREA_HEAP].verdict == VERDICT_UNKNOWN) {
        if (worse->verdict == VERDICT_LEAKING)
            result.outcome = GCLOG_LIMIT_UNSETTLED;
        return result;
    }
    if (fmin(areas[AREA_HEAP].remaining_s.low, areas[AREA_METASPACE].remaining_s.low) >= bound)
        return result_of(GCLOG_LIMIT_MET, result.value, NULL);
    if (result.value >= bound)
        return result_of(GCLOG_LIMIT_UNSETTLED, result.value,
                         "the forecast's interval allows less");
    return result;
}

/* The analysis has a percentile for each limit, in the limit's own place. */
static gclog_limit_result judge_limit(const struct summary *run, const gclog_limit *limit,
                                      size_t place)
{
    const struct pause_summary *pauses = &run->pauses;
    double full_count = (double)pauses->by_kind[GCLOG_PAUSE_FULL].count;
    switch (limit->kind) {
    case GCLOG_MAX_PAUSE_MS:
        return judge_duration(run, pauses->all.max_ms, limit->bound);
    case GCLOG_MAX_PERCENTILE_MS:
        return judge_duration(run, pauses->percentiles_ms[place], limit->bound);
    case GCLOG_MIN_THROUGHPUT_PERCENT:
        return judge_pauses(run, pauses->throughput_percent,
                            pauses->throughput_percent >= limit->bound);
    case GCLOG_MAX_FULL_COUNT:
        return judge_pauses(run, full_count, full_count <= limit->bound);
    case GCLOG_NO_LEAK:
        return judge_leak(run);
    case GCLOG_MIN_TIME_LEFT_S:
        return judge_time_left(run, limit->bound);
    }
    return result_of(GCLOG_LIMIT_UNSETTLED, NAN, "there is no such limit");
}

static bool check_run(void *context, const struct summary *run)
{
    struct limit_check *check = context;
    for (size_t i = 0; i < check->count && !check->stopped; i++) {
        gclog_limit_result result = judge_limit(run, &check->limits[i], i);
        result.run = run->run;
        result.limit = &check->limits[i];
        check->stopped = !check->receive(check->context, &result);
    }
    return !check->stopped;
}

gclog_status gclog_check(gclog_db *db, const gclog_limit *limits, size_t count,
                         const gclog_analysis_options *options, gclog_limit_fn receive,
                         void *context, gclog_error *error)
{
    double *percents = calloc(count + 1, sizeof *percents);
    if (!percents)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        percents[i] = limits[i].kind == GCLOG_MAX_PERCENTILE_MS ? limits[i].percent : 0;
    gclog_analysis_options with_percents = options ? *options : (gclog_analysis_options){0};
    with_percents.percentiles = percents;
    with_percents.percentile_count = count;
    struct limit_check check = {limits, count, receive, context};
    gclog_status status =
        summarize_database(db, &with_percents, &(struct summary_sink){&check, check_run}, error);
    free(percents);
    return check.stopped ? FAIL(error, GCLOG_STOPPED, "stopped") : status;
}
