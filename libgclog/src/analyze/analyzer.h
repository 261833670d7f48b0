/*
 * An analyzer follows one topic. All of them observe the same single pass over a run, in memory
 * that does not grow with it, and none needs to know where the run will end.
 */
#ifndef ANALYZE_ANALYZER_H
#define ANALYZE_ANALYZER_H

#include "analyze/time_range.h"
#include "jvm/traits.h"

#include <gclog/store.h>

struct summary;

/* What is being analyzed. It outlives the analyzers. */
struct analysis_setup {
    const gclog_run *run;
    struct collector_traits traits;
    struct time_range range;
    int64_t from_ns;  /* Where the part that is looked at begins; unknown without a clock. */
    bool skips_start; /* That was given as an uptime, as it is to leave out a warm-up. */
    /* Limits that the user gave, or GCLOG_UNKNOWN. */
    int64_t max_heap_bytes;
    int64_t max_metaspace_bytes;
    size_t series_points;      /* How many points a series over time has. */
    bool in_depth;             /* The topic's own command or the HTML page asks. */
    const double *percentiles; /* Of pauses, beyond the usual ones. */
    size_t percentile_count;
};

/* Whether the part that is looked at begins with an empty heap. */
static inline bool begins_at_launch(const struct analysis_setup *setup)
{
    return setup->run->jvm.starts_at_launch && setup->from_ns <= setup->run->first_ns;
}

/* Which events an analyzer observes, where only a part of the run is looked at. */
enum coverage {
    STARTING_EVENTS, /* Those that start in that part. */
    TOUCHING_EVENTS, /* Also a pause, stall or safepoint that reaches into it. */
    WHOLE_LOG
};

struct analyzer {
    unsigned wanted;          /* GCLOG_WANT bits. */
    unsigned wanted_in_depth; /* Further bits. */
    enum coverage coverage;
    size_t state_size; /* The state starts zeroed. */
    /* Optional. False without memory. */
    bool (*start)(void *state, const struct analysis_setup *setup);
    /* `collection` is NULL unless the event is a step of one, which every pause is. */
    void (*observe)(void *state, const gclog_event *event, const struct collection *collection);
    /* Optional. The same, for the events before the part that is looked at. */
    void (*recall)(void *state, const gclog_event *event, const struct collection *collection);
    /*
     * Fills in its part, and may read those of the analyzers before it. It can be asked at any
     * time, and that changes no later answer. False without memory.
     */
    bool (*summarize)(void *state, struct summary *summary);
    /* Optional. Also follows a start that failed. */
    void (*release)(void *state);
};

extern const struct analyzer memory_analyzer, classes_analyzer, pause_analyzer, phase_analyzer,
    wait_analyzer, occupancy_analyzer, rate_analyzer, age_analyzer, humongous_analyzer,
    symptom_analyzer, why_analyzer, timeline_analyzer, findings_analyzer, health_analyzer;

#endif
