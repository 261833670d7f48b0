#include "analyze/heap/lows.h"

#include "analyze/json.h"
#include "analyze/stats/median.h"
#include "base/common.h"

enum {
    FEWEST_POINTS = 4
};

void lows_init(struct lows *lows, const struct scope *scope)
{
    double span_ns = known_or_nan(known_difference(scope->to_ns, scope->from_ns));
    *lows = (struct lows){.from_ns = scope->from_ns, .steps_per_ns = ratio(LOW_COUNT, span_ns)};
}

void lows_add(struct lows *lows, int64_t clock_ns, int64_t bytes)
{
    if (!gclog_known(clock_ns) || isnan(lows->steps_per_ns))
        return;
    double position = (double)(clock_ns - lows->from_ns) * lows->steps_per_ns;
    size_t index = position >= LOW_COUNT ? LOW_COUNT - 1 : position > 0 ? (size_t)position : 0;
    struct low *low = &lows->steps[index];
    if (!low->seen || bytes < low->bytes)
        *low = (struct low){true, clock_ns, bytes};
}

static bool ends_higher(const struct low *points, size_t count)
{
    int64_t middle = INT64_MAX, late = INT64_MAX;
    for (size_t i = count / 2; i < count; i++) {
        middle = min_i64(middle, points[i].bytes);
        if (i >= count - (count + 3) / 4)
            late = min_i64(late, points[i].bytes);
    }
    return late > middle;
}

struct slope lows_slope(const struct lows *lows)
{
    struct low points[LOW_COUNT];
    size_t count = 0, pairs = 0;
    for (size_t i = 0; i < LOW_COUNT; i++)
        if (lows->steps[i].seen)
            points[count++] = lows->steps[i];
    if (count < FEWEST_POINTS)
        return (struct slope){NAN, NAN, false};
    double slopes[LOW_COUNT * (LOW_COUNT - 1) / 2], balance = 0;
    for (size_t late = 1; late < count; late++) {
        for (size_t early = 0; early < late; early++) {
            double growth = (double)(points[late].bytes - points[early].bytes);
            double elapsed_ns = (double)(points[late].clock_ns - points[early].clock_ns);
            slopes[pairs++] = growth / elapsed_ns * NS_PER_S;
            balance += (growth > 0) - (growth < 0);
        }
    }
    return (struct slope){median_of(slopes, pairs), balance / (double)pairs,
                          ends_higher(points, count)};
}
