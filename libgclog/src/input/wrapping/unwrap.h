/* Takes the known wrappings off line after line, and gives each the label that it finds there. */
#ifndef INPUT_WRAPPING_UNWRAP_H
#define INPUT_WRAPPING_UNWRAP_H

#include "input/wrapping/line_parts.h"
#include "input/wrapping/record_label.h"
#include "input/wrapping/wrapping.h"

enum {
    MAX_WRAPPINGS = 8
};

struct known_wrapping {
    struct wrapping wrapping;
    struct prefix_memos memos;
    /* Until a record has names, only one with more around its text than any before is searched. */
    bool has_names;
    size_t most_around_text;
};

struct unwrapper {
    struct line_stage *stage;
    line_fn take;
    void *context;

    size_t count; /* Sources that share a file may each have a wrapping of their own. */
    size_t oldest;
    bool has_source;
    uint32_t source; /* Of the last line that fitted. */
    struct line_parts parts;
    struct record_labeller labeller;
    struct known_wrapping known[MAX_WRAPPINGS];
    char text[MAX_LINE_BYTES + 1];
    char closed_text[MAX_LINE_BYTES + 1]; /* It may be made of `text`. */
};

/* Of an unwrapper that was zeroed up to its labeller's memos, or has been used. */
void unwrapper_start(struct unwrapper *unwrapper);
void unwrapper_add(struct unwrapper *unwrapper, const struct wrapping *wrapping);
bool unwrapper_fits(const struct unwrapper *unwrapper, const struct line *raw);
/* Passes on what the line holds. False if it fits no wrapping. */
bool unwrap(struct unwrapper *unwrapper, const struct line *raw);
/* The source that it would give the line. False if that fits no wrapping. */
bool unwrapper_source_of(struct unwrapper *unwrapper, const struct line *raw, uint32_t *source);
/* Gives up waiting for the last parts of lines. */
void unwrapper_flush(struct unwrapper *unwrapper);

#endif
