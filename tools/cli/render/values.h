/* Values from the report's JSON, and how people read them. */
#ifndef CLI_RENDER_VALUES_H
#define CLI_RENDER_VALUES_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>

enum {
    JSON_DIGITS = 12
};

/* A path is keys and array places with dots between: "findings.0.id". "" is the value itself. */
json_t *value_at(json_t *root, const char *path);    /* NULL if it is absent or null. */
double number_at(json_t *root, const char *path);    /* NAN if there is no such number. */
const char *text_at(json_t *root, const char *path); /* NULL if there is no such text. */
bool text_at_is(json_t *root, const char *path, const char *expected);

enum unit {
    UNIT_TEXT,
    UNIT_STATUS, /* A verdict or severity, which tables colour. */
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_BYTES_PER_S, /* A slow rate is shown by the hour. */
    UNIT_MS,
    UNIT_SECONDS,
    UNIT_PERCENT,
    UNIT_DATE,  /* To the second. */
    UNIT_WHEN,  /* Of a moment: its date, or else its uptime. */
    UNIT_PLACE, /* Of a moment: "gc.log:120". */
    UNIT_BAR    /* In tables: a bar as long as the number. */
};

/* Returned by value, so that it can be a printf argument. What is unknown reads "-". */
struct shown {
    char text[256];
};

struct shown show_number(double number, enum unit unit);
struct shown show(json_t *root, const char *path, enum unit unit);

#endif
