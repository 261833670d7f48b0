/*
 * Numbers and dates as HotSpot prints them, with either decimal mark. Each function reads at `at`
 * within a line, which ends in a byte that stops it, and returns where it stopped.
 */
#ifndef PARSE_SCAN_H
#define PARSE_SCAN_H

#include "base/ascii.h"
#include "base/common.h"

/* No log holds more; the cap keeps sums and differences of hostile numbers from overflowing. */
#define LARGEST_FIGURE (INT64_C(1) << 58)

/* Unknown if there is no digit, or more than 17. */
static inline const char *scan_integer(const char *at, int64_t *value)
{
    const char *start = at;
    uint64_t number = 0;
    for (; is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    *value = (size_t)(at - start) - 1 < 17 ? (int64_t)number : GCLOG_UNKNOWN;
    return at;
}

/* What follows a whole number: up to nine decimals, as billionths. 0 if there are none. */
static inline const char *scan_fraction(const char *at, int64_t *billionths)
{
    static const int32_t weights[] = {1000000000, 100000000, 10000000, 1000000, 100000,
                                      10000,      1000,      100,      10,      1};
    *billionths = 0;
    if ((*at != '.' && *at != ',') || !is_digit(at[1]))
        return at;
    int64_t digits = at[1] - '0';
    size_t decimals = 1;
    for (at += 2; is_digit(*at) && decimals < 9; at++, decimals++)
        digits = digits * 10 + (*at - '0');
    *billionths = digits * weights[decimals];
    while (is_digit(*at))
        at++;
    return at;
}

/* `whole` is unknown if there is no number, or a huge one. */
static inline const char *scan_billionths(const char *at, int64_t *whole, int64_t *billionths)
{
    return scan_fraction(scan_integer(at, whole), billionths);
}

/* `unit` is at most a GiB or a second, so that the fraction cannot overflow. */
static inline int64_t in_units(int64_t whole, int64_t billionths, int64_t unit)
{
    int64_t scaled;
    if (!gclog_known(whole) || __builtin_mul_overflow(whole, unit, &scaled) ||
        scaled > LARGEST_FIGURE)
        return GCLOG_UNKNOWN;
    return scaled + (int64_t)((uint64_t)(billionths * unit + 500000000) / 1000000000);
}

/* "1.581" or "1,581", times `unit`. */
static inline const char *scan_decimal(const char *at, int64_t unit, int64_t *value)
{
    int64_t whole, billionths;
    at = scan_billionths(at, &whole, &billionths);
    *value = in_units(whole, billionths, unit);
    return at;
}

/* "96M", "41155.3K", "0.0B", "12 G" or a bare count of bytes. */
static inline const char *scan_size(const char *at, int64_t *bytes)
{
    int64_t whole, billionths;
    /* Nearly all are whole kibibytes or mebibytes, far from overflow. */
    const char *start = at;
    at = scan_integer(start, &whole);
    if ((*at == 'K' || *at == 'M') && (size_t)(at - start) - 1 < 11) {
        *bytes = whole * (*at == 'K' ? KIB : MIB);
        return at + 1;
    }
    at = scan_fraction(at, &billionths);
    const char *letter = *at == ' ' ? at + 1 : at;
    int64_t unit = *letter == 'K' ? KIB : *letter == 'M' ? MIB : *letter == 'G' ? GIB : 1;
    *bytes = in_units(whole, billionths, unit);
    return unit > 1 || *letter == 'B' ? letter + 1 : at;
}

enum {
    DATE_LENGTH = sizeof "2027-01-02T16:27:45.556+0530" - 1
};

/* Remembers the last date read, since most lines fall in the same minute. Starts zeroed. */
struct date_reader {
    char minute[16];
    char zone[5];
    int64_t minute_epoch_ms;
    int64_t utc_offset_s;
};

/* Reads the DATE_LENGTH bytes at `at`, which must all be in the line. Unknown if no date. */
int64_t scan_date(struct date_reader *reader, const char *at);

#endif
