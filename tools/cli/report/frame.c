#include "report/frame.h"

#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "render/run_shelf.h"
#include "running_jvm.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_FORMATS = 8
};

const struct option_spec format_option[] = {
    FORMAT_OPTION("text", "json|csv|html"),
    {0},
};

const struct option_spec report_options[] = {
    PID_OPTION,
    OUTPUT_OPTION,
    FORCE_OPTION,
    {"from", 0, "WHEN",
     "Start at an uptime (90s), a time before the end\n(-2h), a time of day (14:03) or a "
     "date\n(2027-01-02T16:30)"},
    {"to", 0, "WHEN", "Stop there"},
    {"run", 0, "N", "Only this JVM run of several"},
    {"max-heap", 0, "SIZE", "-Xmx, if the log does not show it"},
    {"max-metaspace", 0, "SIZE", "-XX:MaxMetaspaceSize, likewise"},
    {0},
};

/* A number without a unit is bytes, as it is to the JVM, so "--max-heap 8" is a slip. */
static bool read_limit(const struct arguments *arguments, const char *name, int64_t *bytes)
{
    enum {
        SMALLEST_BYTES = 1 << 20
    };
    if (!option_positive(arguments, name, bytes, option_size))
        return false;
    if (*bytes == 0 || *bytes >= SMALLEST_BYTES)
        return true;
    usage_error(arguments->command, "--%s %s is under 1 MiB; give its unit, as in 512m or 4g.",
                name, option_value(arguments, name));
    return false;
}

enum exit_status plan_report(struct report_plan *plan, const struct arguments *arguments,
                             const struct report_format *formats)
{
    const char *names[MAX_FORMATS + 1] = {0};
    for (size_t i = 0; formats[i].name; i++)
        names[i] = formats[i].name;
    int choice = 0;
    bool valid = option_choice(arguments, "format", names, &choice);
    plan->format = &formats[choice];
    plan->options = (gclog_analysis_options){
        .from = option_value(arguments, "from"),
        .to = option_value(arguments, "to"),
        .at = option_value(arguments, "at"),
        .in_depth = plan->format->in_depth,
        .series_points = plan->format->series_points,
    };
    gclog_analysis_options *options = &plan->options;
    if (!valid || !option_positive(arguments, "run", &options->run_id, option_count) ||
        !read_limit(arguments, "max-heap", &options->max_heap_bytes) ||
        !read_limit(arguments, "max-metaspace", &options->max_metaspace_bytes))
        return EXIT_USAGE;
    if (plan->format->needs_file && !option_value(arguments, "output") && isatty(STDOUT_FILENO))
        return usage_error(arguments->command, "--format %s needs a file: add -o report.%s.",
                           plan->format->name, plan->format->name);
    take_jvm_limits(options, lone_jvm(arguments));
    gclog_error error;
    return exit_for(gclog_analysis_options_check(options, &error), &error);
}

static enum exit_status tell_of_shelf(void)
{
    say("a temporary file (see TMPDIR): %s", shelf_failure());
    return EXIT_FAILED;
}

enum exit_status analyze_inputs(json_t **document, const struct report_plan *plan,
                                const struct command *command, const char *const *inputs,
                                size_t count)
{
    *document = NULL;
    if (require_inputs(command, count) != EXIT_DONE)
        return EXIT_USAGE;
    struct progress_bar bar;
    gclog_ingest_options reading = progress_options(&bar);
    gclog_error error;
    gclog_status status =
        gclog_analyze_logs_tree(document, inputs, count, &reading, &plan->options, &error);
    progress_clear(&bar);
    return shelf_failure() ? tell_of_shelf() : exit_for(status, &error);
}

enum exit_status write_report(const struct report_plan *plan, const struct arguments *arguments,
                              json_t *document)
{
    const char *path = option_value(arguments, "output");
    FILE *out = output_open(arguments, path);
    if (!out)
        return EXIT_FAILED;
    struct screen screen = screen_on(out, arguments);
    plan->format->write(&screen, document);
    return output_close(out, path, shelf_failure() ? tell_of_shelf() : EXIT_DONE);
}

enum exit_status run_report(const struct arguments *arguments, const struct report_format *formats)
{
    struct report_plan plan;
    json_t *document = NULL;
    enum exit_status status = plan_report(&plan, arguments, formats);
    if (status == EXIT_DONE && !plan.format->holds_all_runs)
        plan.options.set_run_aside = shelve_run;
    if (status == EXIT_DONE)
        status = analyze_inputs(&document, &plan, arguments->command, arguments->operands,
                                arguments->operand_count);
    if (status == EXIT_DONE)
        status = write_report(&plan, arguments, document);
    json_decref(document);
    close_shelf();
    return status;
}

static int put_bytes(const char *text, size_t length, void *out)
{
    return fwrite_unlocked(text, 1, length, out) == length ? 0 : -1;
}

void write_json(const struct screen *screen, json_t *document)
{
    dump_report(document, put_bytes, screen->out, 2);
    fputc('\n', screen->out);
}
