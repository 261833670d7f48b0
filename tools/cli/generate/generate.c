/* gclog generate */
#include "generate/scenario.h"
#include "generate/scenario_file.h"
#include "generate/truth.h"
#include "messages.h"
#include "output.h"
#include "whatif/fitting.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A fixed date, so that the same seed gives the same bytes. */
static const char default_start[] = "2026-01-05T00:00:00Z";

static const struct option_spec workload_options[] = {
    {"preset", 0, "NAME", "Start from one of the presets below"},
    {"scenario", 0, "FILE", "Start from the options and JVM flags in this file"},
    {"duration", 0, "TIME", "The uptime at which the program exits (default: 10m)"},
    {"live", 0, "SIZE", "Data that is built at the start and kept"},
    {"live-object", 0, "SIZE", "The size of its objects (default: 128)"},
    {"alloc", 0, "KEY=VALUE,...",
     "A stream of objects; may be repeated\n"
     "  rate=SIZE (a second), or every=TIME\n"
     "  size=SIZE or MIN..MAX, with the header (16..256)\n"
     "  life=TIME or forever (default: dies at once)\n"
     "  from=TIME, until=TIME, type=NAME\n"
     "  period=TIME,swing=N% for a rate that rises and falls\n"
     "  period=TIME,for=TIME for a job that runs so long\n"
     "  follows=clock if --load is not to change its rate\n"
     "  cache=SIZE keeps so much, and evicts the oldest\n"
     "  keyspace=SIZE allocates only on a miss; levels off\n"
     "  ref=soft keeps the objects by soft references"},
    {"load", 0, "SHAPE,KEY=VALUE,...",
     "Multiplies the streams' rates; may be repeated\n"
     "  step,level=N% (with every=TIME,for=TIME it repeats)\n"
     "  ramp,level=N%,until=TIME\n"
     "  wave,period=TIME,swing=N%\n"
     "  burst or lull,every=TIME,for=TIME,level=N% (random)\n"
     "  noise,every=TIME,swing=N% (random)\n"
     "  Each also takes from=TIME and until=TIME"},
    {"threads", 0, "N", "Threads that take turns to allocate (default: 1)"},
    {"metaspace", 0, "SIZE", "Classes that are loaded at the start"},
    {"metaspace-leak", 0, "SIZE", "Classes that are loaded each second, and kept"},
    {"system-gc-every", 0, "TIME", "Call System.gc() so often"},
    {0},
};

static const struct option_spec log_options[] = {
    {"jdk", 0, "8|11|17|21|25", "Whose policies and lines to follow (default: 21)"},
    {"collector", 0, "NAME",
     "serial, parallel, g1 or zgc (generational), as their\n"
     "JVM flags; or chunk, which is SmartEiffel's and\nwrites -gc_info blocks"},
    {"freed", 0, NULL, "Add to each -gc_info block what that collection freed"},
    {"seed", 0, "N", "The same seed gives the same bytes (default: 1)"},
    {"start", 0, "DATE",
     "The launch, such as 2027-01-02T16:30+05:30, or now\n(default: 2026-01-05, UTC; now under "
     "--realtime)"},
    {"realtime", 0, NULL, "Write each line when its time has come"},
    {"reuse-files", 0, NULL, "Rotate or truncate log files that exist, as a\nrestarted JVM does"},
    {"heap-map", 0, NULL, "Draw the heap after each collection"},
    {"truth", 0, "FILE", "Write what really happened there, as JSON"},
    {"force", 0, NULL, "Let --truth replace a file that gclog did not write"},
    {0},
};

static const struct option_spec like_options[] = {
    {"like", 0, "LOG", "Start from the workload and the flags of a real log"},
    {"pid", 0, "PID", "The same, from the log of this running JVM"},
    {"print-options", 0, NULL, "Print those as options of this command, and no log"},
    {"from", 0, "WHEN", "The part of that log, as for a report"},
    {"to", 0, "WHEN", "Its end"},
    {"run", 0, "N", "Which of its JVM runs"},
    {0},
};

static void list_presets(FILE *out)
{
    size_t count;
    const gclog_preset *presets = gclog_presets(&count);
    fputs("\nPresets:\n", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "  %-16s %s\n", presets[i].name, presets[i].summary);
}

