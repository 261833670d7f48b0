#include "generate/scenario.h"

#include "messages.h"
#include "report/frame.h"
#include "whatif/fitting.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_JDK = 21,
    DEFAULT_SEED = 1,
    MOST_COLLECTORS = 16
};

static const int64_t default_duration_ns = INT64_C(600000000000);

static enum exit_status refuse(const struct arguments *arguments, gclog_status status,
                               const gclog_error *error)
{
    if (status == GCLOG_EARGUMENT)
        return usage_error(arguments->command, "%s.", error->message);
    return exit_for(status, error);
}

bool option_jdk(const struct arguments *arguments, int64_t *jdk)
{
    static const char *const jdks[] = {"8", "11", "17", "21", "25", NULL};
    int choice = -1;
    bool valid = option_choice(arguments, "jdk", jdks, &choice);
    if (choice >= 0)
        *jdk = strtol(jdks[choice], NULL, 10);
    return valid;
}

bool option_seed(const struct arguments *arguments, uint64_t *seed)
{
    int64_t given = DEFAULT_SEED;
    bool valid = option_count(arguments, "seed", &given);
    *seed = (uint64_t)given;
    return valid;
}

enum exit_status apply_jvm_flags(gclog_heap_config *config, gclog_writer *writer,
                                 const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->jvm_flag_count; i++) {
        const char *flag = arguments->jvm_flags[i];
        bool modelled = true, logging = gclog_is_log_flag(flag);
        gclog_error error;
        /* This also refuses a logging flag that the JDK lacks. */
        gclog_status status = gclog_heap_config_apply(config, flag, &modelled, &error);
        modelled |= logging;
        if (status == GCLOG_OK && writer)
            status = logging ? gclog_writer_apply(writer, flag, &modelled, &error)
                             : gclog_writer_show_flag(writer, flag, &error);
        if (status != GCLOG_OK)
            return refuse(arguments, status, &error);
        /* The value of a property or an agent may be a secret. */
        bool cut = strncmp(flag, "-X", 2) != 0;
        if (!modelled)
            say("warning: %.*s %s", (int)strcspn(flag, cut ? "=" : ""), flag,
                logging ? "asks for more than is written here" : "is not modelled: ignored");
    }
    return EXIT_DONE;
}

static bool find_preset(const struct arguments *arguments, const gclog_preset **preset)
{
    const char *name = option_value(arguments, "preset");
    size_t count;
    const gclog_preset *presets = gclog_presets(&count);
    for (size_t i = 0; name && i < count; i++)
        if (strcmp(presets[i].name, name) == 0)
            *preset = &presets[i];
    if (name && !*preset)
        usage_error(arguments->command, "there is no preset '%s'.", name);
    return !name || *preset;
}

/* --collector wins over a flag, and that over the preset. */
static gclog_collector choose_collector(gclog_collector by_option, gclog_collector by_flag,
                                        gclog_collector by_preset)
{
    if (by_option == GCLOG_COLLECTOR_UNKNOWN)
        return by_flag == GCLOG_COLLECTOR_UNKNOWN ? by_preset : by_flag;
    if (by_flag != GCLOG_COLLECTOR_UNKNOWN && by_flag != by_option)
        say("warning: --collector %s overrides the flag that chooses %s",
            gclog_collector_name(by_option), gclog_collector_name(by_flag));
    return by_option;
}

/* The user's flags win. A preset's heap has a fixed size, and keeps it under another -Xmx. */
static enum exit_status read_flags(gclog_heap_config *config, gclog_writer *writer,
                                   const gclog_preset *preset, gclog_collector by_option,
                                   const struct arguments *arguments)
{
    bool modelled;
    for (const char *const *flag = preset ? preset->flags : NULL; flag && *flag; flag++)
        if (gclog_heap_config_apply(config, *flag, &modelled, NULL) == GCLOG_OK &&
            gclog_writer_show_flag(writer, *flag, NULL) != GCLOG_OK)
            return out_of_memory();
    gclog_heap_config of_preset = *config;
    config->collector = GCLOG_COLLECTOR_UNKNOWN;
    config->heap_min_bytes = config->heap_initial_bytes = config->heap_max_bytes = 0;
    enum exit_status status = apply_jvm_flags(config, writer, arguments);
    config->collector = choose_collector(by_option, config->collector, of_preset.collector);
    if (config->heap_max_bytes == 0 && config->heap_initial_bytes <= of_preset.heap_max_bytes)
        config->heap_max_bytes = of_preset.heap_max_bytes;
    if (preset && config->heap_initial_bytes == 0)
        config->heap_min_bytes = config->heap_initial_bytes = config->heap_max_bytes;
    return status;
}

