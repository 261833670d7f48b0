/* The trend of a quantity that garbage only adds to: a line through its lowest points. */
#ifndef ANALYZE_HEAP_LOWS_H
#define ANALYZE_HEAP_LOWS_H

#include "analyze/subject.h"

enum {
    LOW_COUNT = 32
};

struct low {
    bool seen;
    int64_t clock_ns;
    int64_t bytes;
};

/* The lowest point in each of some equal steps of the scope. */
struct lows {
    int64_t from_ns;
    double steps_per_ns;
    struct low steps[LOW_COUNT];
};

struct slope {
    double bytes_per_s;  /* The median over all pairs of points. NAN with too few. */
    double rising_share; /* Of those pairs, less the share that falls. */
    bool still_rising;   /* The last quarter lies above the low of the one before it. */
};

void lows_init(struct lows *lows, const struct scope *scope);
void lows_add(struct lows *lows, int64_t clock_ns, int64_t bytes);
struct slope lows_slope(const struct lows *lows);

#endif
