/*
 * All that an analysis concludes about a run. Findings, the ranking of runs, `check` and `whatif`
 * read it, and serialize/ writes it as JSON. A double is NAN, and an integer GCLOG_UNKNOWN, where
 * the log does not tell. What it points to lasts until the analysis is next used.
 */
#ifndef ANALYZE_SUMMARY_H
#define ANALYZE_SUMMARY_H

#include "analyze/classes/class_summary.h"
#include "analyze/findings/findings.h"
#include "analyze/health.h"
#include "analyze/heap/heap_summary.h"
#include "analyze/memory/memory_summary.h"
#include "analyze/pauses/pause_summary.h"
#include "analyze/timeline/timeline.h"
#include "analyze/why/why_summary.h"
#include "store/read/services.h"

struct summary {
    const gclog_run *run;
    const struct collector_traits *traits;
    struct service_history history;
    unsigned in_depth; /* GCLOG_TOPIC bits. */
    /* The part of the run that is described, and how much of that the log shows. */
    int64_t from_ns;
    int64_t to_ns;
    struct moment start; /* These two are the same times, for their dates. */
    struct moment end;
    int64_t covered_ns;
    int64_t gap_count;
    double series_step_ns;

    struct memory_summary memory;
    struct class_summary classes;
    struct pause_summary pauses;
    struct wait_summary waits;
    struct heap_summary heap;
    struct rate_summary allocation;
    struct promotion_summary promotion;
    struct humongous_summary humongous;
    struct tally symptoms[SYMPTOM_COUNT];
    struct tally owned_pauses[SYMPTOM_COUNT]; /* Each pause under its one owner: see symptoms.h. */
    struct tally
        request_timer; /* Collections that came a whole number of minutes after the last. */
    int64_t request_period_ns;
    struct why_summary why;
    struct timeline timeline;
    const struct finding *findings; /* The worst first. */
    size_t finding_count;
    enum severity severity;
    struct health health;
};

static inline double covered_s(const struct summary *summary)
{
    return seconds_of(summary->covered_ns);
}

#endif
