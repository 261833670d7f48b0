/* Puts the log, its replay and the prediction into one document. */
#include "base/json_values.h"
#include "whatif/outcome.h"
#include "whatif/sweep_values.h"

/* The replay of a JVM that died gets this much longer than it had, to die as well. */
#define GRACE 1.2
#define DEFAULT_THROUGHPUT_PERCENT 95

gclog_status gclog_whatif_options_check(const gclog_whatif_options *options, gclog_error *error)
{
    if (!options)
        return GCLOG_OK;
    if (!(options->throughput_percent >= 0 && options->throughput_percent < 100))
        return FAIL(error, GCLOG_EARGUMENT, "a throughput is a percentage below 100");
    if (options->duration_ns != 0)
        TRY(gclog_workload_check(&(gclog_workload){.duration_ns = options->duration_ns}, error));
    return options->sweep ? sweep_read(&(struct sweep){0}, options->sweep, error) : GCLOG_OK;
}

static json_t *json_trial(const struct replay_outcome *outcome, const gclog_fit *fit,
                          const gclog_change *change)
{
    struct flag_list flags;
    json_t *list = json_array();
    bool complete = fit_flags(&flags, fit, change, NULL) == GCLOG_OK;
    for (size_t i = 0; complete && i < flags.count; i++)
        complete = append(list, json_text(flags.flags[i].text));
    return json_merged(json_pack("{so so}", "jdk", json_integer(jdk_after(fit, change)), "flags",
                                 json_if(complete, list)),
                       json_outcome(outcome));
}

static json_t *json_workload(const gclog_fit *fit)
{
    const struct program_model *model = &fit->model;
    bool has_medium = model->life_source != LIFE_NONE,
         shows_humongous = fit->survey.shows_humongous;
    double humongous_per_s = model->humongous_per_s + model->humongous_growth_per_s;
    const struct json_member members[] = {
        {"allocation_bytes_per_s", json_whole(model->allocated_per_s + humongous_per_s)},
        {"live_bytes",
         json_whole(curve_last(&model->live).bytes + curve_last(&model->humongous_live).bytes)},
        {"growth_bytes_per_s", json_whole(model->growth_per_s + model->humongous_growth_per_s)},
        {"medium_bytes_per_s",
         json_whole(fit->survey.live_samples.count ? model->medium_per_s : NAN)},
        {"medium_life_s", json_figure(has_medium ? model->medium_life_s : NAN)},
        {"humongous_bytes_per_s", json_whole(shows_humongous ? humongous_per_s : NAN)},
        {"metaspace_growth_bytes_per_s",
         json_whole(fit->survey.geometry.metaspace_committed ? fit->workload.metaspace_bytes_per_s
                                                             : NAN)},
    };
    return JSON_OBJECT_OF(members);
}

/* What names the run in a report. */
static int64_t replay_ns(const gclog_fit *fit)
{
    return llround((double)(fit->workload.duration_ns - fit->lead_ns) * (fit->died ? GRACE : 1));
}

static gclog_status describe(json_t **document, const gclog_fit *fit,
                             const gclog_whatif_options *options, gclog_error *error)
{
    const gclog_change *change = &options->change;
    gclog_heap_config changed;
    TRY(gclog_fit_config(&changed, fit, change, error));
    struct experiment both[] = {
        {.fit = fit, .duration_ns = replay_ns(fit)},
        {.fit = fit, .change = *change, .duration_ns = options->duration_ns}};
    bool differs =
        change->flags.count > 0 || change->jdk != 0 || options->duration_ns != replay_ns(fit);
    TRY(experiments_run(both, differs ? 2 : 1, error));
    struct replay_outcome log = outcome_of_log(fit), replay = both[0].outcome,
                          predicted = both[differs].outcome;
    const struct json_member members[] = {
        {"version", json_string(gclog_version())},
        {"run", json_incref(fit->identity)},
        {"workload", json_workload(fit)},
        {"duration_s", json_seconds(options->duration_ns)},
        {"log", json_outcome(&log)},
        {"replay", json_trial(&replay, fit, NULL)},
        {"predicted", json_trial(&predicted, fit, change)},
        {"check", json_check(fit, &log, &replay)},
        {"notes", json_notes(fit, &changed, options->duration_ns)},
    };
    *document = JSON_OBJECT_OF(members);
    return *document ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status gclog_whatif(char **json, const gclog_fit *fit, const gclog_whatif_options *given,
                          gclog_error *error)
{
    *json = NULL;
    TRY(gclog_whatif_options_check(given, error));
    gclog_whatif_options options = given ? *given : (gclog_whatif_options){0};
    if (options.duration_ns == 0)
        options.duration_ns = replay_ns(fit);
    if (options.throughput_percent == 0)
        options.throughput_percent = DEFAULT_THROUGHPUT_PERCENT;
    json_t *document = NULL, *sweep = NULL;
    gclog_status status = options.sweep ? sweep_run(&sweep, fit, &options, error) : GCLOG_OK;
    if (status == GCLOG_OK)
        status = describe(&document, fit, &options, error);
    if (status == GCLOG_OK && put(document, "sweep", sweep ? json_incref(sweep) : json_null()))
        *json = dump_document(document);
    json_decref(sweep);
    json_decref(document);
    return status == GCLOG_OK && !*json ? FAIL_NO_MEMORY(error) : status;
}
