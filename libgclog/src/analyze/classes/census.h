/* The class histograms of one kind, thinned to a few that are spread evenly over time. */
#ifndef ANALYZE_CLASSES_CENSUS_H
#define ANALYZE_CLASSES_CENSUS_H

#include "analyze/moment.h"
#include "base/string_set.h"

enum {
    MAX_HISTOGRAMS = 32
};

struct count {
    int64_t bytes;
    int64_t instances;
};

struct type {
    const char *name; /* As a replay gives it, so that its address tells it from others. */
    size_t successor; /* The type on the next row last time, and most likely next time. */
};

struct histogram {
    struct moment moment;
    int64_t number; /* Among all that were seen, from 0. */
    double total_bytes;
    int64_t smallest_bytes; /* Of its last row. */
    struct count *counts;   /* By type. Types that turned up later are past the end. */
    size_t type_count;
    size_t capacity;
};

/* Starts zeroed. */
struct census {
    struct string_set names; /* A type has the number of its name. */
    struct type *types;
    size_t type_count;
    size_t type_capacity;
    size_t latest_type;
    struct histogram histograms[MAX_HISTOGRAMS];
    size_t count;
    int64_t seen;
    bool lacks_clock;
    bool cumulative; /* It counts all that was ever created, which can only rise. */
};

/* False without memory. */
bool census_add(struct census *census, const gclog_event *row);
void census_clear(struct census *census);

/* Seconds, or where some histogram has no time, its number. */
double census_position(const struct census *census, size_t histogram);
/* The histogram with the most bytes; the last of equals. The census has one. */
size_t census_peak(const struct census *census);
/* Unknown if the type is not listed, and the histogram was cut short. */
struct count census_count(const struct census *census, size_t histogram, size_t type);

#endif
