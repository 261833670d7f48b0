/*
 * What stands before the JVM's text on a line, learnt from one sample. Another line fits when it
 * has the same punctuation in the same order: words, numbers, padding and colours may all differ.
 * The blanks that end the sample are counted, so that the JVM's own indentation survives.
 */
#ifndef INPUT_WRAPPING_PREFIX_H
#define INPUT_WRAPPING_PREFIX_H

#include "input/lines/line_stage.h"
#include "input/wrapping/anchor.h"

struct prefix {
    char sample[MAX_PREFIX_BYTES];
    size_t length;
    size_t body_length; /* Without the blanks and colours at its end. */
    size_t closing_blanks;
    char closer; /* What ends the text, if more may follow it: a quotation mark or a tab. Else 0. */
    bool coloured;
    bool flags_parts; /* It ends as CRI's do: in F for a full line, or P for a part of one. */
};

struct prefix_fit {
    size_t length;
    bool same_words; /* Only numbers and identifiers differ from the sample. */
    bool cut_short;  /* The line ends within the closing blanks. */
    bool is_part;    /* The next line continues this one. */
    bool is_stderr;
    uint32_t source; /* From prefix_fits_again() only. */
};

void prefix_learn(struct prefix *prefix, const char *text, size_t length);
bool prefix_fits(const struct prefix *prefix, const char *text, size_t length,
                 struct prefix_fit *fit);

enum {
    PREFIX_MEMOS = 32
};

/* A mask under which any digit equals any other, but for those that are in a name. */
void mask_digits(char *mask, const char *text, const bool *in_name, size_t length);
bool is_same_under_mask(const char *a, const char *b, const char *mask, size_t length);

/* The last prefixes that fitted: the next nearly always differs from one only in its clock. */
struct prefix_memos {
    size_t count, latest, oldest;
    struct prefix_memo {
        char text[MAX_PREFIX_BYTES];
        char mask[MAX_PREFIX_BYTES]; /* The bits that must be the same. */
        struct prefix_fit fit;
    } memos[PREFIX_MEMOS];
};

/* As prefix_fits(), only quicker, and with the label. */
bool prefix_fits_again(const struct prefix *prefix, struct prefix_memos *memos,
                       struct line_stage *stage, const struct line *line, struct prefix_fit *fit);

#endif
