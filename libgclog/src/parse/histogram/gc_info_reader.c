/*
 * The block that a SmartEiffel program built with -gc_info prints after each collection:
 *
 *     Number<tab>Total<tab>Store<tab>Name
 *     created<tab>size<tab>left
 *     5120<tab>122880<tab>0<tab>STRING
 *     3<tab>agent(s) created. (store_left=252).
 *     C-stack=214 main-table=41/2048 fsoc:33(free=4 ceil=64) rsoc:8(ceil=16)
 *     GC called 2 time(s)
 */
#include "parse/histogram/row.h"
#include "parse/reader.h"

#include <stdlib.h>

struct gc_info {
    struct parse_context *context;
    bool in_block;
    bool has_freed; /* Two more columns stand before the name. */
    int64_t rows;
};

static void *create(struct parse_context *context)
{
    struct gc_info *info = calloc(1, sizeof *info);
    if (info)
        info->context = context;
    return info;
}

static void resume(void *state)
{
    struct gc_info *info = state;
    info->in_block = false;
}

/* The counters are 32-bit and printed with a sign, so one past 2^31 shows as negative. */
static int64_t take_counter(struct text *text)
{
    bool wrapped = take(text, "-");
    int64_t value;
    text->at = scan_integer(text->at, &value);
    if (!wrapped || !gclog_known(value))
        return value;
    return value <= -(int64_t)INT32_MIN ? (INT64_C(1) << 32) - value : GCLOG_UNKNOWN;
}

/* A column may be empty. */
static bool take_column(struct text *text, int64_t *value)
{
    *value = take_counter(text);
    return take(text, "\t");
}

static bool read_row(struct gc_info *info, struct text text)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_CLASS_COUNT);
    gclog_class_count *row = &event.class_count;
    if (!take_column(&text, &row->instances) || !gclog_known(row->instances))
        return false;
    if (take(&text, "agent(s) created. (store_left=")) {
        row->store_left = take_counter(&text);
        text = text_of_string("agent(s)");
    } else if (!take_column(&text, &row->bytes) || !take_column(&text, &row->store_left) ||
               (info->has_freed && (!take_column(&text, &row->freed_instances) ||
                                    !take_column(&text, &row->freed_bytes))) ||
               text.at == text.end) {
        return false;
    }
    char name[CLASS_NAME_SIZE];
    copy_text(name, sizeof name, text);
    row->kind = GCLOG_HISTOGRAM_CUMULATIVE;
    row->rank = ++info->rows;
    row->name = name;
    context_emit(info->context, &event);
    return true;
}

static void raise_setting(struct gc_info *info, const char *name, struct text text)
{
    char value[128];
    copy_text(value, sizeof value, text);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_SETTING);
    event.setting = (gclog_setting){name, value};
    context_emit(info->context, &event);
}

/* Each value runs from its label to the next label. */
static void read_chunk_line(struct gc_info *info, struct text text)
{
    static const struct {
        const char *label, *name;
    } fields[] = {{"C-stack=", "C-stack"},
                  {"main-table=", "main-table"},
                  {"fsoc:", "fsoc"},
                  {"rsoc:", "rsoc"}};
    for (size_t i = 0; i < COUNT_OF(fields) && skip_past(&text, fields[i].label); i++) {
        struct text value = text, rest = text;
        if (i + 1 < COUNT_OF(fields) && skip_past(&rest, fields[i + 1].label))
            value.end = rest.at - strlen(fields[i + 1].label);
        raise_setting(info, fields[i].name, value);
    }
}

static void open_block(struct gc_info *info, struct text heading)
{
    context_settle(info->context);
    info->context->jvm.collector = GCLOG_CHUNK;
    info->in_block = true;
    info->has_freed = contains(heading, "Freed");
    info->rows = 0;
}

static bool read_block_line(struct gc_info *info, struct text text)
{
    if (starts_with(text, "C-stack=")) {
        read_chunk_line(info, text);
        return true;
    }
    if (take(&text, "GC called ")) {
        struct text count = text;
        take_integer(&text);
        count.end = text.at;
        raise_setting(info, "GC called", count);
        info->in_block = false;
        return true;
    }
    return starts_with(text, "created\tsize\tleft") || read_row(info, text);
}

static enum line_fate feed(void *state)
{
    struct gc_info *info = state;
    struct text text = text_of_line(info->context->line);
    if (starts_with(text, "Number\tTotal\tStore\t")) {
        open_block(info, text);
        return LINE_PARSED;
    }
    if (starts_with(text, "==== Last GC before exit")) {
        info->context->jvm.exited = true;
        return LINE_PARSED;
    }
    return info->in_block && read_block_line(info, text) ? LINE_PARSED : LINE_FOREIGN;
}

const struct log_reader gc_info_reader = {
    .create = create,
    .destroy = free,
    .feed = feed,
    .resume = resume,
};
