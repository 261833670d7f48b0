/* One line of a file, on its way from the bytes to a reader. */
#ifndef INPUT_LINES_LINE_H
#define INPUT_LINES_LINE_H

#include <gclog/base.h>

#ifndef MAX_LINE_BYTES
#define MAX_LINE_BYTES ((size_t)1024 * 1024)
#endif

struct line {
    /* Not NUL-terminated. text[length] is '\r' or '\n', or 0 if the line's end was not seen. */
    const char *text;
    size_t length;
    int64_t offset;     /* Where its raw form, or the last part of that, starts in the file. */
    int64_t number;     /* From 1. */
    uint32_t source;    /* The number of the label that says who wrote it; 0 for none. */
    bool after_nuls;    /* A run of NUL bytes, so perhaps lost text, came before it. */
    bool too_long;      /* Past MAX_LINE_BYTES: the rest is in the raw lines that follow. */
    bool is_rest;       /* Such a rest. Only an export has a use for it. */
    bool within_record; /* One record of an export held both it and the line before. */
};

/* These take lines that last only for the call. */
typedef void (*lines_fn)(void *context, const struct line *lines, size_t count);
typedef void (*line_fn)(void *context, const struct line *line);

/* Whether text that starts at `at` is unmistakably a JVM's. The readers know. */
typedef bool (*jvm_text_test)(const char *at, const char *end);

static inline bool line_passes(jvm_text_test test, const struct line *line)
{
    return test(line->text, line->text + line->length);
}

static inline bool line_is_whole(const struct line *line)
{
    return line->text[line->length] != '\0';
}

#endif
