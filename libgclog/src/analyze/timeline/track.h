/* A bounded choice among any number of points, by a score: the higher, the more it must be seen. */
#ifndef ANALYZE_TIMELINE_TRACK_H
#define ANALYZE_TIMELINE_TRACK_H

#include "analyze/timeline/point.h"

struct entry {
    int64_t position; /* On the time axis; never negative. */
    int64_t score;
    struct point point;
};

struct track {
    struct entry *entries;
    size_t count;
    size_t capacity;
    int cell_bits;       /* Positions that differ only in so many low bits share a cell. */
    int64_t least_score; /* What it takes to be among the highest. */
};

bool track_init(struct track *track, size_t capacity); /* At least 2. False without memory. */
void track_free(struct track *track);

/* Use one of these on a track. The first two ignore an unknown score. */

/*
 * Keeps every point while there is room, and then the highest of each cell of the time axis. Cells
 * are only as wide as the room demands, so a burst of a rare event keeps its detail.
 */
void track_keep_peaks(struct track *track, const struct point *point, int64_t position,
                      int64_t score);
/* Keeps the highest points wherever they lie: at least half as many as the capacity. */
void track_keep_highest(struct track *track, const struct point *point, int64_t score);
/* Keeps the last points, if it is given every one. */
void track_keep_latest(struct track *track, const struct point *point);

#endif
