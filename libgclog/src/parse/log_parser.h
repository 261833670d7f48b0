/* The parser as the rest of the library sees it: reusable, resumable, and aware of stretches. */
#ifndef PARSE_LOG_PARSER_H
#define PARSE_LOG_PARSER_H

#include "input/files/source.h"
#include "parse/edges.h"
#include "parse/stretch.h"

#include <gclog/parser.h>

/*
 * What the store needs beside the events. Each is called with the sink's context, and returns false
 * to stop the parser. A stream's stretches and events all come between its start and its end.
 */
struct stream_listener {
    /* `earlier` is the one that its first stretch goes on with, as it was given, or NULL. */
    bool (*stream_starts)(void *context, const struct stretch *earlier);
    bool (*stretch_ends)(void *context, const struct stretch *stretch);
    bool (*stream_ends)(void *context, const struct edges *edges, bool resumable);
};

void parser_listen(gclog_parser *parser, const struct stream_listener *listener);

/* Starts on another file. Compiled patterns are kept, which is what makes small files quick. */
void parser_restart(gclog_parser *parser, const char *name);
/* The same, for the text of edges: one stream, from the resume line of `earlier` on. */
void parser_resume(gclog_parser *parser, const char *name, const struct stretch *earlier);

/* Where an earlier reading of a file left off. It must last while the parser uses it. */
struct bookmark {
    const struct stretch *stretches; /* Those that are open, by their resume lines. */
    size_t count;
    int64_t last_line;
};

/* Starts on a file that has grown, and returns the offset from which to feed it. */
int64_t parser_continue(gclog_parser *parser, const char *name, const struct bookmark *bookmark);

/*
 * Starts on a pipe, whose events are wanted before it ends. Feeding then raises none: each round
 * parses what has come, as if the pipe were a file that has grown since the round before.
 */
void parser_start_rounds(gclog_parser *parser, const char *name);
gclog_status parser_end_round(gclog_parser *parser, const struct bookmark *bookmark, bool is_last,
                              gclog_error *error);
/* After starting on rounds: how much of each stream is kept, to know later copies of it. */
void parser_limit_run_up(gclog_parser *parser, size_t bytes);
/* Between rounds: frees what is kept of the stream of a stretch that no bookmark will have again.
 */
void parser_forget(gclog_parser *parser, const struct stretch *stretch);

/*
 * How many threads may parse pieces of a large file, the caller's among them, and how large those
 * are, or 0 for the usual size. The events are the same, and come on the caller's thread.
 */
void parser_share_work(gclog_parser *parser, size_t workers, int64_t piece_bytes);

/* For the sink: the stretch so far, and the line before which all events have been raised. */
struct stretch parser_stretch(const gclog_parser *parser);
int64_t parser_settled_line(const gclog_parser *parser);

/* Called with each block before it is parsed. With several workers, it sees only the ends. */
typedef void (*block_observer)(void *context, int64_t offset, const char *bytes, size_t length);

/* Feeds the whole source and finishes. `observe` may be NULL. */
gclog_status parser_read_source(gclog_parser *parser, struct source *source, block_observer observe,
                                void *context, gclog_error *error);

/* After a failure: whether that is only because the file is something else than a GC log. */
bool parser_found_no_log(const gclog_parser *parser);

#endif
