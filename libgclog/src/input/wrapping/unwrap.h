/* Takes one wrapping off line after line, and joins the parts of lines that were split. */
#ifndef INPUT_WRAPPING_UNWRAP_H
#define INPUT_WRAPPING_UNWRAP_H

#include "input/wrapping/wrapping.h"

struct unwrapper {
    struct wrapping wrapping;
    struct prefix_memo memo;

    /* Who wrote the JVM's text lately, the latest first. */
    uint64_t writers[16];
    size_t writer_count, comebacks;

    struct line parts; /* A line whose last part is yet to come, if `text` is not NULL. */
    size_t used;
    char texts[2 * (MAX_LINE_BYTES + 1)]; /* Of the lines that could not stay in place. */
    jvm_text_test is_jvm_text;
};

enum unwrapped {
    UNWRAPPED_LINE,
    UNWRAPPED_PART,
    UNWRAPPED_NOTHING /* The line does not fit. */
};

void unwrapper_start(struct unwrapper *unwrapper);
void unwrapper_use(struct unwrapper *unwrapper, const struct wrapping *wrapping);
/* Ends the life of the lines given out so far. */
void unwrapper_recycle(struct unwrapper *unwrapper);
/* If there is no room for the next line, recycle first. */
static inline bool unwrapper_has_room(const struct unwrapper *unwrapper)
{
    return unwrapper->used <= MAX_LINE_BYTES + 1;
}

/* Fills `out` for UNWRAPPED_LINE. */
enum unwrapped unwrap(struct unwrapper *unwrapper, const struct line *raw, struct line *out);
/* Gives up waiting for the last part of a line. False if there is no such line. */
bool unwrapper_flush(struct unwrapper *unwrapper, struct line *out);

#endif
