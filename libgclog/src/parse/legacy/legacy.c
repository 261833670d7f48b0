/* Decides whose a line is: the JVM's, from before unified logging, or someone else's. */
#include "parse/legacy/legacy.h"

#include "parse/histogram/row.h"
#include "parse/reader.h"

#include <stdlib.h>

static void finish(void *state)
{
    pause_finish(state);
}

static void resume(void *state)
{
    struct legacy *legacy = state;
    legacy->pause.stage = PAUSE_NONE;
    legacy->depth = 0;
    legacy->block = BLOCK_NONE;
    legacy->has_before = legacy->has_after = false;
    const gclog_jvm *jvm = &legacy->context->jvm;
    legacy->active = jvm->format == GCLOG_FORMAT_LEGACY && jvm->clock;
    legacy->times_are_concurrent = legacy->rotated = false;
    legacy->last_stamp = (struct stamp){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
}

static void *create(struct parse_context *context)
{
    struct legacy *legacy = calloc(1, sizeof *legacy);
    if (legacy)
        legacy->context = context;
    return legacy;
}

static bool has_duration(struct text text)
{
    return contains(text, " secs]") || contains(text, " ms]");
}

/* Applications print "[GC monitor]" or "[Concurrent worker 3]" too, but without a stamp. */
static bool opens_record(const struct bracket_name *type, struct text text)
{
    if (type->collector == GCLOG_SHENANDOAH) {
        const char *close = memchr(text.at, ']', text_length(text));
        return !close || contains(text, " ms]") || contains(text, ", start]");
    }
    if (type->role != ROLE_PAUSE)
        return type->role == ROLE_CONCURRENT || type->role == ROLE_HISTOGRAM ||
               type->role == ROLE_G1_ERGONOMICS || contains(text, " secs]");
    text.at += type->text.length;
    skip_spaces(&text);
    return text.at == text.end || is_digit(*text.at) || strchr("([,#", *text.at) ||
           starts_with(text, "--") || message_is_known(text);
}

static bool is_part_of_record(const struct legacy *legacy, const struct bracket_name *type)
{
    if (type->role == ROLE_TIMES || type->role == ROLE_G1_SIZES)
        return legacy->active;
    return legacy->depth > 0 && type->role != ROLE_PAUSE && type->role != ROLE_CONCURRENT;
}

static enum line_fate read_bracket_line(struct legacy *legacy, struct text line, struct text text,
                                        bool stamped)
{
    struct text inside = {text.at + 1, text.end};
    const struct bracket_name *type = bracket_name_find(inside);
    if (!type || type->role == ROLE_G1_DETAIL) {
        if (g1_read_detail(legacy, line))
            return LINE_PARSED;
        if (legacy->depth == 0)
            return legacy->active && stamped && has_duration(text) ? LINE_UNRECOGNIZED
                                                                   : LINE_FOREIGN;
        if (!stamped && !contains(text, " secs]"))
            return LINE_FOREIGN;
    } else if (!stamped && !is_part_of_record(legacy, type) && !opens_record(type, inside)) {
        return LINE_FOREIGN;
    }
    brackets_read(legacy, &text);
    return LINE_PARSED;
}

/* Whether text that starts with no bracket and no message goes on with the open record. */
static bool continues_record(const struct legacy *legacy, struct text text)
{
    if (legacy->depth == 0)
        return false;
    if (contains(text, " secs]"))
        return true;
    if (*text.at == ',' || is_digit(*text.at))
        return contains(text, " ms]") || (contains(text, "K->") && contains(text, "K)"));
    return starts_with(text, "(concurrent mode ") || starts_with(text, "(promotion failed)") ||
           starts_with(text, "(to-space ");
}

/* An uptime alone cannot be told from digits of the application's. A date can. */
static const char *date_before(const char *bracket, const char *line_start)
{
    const char *start = bracket;
    while (start > line_start && strchr("0123456789.,:+-T #", start[-1]))
        start--;
    while (bracket - start >= DATE_LENGTH && (start[4] != '-' || start[10] != 'T'))
        start++;
    return bracket - start >= DATE_LENGTH ? start : bracket;
}

/* On standard output, a record can start behind a line that the application has not ended. */
static bool find_embedded_pause(struct text *text)
{
    struct text rest = *text;
    while (skip_past(&rest, "[")) {
        const struct bracket_name *type = bracket_name_find(rest);
        if (!type || type->role != ROLE_PAUSE)
            continue;
        const char *bracket = rest.at - 1;
        bool stamped = bracket - text->at > 2 && is_digit(bracket[-3]) && bracket[-2] == ':';
        text->at = date_before(bracket, text->at);
        return opens_record(type, rest) && (stamped || has_duration(rest));
    }
    return false;
}

static bool is_exit_block(struct text text)
{
    if (!take(&text, "Heap"))
        return false;
    skip_spaces(&text);
    return text.at == text.end;
}

static bool read_histogram_row(struct legacy *legacy, struct text text)
{
    const struct bracket *open = innermost(legacy);
    if (!open || open->type->role != ROLE_HISTOGRAM)
        return false;
    gclog_event event;
    event_at(&event, GCLOG_EVENT_CLASS_COUNT, &open->opened);
    event.line = legacy->context->line->number;
    event.class_count.kind = histogram_kind_in(text_of_string(open->name));
    return histogram_read_row(legacy->context, &event, text) || is_histogram_heading(text);
}

/* The lines that stand alone, and never follow a stamp. */
static bool read_whole_line(struct legacy *legacy, struct text text)
{
    if (read_histogram_row(legacy, text) || heap_block_read(legacy, text) ||
        header_read_rotation(legacy, text))
        return true;
    if (is_exit_block(text)) {
        pause_finish(legacy);
        heap_block_open(legacy, BLOCK_EXIT);
        return legacy->active;
    }
    if (starts_with(text, "Memory: ") && contains(text, "k page")) {
        header_read_memory(legacy, text);
        return true;
    }
    return header_read_version(legacy, text);
}

static enum line_fate read_plain_line(struct legacy *legacy, struct text line, struct text text)
{
    enum line_fate fate = message_read(legacy, &text);
    if (fate != LINE_FOREIGN) {
        legacy->may_settle = false;
    } else if (legacy->block == BLOCK_AFTER && take(&text, "}")) {
        legacy->block = BLOCK_NONE;
        if (gclog_known(legacy->pause.event.pause.real_ns))
            pause_finish(legacy);
    } else if (read_whole_line(legacy, text)) {
        return LINE_PARSED;
    } else if (!continues_record(legacy, text)) {
        stamps_forget(legacy);
        text = line;
        if (!find_embedded_pause(&text))
            return LINE_FOREIGN;
    }
    brackets_read(legacy, &text);
    return fate == LINE_IGNORED ? LINE_IGNORED : LINE_PARSED;
}

/* Amid unified logging, nothing but this or a header shows that an older JVM has taken over. */
static bool starts_pause(struct text text)
{
    return starts_with(text, "[GC ") || starts_with(text, "[Full GC");
}

static enum line_fate read_line(struct legacy *legacy, struct text line)
{
    struct text text = line;
    skip_spaces(&text);
    if (text.at == text.end)
        return LINE_FOREIGN;
    stamps_forget(legacy);
    legacy->may_settle = *text.at != ':';
    bool stamped = stamps_read(legacy, &text);
    skip_spaces(&text);
    if (legacy->context->jvm.format == GCLOG_FORMAT_UNIFIED && !(stamped && starts_pause(text)))
        return header_read_version(legacy, text) ? LINE_PARSED : LINE_FOREIGN;
    if (*text.at == '[')
        return read_bracket_line(legacy, line, text, stamped);
    return read_plain_line(legacy, line, text);
}

static enum line_fate feed(void *state)
{
    struct legacy *legacy = state;
    const struct line *line = legacy->context->line;
    struct text text = text_of_line(line);
    if (line->after_nuls)
        record_end(legacy);
    return read_line(legacy, text);
}

const struct log_reader legacy_reader = {
    .format = GCLOG_FORMAT_LEGACY,
    .create = create,
    .destroy = free,
    .recognize = recognize_legacy,
    .glance = glance_at_legacy,
    .feed = feed,
    .feed_details = g1_read_expected_details,
    .finish = finish,
    .resume = resume,
};
