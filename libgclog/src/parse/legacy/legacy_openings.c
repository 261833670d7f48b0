/* Text that only HotSpot up to JDK 8 writes. */
#include "parse/legacy/legacy.h"

#include "input/wrapping/opening.h"

/* What a line may say after its stamps. */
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
    HOTSPOT_OPENINGS,
};

bool recognize_legacy(const char *at, const char *end)
{
    /* Two threads that write at once leave their stamps in any order. */
    while (at < end && (is_digit(*at) || *at == '#')) {
        const char *before = at;
        at = after_optional(at, end, DATE_PATTERN ": ");
        at = after_optional(at, end, "9.9: ");
        at = after_optional(at, end, "#9: ");
        if (at == before)
            break;
    }
    return MATCHES_ONE(at, end, legacy_openings);
}
