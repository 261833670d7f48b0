/* Puts the log, its replay and the prediction into one document. */
#include "base/json_values.h"
#include "whatif/assumptions.h"
#include "whatif/sweep.h"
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

static json_t *json_jvm(const struct experiment *experiment)
{
    struct flag_list flags;
    json_t *list = json_array();
    bool complete = fit_flags(&flags, experiment->fit, &experiment->change, NULL) == GCLOG_OK;
    for (size_t i = 0; complete && i < flags.count; i++)
        complete = append(list, json_text(flags.flags[i].text));
    return json_pack("{so so so}", "jdk", json_integer(experiment->config.jdk), "flags",
                     json_if(complete, list), "heap_max_bytes",
                     json_integer(experiment->config.heap_max_bytes));
}

static json_t *json_machine(const struct experiment *replay)
{
    const struct json_member members[] = {
        {"cpus", json_integer(replay->config.cpus)},
        {"gc_threads", json_integer(replay->config.parallel_workers)},
        {"memory_bytes", json_whole(known_or_nan(replay->fit->jvm.memory_bytes))},
        {"source", json_string(machine_source_name(replay->fit->machine_source))},
    };
    return JSON_OBJECT_OF(members);
}

/* Adds those of a command line that the JDK refuses, unless the log's own has them. */
static bool list_refused(json_t *list, const char *text, const char *listed, int64_t jdk)
{
    bool complete = true;
    struct command_line line = command_line_of(text);
    for (struct jvm_flag flag, other; command_line_next(&line, &flag);)
        if (is_refused(&flag, jdk) &&
            !command_line_find(&other, command_line_of(listed), flag.name))
            complete &= append(list, json_text(phrase("%.*s", (int)flag.length, flag.text).text));
    return complete;
}

/* Of the flags that the log shows or implies. */
static json_t *json_refused_flags(const gclog_fit *fit, int64_t jdk)
{
    json_t *list = json_array();
    if (jdk == 0 || jdk == fit->jvm.jdk)
        return list;
    const char *logged = fit->survey.command_line;
    bool complete = list_refused(list, logged, NULL, jdk);
    if (fit->simulated != fit->jvm.collector)
        complete &= list_refused(list, collector_flag(fit->jvm.collector), logged, jdk);
    for (size_t i = 0; i < fit->flags.count; i++)
        complete &= list_refused(list, fit->flags.flags[i].text, logged, jdk);
    return json_if(complete, list);
}

static json_t *json_ignored_flags(const struct experiment *prediction)
{
    json_t *list = json_array();
    bool complete = true;
    gclog_flags given = prediction->change.flags;
    for (size_t i = 0; i < given.count; i++)
        if (is_ignored_change(prediction, given.flags[i]))
            complete &= append(list, json_text(given.flags[i]));
    return json_if(complete, list);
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
        {"rising", json_boolean(fit->memory.areas[AREA_HEAP].verdict == VERDICT_RISING)},
        {"growth_bytes_per_s", json_whole(model->growth_per_s + model->humongous_growth_per_s)},
        {"medium_bytes_per_s", json_whole(fit->floor.tested.count ? model->medium_per_s : NAN)},
        {"medium_life_s", json_figure(has_medium ? model->medium_life_s : NAN)},
        {"humongous_bytes_per_s", json_whole(shows_humongous ? humongous_per_s : NAN)},
        {"metaspace_growth_bytes_per_s", json_whole(fit->survey.geometry.metaspace_committed
                                                        ? fit->plan.workload.metaspace_bytes_per_s
                                                        : NAN)},
    };
    return JSON_OBJECT_OF(members);
}

static int64_t replay_ns(const gclog_fit *fit)
{
    int64_t span_ns = fit->plan.workload.duration_ns - fit->plan.lead_ns;
    return llround((double)span_ns * (fit->died ? GRACE : 1));
}

static gclog_status replay_and_predict(struct baseline *baseline, struct experiment *prediction,
                                       gclog_error *error)
{
    const gclog_fit *fit = prediction->fit;
    struct experiment both[] = {{.fit = fit, .duration_ns = replay_ns(fit)}, *prediction};
    bool differs = prediction->change.flags.count > 0 || prediction->change.jdk != 0 ||
                   prediction->duration_ns != replay_ns(fit);
    TRY(experiments_run(both, differs ? 2 : 1, error));
    *prediction = both[differs];
    *baseline = (struct baseline){.log = outcome_of_log(fit), .replay = both[0]};
    baseline->check = check_replay(fit, &baseline->log, &baseline->replay.outcome);
    return GCLOG_OK;
}

/* Takes over `sweep`. */
static json_t *json_answer(const struct baseline *baseline, const struct experiment *prediction,
                           json_t *sweep)
{
    const gclog_fit *fit = prediction->fit;
    const struct experiment *replay = &baseline->replay;
    const struct json_member members[] = {
        {"version", json_string(gclog_version())},
        {"run", json_incref(fit->identity)},
        {"machine", json_machine(replay)},
        {"workload", json_workload(fit)},
        {"duration_s", json_seconds(prediction->duration_ns)},
        {"log", json_outcome(&baseline->log)},
        {"replay", json_merged(json_jvm(replay), json_outcome(&replay->outcome))},
        {"predicted", json_merged(json_jvm(prediction), json_prediction(baseline, prediction))},
        {"check", json_check(baseline, prediction)},
        {"refused_flags", json_refused_flags(fit, prediction->change.jdk)},
        {"ignored_flags", json_ignored_flags(prediction)},
        {"notes", json_notes(prediction)},
        {"sweep", sweep},
    };
    return JSON_OBJECT_OF(members);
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
    struct baseline baseline;
    struct experiment prediction = {
        .fit = fit, .change = options.change, .duration_ns = options.duration_ns};
    TRY(replay_and_predict(&baseline, &prediction, error));
    json_t *sweep = NULL;
    gclog_status status = options.sweep ? sweep_run(&sweep, &baseline, &options, error) : GCLOG_OK;
    if (status != GCLOG_OK) {
        json_decref(sweep);
        return status;
    }
    json_t *document = json_answer(&baseline, &prediction, sweep ? sweep : json_null());
    *json = document ? dump_document(document) : NULL;
    json_decref(document);
    return *json ? GCLOG_OK : FAIL_NO_MEMORY(error);
}
