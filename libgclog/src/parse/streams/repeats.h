/*
 * Drops the lines that a shipper has delivered twice. A JVM repeats lines too, so a line that has
 * been seen before only waits. It is dropped with those around it once they prove to be a copy:
 * one has a collection's own figures, they are many, or they lead up to the very line at which they
 * started.
 */
#ifndef PARSE_STREAMS_REPEATS_H
#define PARSE_STREAMS_REPEATS_H

#include "input/lines/line.h"

enum {
    REPEAT_WINDOW_LINES = 16384 /* How far back the original may lie. */
};

struct repeat_listener {
    void *context;
    /* The repeat_weight of a line. That of an indented one is 0. */
    int (*weigh)(void *context, const struct line *line);
    /* Returns how many of the lines are before a restart among them, or SIZE_MAX if there is none.
     */
    size_t (*take)(void *context, const struct line *lines, size_t count);
};

struct repeats;

struct repeats *repeats_new(const struct repeat_listener *listener); /* NULL without memory. */
void repeats_free(struct repeats *repeats);

void repeats_start(struct repeats *repeats);
void repeats_feed(struct repeats *repeats, const struct line *lines, size_t count);
void repeats_finish(struct repeats *repeats);

#endif
