#include "parse/streams/stream_turn.h"

#include "base/common.h"
#include "parse/streams/line_spool.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    TELLING_QUOTATIONS = 16,
    LINES_CHECKED_FOR_TIES = 4096
};

void refuse_line(struct stream_set *set, const struct line *line, gclog_status status,
                 const char *cause)
{
    stream_parser_refuse(set->parser, line->number, status, cause);
}

static int weigh_line(void *context, const struct line *line)
{
    struct glance glance;
    return stream_parser_glance(((struct stream_set *)context)->parser, line, &glance)
               ? glance.weight
               : 0;
}

static size_t count_before(const struct line *lines, size_t count, int64_t number)
{
    size_t before = 0;
    while (before < count && lines[before].number < number)
        before++;
    return before;
}

static size_t parse_lines(void *context, const struct line *lines, size_t count)
{
    struct stream_set *set = context;
    struct stream_parser *parser = set->parser;
    size_t old = count_before(lines, count, set->parsed->resume_line);
    int64_t stretch_count = parser->stretch_count;
    stream_parser_feed(parser, lines + old, count - old);
    if (parser->stretch_count == stretch_count)
        return SIZE_MAX;
    return count_before(lines, count, parser->stretch.first_line);
}

struct repeat_listener turn_listener(struct stream_set *set)
{
    return (struct repeat_listener){set, weigh_line, parse_lines};
}

static void take_waiting(void *context, const struct line *lines, size_t count)
{
    struct stream_set *set = context;
    if (set->parser->status == GCLOG_OK)
        repeats_feed(set->repeats, lines, count);
}

struct reversal {
    struct stream_set *set;
    size_t checked;
    int64_t trailer_id; /* If the line before was a trailer. */
};

/* Sorting by time, newest first, leaves the lines of one instant as they were, or in any order. */
static void take_reversed(void *context, const struct line *lines, size_t count)
{
    struct reversal *reversal = context;
    for (size_t i = 0; i < count && reversal->checked < LINES_CHECKED_FOR_TIES; i++) {
        struct glance glance;
        if (!stream_parser_glance(reversal->set->parser, &lines[i], &glance))
            continue;
        reversal->checked++;
        if (glance.weight == WEIGHT_UNIQUE && glance.is_pause && gclog_known(glance.gc_id) &&
            glance.gc_id == reversal->trailer_id)
            refuse_line(reversal->set, &lines[i], GCLOG_EFORMAT,
                        "the newest lines come first, but lines with the same time do not; export "
                        "the log with its oldest lines first");
        reversal->trailer_id = glance.is_trailer ? glance.gc_id : GCLOG_UNKNOWN;
    }
    take_waiting(reversal->set, lines, count);
}

/* A pid is part of the label only where there is another to tell it from. */
static void label_stream(struct stream_set *set, const struct stream *stream)
{
    char *label = set->parser->source;
    const size_t size = sizeof set->parser->source;
    const char *source = stage_label(set->stage, stream->source);
    if (stream->sibling != stream)
        snprintf(label, size, "%s%spid %" PRId64, source, *source ? " " : "", stream->writers.id);
    else
        snprintf(label, size, "%s", source);
}

void start_turn(struct stream_set *set, struct stream *stream)
{
    struct stream_parser *parser = set->parser;
    set->parsed = stream;
    stream_parser_start(parser, stream->earlier);
    if (!*parser->source || stream->sibling != stream)
        label_stream(set, stream);
    repeats_start(set->repeats);
    gclog_error error;
    struct reversal reversal = {set, .trailer_id = GCLOG_UNKNOWN};
    gclog_status status =
        stream->direction.order == NEWEST_FIRST
            ? line_spool_play_backwards(&stream->waiting, take_reversed, &reversal, &error)
            : line_spool_play(&stream->waiting, take_waiting, set, &error);
    if (status != GCLOG_OK)
        stream_parser_refuse(parser, parser->stretch.last_line, status, error.message);
}

void end_turn(struct stream_set *set, bool resumable)
{
    struct stream *stream = set->parsed;
    if (stream->sibling != stream)
        label_stream(set, stream);
    repeats_finish(set->repeats);
    if (set->parser->quoted_count >= TELLING_QUOTATIONS)
        stream_parser_refuse(set->parser, set->parser->first_quoted_line, GCLOG_EFORMAT,
                             "from here on, the log's lines have a prefix that those before lack; "
                             "save the two parts as two files");
    stream_parser_finish(set->parser, resumable);
    stream->has_news = false;
    stream->was_parsed = true;
    set->parsed = NULL;
}
