#include "parse/pieces/leap.h"

#include "base/common.h"
#include "base/job_ring.h"
#include "parse/pieces/piece.h"

#include <stdlib.h>

enum {
    /* Each thread compiles the patterns anew, which a shorter file does not pay for. */
    FEWEST_PIECES = 4,
    LONGEST_REST_PIECES = 64
};

struct leap {
    struct job_ring *ring;
    struct piece pieces[MAX_JOB_SLOTS];
    struct piece_parser tools[MAX_WORKERS];

    /* Of the file. */
    struct source *source;
    int64_t ring_start, ring_end; /* The pieces in the ring lie between these two offsets. */
    int64_t rest_pieces;          /* How many to leave out after the next one that is of no use. */
    int64_t leapt_bytes;
    struct junction junction; /* Where the file's own parser stands. */
    bool is_due;
    struct piece_guess known; /* When it stopped there. */
    /* Two earlier lines of the stretch. A run-up starts at the older. */
    int64_t stretch_line;
    struct line_place older, newer;
};

static void parse_piece(void *context, size_t slot, size_t worker)
{
    struct leap *leap = context;
    piece_parse(&leap->pieces[slot], &leap->tools[worker]);
}

static void set_pieces_aside(gclog_parser *parser)
{
    struct leap *leap = parser->leap;
    while (!job_ring_is_full(leap->ring) && leap->ring_end < leap->source->disk_bytes) {
        struct piece *piece = &leap->pieces[job_ring_next_slot(leap->ring)];
        piece_guess(&piece->guess, parser, &leap->junction);
        piece->name = parser->stream_parser.name;
        piece->fd = leap->source->fd;
        piece->start = leap->ring_end;
        piece->end = leap->ring_end += parser->piece_bytes;
        job_ring_submit(leap->ring);
    }
}

/* Drops all pieces. The next will start at that offset. */
static void empty_ring(struct leap *leap, int64_t offset)
{
    while (!job_ring_is_empty(leap->ring))
        job_ring_retire(leap->ring);
    leap->ring_start = leap->ring_end = offset;
}

/* The piece in which the junction lies, parsed. NULL if there is none. */
static const struct piece *piece_at_junction(gclog_parser *parser)
{
    struct leap *leap = parser->leap;
    int64_t offset = leap->junction.offset;
    if (offset >= leap->ring_end)
        empty_ring(leap, offset);
    for (; offset >= leap->ring_start + parser->piece_bytes;
         leap->ring_start += parser->piece_bytes)
        job_ring_retire(leap->ring);
    /* Those far ahead would be parsed on a guess that is old by then. */
    if (offset + parser->piece_bytes >= leap->ring_start)
        set_pieces_aside(parser);
    if (offset < leap->ring_start || job_ring_is_empty(leap->ring))
        return NULL;
    return &leap->pieces[job_ring_await(leap->ring)];
}

/* A file whose pieces keep failing is left to its own parser for longer and longer. */
static void rest_after(gclog_parser *parser, const struct piece *piece)
{
    struct leap *leap = parser->leap;
    empty_ring(leap, piece->end + leap->rest_pieces * parser->piece_bytes);
    leap->rest_pieces = min_i64(2 * leap->rest_pieces + 1, LONGEST_REST_PIECES);
}

static void mark_run_up(gclog_parser *parser)
{
    struct leap *leap = parser->leap;
    struct line_place here = {leap->junction.offset, leap->junction.line};
    if (leap->stretch_line != parser->stream_parser.stretch.first_line) {
        leap->stretch_line = parser->stream_parser.stretch.first_line;
        leap->older = leap->newer = parser->stream_parser.entry;
    }
    if (here.offset - leap->newer.offset >= (int64_t)RUN_UP_BYTES) {
        leap->older = leap->newer;
        leap->newer = here;
    }
}

/* Where *piece takes over at the junction, or NULL. */
static const struct junction *find_entry(const struct piece **piece, gclog_parser *parser)
{
    mark_run_up(parser);
    if (!(*piece = piece_at_junction(parser)))
        return NULL;
    if ((*piece)->junction_count == 0 || !piece_guess_holds(&(*piece)->guess, parser)) {
        rest_after(parser, *piece);
        return NULL;
    }
    return piece_entry(*piece, &parser->leap->junction);
}

static void look_ahead(void *context)
{
    gclog_parser *parser = context;
    /* Without a clock, copies of lines cannot be ruled out. */
    if (!piece_can_guess(parser) || !gclog_known(parser->stream_parser.stretch.last_ns))
        return;
    const struct piece *piece;
    junction_take(&parser->leap->junction, &parser->stream_parser);
    if (!(parser->leap->is_due = find_entry(&piece, parser)))
        return;
    parser->leap->known = piece->guess;
    parser->stream_parser.status = GCLOG_STOPPED;
}

