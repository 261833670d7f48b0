/* The middle of a few values that are all at hand. distribution.h is for a run's worth. */
#ifndef ANALYZE_STATS_MEDIAN_H
#define ANALYZE_STATS_MEDIAN_H

#include <stddef.h>

/* The smallest first. */
void sort_doubles(double *values, size_t count);
/* Sorts the values, of which there must be at least one. */
double median_of(double *values, size_t count);

#endif
