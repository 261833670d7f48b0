/* Takes a file's lines to the stream parser: at once, or for a pipe round by round. */
#ifndef PARSE_STREAMS_STREAM_SET_H
#define PARSE_STREAMS_STREAM_SET_H

#include "base/spool.h"
#include "parse/stream_parser.h"

struct stream {
    struct spool waiting;
    int64_t resume_line; /* The lines before this one have been parsed for good. */
    bool has_news;
};

/* Starts zeroed, but for `parser`. */
struct stream_set {
    struct stream_parser *parser;
    struct spool_store store;
    struct stream stream;
    bool in_rounds;
};

/* If `earlier` is not NULL, the file goes on from its resume line. */
void stream_set_start(struct stream_set *set, const struct stretch *earlier);
void stream_set_start_rounds(struct stream_set *set);
void stream_set_feed(struct stream_set *set, const struct line *lines, size_t count);
void stream_set_end_round(struct stream_set *set, const struct bookmark *bookmark);
void stream_set_finish(struct stream_set *set);
void stream_set_clear(struct stream_set *set);

#endif
