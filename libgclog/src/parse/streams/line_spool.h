/* The lines of a stream, kept until it is their turn to be parsed. */
#ifndef PARSE_STREAMS_LINE_SPOOL_H
#define PARSE_STREAMS_LINE_SPOOL_H

#include "base/spool.h"
#include "input/lines/line.h"

gclog_status line_spool_add(struct spool *spool, const struct line *line, gclog_error *error);
/* Passes on all its lines, and keeps them. */
gclog_status line_spool_play(struct spool *spool, lines_fn take, void *context, gclog_error *error);
/* The same from the last record to the first. The numbers still rise, over the same range. */
gclog_status line_spool_play_backwards(struct spool *spool, lines_fn take, void *context,
                                       gclog_error *error);
/* Drops what lies more than about `kept_bytes` before that line. */
void line_spool_trim(struct spool *spool, int64_t number, size_t kept_bytes);

#endif
