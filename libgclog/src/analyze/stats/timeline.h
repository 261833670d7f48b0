/* A figure over time: the scope cut into equal steps, with one value for each. */
#ifndef ANALYZE_STATS_TIMELINE_H
#define ANALYZE_STATS_TIMELINE_H

#include "analyze/json.h"

struct step {
    double amount;
    double weight; /* 0 while nothing has fallen into the step. */
};

struct timeline {
    int64_t from_ns;
    double steps_per_ns;
    size_t count; /* 0 for a run without a clock, or for a timeline that is zeroed and unused. */
    struct step *steps;
};

double timeline_step_ns(const struct scope *scope); /* NAN without a clock. */

bool timeline_init(struct timeline *timeline,
                   const struct scope *scope); /* False without memory. */
void timeline_free(struct timeline *timeline);

/* Use one of these on a timeline. All ignore an unknown time. */
void timeline_keep_most(struct timeline *timeline, int64_t clock_ns, int64_t value);
void timeline_keep_least(struct timeline *timeline, int64_t clock_ns, int64_t value);
/* Shares `amount` among the steps that the interval touches; values are then amounts a second. */
void timeline_spread(struct timeline *timeline, int64_t from_ns, int64_t to_ns, int64_t amount);

/* An array of the values over `divisor`, whole if that is 1, with null for an empty step. */
json_t *json_timeline(const struct timeline *timeline, int64_t divisor);

#endif
