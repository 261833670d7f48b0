/* The analysis of one run: it is fed events, and gives its summary at any moment. */
#ifndef ANALYZE_ANALYSIS_H
#define ANALYZE_ANALYSIS_H

#include "analyze/summary.h"
#include "analyze/time_range.h"

#include <gclog/analyze.h>

struct analysis;

/* When the run's log begins. One of JDK 8 has no stamp until its first collection. */
int64_t start_of_run(const gclog_run *run);

/*
 * `run` and the options' percentiles must outlive it. The run's `last_ns` and `has_pauses` may
 * advance as its log grows. The options' own choice of run and times is the caller's to apply.
 * NULL without memory.
 */
struct analysis *analysis_new(const gclog_run *run, struct time_range range,
                              const gclog_analysis_options *options);
void analysis_free(struct analysis *analysis); /* Accepts NULL. */

/* What the other runs tell of this one. Without it, nothing is known of restarts. */
void analysis_set_history(struct analysis *analysis, const struct service_history *history);
/* The GCLOG_WANT bits of the events that it needs. */
unsigned analysis_wants(const struct analysis *analysis);
/* Takes the run's events as a replay gives them: in order, and with names that last. */
void analysis_feed(struct analysis *analysis, const gclog_event *event);
/* NULL without memory. */
const struct summary *analysis_summary(struct analysis *analysis);

#endif
