/* Chooses the run and the part of it, refuses what cannot be fitted, and takes the steps. */
#include "whatif/fit/fit.h"

#include "analyze/database.h"
#include "analyze/urgency.h"
#include "serialize/parts.h"

#include <inttypes.h>
#include <stdlib.h>

/* A log whose first stamp is within so many of its pauses of the launch starts there. */
#define PAUSES_FROM_LAUNCH 2.0
/* A log that goes on for this share of its length after memory ran out is said to be cut. */
#define NOTABLE_REST 0.05

enum {
    FEWEST_COLLECTIONS = 4,
    FLOOR_STEPS = CURVE_CAPACITY / 2 - 1 /* A step can give two points. */
};

struct run_choice {
    gclog_fit *fit;
    size_t count;
    struct urgency urgency;
};

static void keep_floor(struct judged_floor *floor, const struct area_chart *chart)
{
    floor->all.count = floor->tested.count = 0;
    for (size_t i = 0; i < chart->floor_count; i++) {
        const struct floor_point *point = &chart->floor[i];
        curve_add(&floor->all, seconds_of(point->clock_ns), point->bytes);
        if (point->tested)
            curve_add(&floor->tested, seconds_of(point->clock_ns), point->bytes);
    }
}

static bool keep_if_most_urgent(void *context, const struct summary *summary)
{
    struct run_choice *choice = context;
    struct urgency urgency = urgency_of(summary);
    if (choice->count++ > 0 && compare_urgency(&urgency, &choice->urgency) > 0)
        return true;
    choice->urgency = urgency;
    choice->fit->report = *summary;
    keep_floor(&choice->fit->floor, &summary->memory.charts[AREA_HEAP]);
    json_decref(choice->fit->identity);
    return (choice->fit->identity = json_run_identity(summary));
}

/* Reports on the most urgent of the selected runs, and counts them. */
static gclog_status report_on(gclog_fit *fit, size_t *count, gclog_db *db,
                              gclog_analysis_options options, gclog_error *error)
{
    struct run_choice choice = {fit};
    options.in_depth = GCLOG_TOPIC_OOM;
    options.series_points = FLOOR_STEPS;
    TRY(summarize_database(db, &options, &(struct summary_sink){&choice, keep_if_most_urgent},
                           error));
    *count = choice.count;
    return choice.count > 0 ? GCLOG_OK : FAIL(error, GCLOG_EFORMAT, "the database holds no GC log");
}

/* What a program does after an OutOfMemoryError is not its workload. */
static gclog_status end_at_death(gclog_fit *fit, gclog_db *db, gclog_analysis_options options,
                                 gclog_error *error)
{
    double died_s = seconds_of(worse_area(&fit->memory)->exhausted_at.clock_ns);
    double end_s = seconds_of(fit->report.to_ns);
    fit->died = !isnan(died_s);
    fit->cut = end_s - died_s > NOTABLE_REST * (end_s - seconds_of(fit->report.from_ns));
    if (!fit->cut)
        return GCLOG_OK;
    char to[sizeof(gclog_figure)];
    snprintf(to, sizeof to, "%" PRId64 "ms",
             worse_area(&fit->memory)->exhausted_at.clock_ns / NS_PER_MS + 1);
    options.to = to;
    options.run_id = fit->report.run->id;
    return report_on(fit, &(size_t){0}, db, options, error);
}

static gclog_status refuse_collector(const gclog_run *run, gclog_error *error)
{
    struct collector_traits traits = traits_of(&run->jvm);
    struct collector_list fitted = list_fitted_collectors();
    if (run->jvm.collector == GCLOG_COLLECTOR_UNKNOWN)
        return FAIL(error, GCLOG_EFORMAT,
                    "%s does not name a collector of HotSpot (%s does): a workload is fitted to a "
                    "log of %s",
                    run->name,
                    run->jvm.format == GCLOG_FORMAT_UNIFIED ? "-Xlog:gc*" : "-XX:+PrintGCDetails",
                    fitted.text);
    const char *reason = traits.frees_nothing ? "never collects" : "is not simulated";
    return FAIL(error, GCLOG_EFORMAT,
                "%s is a log of %s, which %s: a workload is fitted to a log of %s", run->name,
                traits.name, reason, fitted.text);
}

static gclog_status check_run(const gclog_run *run, gclog_error *error)
{
    if (!fit_of(run->jvm.collector))
        return refuse_collector(run, error);
    if (is_concurrent(run->jvm.collector) && !run->jvm.generational)
        return FAIL(error, GCLOG_EFORMAT,
                    "%s is a log of %s with one generation, which does not show how long objects "
                    "live: only its generational mode is simulated",
                    run->name, traits_of(&run->jvm).name);
    if (run->jvm.clock == GCLOG_CLOCK_NONE)
        return FAIL(error, GCLOG_EFORMAT, "%s has no timestamps, so it shows no rates: add %s",
                    run->name,
                    run->jvm.format == GCLOG_FORMAT_UNIFIED ? "the uptime decorator to -Xlog"
                                                            : "-XX:+PrintGCTimeStamps");
    return GCLOG_OK;
}

