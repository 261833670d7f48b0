#include "parse/streams/stream_set.h"

#include "base/common.h"
#include "parse/streams/line_spool.h"

void stream_set_clear(struct stream_set *set)
{
    spool_clear(&set->stream.waiting);
    spool_store_close(&set->store);
    *set = (struct stream_set){.parser = set->parser, .stream.waiting.store = &set->store};
}

void stream_set_start(struct stream_set *set, const struct stretch *earlier)
{
    stream_set_clear(set);
    stream_parser_start(set->parser, earlier);
}

void stream_set_start_rounds(struct stream_set *set)
{
    stream_set_clear(set);
    set->in_rounds = true;
}

static void parse_lines(void *context, const struct line *lines, size_t count)
{
    struct stream_set *set = context;
    size_t first = 0;
    while (first < count && lines[first].number < set->stream.resume_line)
        first++;
    stream_parser_feed(set->parser, lines + first, count - first);
}

void stream_set_feed(struct stream_set *set, const struct line *lines, size_t count)
{
    struct stream_parser *parser = set->parser;
    if (!set->in_rounds)
        parse_lines(set, lines, count);
    for (size_t i = 0; set->in_rounds && i < count && parser->status == GCLOG_OK; i++)
        parser->status = line_spool_add(&set->stream.waiting, &lines[i], &parser->error);
    set->stream.has_news = true;
}

void stream_set_end_round(struct stream_set *set, const struct bookmark *bookmark)
{
    struct stream_parser *parser = set->parser;
    struct stream *stream = &set->stream;
    if (!stream->has_news || parser->status != GCLOG_OK)
        return;
    const struct stretch *earlier = NULL;
    for (size_t i = 0; i < bookmark->count; i++)
        if (bookmark->stretches[i].resume_line == stream->resume_line)
            earlier = &bookmark->stretches[i];
    stream_parser_start(parser, earlier);
    gclog_status status = line_spool_play(&stream->waiting, parse_lines, set, &parser->error);
    if (status != GCLOG_OK)
        parser->status = status;
    stream_parser_finish(parser, true);
    const struct stretch *last = &parser->stretch;
    stream->resume_line = parser->edges.tail.lost ? last->last_line + 1 : last->resume_line;
    stream->has_news = false;
    line_spool_trim(&stream->waiting, stream->resume_line, 0);
}

void stream_set_finish(struct stream_set *set)
{
    stream_parser_finish(set->parser, true);
}
