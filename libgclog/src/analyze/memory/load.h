/* How much work the application did when, and how long it will take to do more. */
#ifndef ANALYZE_MEMORY_LOAD_H
#define ANALYZE_MEMORY_LOAD_H

#include "analyze/memory/series.h"

/* The work done by then, in a history with some readings. Outside it, the mean load is assumed. */
double work_by(struct span history, double at);

/* The load to come. */
struct load {
    struct span history;
    double rate;   /* The mean work in a unit of time. 0 if none was done. */
    double growth; /* Of the rate, in a unit of time. */
    /* Of the cycle that the load repeats best, and of the shortest, such as a week and a day. */
    double period; /* 0 if it has none. */
    double shortest_period;
    /* Standard deviations, as shares of the rate. */
    double drift;   /* Of the rate itself. */
    double scatter; /* Of the mean load over one unit of time. */
};

struct load load_of(struct span history);
/* How long after the end of the history that much more work will have been done. */
double time_for_work(const struct load *load, double work);
/* The standard deviation of the mean load over that time, as a share of it. */
double load_doubt(const struct load *load, double time);

#endif
