#include "parse/stream_parser.h"

#include "base/bounds.h"
#include "base/common.h"
#include "input/lines/characters.h"
#include "input/wrapping/anchor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TIDIED_BYTES = 4096,
    MAX_UNRECOGNIZED_BYTES = 1024
};

bool stream_parser_open(struct stream_parser *parser, const gclog_sink *sink)
{
    parser->context.parser = parser;
    parser->sink = *sink;
    for (size_t i = 0; i < log_reader_count; i++)
        if (!(parser->reader_states[i] = log_readers[i]->create(&parser->context)))
            return false;
    return true;
}

void stream_parser_close(struct stream_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++)
        if (parser->reader_states[i])
            log_readers[i]->destroy(parser->reader_states[i]);
    edges_free(&parser->edges);
}

void stream_parser_start_file(struct stream_parser *parser, const char *name)
{
    parser->name = name;
    parser->stretch_count = 0;
    parser->found_log = false;
    parser->not_a_log = NULL;
    parser->status = GCLOG_OK;
}

void stream_parser_refuse(struct stream_parser *parser, int64_t line, gclog_status status,
                          const char *message)
{
    if (parser->status == GCLOG_OK)
        parser->status = FAIL(&parser->error, status, "%s:%" PRId64 ": %s", parser->name,
                              max_i64(line, 1), message);
}

bool stream_parser_glance(const struct stream_parser *parser, const struct line *line,
                          struct glance *glance)
{
    /* The rest of a cut line could change what it says. */
    if (line->length == 0 || is_blank(*line->text) || !line_is_whole(line))
        return false;
    *glance = (struct glance){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN, .writer = GCLOG_UNKNOWN};
    for (size_t i = 0; i < log_reader_count; i++) {
        const struct log_reader *reader = log_readers[i];
        if (reader->glance ? reader->glance(parser->reader_states[i], line, glance)
                           : reader->recognize && line_passes(reader->recognize, line))
            return true;
    }
    return false;
}

/* For the answer of a callback. */
static void stop_unless(struct stream_parser *parser, bool go_on)
{
    if (!go_on)
        context_refuse(&parser->context, GCLOG_STOPPED, "stopped");
}

void stream_parser_resume_readers(struct stream_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++)
        log_readers[i]->resume(parser->reader_states[i]);
}

/* Makes all else agree with `stretch`. */
static void enter_stretch(struct stream_parser *parser)
{
    parser->context.jvm = parser->stretch.jvm;
    parser->collections = 0;
    mixture_start_stretch(&parser->mixture);
    parser->has_events = stretch_is_settled(&parser->stretch);
    parser->last_epoch_ms = GCLOG_UNKNOWN;
    parser->lowest_fall_ns = INT64_MAX;
    parser->context.most_regions = parser->context.pauses_in_file = 0;
    parser->context.pauses_in_a_file = GCLOG_UNKNOWN;
    parser->entry = (struct line_place){parser->stretch.resume_offset, parser->stretch.resume_line};
    stream_parser_resume_readers(parser);
}

void stream_parser_start(struct stream_parser *parser, const struct stretch *earlier)
{
    struct stretch *stretch = &parser->stretch;
    bool settled = earlier && stretch_is_settled(earlier);
    if (settled) {
        *stretch = *earlier;
        /* The first stamp to come is older than the last one seen, and is no restart. */
        stretch->last_ns = GCLOG_UNKNOWN;
        stretch->ignored_lines = earlier->resume_ignored_lines;
        stretch->last_line = earlier->resume_line - 1;
    } else {
        stretch_start(stretch, earlier ? earlier->first_line : 1,
                      earlier ? earlier->resume_offset : 0);
    }
    enter_stretch(parser);
    edges_start(&parser->edges, !settled);
    snprintf(parser->source, sizeof parser->source, "%s", earlier ? earlier->jvm.source : "");
    parser->has_lines = earlier;
    parser->last_taker = 0;
    parser->mixture.signs = 0;
    parser->quoted_count = 0;
    parser->context.lowest_gc_id = INT64_MAX;
    parser->ids_counted_down = 0;
    parser->previous_pid = GCLOG_UNKNOWN;
    if (parser->listener.stream_starts)
        stop_unless(parser, parser->listener.stream_starts(parser->sink.context, earlier));
}

