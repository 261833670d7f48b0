/*
 * A subject is one topic of a report. An analysis replays each run once, and every subject that
 * the report needs observes the same events, in memory that does not grow with the run.
 */
#ifndef ANALYZE_SUBJECT_H
#define ANALYZE_SUBJECT_H

#include <gclog/store.h>

#include <jansson.h>

/* What is being analyzed. It outlives the subjects. */
struct scope {
    const gclog_run *run;
    /* The part of the run that is looked at, on the replay's clock; unknown if it has none. */
    int64_t from_ns;
    int64_t to_ns;
    /* How much of that part the log shows, gaps left out. Set once the replay has ended. */
    int64_t covered_ns;
    /* Limits that the user gave, or GCLOG_UNKNOWN. */
    int64_t max_heap_bytes;
    int64_t max_metaspace_bytes;
    size_t series_points; /* About how many points a series over time should have. */
    bool in_depth;        /* The subject's own command or the HTML page asks, not the summary. */
    const double *percentiles; /* Of pauses, beyond the usual ones. */
    size_t percentile_count;
};

/* Whether the scope begins with an empty heap. */
static inline bool begins_at_launch(const struct scope *scope)
{
    return scope->run->jvm.starts_at_launch && scope->from_ns <= scope->run->first_ns;
}

struct subject {
    unsigned wanted;          /* GCLOG_WANT bits. Events of other types may arrive too. */
    unsigned wanted_in_depth; /* Further bits, for a scope that is in depth. */
    void *(*create)(const struct scope *scope); /* NULL without memory. */
    void (*observe)(void *state, const gclog_event *event);
    /* Adds its keys to the run's object, which has those of earlier subjects. False: no memory. */
    bool (*describe)(void *state, json_t *run);
    void (*destroy)(void *state);
};

#endif
