/* One stream's turn at the stream parser. For stream_set.c. */
#ifndef PARSE_STREAMS_STREAM_TURN_H
#define PARSE_STREAMS_STREAM_TURN_H

#include "parse/streams/stream_set.h"

/* Its context is the set. */
struct repeat_listener turn_listener(struct stream_set *set);

/* Makes it the set's parsed stream, and parses the lines that wait. It keeps them. */
void start_turn(struct stream_set *set, struct stream *stream);
void end_turn(struct stream_set *set, bool resumable);

/* Ends the parse because of a line. */
void refuse_line(struct stream_set *set, const struct line *line, gclog_status status,
                 const char *cause);

#endif
