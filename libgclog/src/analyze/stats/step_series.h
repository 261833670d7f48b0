/* A figure over time: the scope cut into equal steps, with one value for each. */
#ifndef ANALYZE_STATS_STEP_SERIES_H
#define ANALYZE_STATS_STEP_SERIES_H

#include "analyze/json.h"

struct step {
    double amount;
    double weight; /* 0 while nothing has fallen into the step. */
};

struct step_series {
    int64_t from_ns;
    double steps_per_ns;
    size_t count; /* 0 for a run without a clock, or for a series that is zeroed and unused. */
    struct step *steps;
};

double series_step_ns(const struct scope *scope); /* NAN without a clock. */

bool step_series_init(struct step_series *series,
                      const struct scope *scope); /* False without memory. */
void step_series_free(struct step_series *series);

/* Use one of these on a series. All ignore an unknown time. */
void step_series_keep_most(struct step_series *series, int64_t clock_ns, int64_t value);
void step_series_keep_least(struct step_series *series, int64_t clock_ns, int64_t value);
/* Shares `amount` among the steps that the interval touches; values are then amounts a second. */
void step_series_spread(struct step_series *series, int64_t from_ns, int64_t to_ns, int64_t amount);

/* An array of the values over `divisor`, whole if that is 1, with null for an empty step. */
json_t *json_step_series(const struct step_series *series, int64_t divisor);

#endif
