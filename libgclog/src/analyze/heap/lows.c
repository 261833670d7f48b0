#include "analyze/heap/lows.h"

#include "analyze/stats/median.h"

enum {
    FEWEST_POINTS = 4
};

static bool ends_higher(const struct series_cell *points, size_t count)
{
    double middle = INFINITY, late = INFINITY;
    for (size_t i = count / 2; i < count; i++) {
        middle = fmin(middle, points[i].amount);
        if (i >= count - (count + 3) / 4)
            late = fmin(late, points[i].amount);
    }
    return late > middle;
}

struct slope slope_of_lows(struct series_steps lows)
{
    struct series_cell points[LOW_COUNT];
    size_t count = 0, pairs = 0;
    for (size_t i = 0; i < lows.count; i++)
        if (lows.steps[i].weight > 0)
            points[count++] = lows.steps[i];
    if (count < FEWEST_POINTS)
        return (struct slope){NAN, NAN, false};
    double slopes[LOW_COUNT * (LOW_COUNT - 1) / 2], balance = 0;
    for (size_t late = 1; late < count; late++) {
        for (size_t early = 0; early < late; early++) {
            double growth = points[late].amount - points[early].amount;
            double elapsed_ns = (double)(points[late].from_ns - points[early].from_ns);
            slopes[pairs++] = growth / elapsed_ns * NS_PER_S;
            balance += (growth > 0) - (growth < 0);
        }
    }
    return (struct slope){median_of(slopes, pairs), balance / (double)pairs,
                          ends_higher(points, count)};
}
