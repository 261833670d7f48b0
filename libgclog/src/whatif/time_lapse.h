/*
 * A long stretch of a workload, played in a fraction of its time. Objects are made at their real
 * rates and have their real lives, so each collection is like a real one and stands for several.
 * Only the slow changes, of the load and of the live set, pass more quickly.
 */
#ifndef WHATIF_TIME_LAPSE_H
#define WHATIF_TIME_LAPSE_H

#include "whatif/fit/fit.h"

/* Times are those of the survey. A speed of 1 changes nothing. */
struct time_lapse {
    double from_s;
    int64_t speed;
};

double lapsed_time(struct time_lapse lapse, double real_s);
double real_time(struct time_lapse lapse, double lapsed_s);
void lapse_model(struct program_model *model, struct time_lapse lapse);

/* Follows a replay, to find when it has shown enough. */
struct lapse_finder {
    double settled_s;
    double end_s;
    double shortest_s; /* A time-lapse must hold several of the calls of System.gc(). */
    double window_from_s;
    int64_t work, window_work, window_old_count;
};

struct lapse_finder lapse_finder_for(const gclog_fit *fit, const gclog_workload *workload,
                                     double end_s);
/* Given each pause. The result has a speed of 1 until it pays to start anew with a time-lapse. */
struct time_lapse lapse_finder_add(struct lapse_finder *finder, double now_s, int64_t work,
                                   bool collects_old);

#endif
