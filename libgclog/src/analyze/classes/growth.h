/* Which types grow from histogram to histogram, and how fast. */
#ifndef ANALYZE_CLASSES_GROWTH_H
#define ANALYZE_CLASSES_GROWTH_H

#include "analyze/classes/census.h"

struct growth {
    size_t type;
    const char *name;
    struct count first, last;
    double slope; /* Bytes for each unit of census_position(). NAN without two readings. */
    double bytes; /* The slope, over all the histograms compared. */
    bool growing; /* Steadily, and by enough to matter. */
    /* These three are the summary's to fill in. */
    double bytes_per_s;
    double percent_of_growth;
    double percent_of_heap;
};

/*
 * Every type, over the census's first `count` histograms: those that grow, fastest first, then the
 * others, largest first. Only the first GCLOG_MOST_TYPES are sure to have a slope. The caller frees
 * the array, which ends in a zeroed entry, and is NULL without memory.
 */
struct growth *rank_types(const struct census *census, size_t count);

#endif
