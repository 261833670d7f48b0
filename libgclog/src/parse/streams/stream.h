/* A stream is the lines of a file that one source wrote. */
#ifndef PARSE_STREAMS_STREAM_H
#define PARSE_STREAMS_STREAM_H

#include "base/spool.h"
#include "parse/streams/direction.h"
#include "parse/streams/writers.h"
#include "parse/stretch.h"

struct stream {
    uint32_t source;
    struct writers writers;
    struct stream *sibling; /* In a ring of those with the same source, which differ by pid. */
    struct direction direction;
    struct spool waiting;

    const struct stretch *earlier; /* Of the bookmark: the one that it goes on with. */
    int64_t resume_line;           /* The lines before this one have been parsed for good. */
    bool has_news;                 /* It has lines from there on that have not been parsed. */
    bool was_parsed;
};

#endif
