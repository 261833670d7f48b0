#include "analyze/memory/series.h"

/*
 * A thinned series has cells no wider than a share of its length, nor of their own age, so the
 * last hour of three weeks is still seen in detail. That leaves 192 + 16 ln(length / finest age)
 * readings at most, which is under the capacity for anything that 64 bits can count.
 */
#define CELLS_IN_AGE 16

static void thin(struct series *series)
{
    struct reading *readings = series->readings;
    double now = readings[series->count - 1].at;
    double widest = (now - readings[0].at) / CELLS_IN_LENGTH;
    size_t kept = 0;
    for (size_t i = 0; i < series->count;) {
        double width = (now - readings[i].at) / CELLS_IN_AGE;
        double cell_end = readings[i].at + (width < widest ? width : widest);
        size_t lowest = i;
        bool tested = readings[i].tested;
        for (i++; i < series->count && readings[i].at <= cell_end; i++) {
            tested |= readings[i].tested;
            if (readings[i].bytes < readings[lowest].bytes)
                lowest = i;
        }
        readings[kept] = readings[lowest];
        readings[kept++].tested = tested;
    }
    series->count = kept;
}

void series_add(struct series *series, const struct reading *reading)
{
    if (series->count == SERIES_CAPACITY)
        thin(series);
    series->readings[series->count++] = *reading;
}

struct span span_take(struct span *rest, double at)
{
    struct span taken = {rest->readings, 0};
    while (taken.count < rest->count && rest->readings[taken.count].at <= at)
        taken.count++;
    rest->readings += taken.count;
    rest->count -= taken.count;
    return taken;
}

struct span span_between(struct span span, double from, double to)
{
    span_take(&span, nextafter(from, -INFINITY));
    return span_take(&span, to);
}

const struct reading *lowest_of(struct span span)
{
    const struct reading *lowest = span.readings;
    for (size_t i = 1; i < span.count; i++)
        if (span.readings[i].bytes <= lowest->bytes)
            lowest = &span.readings[i];
    return lowest;
}

double highest_of(struct span span)
{
    double highest = 0;
    for (size_t i = 0; i < span.count; i++)
        highest = fmax(highest, span.readings[i].bytes);
    return highest;
}

const struct reading *latest_low(struct span span)
{
    double from = span_last(span)->at - span_length(span) / CELLS_IN_AGE;
    return lowest_of(span_between(span, from, INFINITY));
}

double largest_fall(struct span span, double held)
{
    double highest = 0, fall = 0;
    while (span.count > 0) {
        double bytes = lowest_of(span_take(&span, span.readings[0].at + held))->bytes;
        highest = fmax(highest, bytes);
        fall = fmax(fall, highest - bytes);
    }
    return fall;
}
