/* What the analysis concludes about the flow of memory through the heap. */
#ifndef ANALYZE_HEAP_HEAP_SUMMARY_H
#define ANALYZE_HEAP_HEAP_SUMMARY_H

#include "analyze/stats/tally.h"
#include "analyze/stats/time_series.h"

struct heap_summary {
    int64_t max_bytes;
    int64_t committed_bytes; /* The most, as is the next. */
    int64_t old_committed_bytes;
    int64_t peak_bytes;
    int64_t after_bytes; /* The last collection. */
    /* What collection of the old generation last left in it, or in the heap if that is one space.
     */
    int64_t old_live_bytes;
    struct moment old_collected;
    int64_t most_old_live_bytes;
    int64_t old_limit_bytes;
    int64_t old_used_bytes; /* After the last collection of any kind, where it has its own size. */
    int64_t
        most_live_bytes; /* The same for the whole heap; without such a collection, after any. */
    struct series_steps least_after_bytes;
};

struct rate_summary {
    int64_t count; /* Of the collections that it is measured on. */
    double bytes;
    double bytes_per_s;
    bool estimated;
    struct series_steps series;
};

struct age_summary {
    double mean_bytes;
    double survival_percent;
};

struct promotion_summary {
    struct rate_summary rate;
    double percent_of_allocation;
    int64_t unmeasured_count;
    double unmeasured_bytes_estimate;
    int64_t old_growth_bytes;
    int64_t largest_bytes; /* 0 if nothing was promoted. */
    struct moment largest;
    double survivor_overflow_percent;
    int64_t max_tenuring_threshold;
    int64_t threshold_counts[GCLOG_MAX_AGE + 1];
    struct age_summary ages[GCLOG_MAX_AGE]; /* In depth only. The first is age 1. */
    size_t age_count;
};

enum {
    MOST_REGION_SIZES = 10
};

/* A larger region, and the share of the humongous objects that it would make ordinary. */
struct region_cure {
    int64_t region_bytes;
    double ordinary_percent;
};

struct humongous_sizes {
    int64_t count; /* 0 if the log gives none. */
    bool examined; /* They are of the objects that pauses examined, not of requests. */
    double min_bytes;
    double median_bytes;
    double max_bytes;
    struct region_cure cures[MOST_REGION_SIZES];
    size_t cure_count;
};

struct humongous_summary {
    int64_t retained_bytes;
    int64_t peak_bytes;
    int64_t peak_retained_bytes;
    struct moment peak_retained;
    double retained_percent_of_heap;
    double peak_percent_of_heap;
    double growth_bytes_per_s;
    bool growing;
    double fills_heap_in_s;
    double allocated_bytes;
    double reclaimed_bytes;
    double percent_of_allocation;
    struct tally pauses; /* That they caused. */
    struct humongous_sizes sizes;
    struct series_steps least_retained_bytes;
    struct series_steps most_bytes; /* In depth only. */
};

#endif