struct stretch stream_parser_stretch(const struct stream_parser *parser)
{
    struct stretch stretch = parser->stretch;
    stretch.jvm = parser->context.jvm;
    bound_jvm(&stretch.jvm);
    memcpy(stretch.jvm.source, parser->source, sizeof parser->source);
    return stretch;
}

static void end_stretch(struct stream_parser *parser)
{
    for (size_t i = 0; i < log_reader_count; i++)
        if (log_readers[i]->finish)
            log_readers[i]->finish(parser->reader_states[i]);
    parser->stretch = stream_parser_stretch(parser);
    if (parser->stretch.collector_lines == 0 || parser->status != GCLOG_OK)
        return;
    parser->found_log = true;
    parser->stretch_count++;
    if (parser->sink.run_ended)
        stop_unless(parser, parser->sink.run_ended(parser->sink.context, &parser->stretch.jvm));
    if (parser->listener.stretch_ends)
        stop_unless(parser, parser->listener.stretch_ends(parser->sink.context, &parser->stretch));
}

void stream_parser_cut(struct stream_parser *parser)
{
    end_stretch(parser);
    parser->previous_pid = parser->context.jvm.pid;
    stretch_start(&parser->stretch, parser->context.line->number, parser->context.line->offset);
    enter_stretch(parser);
}

static enum line_fate offer_to_others(struct stream_parser *parser)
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

static enum line_fate offer(struct stream_parser *parser)
{
    size_t first = parser->last_taker;
    enum line_fate fate = log_readers[first]->feed(parser->reader_states[first]);
    return fate == LINE_FOREIGN ? offer_to_others(parser) : fate;
}

/* A spreadsheet that saves one column puts quotation marks around a line with a comma. */
static bool is_quoted(const struct line *line)
{
    const char *end = line->text + line->length;
    return line->length > 2 && *line->text == '"' && end[-1] == '"' &&
           is_jvm_text(line->text + 1, end);
}

static size_t copy_unquoted(char *out, const struct line *line)
{
    size_t length = 0;
    for (size_t i = 1; i + 1 < line->length; i += line->text[i] == '"' ? 2 : 1)
        out[length++] = line->text[i];
    return length;
}

/* An application's colours spill onto the JVM's next line, and grep puts its own there. */
static enum line_fate offer_tidied(struct stream_parser *parser, const struct line *line)
{
    char text[MAX_TIDIED_BYTES + 1];
    struct line plain = *line;
    plain.text = text;
    plain.length = is_quoted(line)
                       ? copy_unquoted(text, line)
                       : copy_without_colours(text, line->text, line->text + line->length);
    text[plain.length] = line->text[line->length];
    parser->context.line = &plain;
    enum line_fate fate = offer(parser);
    parser->context.line = line;
    return fate;
}

static void keep_unrecognized(struct stream_parser *parser, const struct line *line)
{
    char text[MAX_UNRECOGNIZED_BYTES];
    snprintf(text, sizeof text, "%.*s", (int)line->length, line->text);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_UNRECOGNIZED);
    context_last_stamp(&parser->context, &event);
    event.unrecognized = text;
    context_emit(&parser->context, &event);
}

static void note_nuls(struct stream_parser *parser)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_NOTICE);
    context_last_stamp(&parser->context, &event);
    event.line = parser->context.line->number - 1;
    event.notice.kind = GCLOG_NOTICE_LINES_MISSING;
    event.notice.text = "NUL bytes stand where text was";
    context_emit(&parser->context, &event);
}

static void note_taker(struct stream_parser *parser)
{
    gclog_format format = log_readers[parser->last_taker]->format;
    if (format)
        parser->context.jvm.format = format;
    parser->stretch.collector_lines++;
    parser->quoted_count = 0;
}

