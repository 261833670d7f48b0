/*
 * Lets a file's own parser leap over the pieces that other threads have parsed ahead of it. It
 * takes a piece's events only from a junction at which the two parsers agree, and reads all else
 * itself. So the result is the same however many threads there are.
 */
#ifndef PARSE_PIECES_LEAP_H
#define PARSE_PIECES_LEAP_H

#include "parse/log_parser.h"

struct leap;

/* Before a source is read. It does nothing unless that is a large, plain file. */
gclog_status leap_start(gclog_parser *parser, struct source *source, gclog_error *error);
/* Whether the parser has stopped at a junction with a piece. */
bool leap_is_due(const gclog_parser *parser);
/* Raises the events of as many pieces as follow on, and moves parser and source to the rest. */
gclog_status leap_ahead(gclog_parser *parser, gclog_error *error);
/* After it has been read, or has failed. */
void leap_end(gclog_parser *parser);

/* How many bytes of the last source were leapt over. */
int64_t leapt_bytes(const gclog_parser *parser);
void leap_free(struct leap *leap); /* Accepts NULL. */

#endif
