/* A set of byte strings, each with a number that counts from 0 and an address that never moves. */
#ifndef BASE_STRING_SET_H
#define BASE_STRING_SET_H

#include <gclog/base.h>

struct interned_string {
    size_t number;
    size_t length;
    int64_t hash;
    char text[]; /* Followed by a NUL. */
};

/* Starts zeroed. */
struct string_set {
    struct interned_string **slots;
    size_t slot_count;
    size_t count;
};

/* Finds or adds. NULL without memory. */
const struct interned_string *string_set_intern(struct string_set *set, const void *bytes,
                                                size_t length);
bool string_set_has(const struct string_set *set, const void *bytes, size_t length);
void string_set_free(struct string_set *set);

#endif
