/*
 * One JVM may write several logs. The events of one without collections, such as a log of
 * safepoints, are merged by time into those of the GC log. Of two GC logs, one is shown.
 */
#ifndef WATCH_RUNS_ONE_JVM_H
#define WATCH_RUNS_ONE_JVM_H

#include "watch/runs/run_roster.h"

bool lacks_collections(const struct watched_run *run);
/* Whether another run stands for this one in a report. */
bool is_part_of_another(const struct watched_run *run);

/* What the logs that are not yet read to their end may still bring. */
struct pending_logs {
    bool side_events;
    bool collections;
};

/*
 * Has the analyses take the events that wait, as far as no other log may yet bring earlier ones,
 * and sets each log's `is_full`. With `pending` NULL, no log is waited for. False without memory.
 */
bool analyze_waiting(struct run_roster *roster, const struct pending_logs *pending);

void find_twins(struct run_roster *roster);

#endif
