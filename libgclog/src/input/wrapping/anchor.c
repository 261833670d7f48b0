#include "input/wrapping/anchor.h"

#include "base/common.h"
#include "input/lines/characters.h"

#include <string.h>

/* In these patterns 9 is a number, '.' either decimal mark and '+' either sign. */
#define DATE "9-9-9T9:9:9.9+9"
#define LONGEST_DECORATOR 80

/* What a line of unified logging may say after its decorators, or without any. */
static const char *const unified_openings[] = {
    "GC(9) ",          "Using G1",         "Using Serial",
    "Using Parallel",  "Using Shenandoah", "Using Concurrent Mark Sweep",
    "Using Epsilon",   "Using The Z",      "Initializing The Z",
    "CardTable entry", "Heap region size", "Safepoint \"",
};

/* What a line of the older format may say after its stamps. */
static const char *const legacy_openings[] = {
    "[GC (",
    "[GC [",
    "[GC 9",
    "[GC9",
    "[GC[",
    "[GC--",
    "[GC TLAB",
    "[GC Before GC",
    "[ParNew 9",
    "[Class Histogram",
    "[GC pause",
    "[GC remark",
    "[GC cleanup",
    "[GC concurrent-",
    "[Full GC",
    "[CMS-concurrent-",
    "[Pause ",
    "[Concurrent ",
    "{Heap before GC",
    "CommandLine flags: -",
    "OpenJDK 9-Bit Server VM (9",
    "Java HotSpot(TM) 9-Bit Server VM (9",
};

/* What both formats may say. */
static const char *const common_openings[] = {
    "Application time: 9",
    "Desired survivor size 9",
    "Total time for which application threads",
};

/* Decorators that only the JVM writes, and ones that an application might write too. */
static const char *const telling_decorators[] = {"[9.9s", "[gc]", "[gc,", "[gc ", "[safepoint"};
static const char *const likely_decorators[] = {
    ("[" DATE), "[9ms", "[9ns", "[9]", "[info", "[debug", "[trace", "[warning",
};

/* Where the match ends, or NULL. */
static const char *after_pattern(const char *at, const char *end, const char *pattern)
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

static const char *after_optional(const char *at, const char *end, const char *pattern)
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

static bool starts_unified(const char *at, const char *end)
{
    const char *start = at;
    bool telling = false, likely = false;
    while (at < end && *at == '[') {
        const char *close = memchr(at, ']', (size_t)min_i64(end - at, LONGEST_DECORATOR));
        if (!close)
            return false;
        telling |= MATCHES_ONE(at, end, telling_decorators);
        likely |= MATCHES_ONE(at, end, likely_decorators);
        at = close + 1;
    }
    if (at == start)
        return MATCHES_ONE(at, end, unified_openings);
    if (at == end || *at != ' ')
        return false;
    return telling || (likely && (MATCHES_ONE(at + 1, end, unified_openings) ||
                                  MATCHES_ONE(at + 1, end, common_openings)));
}

static bool starts_legacy(const char *at, const char *end)
{
    /* Two threads that write at once leave their stamps in any order. */
    for (const char *before = NULL; at != before && at < end && (is_digit(*at) || *at == '#');) {
        before = at;
        at = after_optional(at, end, DATE ": ");
        at = after_optional(at, end, "9.9: ");
        at = after_optional(at, end, "#9: ");
    }
    return MATCHES_ONE(at, end, legacy_openings) || MATCHES_ONE(at, end, common_openings);
}

bool starts_with_jvm_text(const char *text, size_t length)
{
    return starts_unified(text, text + length) || starts_legacy(text, text + length);
}

static bool could_start(char c)
{
    return is_digit(c) || (c >= 'A' && c <= 'Z') || c == '[' || c == '{' || c == '#';
}

/* The next place where a prefix could end: not in a word or an escape, nor right after a word. */
static const char *next_boundary(const char *at, const char *end)
{
    if (*at == ESCAPE)
        return after_escape(at, end);
    while (at < end && is_word_character(*at))
        at++;
    return at < end && *at != ESCAPE ? at + 1 : at;
}

bool find_jvm_text(const char *text, size_t length, size_t *start)
{
    const char *at = text, *end = text + length;
    while (at < end && at - text <= MAX_PREFIX_BYTES) {
        if (could_start(*at) && starts_with_jvm_text(at, (size_t)(end - at))) {
            *start = (size_t)(at - text);
            return true;
        }
        /* The seconds of a time of day, as in "08:15:02.123: [GC", are no uptime. */
        if (is_digit(*at))
            at = after_optional(after_optional(at, end, "9-9-9T"), end, "9:9:9");
        at = at < end ? next_boundary(at, end) : end;
    }
    return false;
}
