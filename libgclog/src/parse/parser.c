/* Offers each line to the readers, and accounts for it. */
#include "parse/parser_state.h"

#include "base/common.h"
#include "input/lines/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINES_AT_ONCE = 128,
    MAX_COLOURED_BYTES = 4096,
    MAX_UNRECOGNIZED_BYTES = 1024
};

void parser_resume_readers(gclog_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++)
        log_readers[i]->resume(parser->reader_states[i]);
}

static void start(gclog_parser *parser, const char *name, const struct stretch *stretch)
{
    parser->name = name;
    parser->stretch = *stretch;
    parser->context.jvm = stretch->jvm;
    parser->stretch_count = parser->collections = 0;
    parser->has_events = parser->found_log = false;
    parser->not_a_log = NULL;
    parser->context.lowest_gc_id = INT64_MAX;
    parser->ids_counted_down = 0;
    parser->last_epoch_ms = parser->previous_pid = GCLOG_UNKNOWN;
    parser->status = GCLOG_OK;
    parser->last_taker = 0;
    parser_resume_readers(parser);
    lines_start(parser->lines, stretch->resume_offset, stretch->resume_line);
    edges_start(&parser->edges, stretch->resume_offset);
}

void parser_restart(gclog_parser *parser, const char *name)
{
    struct stretch fresh;
    stretch_start(&fresh, 1, 0);
    start(parser, name, &fresh);
}

void parser_resume(gclog_parser *parser, const char *name, const struct stretch *earlier)
{
    struct stretch stretch = *earlier;
    bool settled = stretch_is_settled(earlier);
    if (settled) {
        /* The first stamp to come is older than the last one seen, and is no restart. */
        stretch.last_ns = GCLOG_UNKNOWN;
        stretch.ignored_lines = earlier->resume_ignored_lines;
    } else {
        stretch_start(&stretch, earlier->first_line, earlier->resume_offset);
    }
    start(parser, name, &stretch);
    parser->has_events = settled;
}

gclog_status gclog_parser_new(gclog_parser **out, const char *name, const gclog_sink *sink,
                              gclog_error *error)
{
    *out = NULL;
    gclog_parser *parser = calloc(1, sizeof *parser);
    if (!parser)
        return FAIL_NO_MEMORY(error);
    parser->context.parser = parser;
    parser->sink = *sink;
    parser->lines = lines_new(is_jvm_text);
    bool complete = parser->lines;
    for (size_t i = 0; i < log_reader_count; i++) {
        parser->reader_states[i] = log_readers[i]->create(&parser->context);
        complete &= parser->reader_states[i] != NULL;
    }
    if (!complete) {
        gclog_parser_free(parser);
        return FAIL_NO_MEMORY(error);
    }
    parser_restart(parser, name);
    *out = parser;
    return GCLOG_OK;
}

void gclog_parser_free(gclog_parser *parser)
{
    if (!parser)
        return;
    for (size_t i = 0; i < log_reader_count; i++)
        if (parser->reader_states[i])
            log_readers[i]->destroy(parser->reader_states[i]);
    lines_free(parser->lines);
    edges_free(&parser->edges);
    free(parser);
}

void parser_end_stretch(gclog_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++)
        if (log_readers[i]->finish)
            log_readers[i]->finish(parser->reader_states[i]);
    parser->stretch.jvm = parser->context.jvm;
    if (parser->stretch.collector_lines == 0 || parser->status != GCLOG_OK)
        return;
    parser->found_log = true;
    parser->stretch_count++;
    if (parser->sink.run_ended &&
        !parser->sink.run_ended(parser->sink.context, &parser->stretch.jvm))
        context_refuse(&parser->context, GCLOG_STOPPED, "stopped");
}

static enum line_fate offer_to_others(gclog_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++) {
        if (i == parser->last_taker)
            continue;
        enum line_fate fate = log_readers[i]->feed(parser->reader_states[i]);
        if (fate != LINE_FOREIGN) {
            parser->last_taker = i;
            return fate;
        }
    }
    return LINE_FOREIGN;
}

static enum line_fate offer(gclog_parser *parser)
{
    size_t first = parser->last_taker;
    enum line_fate fate = log_readers[first]->feed(parser->reader_states[first]);
    return fate == LINE_FOREIGN ? offer_to_others(parser) : fate;
}

/* An application's colours spill onto the JVM's next line, and grep puts its own there. */
static enum line_fate offer_without_colours(gclog_parser *parser, const struct line *line)
{
    char text[MAX_COLOURED_BYTES + 1];
    struct line plain = *line;
    plain.text = text;
    plain.length = copy_without_colours(text, line->text, line->text + line->length);
    text[plain.length] = line->text[line->length];
    parser->context.line = &plain;
    enum line_fate fate = offer(parser);
    parser->context.line = line;
    return fate;
}

