/* The shape of a floor: does it climb steadily up to its end, or has it levelled off? */
#ifndef ANALYZE_MEMORY_TREND_H
#define ANALYZE_MEMORY_TREND_H

#include "analyze/memory/series.h"

/* What a rise is measured against. All in bytes. */
struct yardstick {
    double resolution;
    double material; /* The least rise, over the whole floor, that is worth telling. */
    double garbage;  /* How far the garbage that concurrent tests leave behind may drift. */
    double swing;    /* The most that the floor has ever given back. */
};

struct line {
    double at;
    double bytes;
    double slope;
};

static inline double line_at(struct line line, double at)
{
    return line.bytes + line.slope * (at - line.at);
}

struct climb {
    struct span span; /* From where it began to the end of the floor. */
    struct line line; /* Its later part, on which a forecast rests. */
    double slope_error;
    double crest_bytes; /* How far above the line a cycle of load takes the live set. */
};

/* Finds the longest steady climb that lasts to the end of the floor. */
bool find_climb(struct climb *climb, struct span floor, const struct yardstick *yardstick);

/* The end of the floor, from where it stopped rising by more than it usually moves. */
struct span find_plateau(struct span floor, const struct yardstick *yardstick);

/* A plateau is found with room for the floor's swings, within which it may still be going up. */
bool drifts_up(struct span plateau, const struct yardstick *yardstick);

/* The slope of a span's lows, or of its ends if it has few. NAN if it has no length. */
double slope_of(struct span span);

/* The lowest of the latest readings: the best figure for what is live now. `floor` has some. */
const struct reading *latest_low(struct span floor);

#endif