static bool parse_start(gclog_writer_options *options, const char *text)
{
    if (strcmp(text, "now") == 0) {
        struct tm fields;
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        options->start_epoch_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
        options->utc_offset_s = localtime_r(&now.tv_sec, &fields) ? fields.tm_gmtoff : 0;
        return true;
    }
    if (!gclog_parse_date(&options->start_epoch_ms, &options->utc_offset_s, text))
        return false;
    if (!gclog_known(options->utc_offset_s))
        options->utc_offset_s = 0;
    return options->start_epoch_ms >= 0;
}

static enum exit_status open_writer(gclog_writer **writer, const struct arguments *arguments)
{
    gclog_writer_options options = {
        .out = stdout,
        .err = stderr,
        .reuse_files = option_value(arguments, "reuse-files"),
        .realtime = option_value(arguments, "realtime"),
        .heap_map = option_value(arguments, "heap-map") ? stdout : NULL,
        .freed = option_value(arguments, "freed"),
    };
    const char *start = option_value(arguments, "start");
    if (!parse_start(&options, start ? start : options.realtime ? "now" : default_start))
        return usage_error(arguments->command,
                           "--start takes a date since 1970 such as 2027-01-02T16:30, not '%s'.",
                           start);
    if (!option_seed(arguments, &options.seed))
        return EXIT_USAGE;
    gclog_error error;
    return exit_for(gclog_writer_new(writer, &options, &error), &error);
}

static void tell_of_death(const gclog_heap *heap)
{
    const gclog_heap_totals *totals = gclog_heap_running_totals(heap);
    if (totals->exhausted == GCLOG_MEMORY_NONE)
        return;
    bool jvm = gclog_heap_resolved_config(heap)->collector != GCLOG_CHUNK;
    say("the simulated program died after %s: %s%s",
        gclog_format_time((double)totals->exhausted_ns / 1e9).text,
        jvm ? "java.lang.OutOfMemoryError: " : "out of memory",
        jvm ? error_message_for(totals) : "");
}

static enum exit_status simulate(const struct scenario *scenario, gclog_writer *writer, FILE *truth)
{
    gclog_error error;
    gclog_heap *heap;
    gclog_status status =
        gclog_heap_new(&heap, &scenario->config, gclog_writer_listen, writer, &error);
    if (status == GCLOG_OK)
        status = gclog_workload_run(&scenario->workload, heap, &error);
    if (status == GCLOG_OK || status == GCLOG_STOPPED)
        status = gclog_writer_finish(writer, &error);
    if (status == GCLOG_OK && truth && !write_truth(truth, heap)) {
        status = GCLOG_ENOMEM;
        error = (gclog_error){"out of memory"};
    }
    if (status == GCLOG_OK)
        tell_of_death(heap);
    gclog_heap_free(heap);
    if (status == GCLOG_EARGUMENT) {
        say("%s: choose another name, or let --reuse-files replace it", error.message);
        return EXIT_FAILED;
    }
    return exit_for(status, &error);
}

static enum exit_status generate(const struct scenario *scenario, gclog_writer *writer,
                                 const struct arguments *arguments)
{
    bool chunks = scenario->config.collector == GCLOG_CHUNK;
    if (option_value(arguments, "freed") && !chunks)
        return usage_error(arguments->command, "--freed needs --collector chunk.");
    if (option_value(arguments, "heap-map") && chunks)
        return usage_error(arguments->command, "--heap-map does not draw the chunk collector.");
    for (size_t i = 0; i < arguments->jvm_flag_count && chunks; i++)
        if (gclog_is_log_flag(arguments->jvm_flags[i]))
            return usage_error(arguments->command, "%s is for a JVM, not for the chunk collector.",
                               arguments->jvm_flags[i]);
    const char *path = option_value(arguments, "truth");
    FILE *truth = path ? output_open(arguments, path) : NULL;
    if (path && !truth)
        return EXIT_FAILED;
    enum exit_status status = simulate(scenario, writer, truth);
    return truth ? output_close(truth, path, status) : status;
}

/* The streams and loads that the user adds to a fitted workload, as they were written. */
static void print_additions(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct given_option *option = &arguments->options[i];
        if (strcmp(option->spec->name, "alloc") == 0 || strcmp(option->spec->name, "load") == 0)
            printf("--%s=%s\n", option->spec->name, option->value);
    }
}

