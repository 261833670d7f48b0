#include "render/chart.h"

#include <string.h>

enum {
    EIGHTHS = 8,
    CHART_ROWS = 6,
    AXIS_WIDTH = 12
};

static const char *const rising_blocks[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
static const char *const growing_blocks[EIGHTHS + 1] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};

double series_most(json_t *series)
{
    double most = NAN;
    size_t i;
    json_t *value;
    json_array_foreach (series, i, value)
        most = fmax(most, number_at(value, ""));
    return most;
}

/* In eighths of a row. A known value shows even when it is 0; an unknown one does not. */
static long height_of(json_t *value, double top, int rows)
{
    if (!json_is_number(value))
        return 0;
    return top > 0 ? lround(fmax(json_number_value(value) / top * rows * EIGHTHS, 1)) : 1;
}

static const char *block_of(long eighths)
{
    return rising_blocks[eighths < 0 ? 0 : eighths > EIGHTHS ? EIGHTHS : eighths];
}

/* The first `count` columns of one row, counted from the bottom. */
static void put_blocks(const struct screen *screen, json_t *series, size_t count, double top,
                       int row, int rows)
{
    for (size_t i = 0; i < count; i++)
        put_ink(screen, INK_NOTE,
                block_of(height_of(json_array_get(series, i), top, rows) - row * EIGHTHS));
}

size_t put_sparkline(const struct screen *screen, json_t *series, double top)
{
    size_t count = json_array_size(series);
    put_blocks(screen, series, count, fmax(top, series_most(series)), 0, 1);
    return count;
}

static void put_axis_label(const struct screen *screen, const char *label, const char *tick)
{
    put_spaces(screen, strlen(label) + 1, AXIS_WIDTH);
    put_ink(screen, INK_DIM, label);
    put_ink(screen, INK_DIM, tick);
}

void put_chart(const struct screen *screen, const struct chart *chart)
{
    double most = series_most(chart->series), top = fmax(chart->top, most);
    if (isnan(most))
        return;
    put_heading(screen, chart->title);
    size_t count = json_array_size(chart->series);
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        if (row == CHART_ROWS - 1 || row == 0)
            put_axis_label(screen, row ? show_number(top, chart->unit).text : "0", " ┤");
        else
            put_axis_label(screen, "", " │");
        size_t drawn = count;
        while (drawn > 0 && height_of(json_array_get(chart->series, drawn - 1), top, CHART_ROWS) <=
                                row * EIGHTHS)
            drawn--;
        put_blocks(screen, chart->series, drawn, top, row, CHART_ROWS);
        fputc('\n', screen->out);
    }
    struct shown end = show_number(chart->to_s, UNIT_SECONDS);
    put_spaces(screen, 0, AXIS_WIDTH + 1);
    size_t at = put_ink(screen, INK_DIM, show_number(chart->from_s, UNIT_SECONDS).text);
    put_spaces(screen, at + strlen(end.text), count);
    put_ink(screen, INK_DIM, end.text);
    fputc('\n', screen->out);
}

void put_run_chart(const struct screen *screen, const char *title, json_t *run, const char *path,
                   enum unit unit, double top)
{
    put_chart(screen, &(struct chart){title, value_at(run, path), unit, top,
                                      number_at(run, "start_s"), number_at(run, "end_s")});
}

struct shown show_bar(double share, size_t width)
{
    struct shown bar = {""};
    char *end = bar.text;
    long left = share > 0 ? lround(fmax(fmin(share, 1) * (double)width * EIGHTHS, 1)) : 0;
    for (; left > 0; left -= EIGHTHS)
        end = stpcpy(end, growing_blocks[left > EIGHTHS ? EIGHTHS : left]);
    return bar;
}
