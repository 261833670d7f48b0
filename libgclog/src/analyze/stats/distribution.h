/*
 * A collection of whole numbers with exact percentiles. Equal values share one entry, so memory
 * follows the number of distinct values, which the resolution of a log bounds, not their count.
 */
#ifndef ANALYZE_STATS_DISTRIBUTION_H
#define ANALYZE_STATS_DISTRIBUTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct frequency {
    int64_t value;
    int64_t count;
};

/* Starts zeroed. Call distribution_settle() before reading it. */
struct distribution {
    struct frequency *entries; /* By rising value. */
    size_t entry_count;
    int64_t count;
    double sum;
    int64_t *pending; /* Added, but not yet sorted in. */
    size_t pending_count;
    size_t pending_capacity;
    bool failed;
};

/* `value` must not be negative. */
void distribution_add(struct distribution *distribution, int64_t value);
/* Sorts in what was added. False if memory ran out, now or earlier. */
bool distribution_settle(struct distribution *distribution);
/* Adds all that is in `other`, which is settled. */
bool distribution_include(struct distribution *distribution, const struct distribution *other);
void distribution_free(struct distribution *distribution);

/* Interpolates between neighbouring ranks, as SQL's percentile() does. NAN if it is empty. */
double distribution_percentile(const struct distribution *distribution, double percent);
int64_t distribution_count_up_to(const struct distribution *distribution, int64_t value);

#endif
