/* Bytes over time, as straight lines between points. Starts as all zeros. */
#ifndef WHATIF_FIT_CURVE_H
#define WHATIF_FIT_CURVE_H

#include <stddef.h>

enum {
    CURVE_CAPACITY = 1024
};

struct curve_point {
    double at;
    double bytes;
};

struct curve {
    size_t count;
    struct curve_point points[CURVE_CAPACITY];
};

double line_between(struct curve_point from, struct curve_point to, double at);

/* A point that is no later than the last, or finds no room, replaces the last one's bytes. */
void curve_add(struct curve *curve, double at, double bytes);
/* Level before the first point and after the last; 0 without any. */
double curve_at(const struct curve *curve, double at);
double curve_peak(const struct curve *curve);
/* Over the time from its first point to its last. */
double curve_mean(const struct curve *curve);
void curve_shift(struct curve *curve, double seconds);
/* Lowers each point to the least of those that follow: what is never given back. */
void curve_keep_lasting(struct curve *curve);
/* Keeps as few points as stay within `tolerance` of the curve, and at most `most`. */
void curve_simplify(struct curve *curve, double tolerance, size_t most);

static inline struct curve_point curve_last(const struct curve *curve)
{
    return curve->count ? curve->points[curve->count - 1] : (struct curve_point){0};
}

/* When the line between two points, which rises past `bytes`, gets there. */
static inline double time_of_reaching(struct curve_point from, struct curve_point to, double bytes)
{
    return from.at + (to.at - from.at) * (bytes - from.bytes) / (to.bytes - from.bytes);
}

/* Of the line that ends at that point. */
static inline double slope_up_to(const struct curve_point *point)
{
    return (point->bytes - point[-1].bytes) / (point->at - point[-1].at);
}

#endif
