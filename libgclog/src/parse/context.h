/* What the readers share while they parse. */
#ifndef PARSE_CONTEXT_H
#define PARSE_CONTEXT_H

#include "input/lines/line.h"

#include <gclog/events.h>

enum line_fate {
    LINE_FOREIGN, /* Not this reader's: another may take it, or it is the application's. */
    LINE_PARSED,
    LINE_IGNORED,     /* The collector's, and knowingly not kept. */
    LINE_UNRECOGNIZED /* The collector's own, at info level, and no rule knows it. */
};

/* The clocks on one line; each may be GCLOG_UNKNOWN. */
struct stamp {
    int64_t uptime_ns;
    int64_t epoch_ms;
    int64_t monotonic_ns;
};

struct parse_context {
    const struct line *line; /* The one being parsed. */
    gclog_jvm jvm;           /* Readers fill in what they learn. */
    int64_t lowest_gc_id;    /* In the file so far, whatever the JVM. */
    int64_t most_regions;    /* In the pause that the region size was inferred from. */
    int64_t pauses_in_file;
    int64_t pauses_in_a_file; /* Before the log rotates: 0 for never. Unknown without a header. */
    struct stream_parser *parser;
};

/*
 * Notes a stamp, and returns its reading on the run's clock. Call it before taking in the record
 * that the stamp opens: a clock that has gone far back is a restart, as in context_launch().
 */
int64_t context_stamp(struct parse_context *context, const struct stamp *stamp);

/* Gives an event that has no stamp of its own the time of the latest one. */
void context_last_stamp(const struct parse_context *context, gclog_event *event);

/* Moves an event from the time of the line that ends it back to its start. */
void move_to_start(gclog_event *event, int64_t duration_ns);

/* Notes a GC id on this line. A jump in the ids means that lines are missing. */
void context_gc_id(struct parse_context *context, int64_t gc_id);
/* Notes an id below `lowest_gc_id`. A file whose ids keep counting down is refused. */
void context_lowest_gc_id(struct parse_context *context, int64_t gc_id);

/*
 * This line is the first that a JVM prints. Ends the run before it, if any: every reader is
 * finished and resumed, and `jvm` is reset. A second call before any event but a setting changes
 * nothing.
 */
void context_launch(struct parse_context *context);
/* The same for a line that is another JVM's, as its ids show, but not that JVM's first. */
void context_restart(struct parse_context *context);
/* The line has another pid than those before. True if that ended their stretch. */
bool context_change_pid(struct parse_context *context, int64_t pid);

/*
 * Declares that the earlier lines have all raised their events, and that a fresh parser that
 * started at this line would raise the same events from here on. Call it at the start of each
 * record. Ingest resumes a grown file, and mends a record cut by rotation, from the last such line.
 */
void context_settle(struct parse_context *context);

/* Raises an event. Fills in `file`, and an unknown `line` with the current one. */
void context_emit(struct parse_context *context, gclog_event *event);

/* What to tell the user that the input is, should it turn out to hold no log. A literal. */
void context_not_a_log(struct parse_context *context, const char *message);

/* Ends the parse with this error; the file and line are put before the message. */
void context_refuse(struct parse_context *context, gclog_status status, const char *message);

#endif
