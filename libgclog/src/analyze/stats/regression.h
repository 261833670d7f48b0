/* Bayesian linear regression with a few terms, on points whose errors may be correlated. */
#ifndef ANALYZE_STATS_REGRESSION_H
#define ANALYZE_STATS_REGRESSION_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_TERMS = 3
};

struct regression_point {
    double terms[MOST_TERMS];
    double value;
    double correlation; /* Of its error with the error of the point before it. Under 1. */
};

/* What is believed before the points are seen. */
struct regression_prior {
    double error;        /* The size of an error, */
    double error_weight; /* held as firmly as if this many points had shown it. Over 1. */
    double width;        /* Each coefficient lies anywhere in a range this wide. */
};

struct regression {
    double coefficients[MOST_TERMS];
    double last_deviation; /* The standard deviation of the last coefficient. */
    double last_residual;  /* Of the last point. */
    double log_evidence;   /* Comparable between fits to the same values under the same prior. */
};

/* What a regression needs of its points: the sums of products of the terms and, last, the values.
 */
struct regression_sums {
    double products[MOST_TERMS + 1][MOST_TERMS + 1]; /* On and above the diagonal. */
    double log_scale;
    size_t count;
    struct regression_point last;
};

/* For at least one point, and up to 100. */
struct regression_sums regression_sums_of(const struct regression_point *points, size_t count);
/* Fits the first `terms` terms. False if the points are too few, or cannot tell them apart. */
bool regress(struct regression *fit, const struct regression_sums *sums, size_t terms,
             const struct regression_prior *prior);

#endif
