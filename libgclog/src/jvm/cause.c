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

    /* OpenJ9's, with the reasons that it gives for a global collection in place of a scavenge. */
    {"allocation failure", CAUSE_ALLOCATION},
    {"allocation taxation", CAUSE_ALLOCATION},
    {"out of memory", CAUSE_ALLOCATION},
    {"insufficient remaining tenure", CAUSE_ALLOCATION},
    {"failed tenure threshold", CAUSE_ALLOCATION},
    {"previous scavenge aborted", CAUSE_ALLOCATION},
    {"Previous scavenge failed", CAUSE_ALLOCATION},
    {"concurrent mark exhausted", CAUSE_HEURISTIC},
    {"maximum number of scavenges", CAUSE_HEURISTIC},
    {"met projected tenure", CAUSE_HEURISTIC},
    {"prevent tenure expand", CAUSE_HEURISTIC},
    {"RSO and heap walk", CAUSE_HEURISTIC},
    {"time triggered", CAUSE_HEURISTIC},
    {"work triggered", CAUSE_HEURISTIC},
    {"vm idle", CAUSE_PERIODIC},
    {"Active JNI critical", CAUSE_GC_LOCKER},
    {"explicit", CAUSE_EXPLICIT},
    {"system GC", CAUSE_EXPLICIT},
    {"rasdump", CAUSE_DIAGNOSTIC},
    {"prepare for checkpoint", CAUSE_DIAGNOSTIC},
    {"complete concurrent cycle", CAUSE_DIAGNOSTIC},
    {"VM shut down", CAUSE_DIAGNOSTIC},

    /* A native image's. */
    {"Collect on allocation", CAUSE_ALLOCATION},
    {"CollectOnAllocation", CAUSE_ALLOCATION},
    {"Hint", CAUSE_HEURISTIC},
    {"java.lang.System.gc", CAUSE_EXPLICIT},
    {"JVMTI ForceGarbageCollection", CAUSE_DIAGNOSTIC},
    {"JFR old object", CAUSE_DIAGNOSTIC},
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
