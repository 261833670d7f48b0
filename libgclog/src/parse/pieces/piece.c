#include "parse/pieces/piece.h"

#include "base/common.h"
#include "input/files/block_stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* The events of the tersest logs are this many times as large as their text. */
    MOST_GROWTH = 8,
    LATE_BLOCK_BYTES = 8 * 1024, /* Past the piece's end, few more lines are needed. */
    FARTHEST_OVERRUN_BYTES = 1024 * 1024
};

bool piece_can_guess(const gclog_parser *parser)
{
    const struct wrapping *wrapping;
    const struct stream_set *streams = &parser->streams;
    return streams->count == 1 && streams->parsed &&
           streams->parsed->direction.order == OLDEST_FIRST &&
           lines_are_uniform(parser->lines, &wrapping);
}

void piece_guess(struct piece_guess *guess, const gclog_parser *parser,
                 const struct junction *junction)
{
    const struct stream *stream = parser->streams.parsed;
    guess->stretch = parser->stream_parser.stretch;
    guess->stretch.jvm = parser->stream_parser.context.jvm;
    guess->junction = *junction;
    guess->writers = stream->writers;
    const struct wrapping *wrapping;
    lines_are_uniform(parser->lines, &wrapping);
    guess->is_wrapped = wrapping;
    if (wrapping)
        guess->wrapping = *wrapping;
    snprintf(guess->label, sizeof guess->label, "%s",
             stage_label(lines_stage(parser->lines), stream->source));
}

bool piece_guess_holds(const struct piece_guess *guess, const gclog_parser *parser)
{
    const struct wrapping *wrapping;
    lines_are_uniform(parser->lines, &wrapping);
    return piece_can_guess(parser) && (wrapping != NULL) == guess->is_wrapped &&
           parser->stream_parser.stretch.first_line == guess->stretch.first_line &&
           same_jvm(&parser->stream_parser.context.jvm, &guess->stretch.jvm) &&
           same_writers(&parser->streams.parsed->writers, &guess->writers);
}

static void finish_piece(struct piece_parser *tools)
{
    tools->is_finished = true;
    tools->parser->stream_parser.status = GCLOG_STOPPED;
}

static bool keep_event(void *context, const gclog_event *event)
{
    struct piece_parser *tools = context;
    /* A header may tell the file's own parser things that no junction carries. */
    if (event->type == GCLOG_EVENT_SETTING || !event_pack_add(&tools->piece->events, event))
        finish_piece(tools);
    return true;
}

/* The next piece's parser needs a few collections to learn all that this one carries. */
static void keep_junction(void *context)
{
    struct piece_parser *tools = context;
    struct piece *piece = tools->piece;
    const struct stream_parser *parser = &tools->parser->stream_parser;
    /* A parser that took over just after lost text would tell of it again. */
    if (parser->context.line->after_nuls ||
        (piece->junction_count == piece->junction_capacity &&
         !RESERVE(piece->junctions, piece->junction_capacity, piece->junction_count + 1))) {
        finish_piece(tools);
        return;
    }
    struct junction *junction = &piece->junctions[piece->junction_count++];
    junction_take(junction, parser);
    junction->event_bytes = piece->events.length;
    if (junction->offset < piece->end || !gclog_known(tools->ending_ns)) {
        tools->ending_ns = junction->offset < piece->end ? GCLOG_UNKNOWN : junction->last_ns;
        tools->ending_collections = parser->collections;
    } else if (parser->collections >= tools->ending_collections + HEAD_COLLECTIONS &&
               junction->last_ns > tools->ending_ns) {
        finish_piece(tools);
    }
}

