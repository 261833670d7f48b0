/* gclog whatif */
#include "messages.h"
#include "report/frame.h"
#include "whatif/fitting.h"
#include "whatif/whatif_text.h"

#include <stdlib.h>

static const struct option_spec options[] = {
    {"duration", 0, "TIME",
     "How long to predict for, from where the log starts\n(default: as long as the log)"},
    {"sweep", 0, "FLAG=VALUES",
     "Try a range (-Xmx=1g..8g) or a list\n(-XX:MaxGCPauseMillis=20,50,200)"},
    {"min-throughput", 0, "PERCENT", "What a sweep's outcome must reach (default: 95)"},
    {"throughput", 0, "PERCENT", "The earlier name of --min-throughput"},
    {"jdk", 0, "8|11|17|21|25", "Predict for this JDK (default: nearest to the log's)"},
    FORMAT_OPTION("text", "json"),
    {0},
};

static bool read_throughput(const struct arguments *arguments, double *percent)
{
    const char *name = option_value(arguments, "min-throughput") ? "min-throughput" : "throughput";
    const char *text = option_value(arguments, name);
    if (!text)
        return true;
    if (!parse_percent(percent, text) || *percent == 0 || *percent == 100)
        usage_error(arguments->command, "--%s takes a percentage between 0 and 100, not '%s'.",
                    name, text);
    else if (!option_value(arguments, "sweep"))
        usage_error(arguments->command, "--%s needs --sweep.", name);
    else
        return true;
    return false;
}

static enum exit_status read_question(gclog_whatif_options *question,
                                      const struct arguments *arguments)
{
    *question = (gclog_whatif_options){.sweep = option_value(arguments, "sweep")};
    if (!option_positive(arguments, "duration", &question->duration_ns, option_time) ||
        !read_throughput(arguments, &question->throughput_percent) ||
        read_change(&question->change, arguments) != EXIT_DONE)
        return EXIT_USAGE;
    gclog_error error;
    return exit_for(gclog_whatif_options_check(question, &error), &error);
}

static enum exit_status answer(const gclog_fit *fit, const gclog_whatif_options *question,
                               const struct report_plan *plan, const struct arguments *arguments)
{
    gclog_heap_config config;
    enum exit_status status = change_jvm(&config, NULL, fit, &question->change, arguments);
    char *text = NULL;
    gclog_error error;
    if (status == EXIT_DONE)
        status = exit_for(gclog_whatif(&text, fit, question, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *document = json_loads(text, 0, NULL);
    free(text);
    status = document ? write_report(plan, arguments, document) : out_of_memory();
    json_decref(document);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {.name = "text", .write = write_whatif_text},
        {.name = "json", .write = write_json},
        {0},
    };
    struct report_plan plan;
    gclog_whatif_options question;
    gclog_fit *fit = NULL;
    enum exit_status status = plan_report(&plan, arguments, formats);
    if (status == EXIT_DONE)
        status = read_question(&question, arguments);
    if (status == EXIT_DONE)
        status = fit_inputs(&fit, arguments, &plan.options);
    if (status == EXIT_DONE)
        status = answer(fit, &question, &plan, arguments);
    gclog_fit_free(fit);
    return status;
}

const struct command whatif_command = {
    .name = "whatif",
    .summary = "What this workload would do under other flags",
    .usage = "[OPTION...] INPUT... [JVM-FLAG...]",
    .details =
        "Fits a workload to a log of Serial, Parallel, CMS, G1 or generational ZGC, and runs it\n"
        "on a simulated JVM: once under the log's own flags, to check the fit against the log,\n"
        "and once with the given flags added. Each predicted figure has a range, and is marked\n"
        "as trusted only where such predictions have held on pairs of real runs.",
    .examples = "gclog whatif gc.log -Xmx8g\n"
                "gclog whatif gc.log -XX:+UseG1GC -XX:MaxGCPauseMillis=50 --duration 7d\n"
                "gclog whatif gc.log -XX:+UseZGC --jdk 25\n"
                "gclog whatif gc.log --sweep -Xmx=1g..8g --min-throughput 99",
    .options = {options, was_option, report_options},
    .takes_jvm_flags = true,
    .run = run,
};