gclog_status leap_start(gclog_parser *parser, struct source *source, gclog_error *error)
{
    if (parser->leap)
        parser->leap->leapt_bytes = 0;
    if (parser->workers < 2 || source->fd < 0 ||
        source->disk_bytes - parser->position < FEWEST_PIECES * parser->piece_bytes)
        return GCLOG_OK;
    if (!parser->leap && !(parser->leap = calloc(1, sizeof *parser->leap)))
        return FAIL_NO_MEMORY(error);
    struct leap *leap = parser->leap;
    if (!(leap->ring = job_ring_new(parser->workers, parse_piece, leap)))
        return FAIL_NO_MEMORY(error);
    leap->source = source;
    leap->ring_start = leap->ring_end = parser->position + parser->piece_bytes / 2;
    leap->rest_pieces = leap->stretch_line = 0;
    parser->stream_parser.at_junction = look_ahead;
    parser->stream_parser.junction_context = parser;
    return GCLOG_OK;
}

bool leap_is_due(const gclog_parser *parser)
{
    return parser->leap && parser->leap->is_due;
}

static void raise_events(struct stream_parser *parser, const struct piece *piece,
                         const struct junction *junction, int64_t line_shift)
{
    parser->stretch.resume_line = junction->line + line_shift;
    for (size_t at = junction->event_bytes; at < junction[1].event_bytes;) {
        struct packed_event *packed = (void *)(piece->events.bytes + at);
        packed->event.line += line_shift;
        if (!parser->sink.event(parser->sink.context, &packed->event)) {
            stream_parser_refuse(parser, packed->event.line, GCLOG_STOPPED, "stopped");
            return;
        }
        at += packed->size;
    }
}

static gclog_status take_piece(gclog_parser *parser, const struct piece *piece,
                               const struct junction *entry, gclog_error *error)
{
    struct leap *leap = parser->leap;
    struct stream_parser *stream_parser = &parser->stream_parser;
    const struct junction *exit = &piece->junctions[piece->junction_count - 1];
    for (const struct junction *from = entry; from < exit && !stream_parser->status; from++)
        raise_events(stream_parser, piece, from, leap->junction.line - entry->line);
    if (stream_parser->status != GCLOG_OK)
        return FAIL(error, stream_parser->status, "%s", stream_parser->error.message);
    leap->leapt_bytes += exit->offset - entry->offset;
    leap->rest_pieces = 0;
    junction_advance(&leap->junction, entry, exit);
    junction_give(&leap->junction, stream_parser);
    return stream_parser->status = source_tell_progress(leap->source, exit->offset, error);
}

static void move_to_run_up(gclog_parser *parser)
{
    const struct leap *leap = parser->leap;
    lines_move_to(parser->lines, guessed_wrapping(&leap->known), leap->older.offset,
                  leap->older.number);
    stream_set_run_up(&parser->streams, leap->junction.line);
    stream_parser_resume_readers(&parser->stream_parser);
    source_seek(leap->source, parser->position = leap->older.offset);
}

gclog_status leap_ahead(gclog_parser *parser, gclog_error *error)
{
    struct leap *leap = parser->leap;
    leap->is_due = false;
    parser->stream_parser.status = GCLOG_OK;
    junction_give(&leap->junction, &parser->stream_parser);
    /* The rest of the block may have changed what the parser knows of its lines. */
    move_to_run_up(parser);
    const struct piece *piece;
    for (const struct junction *entry; (entry = find_entry(&piece, parser));)
        TRY(take_piece(parser, piece, entry, error));
    move_to_run_up(parser);
    return GCLOG_OK;
}

void leap_end(gclog_parser *parser)
{
    parser->stream_parser.at_junction = NULL;
    if (!parser->leap)
        return;
    job_ring_free(parser->leap->ring);
    parser->leap->ring = NULL;
    parser->leap->is_due = false;
}

int64_t leapt_bytes(const gclog_parser *parser)
{
    return parser->leap ? parser->leap->leapt_bytes : 0;
}

void leap_free(struct leap *leap)
{
    if (!leap)
        return;
    for (size_t i = 0; i < COUNT_OF(leap->pieces); i++)
        piece_release(&leap->pieces[i]);
    for (size_t i = 0; i < COUNT_OF(leap->tools); i++)
        piece_parser_release(&leap->tools[i]);
    free(leap);
}
