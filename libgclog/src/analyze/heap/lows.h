/* The trend of a quantity that garbage only adds to: a line through its lowest points. */
#ifndef ANALYZE_HEAP_LOWS_H
#define ANALYZE_HEAP_LOWS_H

#include "analyze/stats/time_series.h"

enum {
    LOW_COUNT = 32
};

struct slope {
    double bytes_per_s;  /* The median over all pairs of points. NAN with too few. */
    double rising_share; /* Of those pairs, less the share that falls. */
    bool still_rising;   /* The last quarter lies above the low of the one before it. */
};

/* `lows` is a series of the least, in LOW_COUNT steps at most. */
struct slope slope_of_lows(struct series_steps lows);

#endif
