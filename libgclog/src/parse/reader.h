/*
 * A reader turns one format's text into events. It is fed that text as it comes, a line at a time,
 * because that is how containers wrap it and applications interrupt it. Its records need not be
 * lines: it keeps what is open from one piece to the next, or hands each to a streaming parser.
 * docs/architecture.md shows how to add one.
 */
#ifndef PARSE_READER_H
#define PARSE_READER_H

#include "parse/context.h"
#include "parse/glance.h"

struct log_reader {
    /* That of a run in which it takes a line. Zero changes nothing: histograms are in any log. */
    gclog_format format;

    void *(*create)(struct parse_context *context); /* NULL without memory. */
    void (*destroy)(void *state);

    /*
     * Optional. Whether text that starts at `at`, before `end`, is unmistakably this format's. That
     * shows where a container's prefix ends. It is asked at every word of a log's first lines.
     */
    bool (*recognize)(const char *at, const char *end);
    /*
     * Optional. Fills in what it can of a blank glance, for a line of any stream and in any order,
     * so it changes nothing that `feed` depends on. False if the line is not this format's. Without
     * it, the format is not read newest first, nor told by pid, nor rid of batches sent twice.
     */
    bool (*glance)(void *state, const struct line *line, struct glance *glance);
    /* Takes `context->line`, or returns LINE_FOREIGN so that another reader may. */
    enum line_fate (*feed)(void *state);
    /*
     * Optional, for speed. After a line that it took: parses as many of the next as only add to the
     * open record, and returns how many. They raise nothing, and `context->line` is not theirs.
     */
    size_t (*feed_details)(void *state, const struct line *lines, size_t count);
    /* Optional. The stretch ends: raises the events that are complete. */
    void (*finish)(void *state);
    /*
     * Forgets all text so far. What comes next is the start of a file or of another JVM, or a line
     * that was marked with context_settle(), and then `context->jvm` has what was known of it.
     */
    void (*resume)(void *state);

    /* Optional. Overwrites secrets in text that is about to be stored as it stands. */
    void (*redact)(char *text, size_t length);
};

/* readers.c. A line goes first to the reader that took the last, and then to each in this order. */
enum {
    MAX_READERS = 8
};
extern const struct log_reader *const log_readers[];
extern const size_t log_reader_count;

/* Whether any reader recognizes the text. */
bool is_jvm_text(const char *at, const char *end);
void redact_secrets(char *text, size_t length);

/* console.c. Looks for the JVM's errors in a line that no reader has taken. */
enum line_fate read_console_line(struct parse_context *context);

#endif
