/*
 * A junction is a line at which no record is open, with all that the parser carries past it. Two
 * parsers that meet at one raise the same events from there on, wherever each of them started.
 */
#ifndef PARSE_PIECES_JUNCTION_H
#define PARSE_PIECES_JUNCTION_H

#include "parse/stream_parser.h"

enum {
    CARRIED_FIGURES = 14
};

struct junction {
    int64_t offset;
    int64_t last_ns;
    int64_t carried[CARRIED_FIGURES];

    /* These count from wherever the parser started. */
    int64_t line, ignored_lines, collector_lines, pauses_in_file;
    /* These are the largest that it has seen. */
    int64_t most_regions, longest_silence_ns, silence_start_ns, silence_end_ns;

    size_t event_bytes; /* In a piece: those of the events before it. */
};

/* Of the line that has just been settled. */
void junction_take(struct junction *junction, const struct stream_parser *parser);
/* Leaves the parser just before the junction's line, but for the state of its readers. */
void junction_give(const struct junction *junction, struct stream_parser *parser);

/* Whether a piece's parser at `entry` goes on as the file's own would from `own`. */
bool junctions_meet(const struct junction *own, const struct junction *entry);
/* Moves `own` to where the piece's parser has come since they met. */
void junction_advance(struct junction *own, const struct junction *entry,
                      const struct junction *exit);

#endif
