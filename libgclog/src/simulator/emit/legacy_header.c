/* The three lines with which JDK 8 begins a log file. The last has its flags, by the alphabet. */
#include "base/ascii.h"
#include "jvm/flags/flag_table.h"
#include "simulator/emit/legacy_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t place_of(const struct legacy_options *options, const char *name, bool *found)
{
    size_t place = 0;
    int order = -1;
    while (place < options->shown_count &&
           (order = strcmp(flag_read(options->shown[place]).name, name)) < 0)
        place++;
    *found = order == 0;
    return place;
}

/* Takes the place of an earlier flag of that name. False without memory. */
static bool __attribute__((format(printf, 2, 3)))
show(struct legacy_options *options, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = RESERVE(options->shown, options->shown_capacity, options->shown_count + 1)
                     ? vasprintf(&text, format, arguments)
                     : -1;
    va_end(arguments);
    if (length < 0)
        return false;
    bool found;
    size_t place = place_of(options, flag_read(text).name, &found);
    char **at = &options->shown[place];
    if (found)
        free(*at);
    else
        memmove(at + 1, at, (options->shown_count++ - place) * sizeof *at);
    *at = text;
    return true;
}

static bool show_given(struct legacy_options *options, const struct jvm_flag *flag)
{
    struct flag_facts facts = flag_facts_named(flag->name, LEGACY_JDK);
    int64_t number;
    double fraction;
    if (facts.status > FLAG_DEPRECATED || flag->form == FLAG_NAME_ONLY)
        return true;
    if (facts.type == TYPE_FRACTION && flag_fraction(flag, &fraction))
        return show(options, "-XX:%s=%s", flag->name,
                    log_decimal(llround(fraction * 1e6), 1000000, 6).text);
    if (facts.type == TYPE_TEXT || flag_is_switch(flag) || !flag_number(flag, &number))
        return show(options, "%s", flag->text);
    return show(options, "-XX:%s=%" PRId64, flag->name, number) &&
           (!flag->also || !jdk_has_flag(LEGACY_JDK, flag->also) ||
            show(options, "-XX:%s=%" PRId64, flag->also, number));
}

gclog_status gclog_writer_show_flag(gclog_writer *writer, const char *text, gclog_error *error)
{
    struct jvm_flag flag = flag_read(text);
    int64_t bytes;
    bool shown = true;
    if (has_prefix(text, "-Xss") && gclog_parse_size(&bytes, text + strlen("-Xss")))
        shown = show(&writer->legacy, "-XX:ThreadStackSize=%lld", in_k(bytes));
    /* The collector that runs is shown in any case, and a later flag may have chosen another. */
    else if (flag.form != FLAG_OTHER && flag_collector(&flag) == GCLOG_COLLECTOR_UNKNOWN)
        shown = show_given(&writer->legacy, &flag);
    return shown ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

/* What ergonomics has chosen, and what follows from other flags. */
static bool show_implied(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    struct legacy_options *options = &writer->legacy;
    bool shown = show(options, "-XX:InitialHeapSize=%" PRId64, config->heap_initial_bytes) &&
                 show(options, "-XX:MaxHeapSize=%" PRId64, config->heap_max_bytes) &&
                 show(options, "%s", collector_flag(config->collector));
    if (config->compressed_references)
        shown = shown && show(options, "-XX:+UseCompressedClassPointers") &&
                show(options, "-XX:+UseCompressedOops");
    for (enum legacy_switch what = 0; what < LEGACY_SWITCH_COUNT; what++)
        if (options->given[what])
            shown = shown && show(options, "-XX:%c%s", options->on[what] ? '+' : '-',
                                  legacy_switch_name(what));
    return shown;
}

void print_header(gclog_writer *writer)
{
    int64_t memory = machine_memory(writer->config);
    if (!show_implied(writer))
        writer->status = FAIL_NO_MEMORY(&writer->error);
    log_print(writer,
              "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (%s), built on Oct  4 2025"
              " 15:59:40 by \"openjdk\" with gcc 7.3.0\n",
              jdk_version(writer));
    log_print(writer, "Memory: 4k page, physical %lldk(%lldk free), swap 0k(0k free)\n",
              in_k(memory), in_k(memory - memory / 16));
    log_print(writer, "CommandLine flags: ");
    for (size_t i = 0; i < writer->legacy.shown_count; i++) {
        const char *flag = writer->legacy.shown[i];
        log_write(writer, &writer->legacy.output, flag, strlen(flag));
        log_print(writer, " ");
    }
    log_print(writer, "\n");
}
