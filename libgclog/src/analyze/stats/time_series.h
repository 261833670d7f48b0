/*
 * A figure over time, for a run whose end is not known yet. It keeps each value while there is
 * room. After that, neighbours merge within cells that are much finer than the steps of a report.
 */
#ifndef ANALYZE_STATS_TIME_SERIES_H
#define ANALYZE_STATS_TIME_SERIES_H

#include "base/common.h"

enum {
    DEFAULT_SERIES_POINTS = 32
};

enum series_kind {
    SERIES_OF_MOST,
    SERIES_OF_LEAST,
    SERIES_OF_RATES /* Amounts a second. */
};

struct series_cell {
    double amount;
    double weight;   /* 0 while nothing has fallen into it. */
    int64_t from_ns; /* For the most or the least, both are the time of that value. */
    int64_t to_ns;
};

struct time_series {
    enum series_kind kind;
    int64_t from_ns;
    int width_bits; /* Times that differ only in so many low bits share a cell. */
    size_t used;
    size_t capacity; /* 0 for a run without a clock, or for a series that is zeroed and unused. */
    struct series_cell *cells;
    size_t step_count;
    struct series_cell *steps;
};

/* A series cut into equal steps. There are none if the run has no length. */
struct series_steps {
    const struct series_cell *steps;
    size_t count;
};

/* False without memory. */
bool time_series_init(struct time_series *series, enum series_kind kind, int64_t from_ns,
                      size_t step_count);
void time_series_free(struct time_series *series);

/* For a series of the most or the least. Both of these ignore an unknown time. */
void time_series_offer(struct time_series *series, int64_t clock_ns, int64_t value);
/* For one of rates: shares `amount` evenly over that time. */
void time_series_spread(struct time_series *series, int64_t from_ns, int64_t to_ns, int64_t amount);

/* The series up to `to_ns`. The steps last until it is next asked. */
struct series_steps time_series_steps(struct time_series *series, int64_t to_ns);

/* NAN for an empty step. */
static inline double step_value(const struct series_cell *step)
{
    return ratio(step->amount, step->weight);
}

#endif
