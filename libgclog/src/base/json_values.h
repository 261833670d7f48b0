/*
 * Writing JSON. Each json_ function returns a new value: null for what is unknown, and NULL without
 * memory, which put(), append() and json_pack("o") all pass on.
 */
#ifndef BASE_JSON_VALUES_H
#define BASE_JSON_VALUES_H

#include "base/common.h"

#include <jansson.h>

json_t *json_known(int64_t value);
json_t *json_figure(double value);
json_t *json_whole(double value); /* Rounded, as for bytes. */
json_t *json_ms(int64_t ns);
json_t *json_seconds(int64_t ns);
/* Text from a log or a file name, which need not be UTF-8. Null if NULL or empty. */
json_t *json_text(const char *text);

/* These take over `value`, also when they fail for want of memory. */
bool put(json_t *object, const char *key, json_t *value);
bool append(json_t *array, json_t *value);

struct json_member {
    const char *key;
    json_t *value;
};

/* An object that takes over the values of all the members. */
json_t *json_object_of(const struct json_member *members, size_t count);
#define JSON_OBJECT_OF(members)                                                                    \
    json_object_of(members, sizeof(members) / sizeof(struct json_member))
/* `object` with the keys of `more`, taking over both. */
json_t *json_merged(json_t *object, json_t *more);
/* `value`, or else NULL and `value` is released: the end of a function that builds one. */
json_t *json_if(bool complete, json_t *value);

/* A whole document as the library returns it. The caller frees it; NULL without memory. */
char *dump_document(const json_t *document);

#endif
