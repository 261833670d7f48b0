/* What is wrong with a run, with the evidence and what to try. docs/findings.md lists them. */
#ifndef ANALYZE_FINDINGS_FINDINGS_H
#define ANALYZE_FINDINGS_FINDINGS_H

#include "analyze/moment.h"
#include "analyze/prose.h"

/* The kinds of event that findings rest on. */
enum symptom {
    SYMPTOM_PRESSURE_FULL,
    SYMPTOM_UNEXPLAINED_FULL,
    SYMPTOM_METADATA_FULL,
    SYMPTOM_PERMANENT_FULL,
    SYMPTOM_CODE_CACHE,
    SYMPTOM_PERIODIC,
    SYMPTOM_EXPLICIT,
    SYMPTOM_DIAGNOSTIC,
    SYMPTOM_DEGENERATED,
    SYMPTOM_EVACUATION_FAILED,
    SYMPTOM_PROMOTION_FAILED,
    SYMPTOM_CONCURRENT_MODE_FAILED,
    SYMPTOM_LONG_PAUSE,
    SYMPTOM_CPU_STARVED,
    SYMPTOM_KERNEL_BOUND,
    SYMPTOM_GC_LOCKER,
    SYMPTOM_OTHER_OOM,
    SYMPTOM_MESSAGES_DROPPED,
    SYMPTOM_GAP,
    SYMPTOM_COUNT
};

enum severity {
    NO_FINDING,
    INFO,
    WARNING,
    CRITICAL
};

struct finding {
    const char *id;
    enum severity severity;
    struct prose title; /* A line, with no full stop. The other two are sentences. */
    struct prose evidence;
    struct prose advice;
    struct moment where;
};

#endif
