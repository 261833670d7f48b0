/* Parses one stream's lines at a time: offers each to the readers, and cuts them into stretches. */
#ifndef PARSE_STREAM_PARSER_H
#define PARSE_STREAM_PARSER_H

#include "parse/log_parser.h"
#include "parse/mixture.h"
#include "parse/reader.h"

struct line_place {
    int64_t offset, number;
};

struct stream_parser {
    struct parse_context context;
    gclog_sink sink;
    struct stream_listener listener;
    void *reader_states[MAX_READERS];
    /* Optional. Told of each line from which a fresh parser would raise the same events. */
    void (*at_junction)(void *context);
    void *junction_context;

    /* Of the file. */
    const char *name;
    int64_t stretch_count;
    bool found_log;
    const char *not_a_log; /* What the file is instead, if that is known. */
    gclog_status status;
    gclog_error error;

    /* Of the stream. */
    char source[sizeof((gclog_jvm){0}).source]; /* Its label. The caller may change it. */
    bool has_lines;
    size_t last_taker;
    struct mixture mixture;
    /* Collections that stood behind other words since the last line that a reader took. */
    int64_t quoted_count, first_quoted_line;
    struct edges edges;
    int64_t ids_counted_down;
    int64_t previous_pid; /* Of the stretch before this one. */

    /* Of the stretch. */
    struct stretch stretch;
    struct line_place entry; /* Where this parser started on it. */
    int64_t collections;     /* Pauses and cycles. */
    bool has_events;         /* Other than settings. */
    int64_t last_epoch_ms;
    int64_t lowest_fall_ns; /* Of the stamps that were below an earlier one. */
};

/* Fills a zeroed parser, which the caller closes even after a failure. False without memory. */
bool stream_parser_open(struct stream_parser *parser, const gclog_sink *sink);
void stream_parser_close(struct stream_parser *parser);

void stream_parser_start_file(struct stream_parser *parser, const char *name);
/* Starts on a stream. If `earlier` is not NULL, the first line to come is its resume line. */
void stream_parser_start(struct stream_parser *parser, const struct stretch *earlier);
void stream_parser_feed(struct stream_parser *parser, const struct line *lines, size_t count);
/* Ends the stream. `resumable` is whether it could be read on from its last resume offset. */
void stream_parser_finish(struct stream_parser *parser, bool resumable);

/* The stretch as it would be if it ended here. */
struct stretch stream_parser_stretch(const struct stream_parser *parser);
/* Makes the readers forget all text so far. The next line must be a settled one. */
void stream_parser_resume_readers(struct stream_parser *parser);

/* False if the line is no JVM's. It need not be of the stream that is being parsed. */
bool stream_parser_glance(const struct stream_parser *parser, const struct line *line,
                          struct glance *glance);
/* Ends the parse with this error, unless it has one; the file and line are put before it. */
void stream_parser_refuse(struct stream_parser *parser, int64_t line, gclog_status status,
                          const char *message);

/* For context.c: ends the stretch, and starts the next at the current line. */
void stream_parser_cut(struct stream_parser *parser);

#endif
