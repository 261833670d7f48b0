/* The header of each file: the policy, the heap's sizes, the machine and the command line. */
#include "parse/openj9/openj9.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *option;
    gclog_collector collector;
} policies[] = {
    {"-Xgcpolicy:gencon", GCLOG_GENCON},         {"-Xgcpolicy:balanced", GCLOG_BALANCED},
    {"-Xgcpolicy:optthruput", GCLOG_OPTTHRUPUT}, {"-Xgcpolicy:optavgpause", GCLOG_OPTAVGPAUSE},
    {"-Xgcpolicy:metronome", GCLOG_METRONOME},
};

/* Of two rows for one figure, the second is printed later, and knows of a container's limits. */
static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"maxHeapSize", offsetof(gclog_jvm, heap_max_bytes)},
    {"initialHeapSize", offsetof(gclog_jvm, heap_initial_bytes)},
    {"physicalMemory", offsetof(gclog_jvm, memory_bytes)},
    {"addressablePhysicalMemory", offsetof(gclog_jvm, memory_bytes)},
    {"numCPUs", offsetof(gclog_jvm, cpus)},
    {"numCPUs active", offsetof(gclog_jvm, cpus)},
    {"regionSize", offsetof(gclog_jvm, region_bytes)},
};

static void raise_setting(struct openj9 *log, const char *name, const char *value)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_SETTING);
    context_last_stamp(log->context, &event);
    event.setting = (gclog_setting){name, value};
    context_emit(log->context, &event);
}

/* It comes before the stanza that tells whether another JVM has started, so its build waits. */
void read_verbosegc(struct openj9 *log, xml_attributes attributes)
{
    snprintf(log->header.build, sizeof log->header.build, "%s", xml_text(attributes, "version"));
    log->context->pauses_in_file = 0;
}

void read_initialized(struct openj9 *log, xml_attributes attributes)
{
    struct openj9_header *header = &log->header;
    gclog_event event;
    openj9_event_at(log, &event, GCLOG_EVENT_SETTING, attributes, true);
    if (header->build[0])
        raise_setting(log, "version", header->build);
    header->open = true;
    header->build[0] = header->options[0] = '\0';
    log->context->pauses_in_a_file = 0;
}

/* In decimal, or in hexadecimal after "0x". */
static int64_t figure_in(const char *value)
{
    char *end;
    long long figure = strtoll(value, &end, 0);
    return *end || figure <= 0 || figure > LARGEST_FIGURE ? GCLOG_UNKNOWN : figure;
}

void read_attribute(struct openj9 *log, xml_attributes attributes)
{
    gclog_jvm *jvm = &log->context->jvm;
    const char *name = xml_text(attributes, "name"), *value = xml_text(attributes, "value");
    if (!log->header.open || !name[0])
        return;
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        if (strcmp(value, policies[i].option) == 0)
            jvm->collector = policies[i].collector;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (strcmp(name, figures[i].name) == 0)
            *(int64_t *)((char *)jvm + figures[i].offset) = figure_in(value);
    raise_setting(log, name, value);
}

/* "-Xverbosegclog:FILE,FILES,PAUSES". The JVM ends a value that it has cut with dots. */
static int64_t pauses_in_a_file(const char *option)
{
    const char *last_comma = strrchr(option, ',');
    if (strstr(option, "..."))
        return GCLOG_UNKNOWN;
    return last_comma ? figure_in(last_comma + 1) : 0;
}

void read_vmarg(struct openj9 *log, xml_attributes attributes)
{
    struct openj9_header *header = &log->header;
    const char *argument = xml_text(attributes, "name");
    if (has_prefix(argument, "-Xverbosegclog") || has_prefix(argument, "-Xloggc"))
        log->context->pauses_in_a_file = pauses_in_a_file(argument);
    size_t used = strlen(header->options), room = sizeof header->options - used;
    if (is_gc_option(text_of_string(argument)) && strlen(argument) + 1 < room)
        snprintf(header->options + used, room, "%s%s", used ? " " : "", argument);
}

void end_header(struct openj9 *log)
{
    if (log->header.open && log->header.options[0])
        raise_setting(log, "vmargs", log->header.options);
    log->header.open = false;
}

/* The closing tag ends a file that rotates, too. That one has its full count of pauses. */
void end_file(struct openj9 *log)
{
    int64_t full_count = log->context->pauses_in_a_file;
    log->context->jvm.exited = full_count == 0 || log->context->pauses_in_file < full_count;
}
