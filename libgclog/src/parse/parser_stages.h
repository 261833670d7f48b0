/* What a gclog_parser is made of, for parse/ alone. */
#ifndef PARSE_PARSER_STAGES_H
#define PARSE_PARSER_STAGES_H

#include "input/lines/lines.h"
#include "parse/streams/stream_set.h"

struct gclog_parser {
    struct lines *lines;
    struct stream_set streams;
    struct stream_parser stream_parser;
    int64_t position;              /* The offset of the next block. */
    bool reads_edges;              /* They are one stream, as it has been parsed before. */
    const struct stretch *arrival; /* During a run-up, the stretch at whose resume line it ends. */

    size_t workers;
    int64_t piece_bytes;
    struct leap *leap; /* NULL until a file has been large enough for pieces. */
};

#endif
