/*
 * The analysis of a run that is still going on. It takes events as the parser raises them, and
 * starts again from the first if the log's early lines tell something new of the JVM.
 */
#ifndef WATCH_RUNS_LIVE_ANALYSIS_H
#define WATCH_RUNS_LIVE_ANALYSIS_H

#include "analyze/analysis.h"
#include "analyze/urgency.h"
#include "base/json_values.h"
#include "parse/stretch.h"
#include "store/rows/titles.h"
#include "watch/runs/event_queue.h"

/* Starts zeroed, but for `options`. It must not move. */
struct live_analysis {
    gclog_analysis_options options;
    gclog_run run;
    int64_t zero_ns; /* What the parser's clock reads where the run's reads zero. */
    struct analysis *analysis;
    struct titles *titles; /* They make the events' names last. */
    struct event_queue first_events;
    bool is_settled; /* There have been too many events to keep. */

    /* The last description. */
    bool is_described;
    unsigned described_topics;
    json_t *json;
    struct urgency urgency;
    struct health health;
};

/* These are false without memory. */

/* Takes in what all the run's lines so far tell. It comes before the first event. */
bool live_analysis_update(struct live_analysis *live, const struct stretch *whole);
/* Frees `packed`, or keeps it. */
bool live_analysis_feed(struct live_analysis *live, struct packed_event *packed);
/* Brings the description up to date, with those of the options' topics in depth. */
bool live_analysis_describe(struct live_analysis *live, const struct service_history *history,
                            unsigned topics);
/* Leaves only `run`. */
void live_analysis_close(struct live_analysis *live);

#endif