static enum exit_status print_options(const struct scenario *scenario,
                                      const struct arguments *arguments)
{
    gclog_workload fitted = scenario->workload;
    fitted.stream_count = scenario->fitted->stream_count;
    char *text;
    gclog_error error;
    gclog_status status =
        gclog_fit_arguments(&text, scenario->fit, &scenario->change, &fitted, &error);
    if (status == GCLOG_OK) {
        fputs(text, stdout);
        print_additions(arguments);
    }
    free(text);
    return exit_for(status, &error);
}

/* In a pasted command line, the words that are no flags are the application's. */
static bool names_an_application(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->jvm_flag_count; i++) {
        const char *flag = arguments->jvm_flags[i];
        if (strcmp(flag, "-jar") == 0 || strcmp(flag, "-cp") == 0 ||
            strcmp(flag, "-classpath") == 0)
            return true;
    }
    return false;
}

/* The log that --like names is an input, as are the operands that a wildcard puts after it. */
static enum exit_status take_inputs(struct arguments *arguments)
{
    bool like = option_value(arguments, "like") || option_value(arguments, "pid");
    if (!like && arguments->operand_count > 0 && !names_an_application(arguments))
        return usage_error(arguments->command,
                           "generate takes only JVM flags and options, not '%s'.",
                           arguments->operands[0]);
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct option_spec *spec = arguments->options[i].spec;
        if (spec == like_options)
            arguments->operands[arguments->operand_count++] = arguments->options[i].value;
        for (const struct option_spec *other = like_options; !like && other->name; other++)
            if (spec == other || spec == was_option)
                return usage_error(arguments->command, "--%s needs --like.", spec->name);
    }
    return EXIT_DONE;
}

static enum exit_status run_arguments(const struct arguments *given)
{
    struct arguments with_inputs = *given, *arguments = &with_inputs;
    if (take_inputs(arguments) != EXIT_DONE)
        return EXIT_USAGE;
    gclog_writer *writer = NULL;
    struct scenario scenario = {0};
    enum exit_status status = open_writer(&writer, arguments);
    if (status == EXIT_DONE)
        status = scenario_read(&scenario, writer, arguments);
    if (status == EXIT_DONE)
        status = option_value(arguments, "print-options") ? print_options(&scenario, arguments)
                                                          : generate(&scenario, writer, arguments);
    scenario_free(&scenario);
    gclog_writer_free(writer);
    return status;
}

static enum exit_status run_generate(const struct arguments *given)
{
    const char *path = option_value(given, "scenario");
    if (!path)
        return run_arguments(given);
    for (size_t i = 0; i < given->option_count; i++)
        if (strcmp(given->options[i].spec->name, "scenario") == 0 &&
            given->options[i].value != path)
            return usage_error(given->command, "give --scenario only once.");
    struct scenario_file file;
    enum exit_status status = scenario_file_read(&file, path, given);
    if (status == EXIT_DONE)
        status = run_arguments(&file.arguments);
    scenario_file_free(&file);
    return status;
}

const struct command generate_command = {
    .name = "generate",
    .summary = "Write a synthetic log, by running a workload on a simulated JVM",
    .usage = "[OPTION...] [JVM-FLAG...]",
    .details =
        "JVM flags are written as for java: -Xmx2g, -XX:+UseSerialGC, -Xlog:gc*:file=gc.log.\n"
        "Without a logging flag, the log is that of -Xlog:gc*, on standard output. JDK 8\n"
        "has its own flags, such as -Xloggc:gc.log, and by default -XX:+PrintGCDetails\n"
        "with dates. The exit status is 0 also when the program runs out of memory.",
    .examples =
        "gclog generate --preset leak > gc.log\n"
        "gclog generate -XX:+UseSerialGC -Xmx1g --live 200m --alloc rate=300m --duration 1h\n"
        "gclog generate --preset sawtooth --load burst,every=10m,for=30s,level=200%\n"
        "gclog generate --jdk 8 --preset leak -Xloggc:gc.log -XX:+PrintGCDetails\n"
        "gclog generate --like gc.log > twin.log\n"
        "gclog generate --preset leaky-agent -Xlog:gc --heap-map\n"
        "gclog generate --preset sawtooth --realtime '-Xlog:gc*:file=gc.log:time,tags'",
    .options = {workload_options, log_options, like_options, was_option},
    .takes_jvm_flags = true,
    .more_help = list_presets,
    .run = run_generate,
};
