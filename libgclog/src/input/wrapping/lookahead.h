/*
 * Lines held back until their wrapping is known. One line does not settle it: it may be cut, or be
 * an application's, quoting the JVM. But a true wrapping is also on the lines around it.
 */
#ifndef INPUT_WRAPPING_LOOKAHEAD_H
#define INPUT_WRAPPING_LOOKAHEAD_H

#include "input/wrapping/wrapping.h"

#define LOOKAHEAD_LINES 512
#define LOOKAHEAD_BYTES (MAX_LINE_BYTES / 4)

struct wrapping_candidate {
    struct wrapping wrapping;
    size_t support; /* How many of the held lines it is on. */
    size_t streak;  /* How many of the latest, in a row. */
};

struct lookahead {
    size_t count, used, candidate_count;
    size_t filled_count; /* Of lines that are not blank. */
    struct wrapping_candidate candidates[8];
    jvm_text_test is_jvm_text;
    struct line lines[LOOKAHEAD_LINES];
    char texts[LOOKAHEAD_BYTES + MAX_LINE_BYTES + 1];
};

void lookahead_clear(struct lookahead *lookahead);
/* Copies a line into a lookahead that is not full. Returns the wrapping that it shows, if new. */
const struct wrapping *lookahead_hold(struct lookahead *lookahead, const struct line *line);
/* A copy of the held lines and their text, to be freed. NULL without memory. */
struct line *lookahead_copy(const struct lookahead *lookahead);
bool lookahead_is_full(const struct lookahead *lookahead);
/* The wrapping that the lines so far put beyond doubt, or NULL. */
const struct wrapping *lookahead_certain(const struct lookahead *lookahead);
/* The likeliest, or NULL, for when no more lines can be waited for. */
const struct wrapping *lookahead_likeliest(const struct lookahead *lookahead);

#endif
