/* The work done over a run of any length, at even steps of time and in fixed memory. */
#ifndef ANALYZE_MEMORY_WORK_CURVE_H
#define ANALYZE_MEMORY_WORK_CURVE_H

#include <stddef.h>

enum {
    WORK_CURVE_CAPACITY = 4096
};

/* Starts as all zeros. When it is full, the step doubles. */
struct work_curve {
    double first_at;
    double step;
    double last_at; /* The latest time that is known, which lies within the next step. */
    double last_work;
    size_t count;
    double work[WORK_CURVE_CAPACITY];
};

/* The work since the last call is taken to have been done evenly. */
void work_curve_add(struct work_curve *curve, double at, double work);
/* What was done in the `length` up to `at`. NAN if that begins before the curve does. */
double work_within(const struct work_curve *curve, double length, double at);

#endif
