#include "jvm/cause.h"

#include "base/ascii.h"
#include "base/common.h"

/* No prefix may begin another, as the search starts anywhere. HotSpot's are in gcCause.cpp. */
static const struct printed_cause printed_causes[] = {
    {"G1 Evacuation Pause", CAUSE_ALLOCATION},
    {"Allocation Failure", CAUSE_ALLOCATION, .names_request = true},
    {"G1 Compaction Pause", CAUSE_ALLOCATION, .names_request = true},
    {"Allocation Stall", CAUSE_ALLOCATION},
    {"Tenured Generation Full", CAUSE_ALLOCATION},
    {"Old Generation ", CAUSE_ALLOCATION},
    {"CMS Generation Full", CAUSE_ALLOCATION},
    {"G1 Humongous Allocation", CAUSE_HUMONGOUS, .names_request = true},
    {"Ergonomics", CAUSE_HEURISTIC},
    {"G1 Preventive Collection", CAUSE_HEURISTIC},
    {"CMS Initial Mark", CAUSE_HEURISTIC},
    {"CMS Final Remark", CAUSE_HEURISTIC},
    {"CMS Concurrent Mark", CAUSE_HEURISTIC},
    {"Allocation Rate", CAUSE_HEURISTIC},
    {"High Usage", CAUSE_HEURISTIC},
    {"Proactive", CAUSE_HEURISTIC},
    {"Warmup", CAUSE_HEURISTIC},
    {"Concurrent GC", CAUSE_HEURISTIC},
    {"G1 Periodic Collection", CAUSE_PERIODIC},
    {"Timer", CAUSE_PERIODIC},
    {"GCLocker Initiated GC", CAUSE_GC_LOCKER},
    {"Metadata GC Threshold", CAUSE_METADATA},
    {"Permanent Generation Full", CAUSE_METADATA},
    {"Metadata GC Clear Soft References", CAUSE_METADATA, .last_resort = true},
    {"Last ditch collection", CAUSE_METADATA, .last_resort = true},
    {"CodeCache GC ", CAUSE_CODE_CACHE},
    {"System", CAUSE_EXPLICIT},
    {"Heap Dump", CAUSE_DIAGNOSTIC},
    {"Heap Inspection", CAUSE_DIAGNOSTIC},
    {"Diagnostic Command", CAUSE_DIAGNOSTIC},
    {"JvmtiEnv", CAUSE_DIAGNOSTIC},
    {"WhiteBox", CAUSE_DIAGNOSTIC},
};

const struct printed_cause *find_cause(const char *text, size_t *hint)
{
    static const struct printed_cause none = {"", CAUSE_UNKNOWN}, other = {"", CAUSE_OTHER};
    if (!text)
        return &none;
    for (size_t tried = 0, row = *hint; tried < COUNT_OF(printed_causes); tried++) {
        const char *prefix = printed_causes[row].prefix;
        if (*text == *prefix && has_prefix(text, prefix))
            return &printed_causes[*hint = row];
        row = row + 1 < COUNT_OF(printed_causes) ? row + 1 : 0;
    }
    return &other;
}

const char *cause_name(enum cause cause)
{
    static const char *const names[] = {
        [CAUSE_UNKNOWN] = NULL,          [CAUSE_ALLOCATION] = "allocation",
        [CAUSE_HUMONGOUS] = "humongous", [CAUSE_HEURISTIC] = "heuristic",
        [CAUSE_PERIODIC] = "periodic",   [CAUSE_GC_LOCKER] = "gc-locker",
        [CAUSE_METADATA] = "metadata",   [CAUSE_CODE_CACHE] = "code-cache",
        [CAUSE_EXPLICIT] = "explicit",   [CAUSE_DIAGNOSTIC] = "diagnostic",
        [CAUSE_OTHER] = "other",
    };
    return (size_t)cause < COUNT_OF(names) ? names[cause] : NULL;
}
