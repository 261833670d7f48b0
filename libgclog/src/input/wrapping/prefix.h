/*
 * What stands before the JVM's text on a line, learnt from one sample. Another line fits when it
 * has the same punctuation in the same order: words, numbers, padding and colours may all differ.
 * The blanks that end the sample are counted, so that the JVM's own indentation survives.
 */
#ifndef INPUT_WRAPPING_PREFIX_H
#define INPUT_WRAPPING_PREFIX_H

#include "input/wrapping/anchor.h"

struct prefix {
    char sample[MAX_PREFIX_BYTES];
    size_t length;
    size_t body_length; /* Without the blanks and colours at its end. */
    size_t closing_blanks;
    bool coloured;
    bool flags_parts; /* It ends as CRI's do: in F for a full line, or P for a part of one. */
};

struct prefix_fit {
    size_t length;
    bool same_words; /* Only numbers and identifiers differ from the sample. */
    bool cut_short;  /* The line ends within the closing blanks. */
    bool is_part;    /* The next line continues this one. */
    uint64_t writer; /* A hash of the names in it: a pod, a host, a process. */
};

void prefix_learn(struct prefix *prefix, const char *text, size_t length);
bool prefix_fits(const struct prefix *prefix, const char *text, size_t length,
                 struct prefix_fit *fit);

/* The last prefix that fitted: the next nearly always differs only in the digits of its clock. */
struct prefix_memo {
    char text[MAX_PREFIX_BYTES];
    unsigned char mask[MAX_PREFIX_BYTES]; /* The bits that must be the same. */
    struct prefix_fit fit;                /* Of length 0 at first. */
};

/* As prefix_fits(), only quicker. */
bool prefix_fits_again(const struct prefix *prefix, struct prefix_memo *memo, const char *text,
                       size_t length, struct prefix_fit *fit);

#endif
