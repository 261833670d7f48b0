/*
 * The floor of an area: the readings that say something about its live set. A test is a
 * collection of the old generation, and a tooth is what piles up from one test to the next.
 */
#ifndef ANALYZE_MEMORY_FLOOR_H
#define ANALYZE_MEMORY_FLOOR_H

#include "analyze/memory/series.h"

/* Starts as all zeros. */
struct floor {
    struct series settled; /* Up to the latest test. */
    struct series tooth;   /* Every reading since. */
    int64_t reading_count;
    uint64_t size_bits; /* All sizes or'ed together, which shows how the log rounds them. */

    double garbage_per_work; /* What the latest test found, for each byte allocated. */
    double most_garbage_bytes;
    double highest_test_bytes;
    double most_released_bytes; /* From one test to any later one. Thinning may hide that. */

    /* A concurrent test frees memory bit by bit, so its result is the lowest reading after it. */
    bool testing;
    int readings_since_lowest; /* Counting the lowest itself; 0 before the first. */
    struct reading lowest;
};

void floor_add(struct floor *floor, const struct reading *reading);
/* Marking has ended: the readings that follow show what it found. */
void floor_begin_test(struct floor *floor);
/* The unit to which the log rounds sizes. */
double floor_resolution(const struct floor *floor);
/* The floor as it stands, with the open tooth. The result lies in `scratch`. */
struct span floor_so_far(const struct floor *floor, struct floor *scratch);

#endif