static enum exit_status read_config(gclog_heap_config *config, gclog_writer *writer,
                                    const gclog_preset *preset, const struct arguments *arguments)
{
    const char *collector_names[MOST_COLLECTORS + 1] = {0};
    for (size_t i = 0; i < MOST_COLLECTORS; i++)
        collector_names[i] = gclog_collector_name(gclog_simulated_collector(i));
    int collector = -1;
    int64_t jdk = DEFAULT_JDK;
    uint64_t seed;
    if (!option_jdk(arguments, &jdk) || !option_seed(arguments, &seed) ||
        !option_choice(arguments, "collector", collector_names, &collector))
        return EXIT_USAGE;
    gclog_heap_config_init(config, jdk);
    config->seed = seed;
    config->generational |= collector >= 0; /* --collector zgc is all that JDK 21 needs. */
    gclog_collector by_option =
        collector < 0 ? GCLOG_COLLECTOR_UNKNOWN : gclog_simulated_collector((size_t)collector);
    enum exit_status status = read_flags(config, writer, preset, by_option, arguments);
    if (status != EXIT_DONE)
        return status;
    config->class_histograms = gclog_writer_wants_histograms(writer);
    gclog_error error;
    return refuse(arguments, gclog_heap_config_resolve(config, &error), &error);
}

/* They are among the lines of --print-options. */
static bool show_fitted_flags(gclog_writer *writer, const struct scenario *scenario)
{
    char *text;
    gclog_status status =
        gclog_fit_arguments(&text, scenario->fit, &scenario->change, &scenario->workload, NULL);
    for (char *rest = text, *line; status == GCLOG_OK && (line = strsep(&rest, "\n"));)
        status = gclog_writer_show_flag(writer, line, NULL);
    free(text);
    return status != GCLOG_ENOMEM;
}

/* The workload and the JVM of a log. The other options then change them. */
static enum exit_status read_like(struct scenario *scenario, gclog_writer *writer,
                                  const struct arguments *arguments)
{
    static const struct report_format no_formats[] = {{0}};
    if (option_value(arguments, "preset") || option_value(arguments, "collector"))
        return usage_error(arguments->command,
                           "--like goes with neither --preset nor --collector.");
    struct report_plan plan;
    uint64_t seed;
    if (!option_seed(arguments, &seed) || plan_report(&plan, arguments, no_formats) != EXIT_DONE ||
        read_change(&scenario->change, arguments) != EXIT_DONE)
        return EXIT_USAGE;
    enum exit_status status = fit_inputs(&scenario->fit, arguments, &plan.options);
    gclog_error error;
    if (status == EXIT_DONE)
        status = exit_for(
            gclog_fit_changed_workload(&scenario->fitted, scenario->fit, &scenario->change, &error),
            &error);
    if (status != EXIT_DONE)
        return status;
    scenario->workload = *scenario->fitted;
    scenario->workload.coarse = false;
    if (!show_fitted_flags(writer, scenario))
        return out_of_memory();
    status = change_jvm(&scenario->config, writer, scenario->fit, &scenario->change, arguments);
    scenario->config.seed = seed;
    scenario->config.class_histograms = gclog_writer_wants_histograms(writer);
    return status;
}

static enum exit_status add_stream(struct scenario *scenario, const char *text,
                                   const struct arguments *arguments)
{
    gclog_error error;
    gclog_stream *stream = &scenario->streams[scenario->workload.stream_count++];
    if (gclog_stream_parse(stream, text, &error) != GCLOG_OK)
        return usage_error(arguments->command, "--alloc %s: %s.", text, error.message);
    return EXIT_DONE;
}