static bool prepare(struct piece *piece, struct piece_parser *tools)
{
    if (!piece->events.bytes) {
        size_t size = (size_t)(piece->end - piece->start + FARTHEST_OVERRUN_BYTES) * MOST_GROWTH;
        piece->events.capacity = (piece->events.bytes = malloc(size)) ? size : 0;
    }
    if (!tools->block)
        tools->block = aligned_alloc((size_t)getpagesize(), BLOCK_BYTES);
    if (!tools->parser)
        gclog_parser_new(&tools->parser, "", &(gclog_sink){tools, keep_event}, NULL);
    tools->piece = piece;
    tools->is_finished = false;
    tools->ending_ns = GCLOG_UNKNOWN;
    return piece->events.bytes && tools->block && tools->parser;
}

/* Its lines are numbered as if they came right after the guess's junction. */
static void start_at(struct piece_parser *tools, int64_t offset)
{
    const struct piece_guess *guess = &tools->piece->guess;
    gclog_parser *parser = tools->parser;
    struct stream_parser *stream_parser = &parser->stream_parser;
    parser_restart(parser, tools->piece->name);
    lines_move_to(parser->lines, guessed_wrapping(guess), offset, guess->junction.line);
    uint32_t source = stage_label_number(lines_stage(parser->lines), guess->label);
    stream_set_adopt(&parser->streams, source, &guess->writers, &guess->stretch);
    junction_give(&guess->junction, stream_parser);
    /* The lines in between would seem a silence. */
    stream_parser->stretch.last_ns = GCLOG_UNKNOWN;
    stream_parser->collections = HEAD_COLLECTIONS;
    stream_parser->at_junction = keep_junction;
    stream_parser->junction_context = tools;
}

/* False if the piece has turned out useless. */
static bool parse_blocks(const struct piece *piece, struct piece_parser *tools)
{
    for (int64_t offset = piece->start; offset < piece->end + FARTHEST_OVERRUN_BYTES;) {
        int64_t wanted = offset < piece->end ? min_i64(piece->end - offset, (int64_t)BLOCK_BYTES)
                                             : LATE_BLOCK_BYTES;
        ssize_t got = pread(piece->fd, tools->block, (size_t)wanted, offset);
        if (got <= 0)
            return offset > piece->start;
        const char *bytes = tools->block, *end = bytes + got;
        if (offset == piece->start) {
            if (!(bytes = memchr(bytes, '\n', (size_t)got)))
                return false;
            start_at(tools, offset + (++bytes - tools->block));
        }
        gclog_status status = gclog_parser_feed(tools->parser, bytes, (size_t)(end - bytes), NULL);
        if (!piece_guess_holds(&piece->guess, tools->parser))
            return false;
        if (status != GCLOG_OK)
            return tools->is_finished;
        offset += got;
    }
    return true;
}

void piece_parse(struct piece *piece, struct piece_parser *tools)
{
    piece->junction_count = piece->events.length = 0;
    piece->events.with_phases = NULL;
    if (prepare(piece, tools) && parse_blocks(piece, tools))
        piece->lowest_fall_ns = tools->parser->stream_parser.lowest_fall_ns;
    else
        piece->junction_count = 0;
}

static int compare_offset(const void *offset, const void *junction)
{
    int64_t a = *(const int64_t *)offset, b = ((const struct junction *)junction)->offset;
    return (a > b) - (a < b);
}

const struct junction *piece_entry(const struct piece *piece, const struct junction *own)
{
    if (piece->junction_count < 2)
        return NULL;
    const struct junction *entry = bsearch(
        &own->offset, piece->junctions, piece->junction_count - 1, sizeof *entry, compare_offset);
    /* It cannot know copies of the lines before it, but their stamps would give them away. */
    bool may_hold_copies =
        own->last_ns <= piece->junctions[0].last_ns || piece->lowest_fall_ns <= own->last_ns;
    return entry && !may_hold_copies && junctions_meet(own, entry) ? entry : NULL;
}

void piece_release(struct piece *piece)
{
    free(piece->junctions);
    free(piece->events.bytes);
}

void piece_parser_release(struct piece_parser *tools)
{
    gclog_parser_free(tools->parser);
    free(tools->block);
}
