/*
 * Writing and reading the report's JSON. Each json_ function returns a new value: null for what is
 * unknown, and NULL without memory, which put(), append() and json_pack("o") all pass on.
 */
#ifndef ANALYZE_JSON_H
#define ANALYZE_JSON_H

#include "analyze/subject.h"

#include <math.h>

/* NAN stands for unknown wherever a figure is a double. */
static inline double known_or_nan(int64_t value)
{
    return gclog_known(value) ? (double)value : NAN;
}

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

/* The date at a time on the run's clock, in the zone of its log. Both must be known. */
gclog_figure date_at(const gclog_run *run, int64_t clock_ns);

json_t *json_known(int64_t value);
json_t *json_figure(double value);
json_t *json_whole(double value); /* Rounded, as for bytes. */
json_t *json_ms(int64_t ns);
json_t *json_seconds(int64_t ns);
json_t *json_date(const gclog_run *run, int64_t clock_ns);
/* Text from a log or a file name, which need not be UTF-8. Null if NULL or empty. */
json_t *json_text(const char *text);

/* Where and when something happened. */
struct moment {
    int64_t clock_ns;
    const char *file;
    int64_t line;
};

static inline struct moment moment_of(const gclog_event *event)
{
    return (struct moment){event->clock_ns, event->file, event->line};
}

/* {"time_s", "date", "file", "line"} */
json_t *json_moment(const gclog_run *run, struct moment moment);

/* These take over `value`, also when they fail for want of memory. */
bool put(json_t *object, const char *key, json_t *value);
bool append(json_t *array, json_t *value);

struct member {
    const char *key;
    json_t *value;
};

/* An object that takes over the values of all the members. */
json_t *json_object_of(const struct member *members, size_t count);
#define JSON_OBJECT_OF(members) json_object_of(members, sizeof(members) / sizeof(struct member))
/* `object` with the keys of `more`, taking over both. */
json_t *json_merged(json_t *object, json_t *more);
/* `value`, or else NULL and `value` is released: the end of a function that builds one. */
json_t *json_if(bool complete, json_t *value);

/* A whole document as the library returns it. The caller frees it; NULL without memory. */
char *dump_document(const json_t *document);

/* NAN or NULL if `object` is no object, or has no such number or text. */
double number_in(const json_t *object, const char *key);
const char *text_in(const json_t *object, const char *key);
bool text_is(const json_t *object, const char *key, const char *expected);

#endif
