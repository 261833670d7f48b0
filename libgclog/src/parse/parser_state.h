/* The parser as the rest of the library sees it: reusable, resumable, and aware of stretches. */
#ifndef PARSE_PARSER_STATE_H
#define PARSE_PARSER_STATE_H

#include "input/files/source.h"
#include "parse/edges.h"
#include "parse/reader.h"
#include "parse/stretch.h"

#include <gclog/parser.h>

struct gclog_parser {
    struct parse_context context;
    gclog_sink sink;
    const char *name;
    struct lines *lines;
    void *reader_states[MAX_READERS];
    size_t last_taker;
    /* Complete, with its `jvm`, while the sink is told that a run has ended and after finishing. */
    struct stretch stretch;
    struct edges edges;
    int64_t stretch_count;
    int64_t collections; /* Pauses and cycles in this stretch. */
    bool has_events;     /* Other than settings. */
    bool found_log;
    const char *not_a_log; /* What the stream is instead, if that is known. */
    int64_t last_epoch_ms;
    int ids_counted_down;
    int64_t previous_pid; /* Of the stretch before this one. */
    gclog_status status;
    gclog_error error;
};

/* Starts on another stream. Compiled patterns are kept, which is what makes small files quick. */
void parser_restart(gclog_parser *parser, const char *name);
/* The same, for a stream that will be fed from the resume offset of an earlier stretch. */
void parser_resume(gclog_parser *parser, const char *name, const struct stretch *earlier);

/* Called with each block before it is parsed. */
typedef void (*block_observer)(void *context, const char *bytes, size_t length);

/* Feeds the whole source and finishes. `observe` may be NULL. */
gclog_status parser_read_source(gclog_parser *parser, struct source *source, block_observer observe,
                                void *context, gclog_error *error);

/* After a failure: whether that is only because the stream is something else than a GC log. */
bool parser_found_no_log(const gclog_parser *parser);

/* For context.c. Finishes the readers and tells the sink; has them forget their text. */
void parser_end_stretch(gclog_parser *parser);
void parser_resume_readers(gclog_parser *parser);

#endif
