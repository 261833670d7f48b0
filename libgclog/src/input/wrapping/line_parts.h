/*
 * Container runtimes store a long line in parts. Lines of another channel or container may come
 * between them, so each writer's parts are gathered on their own.
 */
#ifndef INPUT_WRAPPING_LINE_PARTS_H
#define INPUT_WRAPPING_LINE_PARTS_H

#include "input/lines/line_stage.h"

/* Starts zeroed. */
struct line_parts {
    struct open_line {
        struct line line; /* With the place of its latest part. */
        bool is_stderr;
        char *text;
        size_t capacity;
    } open[32]; /* The oldest first. */
    size_t count;
};

/* Passes on a whole line, or the line that this part completes. False without memory. */
bool line_parts_add(struct line_parts *parts, const struct line *part, bool is_stderr, bool goes_on,
                    line_fn take, void *context);
/* Passes on what is still open as cut lines, unless `take` is NULL. */
void line_parts_flush(struct line_parts *parts, line_fn take, void *context);

#endif
