/* The flags that choose a log: -Xlog, and those of JDK 8, of which later JDKs keep a few. */
#include "base/ascii.h"
#include "jvm/flags/flag_table.h"
#include "simulator/emit/log_writer.h"

#include <stdlib.h>
#include <string.h>

static const char *const switch_names[LEGACY_SWITCH_COUNT] = {
    [PRINT_GC] = "PrintGC",
    [PRINT_DETAILS] = "PrintGCDetails",
    [PRINT_DATES] = "PrintGCDateStamps",
    [PRINT_UPTIMES] = "PrintGCTimeStamps",
    [PRINT_IDS] = "PrintGCID",
    [PRINT_CAUSES] = "PrintGCCause",
    [PRINT_AGES] = "PrintTenuringDistribution",
    [PRINT_HEAP] = "PrintHeapAtGC",
    [PRINT_STOPPED_TIME] = "PrintGCApplicationStoppedTime",
    [PRINT_RUNNING_TIME] = "PrintGCApplicationConcurrentTime",
    [PRINT_HISTOGRAM_BEFORE] = "PrintClassHistogramBeforeFullGC",
    [PRINT_HISTOGRAM_AFTER] = "PrintClassHistogramAfterFullGC",
    [ROTATE_FILES] = "UseGCLogFileRotation",
};

const char *legacy_switch_name(enum legacy_switch what)
{
    return switch_names[what];
}

/* LEGACY_SWITCH_COUNT if it is none. */
static enum legacy_switch switch_of(const struct jvm_flag *flag)
{
    enum legacy_switch what = 0;
    while (what < LEGACY_SWITCH_COUNT && !flag_sets(flag, switch_names[what]))
        what++;
    return what;
}

static bool is_xlog(const char *text)
{
    return strcmp(text, "-Xlog") == 0 || has_prefix(text, "-Xlog:");
}

bool gclog_is_log_flag(const char *text)
{
    struct jvm_flag flag = flag_read(text);
    return is_xlog(text) || switch_of(&flag) < LEGACY_SWITCH_COUNT ||
           flag_matches(&flag, "-Xloggc:* -verbose:gc -verbosegc NumberOfGCLogFiles GCLogFileSize");
}

static void turn(struct legacy_options *options, enum legacy_switch what, bool on)
{
    options->given[what] = true;
    options->on[what] = on;
}

static gclog_status name_file(struct legacy_options *options, const char *path, gclog_error *error)
{
    if (!*path)
        return FAIL(error, GCLOG_EARGUMENT, "-Xloggc: the file has no name");
    free(options->output.name);
    options->output.name = strdup(path);
    options->output.is_file = options->has_header = options->output.name != NULL;
    turn(options, PRINT_GC, true);
    turn(options, PRINT_UPTIMES, true);
    return options->output.name ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static gclog_status set_rotation(gclog_writer *writer, const struct jvm_flag *flag,
                                 gclog_error *error)
{
    bool count = flag_sets(flag, "NumberOfGCLogFiles");
    int64_t number;
    if (flag->form != FLAG_ASSIGNED || !flag_number(flag, &number) || number < 0)
        return FAIL(error, GCLOG_EARGUMENT, "%s: the JVM wants a whole number", flag->text);
    if (count && number > MAX_FILE_COUNT)
        return FAIL(error, GCLOG_EARGUMENT, "%s: the limit is %d", flag->text, MAX_FILE_COUNT);
    *(count ? &writer->legacy.file_count : &writer->legacy.file_bytes) = number;
    return gclog_writer_show_flag(writer, flag->text, error);
}

gclog_status gclog_writer_apply(gclog_writer *writer, const char *text, bool *modelled,
                                gclog_error *error)
{
    struct legacy_options *options = &writer->legacy;
    struct jvm_flag flag = flag_read(text);
    *modelled = true;
    if (!gclog_is_log_flag(text))
        return FAIL(error, GCLOG_EARGUMENT, "%s is no logging flag", text);
    if (is_xlog(text))
        return xlog_apply(writer, text, modelled, error);
    if (has_prefix(text, "-Xloggc:"))
        return name_file(options, text + strlen("-Xloggc:"), error);
    if (flag.form == FLAG_OTHER) {
        options->verbose = true;
        return xlog_add(writer, "gc", NULL, error);
    }
    if (switch_of(&flag) == LEGACY_SWITCH_COUNT)
        return set_rotation(writer, &flag, error);
    if (!flag_is_switch(&flag))
        return FAIL(error, GCLOG_EARGUMENT, "%s: write -XX:+%s, or - to turn it off", text,
                    flag.name);
    turn(options, switch_of(&flag), flag.form == FLAG_TURNED_ON);
    return GCLOG_OK;
}

bool gclog_writer_wants_histograms(const gclog_writer *writer)
{
    for (size_t i = 0; i < writer->output_count; i++)
        if (writer->outputs[i].levels[TAGS_HISTOGRAM] == LOG_TRACE)
            return true;
    return writer->legacy.on[PRINT_HISTOGRAM_BEFORE] || writer->legacy.on[PRINT_HISTOGRAM_AFTER];
}

static gclog_status settle_for_jdk_8(gclog_writer *writer, gclog_error *error)
{
    struct legacy_options *options = &writer->legacy;
    bool chosen = options->verbose;
    for (enum legacy_switch what = 0; what < LEGACY_SWITCH_COUNT; what++)
        chosen |= options->given[what];
    if (writer->has_xlog && !writer->config->unrecognized_ignored)
        return FAIL(error, GCLOG_EARGUMENT, "-Xlog: JDK 8 has no such option");
    if (!chosen) {
        turn(options, PRINT_DETAILS, true);
        turn(options, PRINT_DATES, true);
        turn(options, PRINT_UPTIMES, true);
        options->has_header = true;
    }
    if (options->on[PRINT_DETAILS] || options->verbose)
        turn(options, PRINT_GC, true);
    return GCLOG_OK;
}

/* Later JDKs take what is left of the old flags for an -Xlog. */
static gclog_status translate_to_xlog(gclog_writer *writer, gclog_error *error)
{
    const struct legacy_options *options = &writer->legacy;
    const char *tags = options->on[PRINT_DETAILS] ? "gc*" : "gc";
    if (options->output.is_file || options->on[PRINT_GC] || options->on[PRINT_DETAILS])
        TRY(xlog_add(writer, tags, options->output.name, error));
    return writer->configured ? GCLOG_OK : xlog_add(writer, "gc*", NULL, error);
}

gclog_status settle_log_flags(gclog_writer *writer, gclog_error *error)
{
    const gclog_heap_config *config = writer->config;
    if (config->jdk == LEGACY_JDK)
        return settle_for_jdk_8(writer, error);
    /* -Xloggc turns the uptime on by itself. */
    for (enum legacy_switch what = 0; what < LEGACY_SWITCH_COUNT; what++)
        if (writer->legacy.given[what] && !config->unrecognized_ignored &&
            !(what == PRINT_UPTIMES && writer->legacy.output.is_file) &&
            flag_facts_named(switch_names[what], config->jdk).status == FLAG_REFUSED)
            return FAIL(error, GCLOG_EARGUMENT, "%s: JDK %lld has no such option",
                        switch_names[what], (long long)config->jdk);
    return translate_to_xlog(writer, error);
}
