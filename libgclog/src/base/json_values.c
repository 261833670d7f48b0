#include "base/json_values.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIGNIFICANT_DIGITS = 12 /* Milliseconds after years of uptime, and no binary noise. */
};

json_t *json_known(int64_t value)
{
    return gclog_known(value) ? json_integer(value) : json_null();
}

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_whole(double value)
{
    return fabs(value) < 0x1p62 ? json_integer(llround(value)) : json_figure(value);
}

json_t *json_ms(int64_t ns)
{
    return json_figure(known_or_nan(ns) / NS_PER_MS);
}

json_t *json_seconds(int64_t ns)
{
    return json_figure(known_or_nan(ns) / NS_PER_S);
}

json_t *json_text(const char *text)
{
    if (!text || !*text)
        return json_null();
    json_t *value = json_string(text);
    char *ascii = value ? NULL : strdup(text);
    if (!ascii)
        return value;
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 0x7f)
            *at = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

bool put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

bool append(json_t *array, json_t *value)
{
    return json_array_append_new(array, value) == 0;
}

json_t *json_object_of(const struct json_member *members, size_t count)
{
    json_t *object = json_object();
    bool complete = true;
    for (size_t i = 0; i < count; i++)
        complete &= put(object, members[i].key, members[i].value);
    return json_if(complete, object);
}

json_t *json_merged(json_t *object, json_t *more)
{
    return json_if(json_object_update_new(object, more) == 0, object);
}

json_t *json_if(bool complete, json_t *value)
{
    if (complete)
        return value;
    json_decref(value);
    return NULL;
}

char *dump_document(const json_t *document)
{
    return json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
}