/* An application may quote a collection now and then. It does not go on with the log for it. */
static void note_quotation(struct stream_parser *parser, const struct line *line)
{
    size_t start;
    if (parser->stretch.collector_lines == 0 || !memchr(line->text, '>', line->length) ||
        !memmem(line->text, line->length, "->", strlen("->")) ||
        !find_jvm_text(is_jvm_text, line->text, line->length, &start))
        return;
    struct glance glance;
    struct line quoted = {line->text + start, line->length - start};
    if (stream_parser_glance(parser, &quoted, &glance) && glance.weight == WEIGHT_UNIQUE &&
        parser->quoted_count++ == 0)
        parser->first_quoted_line = line->number;
}

static void parse_line(struct stream_parser *parser, const struct line *line)
{
    parser->context.line = line;
    /* The lines in between were other streams', copies, or what an export puts around its text. */
    if (line->number > parser->stretch.last_line + 1) {
        parser->stretch.ignored_lines += line->number - parser->stretch.last_line - 1;
        parser->stretch.last_line = line->number - 1;
    }
    if (line->after_nuls && parser->collections > 0)
        note_nuls(parser);
    /* An application may print a line of any length; a collector's has lost its line ends. */
    if (line->too_long &&
        (memmem(line->text, line->length, "GC(", 3) || memmem(line->text, line->length, "[GC", 3)))
        context_refuse(&parser->context, GCLOG_ELIMIT,
                       "the line is longer than 1 MiB; has the file lost its line ends?");
    enum line_fate fate = line->length > 0 && !line->too_long ? offer(parser) : LINE_FOREIGN;
    if ((fate == LINE_FOREIGN || fate == LINE_UNRECOGNIZED) && line->length <= MAX_TIDIED_BYTES &&
        (is_quoted(line) || memchr(line->text, ESCAPE, line->length)))
        fate = offer_tidied(parser, line);
    if (fate == LINE_FOREIGN) {
        note_quotation(parser, line);
        fate = read_console_line(&parser->context);
    } else {
        note_taker(parser);
    }
    if (fate == LINE_UNRECOGNIZED)
        keep_unrecognized(parser, line);
    else if (fate != LINE_PARSED)
        parser->stretch.ignored_lines++;
    parser->stretch.last_line = line->number;
}

static size_t parse_details(struct stream_parser *parser, const struct line *lines, size_t count)
{
    const struct log_reader *reader = log_readers[parser->last_taker];
    size_t taken =
        reader->feed_details
            ? reader->feed_details(parser->reader_states[parser->last_taker], lines, count)
            : 0;
    if (taken == 0)
        return 0;
    struct stretch *stretch = &parser->stretch;
    int64_t last_line = lines[taken - 1].number;
    stretch->ignored_lines += max_i64(last_line - stretch->last_line - (int64_t)taken, 0);
    stretch->collector_lines += (int64_t)taken;
    stretch->last_line = last_line;
    parser->quoted_count = 0;
    return taken;
}

void stream_parser_feed(struct stream_parser *parser, const struct line *lines, size_t count)
{
    if (count == 0 || parser->status != GCLOG_OK)
        return;
    if (!parser->has_lines) {
        stretch_start(&parser->stretch, lines->number, lines->offset);
        parser->entry = (struct line_place){lines->offset, lines->number};
    }
    parser->has_lines = true;
    for (size_t i = 0; i < count && parser->status == GCLOG_OK; i++) {
        parse_line(parser, &lines[i]);
        i += parse_details(parser, &lines[i + 1], count - i - 1);
    }
    parser->context.line = NULL;
    if (!edges_keep(&parser->edges, lines, count, parser->stretch.resume_line))
        context_refuse(&parser->context, GCLOG_ENOMEM, "out of memory");
}

void stream_parser_finish(struct stream_parser *parser, bool resumable)
{
    struct line end = {.text = "", .number = parser->stretch.last_line};
    parser->context.line = &end;
    end_stretch(parser);
    parser->context.line = NULL;
    struct edges *edges = &parser->edges;
    if (!parser->listener.stream_ends || parser->status != GCLOG_OK)
        return;
    redact_secrets(edges->head.bytes, edges->head.length);
    redact_secrets(edges->tail.bytes, edges->tail.length);
    stop_unless(parser, parser->listener.stream_ends(parser->sink.context, edges, resumable));
}
