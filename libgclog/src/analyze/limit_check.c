/* Whether a run meets the user's own limits. */
#include "analyze/log_inputs.h"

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

/* Anything may hide in a gap, so a log with one can break a limit but not meet it. */
static gclog_limit_result judge_figure(const struct summary *run, double value, bool within)
{
    if (isnan(value))
        return result_of(GCLOG_LIMIT_UNSETTLED, NAN, "the log does not show it");
    if (within && run->gap_count > 0)
        return result_of(GCLOG_LIMIT_UNSETTLED, value, "part of the log is missing");
    return result_of(within ? GCLOG_LIMIT_MET : GCLOG_LIMIT_BROKEN, value, NULL);
}

static gclog_limit_result judge_most(const struct summary *run, bool shown, double value,
                                     double bound)
{
    return judge_figure(run, shown ? value : NAN, value <= bound);
}

static gclog_limit_result judge_duration(const struct summary *run, double ms, double bound)
{
    return judge_most(run, run->pauses.logged, run->pauses.all.count > 0 ? ms : 0, bound);
}

static gclog_limit_result judge_survival(const struct summary *run)
{
    const struct area_summary *area = worse_area(&run->memory);
    if (area->verdict == VERDICT_EXHAUSTED)
        return result_of(GCLOG_LIMIT_BROKEN, NAN, area->summary.text);
    if (run->symptoms[SYMPTOM_OTHER_OOM].count > 0)
        return result_of(GCLOG_LIMIT_BROKEN, NAN, "The log has an OutOfMemoryError.");
    return result_of(GCLOG_LIMIT_MET, NAN, "The log shows no sign of one.");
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
    const struct wait_summary *waits = &run->waits;
    double full_count = (double)pauses->by_kind[GCLOG_PAUSE_FULL].count;
    switch (limit->kind) {
    case GCLOG_MAX_PAUSE_MS:
        return judge_duration(run, pauses->all.max_ms, limit->bound);
    case GCLOG_MAX_PERCENTILE_MS:
        return judge_duration(run, pauses->percentiles_ms[place], limit->bound);
    case GCLOG_MIN_THROUGHPUT_PERCENT:
        return judge_figure(run, pauses->throughput_percent,
                            pauses->throughput_percent >= limit->bound);
    case GCLOG_MAX_FULL_COUNT:
        return judge_most(run, pauses->logged, full_count, limit->bound);
    case GCLOG_NO_LEAK:
        return judge_leak(run);
    case GCLOG_MIN_TIME_LEFT_S:
        return judge_time_left(run, limit->bound);
    case GCLOG_MAX_STALL_MS:
        return judge_most(run, waits->stalls.count > 0 || !isnan(waits->stalled_percent),
                          max_ms_of(&waits->stalls), limit->bound);
    case GCLOG_MAX_SAFEPOINT_MS:
        return judge_most(run, waits->safepoints.count > 0, max_ms_of(&waits->safepoints),
                          limit->bound);
    case GCLOG_MAX_TIME_TO_SAFEPOINT_MS:
        return judge_most(run, waits->reaching.count > 0, max_ms_of(&waits->reaching),
                          limit->bound);
    case GCLOG_MAX_ALLOCATION_BYTES_PER_S:
        return judge_most(run, true, run->allocation.bytes_per_s, limit->bound);
    case GCLOG_NO_OUT_OF_MEMORY:
        return judge_survival(run);
    }
    return result_of(GCLOG_LIMIT_UNSETTLED, NAN, "there is no such limit");
}

static void pass_on(struct limit_check *check, const struct summary *run, const gclog_limit *limit,
                    gclog_limit_result result)
{
    result.run = run->run;
    result.limit = limit;
    check->stopped = check->stopped || !check->receive(check->context, &result);
}

static bool check_run(void *context, const struct summary *run)
{
    static const gclog_limit survival = {GCLOG_NO_OUT_OF_MEMORY, NAN};
    struct limit_check *check = context;
    bool survival_told = false;
    for (size_t i = 0; i < check->count; i++) {
        pass_on(check, run, &check->limits[i], judge_limit(run, &check->limits[i], i));
        survival_told |= check->limits[i].kind == GCLOG_NO_OUT_OF_MEMORY;
    }
    if (!survival_told && judge_survival(run).outcome == GCLOG_LIMIT_BROKEN)
        pass_on(check, run, &survival, judge_survival(run));
    return !check->stopped;
}

static gclog_status check_subject(struct analysis_subject subject, const gclog_limit *limits,
                                  size_t count, const gclog_analysis_options *options,
                                  gclog_limit_fn receive, void *context, gclog_error *error)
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
    gclog_status status = summarize_subject(subject, &with_percents,
                                            &(struct summary_sink){&check, check_run}, error);
    free(percents);
    return check.stopped ? FAIL(error, GCLOG_STOPPED, "stopped") : status;
}

gclog_status gclog_check(gclog_db *db, const gclog_limit *limits, size_t count,
                         const gclog_analysis_options *options, gclog_limit_fn receive,
                         void *context, gclog_error *error)
{
    return check_subject((struct analysis_subject){db}, limits, count, options, receive, context,
                         error);
}

gclog_status gclog_check_logs(const char *const *inputs, size_t input_count,
                              const gclog_ingest_options *reading, const gclog_limit *limits,
                              size_t count, const gclog_analysis_options *options,
                              gclog_limit_fn receive, void *context, gclog_error *error)
{
    struct analysis_subject subject = {NULL, inputs, input_count, reading};
    return check_subject(subject, limits, count, options, receive, context, error);
}
