/* Sizes, times and dates as people type and read them. */
#include "base/ascii.h"
#include "base/common.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

struct unit_suffix {
    const char *suffix;
    double scale;
};

/* Not strtod(): its decimal mark follows the locale of the program that we are linked into. */
static const char *read_decimal(double *number, const char *text)
{
    double digits = 0, divisor = 1;
    const char *at = text;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    if (at == text)
        return NULL;
    if (*at == '.')
        for (at++; is_digit(*at); at++, divisor *= 10)
            digits = digits * 10 + (*at - '0');
    *number = digits / divisor;
    return at;
}

/* Adds a number with its unit to `sum`, and moves `text` past them. NULL if there is none. */
static const struct unit_suffix *read_amount(double *sum, const char **text,
                                             const struct unit_suffix *units, size_t count)
{
    double number;
    const char *suffix = read_decimal(&number, *text);
    if (!suffix)
        return NULL;
    suffix += *suffix == ' ' && suffix[1]; /* As in the reports. */
    size_t length = strcspn(suffix, " 0123456789");
    *text = suffix + length;
    for (size_t i = 0; i < count; i++) {
        if (strlen(units[i].suffix) == length &&
            strncasecmp(suffix, units[i].suffix, length) == 0) {
            *sum += number * units[i].scale;
            return *sum < 0x1p62 ? &units[i] : NULL;
        }
    }
    return NULL;
}

bool gclog_parse_size(int64_t *bytes, const char *text)
{
    static const struct unit_suffix units[] = {
        {"", 1},         {"b", 1},       {"k", 0x1p10},   {"kb", 0x1p10},  {"kib", 0x1p10},
        {"m", 0x1p20},   {"mb", 0x1p20}, {"mib", 0x1p20}, {"g", 0x1p30},   {"gb", 0x1p30},
        {"gib", 0x1p30}, {"t", 0x1p40},  {"tb", 0x1p40},  {"tib", 0x1p40},
    };
    double sum = 0;
    if (!read_amount(&sum, &text, units, COUNT_OF(units)) || *text)
        return false;
    *bytes = llround(sum);
    return true;
}

bool gclog_parse_time(int64_t *ns, const char *text)
{
    static const struct unit_suffix units[] = {
        {"ns", 1},   {"us", 1e3},   {"ms", 1e6},   {"", 1e9},      {"s", 1e9},
        {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}, {"w", 604800e9},
    };
    double sum = 0;
    const struct unit_suffix *unit = read_amount(&sum, &text, units, COUNT_OF(units));
    /* Smaller units may follow, as in "1h30m" or a report's "5m 44s". */
    while (unit && *text) {
        const struct unit_suffix *larger = unit;
        text += *text == ' ';
        unit = read_amount(&sum, &text, units, COUNT_OF(units));
        if (unit && (!*larger->suffix || !*unit->suffix || unit->scale >= larger->scale))
            return false;
    }
    if (unit)
        *ns = llround(sum);
    return unit != NULL;
}

static const char *read_calendar(struct tm *fields, const char *text)
{
    static const char *const forms[] = {"%FT%T", "%F %T", "%FT%R", "%F %R", "%F"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        *fields = (struct tm){0};
        const char *rest = strptime(text, forms[i], fields);
        if (rest)
            return rest;
    }
    return NULL;
}

bool gclog_parse_date(int64_t *epoch_ms, int64_t *utc_offset_s, const char *text)
{
    struct tm fields, zone = {0};
    const char *rest = read_calendar(&fields, text);
    if (!rest)
        return false;
    int day = fields.tm_mday;
    int64_t local_ms = (int64_t)timegm(&fields) * 1000;
    if (fields.tm_mday != day) /* February 30 */
        return false;
    if (*rest == '.')
        for (int64_t worth_ms = 100; is_digit(*++rest); worth_ms /= 10)
            local_ms += (*rest - '0') * worth_ms;
    bool zoned = *rest;
    if (zoned)
        rest = strptime(rest, "%z", &zone);
    if (!rest || *rest)
        return false;
    *epoch_ms = local_ms - zone.tm_gmtoff * 1000;
    *utc_offset_s = zoned ? zone.tm_gmtoff : GCLOG_UNKNOWN;
    return true;
}

static gclog_figure three_digits(double number, const char *unit)
{
    gclog_figure figure;
    double size = fabs(number);
    int decimals = size == 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, number, unit);
    return figure;
}

gclog_figure gclog_format_size(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    gclog_figure figure = three_digits(bytes, units[unit]);
    if (bytes == round(bytes))
        snprintf(figure.text, sizeof figure.text, "%.0f %s", bytes, units[unit]);
    return figure;
}

/* Such as "3d 4h": a count of the larger unit, and the rest in the smaller. */
static gclog_figure two_units(double smaller, double per_larger, const char *names)
{
    gclog_figure figure;
    smaller = round(smaller);
    snprintf(figure.text, sizeof figure.text, "%.0f%c %.0f%c", floor(smaller / per_larger),
             names[0], fmod(smaller, per_larger), names[1]);
    return figure;
}

gclog_figure gclog_format_time(double seconds)
{
    if (seconds >= 48 * 3600)
        return two_units(seconds / 3600, 24, "dh");
    if (seconds >= 3600)
        return two_units(seconds / 60, 60, "hm");
    if (seconds >= 120)
        return two_units(seconds, 60, "ms");
    if (fabs(seconds) >= 0.9995 || seconds == 0)
        return three_digits(seconds, "s");
    if (fabs(seconds) >= 0.0001)
        return three_digits(seconds * 1e3, "ms");
    return three_digits(seconds * 1e6, "us");
}

gclog_figure gclog_format_date(int64_t epoch_ms, int64_t utc_offset_s)
{
    gclog_figure figure = {""};
    int offset_minutes = (int)(known_or(utc_offset_s, 0) / 60);
    int64_t local_ms = epoch_ms + offset_minutes * INT64_C(60000);
    int milliseconds = (int)((local_ms % 1000 + 1000) % 1000);
    time_t seconds = (local_ms - milliseconds) / 1000;
    struct tm fields;
    if (!gmtime_r(&seconds, &fields))
        return figure;
    size_t length = strftime(figure.text, sizeof figure.text, "%FT%T", &fields);
    snprintf(figure.text + length, sizeof figure.text - length, ".%03d%c%02d:%02d", milliseconds,
             offset_minutes < 0 ? '-' : '+', abs(offset_minutes) / 60 % 100,
             abs(offset_minutes) % 60);
    return figure;
}

gclog_figure exact_size(int64_t bytes, const char *const suffixes[EXACT_UNITS])
{
    size_t unit = 0;
    for (; bytes > 0 && bytes % KIB == 0 && unit + 1 < EXACT_UNITS; unit++)
        bytes /= KIB;
    gclog_figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRId64 "%s", bytes, suffixes[unit]);
    return figure;
}
