/* Cuts text into words, as far as a shell, the java launcher and a Dockerfile agree on how. */
#ifndef AUDIT_SHELL_WORDS_H
#define AUDIT_SHELL_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* It takes the quotes off in place. Starts with its text, and zeros. */
struct word_cutter {
    char *at;
    int64_t line_breaks;
    bool mid_line;
};

struct shell_word {
    char *text;
    int64_t line;      /* From 1. */
    bool starts_line;  /* One that a backslash continues is still the same line. */
    bool value_quoted; /* A quote opens within it, as in -Dname="a b". */
};

/* Passes over comments. False at the end. */
bool next_shell_word(struct word_cutter *cutter, struct shell_word *word);

#endif
