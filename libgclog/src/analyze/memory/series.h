/* Readings of occupancy over a run of any length, in fixed memory. */
#ifndef ANALYZE_MEMORY_SERIES_H
#define ANALYZE_MEMORY_SERIES_H

#include "analyze/moment.h"

/* What was in use after a collection. Garbage only ever adds to it: it bounds the live set. */
struct reading {
    double at; /* Seconds; in a log with no clock, the bytes allocated so far. Never decreases. */
    double bytes;
    double allocated_bytes; /* So far. This is the measure of the application's work. */
    double collecting_s;    /* So far: the time that collections have cost the application. */
    struct moment moment;
    bool tested; /* It followed a collection of the old generation. */
};

enum {
    SERIES_CAPACITY = 1024,
    CELLS_IN_LENGTH = 192 /* A thinned series keeps a reading in each of so many equal parts. */
};

/* When it is full, neighbours give way to the lowest among them, the oldest most coarsely. */
struct series {
    size_t count;
    struct reading readings[SERIES_CAPACITY];
};

/* Consecutive readings. */
struct span {
    const struct reading *readings;
    size_t count;
};

void series_add(struct series *series, const struct reading *reading);

static inline struct span span_of(const struct series *series)
{
    return (struct span){series->readings, series->count};
}

static inline const struct reading *span_last(struct span span)
{
    return &span.readings[span.count - 1];
}

static inline double span_length(struct span span)
{
    return span.count ? span_last(span)->at - span.readings[0].at : 0;
}

static inline double span_work(struct span span)
{
    return span.count ? span_last(span)->allocated_bytes - span.readings[0].allocated_bytes : 0;
}

/* Removes the readings at or before `at` from `rest`, and returns them. */
struct span span_take(struct span *rest, double at);
/* The readings from one place on the axis to another, both included. */
struct span span_between(struct span span, double from, double to);
/* The lowest reading; the latest of equals. `span` has some. */
const struct reading *lowest_of(struct span span);
/* The most bytes that any reading has, or 0. */
double highest_of(struct span span);
/* The lowest reading of the last sixteenth: the best figure for what is live now. */
const struct reading *latest_low(struct span span);
/* The most that the readings ever fell from a height that they had held for `held`. */
double largest_fall(struct span span, double held);

#endif
