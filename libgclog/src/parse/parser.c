/* A file's bytes to lines, and those to the stream parser. */
#include "parse/log_parser.h"

#include "base/common.h"
#include "parse/other_files.h"
#include "parse/streams/stream_set.h"

#include <stdlib.h>

enum {
    LINES_AT_ONCE = 256
};

struct gclog_parser {
    struct lines *lines;
    struct stream_set streams;
    struct stream_parser stream_parser;
    int64_t position; /* The offset of the next block. */
};

gclog_status gclog_parser_new(gclog_parser **out, const char *name, const gclog_sink *sink,
                              gclog_error *error)
{
    *out = NULL;
    gclog_parser *parser = calloc(1, sizeof *parser);
    if (!parser)
        return FAIL_NO_MEMORY(error);
    parser->streams.parser = &parser->stream_parser;
    if (!stream_parser_open(&parser->stream_parser, sink) ||
        !(parser->lines = lines_new(is_jvm_text))) {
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
    stream_set_clear(&parser->streams);
    stream_parser_close(&parser->stream_parser);
    lines_free(parser->lines);
    free(parser);
}

void parser_listen(gclog_parser *parser, const struct stream_listener *listener)
{
    parser->stream_parser.listener = *listener;
}

static void start_file(gclog_parser *parser, const char *name, int64_t offset, int64_t line)
{
    parser->position = offset;
    stream_parser_start_file(&parser->stream_parser, name);
    lines_start(parser->lines, offset, line);
}

void parser_restart(gclog_parser *parser, const char *name)
{
    start_file(parser, name, 0, 1);
    stream_set_start(&parser->streams, NULL);
}

void parser_resume(gclog_parser *parser, const char *name, const struct stretch *earlier)
{
    start_file(parser, name, earlier->resume_offset, earlier->resume_line);
    stream_set_start(&parser->streams, earlier);
}

int64_t parser_continue(gclog_parser *parser, const char *name, const struct bookmark *bookmark)
{
    parser_resume(parser, name, bookmark->stretches);
    return parser->position;
}

void parser_start_rounds(gclog_parser *parser, const char *name)
{
    start_file(parser, name, 0, 1);
    stream_set_start_rounds(&parser->streams);
}

static gclog_status outcome(const gclog_parser *parser, gclog_error *error)
{
    if (parser->stream_parser.status != GCLOG_OK && error)
        *error = parser->stream_parser.error;
    return parser->stream_parser.status;
}

/* A length of 0 is the end. */
static void parse_block(gclog_parser *parser, const char *bytes, size_t length)
{
    struct line lines[LINES_AT_ONCE];
    size_t count;
    if (parser->stream_parser.status == GCLOG_OK)
        lines_feed(parser->lines, bytes, length);
    while (parser->stream_parser.status == GCLOG_OK &&
           (count = lines_next(parser->lines, lines, LINES_AT_ONCE)))
        stream_set_feed(&parser->streams, lines, count);
    parser->position += (int64_t)length;
}

gclog_status gclog_parser_feed(gclog_parser *parser, const void *bytes, size_t length,
                               gclog_error *error)
{
    if (length > 0)
        parse_block(parser, bytes, length);
    return outcome(parser, error);
}

bool parser_found_no_log(const gclog_parser *parser)
{
    return parser->stream_parser.status == GCLOG_OK && !parser->stream_parser.found_log;
}

static gclog_status final_outcome(const gclog_parser *parser, gclog_error *error)
{
    const char *name = parser->stream_parser.name;
    if (!parser_found_no_log(parser))
        return outcome(parser, error);
    if (parser->stream_parser.not_a_log)
        return FAIL(error, GCLOG_EFORMAT, "%s: %s", name, parser->stream_parser.not_a_log);
    if (parser->position == 0)
        return FAIL(error, GCLOG_EFORMAT, "%s: the file is empty", name);
    return FAIL(error, GCLOG_EFORMAT,
                "%s: not a GC log: no line of it is a collector's. " HOW_TO_GET_A_LOG, name);
}

gclog_status gclog_parser_finish(gclog_parser *parser, gclog_error *error)
{
    parse_block(parser, "", 0);
    stream_set_finish(&parser->streams);
    return final_outcome(parser, error);
}

gclog_status parser_end_round(gclog_parser *parser, const struct bookmark *bookmark, bool is_last,
                              gclog_error *error)
{
    if (is_last)
        parse_block(parser, "", 0);
    parser->stream_parser.stretch_count = 0;
    stream_set_end_round(&parser->streams, bookmark);
    return is_last ? final_outcome(parser, error) : outcome(parser, error);
}

gclog_status parser_read_source(gclog_parser *parser, struct source *source, block_observer observe,
                                void *context, gclog_error *error)
{
    for (;;) {
        const char *bytes;
        size_t length;
        gclog_status status = source_read(source, &bytes, &length, error);
        if (status != GCLOG_OK)
            return parser->stream_parser.status = status;
        if (length == 0 || (parser->position == 0 &&
                            (parser->stream_parser.not_a_log = name_other_file(bytes, length))))
            return gclog_parser_finish(parser, error);
        if (observe)
            observe(context, bytes, length);
        TRY(gclog_parser_feed(parser, bytes, length, error));
    }
}
