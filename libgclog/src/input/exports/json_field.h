/* One string field of a JSON record, read without building the record: there is one a line. */
#ifndef INPUT_EXPORTS_JSON_FIELD_H
#define INPUT_EXPORTS_JSON_FIELD_H

#include <gclog/base.h>

/* A field's name as written, up to the quote that opens its value: `"log":"`. */
struct json_key {
    char text[64];
    size_t length;
};

/* Finds the next string field from `at`, which is in no string, and returns where its value starts,
 * or NULL. */
const char *json_next_field(const char *at, const char *end, struct json_key *key);
/* Where the value of that field starts, or NULL. */
const char *json_find_field(const char *at, const char *end, const struct json_key *key);
/* Where a record starts on a line, or `end`. */
const char *json_record_start(const char *at, const char *end);
/* The quotation mark that closes the string whose text starts at `at`, or `end`. */
const char *json_string_end(const char *at, const char *end);
/*
 * Undoes the escapes in the value at `*cursor`, which it moves to the value's end. It writes no
 * more bytes than it reads, and returns their number.
 */
size_t json_decode(char *out, const char **cursor, const char *end);

#endif
