#include "whatif/fit/curve.h"

#include <math.h>
#include <stdbool.h>

void curve_add(struct curve *curve, double at, double bytes)
{
    if (curve->count == CURVE_CAPACITY || (curve->count && at <= curve_last(curve).at))
        curve->points[curve->count - 1].bytes = bytes;
    else
        curve->points[curve->count++] = (struct curve_point){at, bytes};
}

double line_between(struct curve_point from, struct curve_point to, double at)
{
    return from.bytes + (to.bytes - from.bytes) * (at - from.at) / (to.at - from.at);
}

double curve_at(const struct curve *curve, double at)
{
    for (size_t i = 0; i < curve->count; i++)
        if (at <= curve->points[i].at)
            return i ? line_between(curve->points[i - 1], curve->points[i], at)
                     : curve->points[0].bytes;
    return curve_last(curve).bytes;
}

double curve_peak(const struct curve *curve)
{
    double peak = 0;
    for (size_t i = 0; i < curve->count; i++)
        peak = fmax(peak, curve->points[i].bytes);
    return peak;
}

double curve_mean(const struct curve *curve)
{
    if (curve->count < 2)
        return curve_last(curve).bytes;
    double area = 0;
    for (const struct curve_point *to = curve->points + 1; to < curve->points + curve->count; to++)
        area += (to->at - to[-1].at) * (to->bytes + to[-1].bytes) / 2;
    return area / (curve_last(curve).at - curve->points[0].at);
}

void curve_shift(struct curve *curve, double seconds)
{
    for (size_t i = 0; i < curve->count; i++)
        curve->points[i].at += seconds;
}

void curve_keep_lasting(struct curve *curve)
{
    for (size_t i = curve->count; i > 1; i--)
        curve->points[i - 2].bytes = fmin(curve->points[i - 2].bytes, curve->points[i - 1].bytes);
}

/* The point furthest from the lines between those that are kept, or 0 if all are close enough. */
static size_t worst_point(const struct curve *curve, const bool *kept, double tolerance)
{
    const struct curve_point *points = curve->points;
    size_t worst = 0, from = 0;
    for (size_t to = 1; to < curve->count; to++) {
        if (!kept[to])
            continue;
        for (size_t i = from + 1; i < to; i++) {
            double off =
                fabs(points[i].bytes - line_between(points[from], points[to], points[i].at));
            if (off > tolerance) {
                tolerance = off;
                worst = i;
            }
        }
        from = to;
    }
    return worst;
}

void curve_simplify(struct curve *curve, double tolerance, size_t most)
{
    if (curve->count < 2)
        return;
    bool kept[CURVE_CAPACITY] = {true};
    kept[curve->count - 1] = true;
    for (size_t count = 2, worst; count < most && (worst = worst_point(curve, kept, tolerance));
         count++)
        kept[worst] = true;
    size_t count = 0;
    for (size_t i = 0; i < curve->count; i++)
        if (kept[i])
            curve->points[count++] = curve->points[i];
    curve->count = count;
}
