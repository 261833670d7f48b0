/*
 * Bytes to the lines that the JVM wrote: without line ends, byte-order marks, NUL runs, or what a
 * container or service put around each line. How the bytes are cut into blocks never matters.
 */
#ifndef INPUT_LINES_LINES_H
#define INPUT_LINES_LINES_H

#include <gclog/base.h>

#ifndef MAX_LINE_BYTES
#define MAX_LINE_BYTES ((size_t)1024 * 1024)
#endif

struct line {
    /* Not NUL-terminated. text[length] is '\r' or '\n', or 0 if the line's end was not seen. */
    const char *text;
    size_t length;
    int64_t offset;  /* Where its raw form starts in the stream: feeding from there repeats it. */
    int64_t number;  /* From 1. */
    bool after_nuls; /* A run of NUL bytes, so perhaps lost text, came before it. */
    bool too_long;   /* Past MAX_LINE_BYTES: only its start is here. */
    bool mixed_writers; /* The prefixes show that the lines of several JVMs alternate here. */
};

/* Whether text that starts at `at` is unmistakably a JVM's. The readers know. */
typedef bool (*jvm_text_test)(const char *at, const char *end);

static inline bool line_passes(jvm_text_test test, const struct line *line)
{
    return test(line->text, line->text + line->length);
}

struct lines;

struct lines *lines_new(jvm_text_test is_jvm_text); /* NULL without memory. */
void lines_free(struct lines *lines);

/* Starts a stream, whose first byte has this offset and is on this line. */
void lines_start(struct lines *lines, int64_t offset, int64_t number);
/* Supplies the next block, which must last until lines_next() returns 0. Length 0 is the end. */
void lines_feed(struct lines *lines, const char *bytes, size_t length);
/* Fills `out` with up to `most` lines, which last until the next call. 0 asks for more bytes. */
size_t lines_next(struct lines *lines, struct line *out, size_t most);

#endif
