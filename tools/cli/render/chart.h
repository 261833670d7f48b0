/* Small charts of block characters. A series is a JSON array of numbers, with null for no value. */
#ifndef CLI_RENDER_CHART_H
#define CLI_RENDER_CHART_H

#include "render/screen.h"
#include "render/values.h"

enum {
    CHART_POINTS = 64 /* A series this long fits 80 columns with its axis. */
};

/* The largest value, or NAN if there is none. */
double series_most(json_t *series);

/* One line, from 0 to `top` or the largest value if that is more. Returns its columns. */
size_t put_sparkline(const struct screen *screen, json_t *series, double top);

struct chart {
    const char *title;
    json_t *series;
    enum unit unit;
    double top; /* The axis reaches at least this. */
    double from_s;
    double to_s;
};

/* Columns with both axes, under a heading. Nothing if the series has no value. */
void put_chart(const struct screen *screen, const struct chart *chart);
/* The chart of the series at `path` in a run. */
void put_run_chart(const struct screen *screen, const char *title, json_t *run, const char *path,
                   enum unit unit, double top);

/* A bar of `share` times `width` columns, at most 80. Anything above 0 shows. */
struct shown show_bar(double share, size_t width);

#endif
