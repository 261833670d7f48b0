/* The bracketed fields that -Xlog puts before a message, in any selection. */
#ifndef UNIFIED_DECORATORS_H
#define UNIFIED_DECORATORS_H

#include "parse/context.h"
#include "parse/scan.h"

#include <string.h>

enum log_level {
    LEVEL_UNKNOWN,
    LEVEL_DETAIL, /* debug, trace */
    LEVEL_INFO    /* and above */
};

struct decorator_span {
    const char *text;
    size_t length;
};

static inline bool span_starts(struct decorator_span span, const char *text)
{
    return span.text && span.length >= strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool span_is(struct decorator_span span, const char *text)
{
    return span.length == strlen(text) && span_starts(span, text);
}

/* Holds the latest line's decorators. Starts zeroed. */
struct decorators {
    struct stamp stamp;
    int64_t pid;
    int64_t first_id;                       /* The pid, or a lone id, which may be a thread's. */
    size_t first_id_start, first_id_length; /* In the line, with its brackets. */
    char host[64];
    enum log_level level;
    struct decorator_span tags; /* With their padding; text is NULL if there are none. */
    bool new_stamp;             /* Set here, and cleared by whoever takes note of the stamp. */
    struct date_reader dates;
    bool has_zone;
    /* All but the tags, as printed. The lines of one pause mostly repeat it. */
    char leading[160];
    size_t leading_length;
};

/* Where the message starts, or NULL if the line has no decorators. */
const char *decorators_read(struct decorators *decorators, const struct line *line);

/* Whether the tags are exactly these, or also these and more. */
bool tags_are(struct decorator_span tags, const char *names);
bool tags_start(struct decorator_span tags, const char *names);

#endif
