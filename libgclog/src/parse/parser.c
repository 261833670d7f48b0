/* A file's bytes to lines, and those by way of their streams to the stream parser. */
#include "parse/parser_stages.h"

#include "base/common.h"
#include "base/job_ring.h"
#include "parse/other_files.h"
#include "parse/pieces/leap.h"

#include <stdlib.h>

/* A source that has been silent while others wrote this much goes on in a part of its own. */
#define LONGEST_STEP_BACK_BYTES (4 * MIB)
/* Of one piece for each worker, so that more workers do not hold more events. */
#define ALL_PIECES_BYTES (2 * MIB)

static void take_lines(void *context, const struct line *lines, size_t count)
{
    gclog_parser *parser = context;
    if (parser->reads_edges)
        stream_parser_feed(&parser->stream_parser, lines, count);
    else
        stream_set_feed(&parser->streams, lines, count);
}

gclog_status gclog_parser_new(gclog_parser **out, const char *name, const gclog_sink *sink,
                              gclog_error *error)
{
    *out = NULL;
    gclog_parser *parser = calloc(1, sizeof *parser);
    if (!parser)
        return FAIL_NO_MEMORY(error);
    if (!stream_parser_open(&parser->stream_parser, sink) ||
        !(parser->lines = lines_new(is_jvm_text, take_lines, parser)) ||
        !stream_set_open(&parser->streams, &parser->stream_parser, lines_stage(parser->lines))) {
        gclog_parser_free(parser);
        return FAIL_NO_MEMORY(error);
    }
    parser_restart(parser, name);
    parser_share_work(parser, usable_cores(), 0);
    *out = parser;
    return GCLOG_OK;
}

void gclog_parser_free(gclog_parser *parser)
{
    if (!parser)
        return;
    leap_free(parser->leap);
    stream_set_close(&parser->streams);
    stream_parser_close(&parser->stream_parser);
    lines_free(parser->lines);
    free(parser);
}

void parser_listen(gclog_parser *parser, const struct stream_listener *listener)
{
    parser->stream_parser.listener = *listener;
}

void parser_share_work(gclog_parser *parser, size_t workers, int64_t piece_bytes)
{
    parser->workers = workers;
    parser->piece_bytes =
        piece_bytes ? piece_bytes : ALL_PIECES_BYTES / max_i64((int64_t)workers, 1);
}

struct stretch parser_stretch(const gclog_parser *parser)
{
    return stream_parser_stretch(&parser->stream_parser);
}

int64_t parser_settled_line(const gclog_parser *parser)
{
    return parser->stream_parser.stretch.resume_line;
}

void parser_restart(gclog_parser *parser, const char *name)
{
    parser->position = 0;
    parser->reads_edges = false;
    parser->arrival = NULL;
    lines_start(parser->lines);
    stream_set_start(&parser->streams);
    stream_parser_start_file(&parser->stream_parser, name);
}

void parser_resume(gclog_parser *parser, const char *name, const struct stretch *earlier)
{
    parser_restart(parser, name);
    parser->reads_edges = true;
    lines_start_edges(parser->lines, earlier->resume_line);
    stream_parser_start(&parser->stream_parser, earlier);
}

int64_t parser_continue(gclog_parser *parser, const char *name, const struct bookmark *bookmark)
{
    parser_restart(parser, name);
    const struct stretch *first = bookmark->stretches, *last = first + bookmark->count - 1;
    /* The file's last line may have been cut, so its stream must go on. */
    while (first->resume_offset < last->resume_offset - LONGEST_STEP_BACK_BYTES &&
           first->last_line < bookmark->last_line)
        first++;
    stream_set_continue(&parser->streams, first, (size_t)(last - first) + 1, bookmark->last_line);
    if (first->resume_offset > (int64_t)RUN_UP_BYTES) {
        parser->arrival = first;
        parser->position = first->resume_offset - (int64_t)RUN_UP_BYTES;
        lines_start_run_up(parser->lines, parser->position);
    }
    return parser->position;
}

void parser_start_rounds(gclog_parser *parser, const char *name)
{
    parser_restart(parser, name);
    parser->streams.in_rounds = true;
}

void parser_limit_run_up(gclog_parser *parser, size_t bytes)
{
    parser->streams.run_up_bytes = bytes;
}

void parser_forget(gclog_parser *parser, const struct stretch *stretch)
{
    stream_set_forget(&parser->streams, stretch->resume_line, stretch->last_line + 1);
}

static gclog_status outcome(gclog_parser *parser, gclog_error *error)
{
    const struct line_stage *stage = lines_stage(parser->lines);
    if (stage->status != GCLOG_OK)
        stream_parser_refuse(&parser->stream_parser, stage->failed_line, stage->status,
                             stage->cause);
    if (parser->stream_parser.status != GCLOG_OK && error)
        *error = parser->stream_parser.error;
    return parser->stream_parser.status;
}

gclog_status gclog_parser_feed(gclog_parser *parser, const void *bytes, size_t length,
                               gclog_error *error)
{
    TRY(outcome(parser, error));
    const struct stretch *arrival = parser->arrival;
    size_t run_up = 0;
    if (arrival && parser->position + (int64_t)length > arrival->resume_offset) {
        run_up = (size_t)(arrival->resume_offset - parser->position);
        lines_feed(parser->lines, bytes, run_up);
        lines_arrive(parser->lines, arrival->resume_line);
        parser->arrival = NULL;
    }
    if (length > 0)
        lines_feed(parser->lines, (const char *)bytes + run_up, length - run_up);
    parser->position += (int64_t)length;
    return outcome(parser, error);
}

bool parser_found_no_log(const gclog_parser *parser)
{
    return parser->stream_parser.status == GCLOG_OK && !parser->stream_parser.found_log;
}

static gclog_status final_outcome(gclog_parser *parser, gclog_error *error)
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
    TRY(outcome(parser, error));
    lines_finish(parser->lines, false);
    TRY(outcome(parser, error));
    if (parser->reads_edges)
        stream_parser_finish(&parser->stream_parser, false);
    else
        stream_set_finish(&parser->streams, lines_have_offsets(parser->lines));
    return final_outcome(parser, error);
}

gclog_status parser_end_round(gclog_parser *parser, const struct bookmark *bookmark, bool is_last,
                              gclog_error *error)
{
    if (is_last)
        lines_finish(parser->lines, true);
    else
        lines_hurry(parser->lines);
    TRY(outcome(parser, error));
    parser->stream_parser.stretch_count = 0;
    stream_set_end_round(&parser->streams, bookmark, is_last);
    return is_last ? final_outcome(parser, error) : outcome(parser, error);
}

static gclog_status read_blocks(gclog_parser *parser, struct source *source, block_observer observe,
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
            observe(context, parser->position, bytes, length);
        status = gclog_parser_feed(parser, bytes, length, error);
        TRY(leap_is_due(parser) ? leap_ahead(parser, error) : status);
    }
}

gclog_status parser_read_source(gclog_parser *parser, struct source *source, block_observer observe,
                                void *context, gclog_error *error)
{
    gclog_status status = leap_start(parser, source, error);
    if (status == GCLOG_OK)
        status = read_blocks(parser, source, observe, context, error);
    else
        parser->stream_parser.status = status;
    leap_end(parser);
    return status;
}
