#include "analyze/cause.h"

#include "base/ascii.h"
#include "base/common.h"

#include <string.h>

static enum cause_class classify(const char *cause)
{
    static const struct {
        const char *prefix;
        enum cause_class class;
    } known[] = {
        {"System", CAUSE_EXPLICIT},
        {"Heap Dump", CAUSE_DIAGNOSTIC},
        {"Heap Inspection", CAUSE_DIAGNOSTIC},
        {"Diagnostic Command", CAUSE_DIAGNOSTIC},
        {"JvmtiEnv", CAUSE_DIAGNOSTIC},
        {"WhiteBox", CAUSE_DIAGNOSTIC},
        {"Metadata", CAUSE_METADATA},
        {"Permanent Generation Full", CAUSE_METADATA},
        {"Last ditch collection", CAUSE_METADATA},
        {"G1 Humongous Allocation", CAUSE_HUMONGOUS},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (has_prefix(cause, known[i].prefix))
            return known[i].class;
    return CAUSE_ORDINARY;
}

enum cause_class cause_class_of(struct cause_cache *cache, const char *cause)
{
    if (!cause)
        return CAUSE_ORDINARY;
    for (size_t i = 0; i < cache->count; i++)
        if (cache->causes[i] == cause)
            return cache->classes[i];
    if (cache->count == CACHED_CAUSES)
        cache->count = 0;
    cache->causes[cache->count] = cause;
    return cache->classes[cache->count++] = classify(cause);
}