static enum exit_status read_streams(struct scenario *scenario, const gclog_preset *preset,
                                     const struct arguments *arguments)
{
    size_t of_preset = 0, of_fit = scenario->workload.stream_count;
    while (preset && preset->streams[of_preset])
        of_preset++;
    scenario->streams =
        calloc(of_preset + of_fit + arguments->option_count + 1, sizeof *scenario->streams);
    if (!scenario->streams)
        return out_of_memory();
    for (size_t i = 0; i < of_fit; i++)
        scenario->streams[i] = scenario->workload.streams[i];
    scenario->workload.streams = scenario->streams;
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < of_preset && status == EXIT_DONE; i++)
        status = add_stream(scenario, preset->streams[i], arguments);
    for (size_t i = 0; i < arguments->option_count && status == EXIT_DONE; i++)
        if (strcmp(arguments->options[i].spec->name, "alloc") == 0)
            status = add_stream(scenario, arguments->options[i].value, arguments);
    return status;
}

static enum exit_status read_loads(struct scenario *scenario, const struct arguments *arguments)
{
    gclog_workload *workload = &scenario->workload;
    scenario->loads =
        calloc(workload->load_count + arguments->option_count + 1, sizeof *scenario->loads);
    if (!scenario->loads)
        return out_of_memory();
    for (size_t i = 0; i < workload->load_count; i++)
        scenario->loads[i] = workload->loads[i];
    workload->loads = scenario->loads;
    for (size_t i = 0; i < arguments->option_count; i++) {
        const char *text = arguments->options[i].value;
        gclog_error error;
        if (strcmp(arguments->options[i].spec->name, "load") == 0 &&
            gclog_load_parse(&scenario->loads[workload->load_count++], text, &error) != GCLOG_OK)
            return usage_error(arguments->command, "--load %s: %s.", text, error.message);
    }
    return EXIT_DONE;
}

static bool read_amounts(gclog_workload *workload, const struct arguments *arguments)
{
    int64_t metaspace_leak = (int64_t)workload->metaspace_bytes_per_s;
    bool valid = option_time(arguments, "duration", &workload->duration_ns) &&
                 option_size(arguments, "live", &workload->live_bytes) &&
                 option_size(arguments, "live-object", &workload->live_object_bytes) &&
                 option_count(arguments, "threads", &workload->threads) &&
                 option_size(arguments, "metaspace", &workload->metaspace_bytes) &&
                 option_size(arguments, "metaspace-leak", &metaspace_leak) &&
                 option_time(arguments, "system-gc-every", &workload->system_gc_every_ns);
    workload->metaspace_bytes_per_s = (double)metaspace_leak;
    return valid;
}

static bool does_nothing(const gclog_workload *workload)
{
    return workload->stream_count == 0 && workload->live_bytes == 0 &&
           workload->metaspace_bytes == 0 && workload->metaspace_bytes_per_s == 0 &&
           workload->system_gc_every_ns == 0;
}

enum exit_status scenario_read(struct scenario *scenario, gclog_writer *writer,
                               const struct arguments *arguments)
{
    const gclog_preset *preset = NULL;
    *scenario = (struct scenario){.workload.duration_ns = default_duration_ns};
    if (!find_preset(arguments, &preset))
        return EXIT_USAGE;
    if (preset)
        scenario->workload = preset->workload;
    enum exit_status status = option_value(arguments, "like") || option_value(arguments, "pid")
                                  ? read_like(scenario, writer, arguments)
                                  : read_config(&scenario->config, writer, preset, arguments);
    if (status == EXIT_DONE)
        status = read_streams(scenario, preset, arguments);
    if (status == EXIT_DONE)
        status = read_loads(scenario, arguments);
    if (status != EXIT_DONE)
        return status;
    if (!read_amounts(&scenario->workload, arguments))
        return EXIT_USAGE;
    if (does_nothing(&scenario->workload))
        return usage_error(arguments->command, "say what the program does: --preset steady, for "
                                               "one, or --alloc rate=100m.");
    gclog_error error;
    return refuse(arguments, gclog_workload_check(&scenario->workload, &error), &error);
}

void scenario_free(struct scenario *scenario)
{
    free(scenario->streams);
    free(scenario->loads);
    free(scenario->fitted);
    gclog_fit_free(scenario->fit);
}
