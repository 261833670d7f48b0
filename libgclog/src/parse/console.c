/* What the JVM prints to the console outside its log. */
#include "parse/stream_parser.h"

#include "base/common.h"
#include "parse/line_text.h"
#include "parse/other_files.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *message;
    gclog_notice_kind kind;
} errors[] = {
    {"Java heap space", GCLOG_NOTICE_HEAP_OOM},
    {"Garbage-collected heap size exceeded", GCLOG_NOTICE_HEAP_OOM}, /* A native image's. */
    {"GC overhead limit exceeded", GCLOG_NOTICE_OVERHEAD_LIMIT},
    {"Metaspace", GCLOG_NOTICE_METASPACE_OOM},
    {"Compressed class space", GCLOG_NOTICE_METASPACE_OOM},
    {"PermGen space", GCLOG_NOTICE_METASPACE_OOM},
};

static enum line_fate raise_notice(struct parse_context *context, gclog_notice_kind kind,
                                   const char *from)
{
    char text[256];
    const struct line *line = context->line;
    snprintf(text, sizeof text, "%.*s", (int)(line->text + line->length - from), from);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_NOTICE);
    context_last_stamp(context, &event);
    event.notice.kind = kind;
    event.notice.text = text;
    context_emit(context, &event);
    return LINE_PARSED;
}

static gclog_notice_kind kind_of_error(struct text message)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (starts_with(message, errors[i].message))
            return errors[i].kind;
    return GCLOG_NOTICE_OTHER_OOM;
}

enum line_fate read_console_line(struct parse_context *context)
{
    static const char error[] = "java.lang.OutOfMemoryError: ";
    static const char dump[] = "Dumping heap to ";
    struct text line = text_of_line(context->line);
    if (context->parser->stretch.collector_lines == 0) {
        const char *other = name_other_text(line.at, text_length(line));
        /* An error before any line of a collector has no run to belong to. */
        if (skip_past(&line, error))
            other = "it has an OutOfMemoryError, but no GC line to show which JVM threw it, so no "
                    "report counts that error. Add -Xlog:gc or -verbose:gc to that JVM's console";
        if (other)
            context_not_a_log(context, other);
        return LINE_FOREIGN;
    }
    if (skip_past(&line, error))
        return raise_notice(context, kind_of_error(line), line.at - strlen(error));
    if (text_length(line) > strlen(dump) && starts_with(line, dump))
        return raise_notice(context, GCLOG_NOTICE_HEAP_DUMP, line.at);
    return LINE_FOREIGN;
}
