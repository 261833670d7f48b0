/*
 * Lines held back until their wrapping is known. One line does not settle it: it may be cut, or be
 * an application's, quoting the JVM. But a true wrapping is also on the lines around it.
 */
#ifndef INPUT_WINDOW_H
#define INPUT_WINDOW_H

#include "input/wrapping.h"

#define WINDOW_LINES 512
#define WINDOW_BYTES (MAX_LINE_BYTES / 4)

struct candidate {
    struct wrapping wrapping;
    size_t support; /* How many of the held lines it is on. */
    size_t streak;  /* How many of the latest, in a row. */
};

struct window {
    size_t count, used, candidate_count;
    size_t filled_count; /* Of lines that are not blank. */
    struct candidate candidates[8];
    struct line lines[WINDOW_LINES];
    char texts[WINDOW_BYTES + MAX_LINE_BYTES + 1];
};

void window_clear(struct window *window);
/* Copies a line into a window that is not full. Returns the wrapping that it shows, if new. */
const struct wrapping *window_hold(struct window *window, const struct line *line);
bool window_is_full(const struct window *window);
/* The wrapping that the lines so far put beyond doubt, or NULL. */
const struct wrapping *window_certain(const struct window *window);
/* The likeliest, or NULL, for when no more lines can be waited for. */
const struct wrapping *window_likeliest(const struct window *window);

#endif
