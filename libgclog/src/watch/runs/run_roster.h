/* The runs of a watch: which of them go on, which have taken the place of others, and for how long
 * the past is kept. */
#ifndef WATCH_RUNS_RUN_ROSTER_H
#define WATCH_RUNS_RUN_ROSTER_H

#include "watch/runs/watched_run.h"

#include <gclog/watch.h>

/* Starts zeroed, but for `options`. */
struct run_roster {
    const gclog_watch_options *options;
    struct watched_run *runs; /* A list. */
    size_t log_count;         /* Among which the points of a timeline are shared. */
    int64_t last_id;
    bool has_changed;       /* The watch clears this. */
    bool needs_review;      /* A run has had lines or events. */
    bool needs_new_history; /* A run has begun or ended. */
    gclog_input_totals totals;
};

#define EACH_RUN(run, roster)                                                                      \
    for (struct watched_run * (run) = (roster)->runs; (run); (run) = (run)->next)

void roster_free(struct run_roster *roster);
/* NULL without memory. */
struct watched_run *roster_add(struct run_roster *roster, struct log_progress *log,
                               const char *log_name);
/* Gives a run its id, if it has none. One that joins another never needs any. */
void roster_number(struct run_roster *roster, struct watched_run *run);
/* Forgets all runs of a log. */
void roster_drop_log(struct run_roster *roster, const struct log_progress *log);
/* Brings histories and standings up to date, and frees what is long past. False without memory. */
bool roster_review(struct run_roster *roster, int64_t now_ms);

/* The bits of a run's `standing`. With neither of the last two, it is in no report. */
enum {
    RUN_HAS_ENDED = 1 << 0,
    RUN_IS_CURRENT = 1 << 1,
    RUN_IS_PAST = 1 << 2
};

int64_t epoch_ms_now(void);

#endif
