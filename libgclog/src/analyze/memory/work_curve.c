#include "analyze/memory/work_curve.h"

#include <math.h>

static double time_of(const struct work_curve *curve, size_t place)
{
    return curve->first_at + (double)place * curve->step;
}

static void halve(struct work_curve *curve)
{
    curve->step *= 2;
    curve->count = (curve->count + 1) / 2;
    for (size_t i = 1; i < curve->count; i++)
        curve->work[i] = curve->work[2 * i];
}

void work_curve_add(struct work_curve *curve, double at, double work)
{
    if (curve->count == 0) {
        curve->first_at = curve->last_at = at;
        curve->work[curve->count++] = work;
    }
    if (at > curve->last_at) {
        if (curve->step == 0)
            curve->step = at - curve->first_at;
        while (at >= time_of(curve, WORK_CURVE_CAPACITY))
            halve(curve);
        double rate = (work - curve->last_work) / (at - curve->last_at);
        for (; time_of(curve, curve->count) <= at; curve->count++)
            curve->work[curve->count] = work - rate * (at - time_of(curve, curve->count));
        curve->last_at = at;
    }
    curve->last_work = work;
}

static double work_at(const struct work_curve *curve, double at)
{
    if (at < curve->first_at)
        return NAN;
    if (at >= curve->last_at)
        return curve->last_work;
    size_t left = (size_t)fmin((at - curve->first_at) / curve->step, (double)curve->count - 1);
    double from = time_of(curve, left), to = curve->last_at, next = curve->last_work;
    if (left + 1 < curve->count) {
        to = from + curve->step;
        next = curve->work[left + 1];
    }
    return curve->work[left] + (next - curve->work[left]) * (at - from) / (to - from);
}

double work_within(const struct work_curve *curve, double length, double at)
{
    return work_at(curve, at) - work_at(curve, at - length);
}
