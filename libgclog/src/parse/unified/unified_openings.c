/* Text that only unified logging writes. */
#include "parse/unified/unified.h"

#include "input/wrapping/opening.h"

#define LONGEST_DECORATOR 80

/* What a line of unified logging may say after its decorators, or without any. */
static const char *const unified_openings[] = {
    "GC(9) ",          "Using G1",         "Using Serial",
    "Using Parallel",  "Using Shenandoah", "Using Concurrent Mark Sweep",
    "Using Epsilon",   "Using The Z",      "Initializing The Z",
    "CardTable entry", "Heap region size", "Safepoint \"",
};

static const char *const common_openings[] = {HOTSPOT_OPENINGS};

/* Decorators that only the JVM writes, and ones that an application might write too. */
static const char *const telling_decorators[] = {"[9.9s", "[gc]", "[gc,", "[gc ", "[safepoint"};
static const char *const likely_decorators[] = {
    ("[" DATE_PATTERN), "[9ms", "[9ns", "[9]", "[info", "[debug", "[trace", "[warning",
};

bool recognize_unified(const char *at, const char *end)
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
