/*
 * The occupancy of one area, and its floor: the readings that say something about the live set.
 * A test is a collection of the old generation. What piles up between tests may be all garbage.
 */
#ifndef ANALYZE_MEMORY_GAUGE_H
#define ANALYZE_MEMORY_GAUGE_H

#include "analyze/memory/series.h"

/* The most that a sequence has ever fallen from an earlier high. */
struct swing {
    double highest;
    double bytes;
};

static inline void swing_add(struct swing *swing, double bytes)
{
    if (bytes > swing->highest)
        swing->highest = bytes;
    else if (swing->highest - bytes > swing->bytes)
        swing->bytes = swing->highest - bytes;
}

/* Starts as all zeros. */
struct gauge {
    struct series untested;
    struct series tested;
    struct swing swing; /* Of all readings. */
    struct swing tested_swing;
    int64_t test_count;
    int64_t concurrent_test_count;
    uint64_t size_bits; /* All sizes or'ed together, which shows how the log rounds them. */
    /* A concurrent test frees memory bit by bit, so its result is the lowest reading after it. */
    bool testing;
    int readings_since_lowest; /* Counting the lowest itself; 0 before the first. */
    struct reading lowest;
};

void gauge_add(struct gauge *gauge, const struct reading *reading);
/* Marking has ended: the readings that follow show what it found. */
void gauge_begin_test(struct gauge *gauge);
/* The unit to which the log rounds sizes. */
double gauge_resolution(const struct gauge *gauge);

struct floor {
    size_t count;
    struct reading readings[2 * SERIES_CAPACITY + 1];
    bool sawtooth; /* A test found that what had piled up before it was garbage. */
};

/* The floor between two places on the axis. */
void gauge_floor(struct floor *floor, const struct gauge *gauge, double from, double to);

#endif
