#include "analyze/classes/growth.h"

#include "base/common.h"

#include <gclog/analyze.h>

#include <stdlib.h>

/* A type grows if it gains this share of the heap, and rises over this share of the pairs. */
#define MATERIAL_SHARE 0.001
#define STEADY_SHARE 0.75

enum {
    MAX_PAIRS = MAX_HISTOGRAMS * (MAX_HISTOGRAMS - 1) / 2
};

struct pair {
    double slope;
    double distance;
};

struct readings {
    double at[MAX_HISTOGRAMS];
    double bytes[MAX_HISTOGRAMS];
    size_t count;
    double range;
};

static void gather(struct readings *readings, const struct census *census, size_t count,
                   size_t type)
{
    double lowest = INFINITY, highest = 0;
    readings->count = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bytes = census_count(census, i, type).bytes;
        if (!gclog_known(bytes))
            continue;
        readings->at[readings->count] = census_position(census, i);
        readings->bytes[readings->count++] = (double)bytes;
        lowest = fmin(lowest, (double)bytes);
        highest = fmax(highest, (double)bytes);
    }
    readings->range = highest - lowest;
}

static int by_slope(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    return (a->slope > b->slope) - (a->slope < b->slope);
}

/*
 * The median slope over all pairs of readings, each weighted by the time between the two. One odd
 * histogram cannot move it, nor can the dozens that a dying JVM writes within a second.
 */
static double median_slope(const struct readings *readings, double *rising_share)
{
    struct pair pairs[MAX_PAIRS];
    size_t count = 0;
    double total = 0, rising = 0;
    for (size_t i = 0; i < readings->count; i++) {
        for (size_t j = i + 1; j < readings->count; j++) {
            double distance = readings->at[j] - readings->at[i];
            double rise = readings->bytes[j] - readings->bytes[i];
            if (distance <= 0)
                continue;
            pairs[count++] = (struct pair){rise / distance, distance};
            total += distance;
            rising += rise > 0 ? distance : 0;
        }
    }
    *rising_share = ratio(rising, total);
    qsort(pairs, count, sizeof *pairs, by_slope);
    double below = 0;
    for (size_t i = 0; i < count; i++) {
        below += pairs[i].distance;
        if (below >= total / 2)
            return pairs[i].slope;
    }
    return NAN;
}

static double material_bytes(const struct census *census, size_t count)
{
    return MATERIAL_SHARE * census->histograms[count - 1].total_bytes;
}

/* Leaves the slope unknown if the type never moves by `least_range` bytes: most do not. */
static struct growth measure(const struct census *census, size_t count, size_t type,
                             double least_range)
{
    struct growth growth = {.type = type,
                            .name = census->types[type].name,
                            .first = census_count(census, 0, type),
                            .last = census_count(census, count - 1, type),
                            .slope = NAN,
                            .bytes = NAN};
    struct readings readings;
    gather(&readings, census, count, type);
    if (readings.count < 2 || readings.range < least_range)
        return growth;
    double rising_share;
    growth.slope = median_slope(&readings, &rising_share);
    growth.bytes = growth.slope * (readings.at[readings.count - 1] - readings.at[0]);
    growth.growing = !census->cumulative && rising_share >= STEADY_SHARE &&
                     fmin(growth.bytes, readings.range) >= material_bytes(census, count) &&
                     growth.bytes > 0;
    return growth;
}

static int by_rank(const void *left, const void *right)
{
    const struct growth *a = left, *b = right;
    if (a->growing != b->growing)
        return a->growing ? -1 : 1;
    if (a->growing && a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    if (a->last.bytes != b->last.bytes)
        return a->last.bytes > b->last.bytes ? -1 : 1;
    return (a->type > b->type) - (a->type < b->type);
}

struct growth *rank_types(const struct census *census, size_t count)
{
    struct growth *ranking = calloc(census->type_count + 1, sizeof *ranking);
    if (!ranking)
        return NULL;
    for (size_t type = 0; type < census->type_count; type++)
        ranking[type] = measure(census, count, type, material_bytes(census, count));
    qsort(ranking, census->type_count, sizeof *ranking, by_rank);
    for (size_t i = 0; i < census->type_count && i < GCLOG_MOST_TYPES; i++)
        ranking[i] = measure(census, count, ranking[i].type, 0);
    return ranking;
}
