/*
 * Parses a piece from the middle of a file, on the guess that it goes on as the file has so far. It
 * changes nothing outside itself. Anything unforeseen in it, such as a restart, makes it useless.
 */
#ifndef PARSE_PIECES_PIECE_H
#define PARSE_PIECES_PIECE_H

#include "base/packed_event.h"
#include "parse/parser_stages.h"
#include "parse/pieces/junction.h"

/* What the file's own parser knew when the piece was set aside. */
struct piece_guess {
    struct stretch stretch;
    struct junction junction;
    struct writers writers;
    bool is_wrapped;
    struct wrapping wrapping;
    char label[sizeof((gclog_jvm){0}).source];
};

static inline const struct wrapping *guessed_wrapping(const struct piece_guess *guess)
{
    return guess->is_wrapped ? &guess->wrapping : NULL;
}

/* Starts zeroed. The first five are the caller's to set. */
struct piece {
    struct piece_guess guess;
    const char *name;
    int fd;
    int64_t start, end; /* It is parsed a little past its end, so that the next can take over. */

    struct junction *junctions; /* None if it is useless. */
    size_t junction_count, junction_capacity;
    struct event_pack events;
    int64_t lowest_fall_ns;
};

/* What one thread parses pieces with. Starts zeroed. */
struct piece_parser {
    gclog_parser *parser;
    char *block;
    struct piece *piece;
    bool is_finished;
    /* At the piece's first junction past its end. */
    int64_t ending_ns, ending_collections;
};

/* Whether the parser is in the one stream of a file whose lines all have one form. */
bool piece_can_guess(const gclog_parser *parser);
void piece_guess(struct piece_guess *guess, const gclog_parser *parser,
                 const struct junction *junction);
/* Whether the parser still knows of the JVM just what was guessed. */
bool piece_guess_holds(const struct piece_guess *guess, const gclog_parser *parser);

void piece_parse(struct piece *piece, struct piece_parser *tools);
/* The piece's junction at which it can take over from `own` and get further, or NULL. */
const struct junction *piece_entry(const struct piece *piece, const struct junction *own);

void piece_release(struct piece *piece);
void piece_parser_release(struct piece_parser *tools);

#endif
