#include "parse/scan.h"

#include <string.h>
#include <time.h>

static int two_digits(const char *at)
{
    return (at[0] - '0') * 10 + (at[1] - '0');
}

/* In `shape`, 0 stands for any digit. */
static bool has_shape(const char *at, const char *shape)
{
    for (; *shape; at++, shape++)
        if (*shape == '0' ? !is_digit(*at) : *at != *shape)
            return false;
    return true;
}

static bool read_minute(struct date_reader *reader, const char *at, const char *zone)
{
    if (!has_shape(at, "0000-00-00T00:00:") || (*zone != '+' && *zone != '-') ||
        !has_shape(zone + 1, "0000"))
        return false;
    struct tm fields = {.tm_year = two_digits(at) * 100 + two_digits(at + 2) - 1900,
                        .tm_mon = two_digits(at + 5) - 1,
                        .tm_mday = two_digits(at + 8),
                        .tm_hour = two_digits(at + 11),
                        .tm_min = two_digits(at + 14)};
    /* Outside these years, nanoseconds since 1970 leave no room for arithmetic. */
    if (fields.tm_year < 70 || fields.tm_year > 200)
        return false;
    int offset_s = two_digits(zone + 1) * 3600 + two_digits(zone + 3) * 60;
    reader->utc_offset_s = *zone == '-' ? -offset_s : offset_s;
    reader->minute_epoch_ms = ((int64_t)timegm(&fields) - reader->utc_offset_s) * 1000;
    memcpy(reader->minute, at, sizeof reader->minute);
    memcpy(reader->zone, zone, sizeof reader->zone);
    return true;
}

int64_t scan_date(struct date_reader *reader, const char *at)
{
    const char *seconds = at + 17, *zone = at + 23;
    if (!is_digit(seconds[0]) || !is_digit(seconds[1]) || !is_digit(seconds[3]) ||
        !is_digit(seconds[4]) || !is_digit(seconds[5]))
        return GCLOG_UNKNOWN;
    bool same_minute = memcmp(reader->minute, at, sizeof reader->minute) == 0 &&
                       memcmp(reader->zone, zone, sizeof reader->zone) == 0;
    if (!same_minute && !read_minute(reader, at, zone))
        return GCLOG_UNKNOWN;
    return reader->minute_epoch_ms + two_digits(seconds) * 1000 + two_digits(seconds + 3) * 10 +
           (seconds[5] - '0');
}
