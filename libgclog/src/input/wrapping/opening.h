/* Patterns for the first words of a line, with which readers recognize their formats. */
#ifndef INPUT_WRAPPING_OPENING_H
#define INPUT_WRAPPING_OPENING_H

#include "base/ascii.h"
#include "base/common.h"

/* In a pattern, 9 is a number, '.' either decimal mark and '+' either sign. */
#define DATE_PATTERN "9-9-9T9:9:9.9+9"

/* What HotSpot may say after its stamps in either of its formats. */
#define HOTSPOT_OPENINGS                                                                           \
    "Application time: 9", "Desired survivor size 9", "Total time for which application threads"

/* Where the match ends, or NULL. */
static inline const char *after_pattern(const char *at, const char *end, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (at == end)
            return NULL;
        if (*pattern == '9' && is_digit(*at)) {
            while (at < end && is_digit(*at))
                at++;
        } else if (*at == *pattern || (*pattern == '.' && *at == ',') ||
                   (*pattern == '+' && *at == '-')) {
            at++;
        } else {
            return NULL;
        }
    }
    return at;
}

static inline const char *after_optional(const char *at, const char *end, const char *pattern)
{
    const char *after = after_pattern(at, end, pattern);
    return after ? after : at;
}

static inline bool matches_one(const char *at, const char *end, const char *const *patterns,
                               size_t count)
{
    if (at == end)
        return false;
        /* Unrolled, the first characters are constants, and few patterns are looked at. */
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        if (*at == *patterns[i] && after_pattern(at, end, patterns[i]))
            return true;
    return false;
}

#define MATCHES_ONE(at, end, patterns) matches_one(at, end, patterns, COUNT_OF(patterns))

#endif