static void keep_unrecognized(gclog_parser *parser, const struct line *line)
{
    char text[MAX_UNRECOGNIZED_BYTES];
    snprintf(text, sizeof text, "%.*s", (int)line->length, line->text);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_UNRECOGNIZED);
    context_last_stamp(&parser->context, &event);
    event.unrecognized = text;
    context_emit(&parser->context, &event);
}

static void note_nuls(gclog_parser *parser)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_NOTICE);
    context_last_stamp(&parser->context, &event);
    event.line = parser->context.line->number - 1;
    event.notice.kind = GCLOG_NOTICE_LINES_MISSING;
    event.notice.text = "NUL bytes stand where text was";
    context_emit(&parser->context, &event);
}

static void note_taker(gclog_parser *parser)
{
    gclog_format format = log_readers[parser->last_taker]->format;
    if (format)
        parser->context.jvm.format = format;
    parser->stretch.collector_lines++;
}

static void parse_line(gclog_parser *parser, const struct line *line)
{
    parser->context.line = line;
    if (line->after_nuls && parser->collections > 0)
        note_nuls(parser);
    /* An application may print a line of any length; a collector's has lost its line ends. */
    if (line->too_long &&
        (memmem(line->text, line->length, "GC(", 3) || memmem(line->text, line->length, "[GC", 3)))
        context_refuse(&parser->context, GCLOG_ELIMIT,
                       "the line is longer than 1 MiB; has the file lost its line ends?");
    if (line->mixed_writers)
        context_refuse_mixture(&parser->context);
    enum line_fate fate = line->length > 0 && !line->too_long ? offer(parser) : LINE_FOREIGN;
    if ((fate == LINE_FOREIGN || fate == LINE_UNRECOGNIZED) && line->length <= MAX_COLOURED_BYTES &&
        memchr(line->text, ESCAPE, line->length))
        fate = offer_without_colours(parser, line);
    if (fate == LINE_FOREIGN)
        fate = read_console_line(&parser->context);
    else
        note_taker(parser);
    if (fate == LINE_UNRECOGNIZED)
        keep_unrecognized(parser, line);
    else if (fate != LINE_PARSED)
        parser->stretch.ignored_lines++;
    parser->stretch.last_line = line->number;
}

static gclog_status outcome(const gclog_parser *parser, gclog_error *error)
{
    if (parser->status != GCLOG_OK && error)
        *error = parser->error;
    return parser->status;
}

static void parse_block(gclog_parser *parser, const char *bytes, size_t length)
{
    struct line lines[LINES_AT_ONCE];
    size_t count;
    lines_feed(parser->lines, bytes, length);
    while (parser->status == GCLOG_OK && (count = lines_next(parser->lines, lines, LINES_AT_ONCE)))
        for (size_t i = 0; i < count; i++)
            parse_line(parser, &lines[i]);
    parser->context.line = NULL;
    if (!edges_keep(&parser->edges, bytes, length, parser->stretch.resume_offset))
        context_refuse(&parser->context, GCLOG_ENOMEM, "out of memory");
}

gclog_status gclog_parser_feed(gclog_parser *parser, const void *bytes, size_t length,
                               gclog_error *error)
{
    if (length > 0 && parser->status == GCLOG_OK)
        parse_block(parser, bytes, length);
    return outcome(parser, error);
}

gclog_status gclog_parser_finish(gclog_parser *parser, gclog_error *error)
{
    if (parser->status == GCLOG_OK)
        parse_block(parser, "", 0);
    struct line end = {.text = "", .number = parser->stretch.last_line};
    parser->context.line = &end;
    parser_end_stretch(parser);
    parser->context.line = NULL;
    redact_secrets(parser->edges.head.bytes, parser->edges.head.length);
    redact_secrets(parser->edges.tail.bytes, parser->edges.tail.length);
    if (!parser_found_no_log(parser))
        return outcome(parser, error);
    if (parser->not_a_log)
        return FAIL(error, GCLOG_EFORMAT, "%s: %s", parser->name, parser->not_a_log);
    if (parser->edges.position == 0)
        return FAIL(error, GCLOG_EFORMAT, "%s: the file is empty", parser->name);
    return FAIL(error, GCLOG_EFORMAT,
                "%s: not a GC log: no line of it is a HotSpot collector's. A JVM writes one with "
                "-Xlog:gc*:file=gc.log (JDK 8: -XX:+PrintGCDetails -Xloggc:gc.log)",
                parser->name);
}

bool parser_found_no_log(const gclog_parser *parser)
{
    return parser->status == GCLOG_OK && !parser->found_log;
}