static gclog_status accept_run(gclog_fit *fit, gclog_error *error)
{
    const gclog_run *run = fit->report.run;
    fit->survey.run = run;
    fit->survey.collector = fit_of(run->jvm.collector);
    fit->jvm = run->jvm;
    return check_run(run, error);
}

static void frame_survey(gclog_fit *fit)
{
    struct survey *survey = &fit->survey;
    double from_s = seconds_of(fit->report.from_ns), to_s = seconds_of(fit->report.to_ns);
    double pauses = (double)fit->report.pauses.all.count;
    bool at_first_line = from_s * NS_PER_S <= (double)(survey->run->first_ns + NS_PER_MS);
    /* JDK 7 and before print no header to tell the launch by. */
    bool soon_after = fit->jvm.format != GCLOG_FORMAT_UNIFIED &&
                      fit->jvm.clock == GCLOG_CLOCK_UPTIME &&
                      from_s <= PAUSES_FROM_LAUNCH * ratio(to_s, pauses);
    survey->from_launch = at_first_line && (fit->jvm.starts_at_launch || soon_after);
    fit->origin_s = survey->from_launch ? 0 : from_s;
    survey->from_ns = llround(fit->origin_s * NS_PER_S);
    survey->to_ns = llround(to_s * NS_PER_S);
    double sound = (double)fit->report.promotion.rate.count;
    survey->expected_young_count =
        (int64_t)(sound > 0 ? sound : (double)fit->report.pauses.by_kind[GCLOG_PAUSE_YOUNG].count);
    curve_shift(&fit->floor.all, -fit->origin_s);
    curve_shift(&fit->floor.tested, -fit->origin_s);
}

static gclog_status check_survey(const struct survey *survey, gclog_error *error)
{
    if (survey->collection_count == 0 && traits_of(&survey->run->jvm).allocation_needs_detail)
        return FAIL(error, GCLOG_EFORMAT,
                    "too thin to fit a workload to: %s does not show what is allocated, as "
                    "-Xlog:gc* does",
                    survey->run->name);
    if (survey->slice_count < FEWEST_COLLECTIONS)
        return FAIL(error, GCLOG_EFORMAT,
                    "too thin to fit a workload to: %s has %zu usable collection%s with sizes, and "
                    "it takes at least %d",
                    survey->run->name, survey->slice_count, survey->slice_count == 1 ? "" : "s",
                    FEWEST_COLLECTIONS);
    if (survey->geometry.largest_capacity == 0 && survey->run->jvm.heap_max_bytes <= 0)
        return FAIL(error, GCLOG_EFORMAT, "too thin to fit a workload to: %s shows no heap size",
                    survey->run->name);
    return GCLOG_OK;
}

static gclog_status take_steps(gclog_fit *fit, gclog_db *db, const gclog_fit_options *options,
                               gclog_error *error)
{
    TRY(report_on(fit, &fit->run_count, db, options->selection, error));
    TRY(accept_run(fit, error));
    fit->memory = fit->report.memory;
    TRY(end_at_death(fit, db, options->selection, error));
    frame_survey(fit);
    struct survey *survey = &fit->survey;
    if (options->command_line)
        survey_command_line(survey, options->command_line);
    TRY(survey_run(survey, db, error));
    TRY(check_survey(survey, error));

    model_flow(&fit->model, survey, fit->died);
    model_humongous(&fit->model, fit);
    model_live(&fit->model, fit);
    model_lives(&fit->model, fit);
    plan_workload(&fit->plan, &fit->model, fit);
    if (gclog_workload_check(&fit->plan.workload, error) != GCLOG_OK)
        return GCLOG_ELIMIT;
    TRY(fit_jvm(fit, options->was, error));
    survey->run = NULL;
    return fit_costs(fit, error);
}

gclog_status gclog_fit_new(gclog_fit **out, gclog_db *db, const gclog_fit_options *options,
                           gclog_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY(error);
    gclog_status status = take_steps(*out, db, options ? options : &(gclog_fit_options){0}, error);
    if (status != GCLOG_OK) {
        gclog_fit_free(*out);
        *out = NULL;
    }
    return status;
}

void gclog_fit_free(gclog_fit *fit)
{
    if (!fit)
        return;
    json_decref(fit->identity);
    free(fit);
}

const gclog_workload *gclog_fit_workload(const gclog_fit *fit)
{
    return &fit->plan.workload;
}
