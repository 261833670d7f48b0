/* One string field of a JSON record, read without building the record: there is one a line. */
#ifndef INPUT_WRAPPING_JSON_FIELD_H
#define INPUT_WRAPPING_JSON_FIELD_H

#include <gclog/base.h>

/* A field's name as written, up to the quote that opens its value: `"log":"`. */
struct json_key {
    char text[64];
    size_t length;
};

/* Finds the next string field from `at` on, and returns where its value starts, or NULL. */
const char *json_next_field(const char *at, const char *end, struct json_key *key);
/* Where the value of that field starts, or NULL. */
const char *json_find_field(const char *at, const char *end, const struct json_key *key);
/* Undoes the escapes in a value, writing at most `end - at` bytes. Returns their number. */
size_t json_decode(char *out, const char *at, const char *end);

#endif
