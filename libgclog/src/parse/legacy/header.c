/* The three lines that open a log file from JDK 7u76 on: version, memory and flags. */
#include "jvm/flags/command_line.h"
#include "parse/legacy/legacy.h"

#include <stdlib.h>

enum {
    G1_TARGET_REGION_COUNT = 2048
};

/* "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on ..." */
bool header_read_version(struct legacy *legacy, struct text text)
{
    if (!skip_past(&text, " VM (") || !skip_past(&text, " JRE (") || !contains(text, "built on"))
        return false;
    text.at--;
    if (!skip_past(&text, "(1."))
        return false;
    struct text version = {text.at - strlen("1."), text.at};
    int64_t jdk = take_integer(&text);
    if (!skip_past(&text, ")"))
        return false;
    version.end = text.at - 1;

    if (!legacy->rotated) {
        record_end(legacy);
        context_launch(legacy->context);
        record_settle(legacy);
    }
    legacy->rotated = false;
    legacy->active = true;
    gclog_jvm *jvm = &legacy->context->jvm;
    jvm->jdk = jdk;
    copy_text(jvm->version, sizeof jvm->version, version);
    return true;
}

/* "2027-01-02 11:22:23 GC log file created gc.log.1", after which the header is repeated. */
bool header_read_rotation(struct legacy *legacy, struct text text)
{
    const size_t date_length = strlen("2027-01-02 11:22:23 ");
    if (text_length(text) < date_length)
        return false;
    text.at += date_length;
    if (!take(&text, "GC log "))
        return false;
    if (starts_with(text, "file created")) {
        pause_finish(legacy);
        record_settle(legacy);
        legacy->rotated = true;
    }
    return true;
}

void header_read_memory(struct legacy *legacy, struct text text)
{
    if (!skip_past(&text, "page, physical "))
        return;
    int64_t kilobytes = take_integer(&text);
    if (*text.at == 'k')
        legacy->context->jvm.memory_bytes = in_units(kilobytes, 0, KIB);
}

static void read_size_flag(struct command_line flags, const char *name, int64_t *bytes)
{
    int64_t value = command_line_number(flags, name);
    if (value > 0)
        *bytes = value;
}

static int64_t as_g1_region_size(int64_t bytes)
{
    int64_t size = MIB;
    while (size < 32 * MIB && size * 2 <= bytes)
        size *= 2;
    return size;
}

static void read_region_size(gclog_jvm *jvm, struct command_line flags)
{
    int64_t asked = command_line_number(flags, "G1HeapRegionSize");
    int64_t both_sizes = known_sum(jvm->heap_initial_bytes, jvm->heap_max_bytes);
    if (asked > 0)
        jvm->region_bytes = as_g1_region_size(asked);
    else if (gclog_known(both_sizes) && jvm->jdk >= FIRST_JDK_WITH_METASPACE)
        jvm->inferred_region_bytes = as_g1_region_size(both_sizes / 2 / G1_TARGET_REGION_COUNT);
}

void header_read_flags(struct legacy *legacy, struct text *text)
{
    struct parse_context *context = legacy->context;
    gclog_jvm *jvm = &context->jvm;
    struct text whole = *text;
    struct command_line flags = {whole.at, whole.end};
    text->at = text->end;
    read_size_flag(flags, "InitialHeapSize", &jvm->heap_initial_bytes);
    read_size_flag(flags, "MaxHeapSize", &jvm->heap_max_bytes);
    /* JDK 8 accepts MaxPermSize, and ignores it. */
    read_size_flag(flags, has_permanent_generation(jvm) ? "MaxPermSize" : "MaxMetaspaceSize",
                   &jvm->metaspace_max_bytes);
    gclog_collector chosen = command_line_collector(flags);
    if (chosen != GCLOG_COLLECTOR_UNKNOWN)
        jvm->collector = chosen;
    if (jvm->collector == GCLOG_G1)
        read_region_size(jvm, flags);

    char *value = malloc(text_length(whole) + 1);
    if (!value) {
        context_refuse(context, GCLOG_ENOMEM, "out of memory");
        return;
    }
    copy_text(value, text_length(whole) + 1, whole);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_SETTING);
    event.setting = (gclog_setting){COMMAND_LINE_SETTING, value};
    context_emit(context, &event);
    free(value);
}
