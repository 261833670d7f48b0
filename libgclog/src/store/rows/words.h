/* A set of byte strings, each with a number that counts from 0 and an address that never moves. */
#ifndef STORE_ROWS_WORDS_H
#define STORE_ROWS_WORDS_H

#include <gclog/base.h>

struct word {
    size_t number;
    size_t length;
    int64_t hash;
    char text[]; /* Followed by a NUL. */
};

/* Starts zeroed. */
struct words {
    struct word **slots;
    size_t slot_count;
    size_t count;
};

/* Finds or adds. NULL without memory. */
const struct word *words_intern(struct words *words, const void *bytes, size_t length);
void words_free(struct words *words);

#endif
