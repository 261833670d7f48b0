/* gclog oom: whether it leaks, how long is left, and how it came to that. */
#include "html/page.h"
#include "render/chart.h"
#include "render/run_shelf.h"
#include "render/table.h"
#include "report/classes.h"
#include "report/frame.h"
#include "report/runs.h"

#include <string.h>

enum {
    SERIES_POINTS = 256,
    MOMENT_INDENT = 2,
    /* The chart looks ahead at most this many times the length of the log. */
    LONGEST_OUTLOOK = 2
};

static void put_level(const struct screen *screen, json_t *area)
{
    struct shown live = show(area, "live_bytes", UNIT_BYTES);
    struct shown limit = show(area, "limit_bytes", UNIT_BYTES);
    double percent = 100 * number_at(area, "live_bytes") / number_at(area, "limit_bytes");
    const char *label = value_at(area, "exhausted_at") ? "Held then" : "Floor";
    if (!value_at(area, "live_bytes"))
        return;
    if (isnan(percent))
        put_field(screen, label, "%s; the log shows no limit", live.text);
    else
        put_field(screen, label, "%s, %s of %s%s", live.text,
                  show_number(percent, UNIT_PERCENT).text, limit.text,
                  text_at_is(area, "limit_source", "committed") ? " committed"
                  : text_at_is(area, "limit_source", "memory")  ? " of memory"
                                                                : "");
}

static void put_forecast(const struct screen *screen, json_t *area, const char *label,
                         const char *const keys[3], enum unit unit)
{
    if (!value_at(area, keys[0]))
        return;
    put_field(screen, label, "%s (%s %s%s)", show(area, keys[0], unit).text,
              show(area, keys[1], unit).text, value_at(area, keys[2]) ? "to " : "at the earliest",
              value_at(area, keys[2]) ? show(area, keys[2], unit).text : "");
}

static void put_figures(const struct screen *screen, json_t *area)
{
    static const char *const time_left[] = {"remaining_s", "remaining_low_s", "remaining_high_s"};
    static const char *const dates[] = {"full_date", "full_date_low", "full_date_high"};
    if (value_at(area, "pattern"))
        put_field(screen, "Pattern", "%s", text_at(area, "pattern"));
    if (value_at(area, "exhausted_at.time_s"))
        put_field(screen, "Ran out", "%s", show(area, "exhausted_at", UNIT_WHEN).text);
    put_level(screen, area);
    if (value_at(area, "began") && value_at(area, "growth_bytes_per_s"))
        put_field(screen, "Growth", "%s, since %s%s",
                  show(area, "growth_bytes_per_s", UNIT_BYTES_PER_S).text,
                  show(area, "began", UNIT_WHEN).text,
                  json_is_true(value_at(area, "began_earlier")) ? " or earlier" : "");
    if (value_at(area, "safe_s"))
        put_field(screen, "Safe for", "at least %s, against a leak of up to %s",
                  show(area, "safe_s", UNIT_SECONDS).text,
                  show(area, "hidden_growth_bytes_per_s", UNIT_BYTES_PER_S).text);
    bool unconfirmed = text_at_is(area, "verdict", "rising");
    if (unconfirmed) {
        put_forecast(screen, area, "Left if a leak", time_left, UNIT_SECONDS);
    } else {
        put_forecast(screen, area, "Time left", time_left, UNIT_SECONDS);
        put_forecast(screen, area, "Full at", dates, UNIT_DATE);
    }
    if (!unconfirmed && number_at(area, "old_full_s") > 0)
        put_field(screen, "Slows down in",
                  "%s, when the old generation is full and only full collections are left",
                  show(area, "old_full_s", UNIT_SECONDS).text);
    if (value_at(area, "afterwards"))
        put_field(screen, "Afterwards", "%s", text_at(area, "afterwards.summary"));
    if (value_at(area, "advice"))
        put_field(screen, "To know more", "%s", text_at(area, "advice"));
}

/* Stages or evidence: when, then what and where. */
static void put_moments(const struct screen *screen, const char *title, json_t *moments)
{
    size_t i, widest = 0;
    json_t *moment;
    json_array_foreach (moments, i, moment) {
        size_t width = strlen(show(moment, "", UNIT_WHEN).text);
        widest = width > widest ? width : widest;
    }
    json_array_foreach (moments, i, moment) {
        if (i == 0)
            put_heading(screen, title);
        struct shown when = show(moment, "", UNIT_WHEN), times = {""};
        if (number_at(moment, "count") > 1)
            snprintf(times.text, sizeof times.text, ", first of %.40s",
                     show(moment, "count", UNIT_COUNT).text);
        size_t column = MOMENT_INDENT + widest;
        put_spaces(screen, strlen(when.text), column);
        put_ink(screen, INK_DIM, when.text);
        put_wrapped(screen, column, column + MOMENT_INDENT, INK_PLAIN, "%s (%s%s)",
                    text_at(moment, "text"), show(moment, "", UNIT_PLACE).text, times.text);
    }
}

/* The bytes of `points` at that time, by a straight line between its neighbours. */
static double bytes_at(json_t *points, double time_s)
{
    for (size_t i = 1; i < json_array_size(points); i++) {
        json_t *left = json_array_get(points, i - 1), *right = json_array_get(points, i);
        double from = number_at(left, "time_s"), to = number_at(right, "time_s");
        if (from <= time_s && time_s <= to && from < to)
            return number_at(left, "bytes") +
                   (number_at(right, "bytes") - number_at(left, "bytes")) * (time_s - from) /
                       (to - from);
    }
    return NAN;
}

/* The highest point of the floor within a column, so that a short spike shows. */
static double floor_in(json_t *floor, double from_s, double to_s)
{
    double bytes = NAN;
    size_t i;
    json_t *point;
    json_array_foreach (floor, i, point)
        if (number_at(point, "time_s") >= from_s && number_at(point, "time_s") <= to_s)
            bytes = fmax(bytes, number_at(point, "bytes"));
    return isnan(bytes) ? bytes_at(floor, to_s) : bytes;
}

static void put_floor_chart(const struct screen *screen, json_t *run, json_t *area)
{
    double start_s = number_at(run, "start_s"), end_s = number_at(run, "end_s");
    double ahead_s = 0;
    if (value_at(area, "remaining_s"))
        ahead_s = fmin(number_at(area, "remaining_s"), LONGEST_OUTLOOK * (end_s - start_s));
    double step_s = (end_s + ahead_s - start_s) / CHART_POINTS;
    json_t *series = json_array();
    for (int i = 0; i < CHART_POINTS; i++) {
        double from_s = start_s + i * step_s, bytes = NAN;
        if (from_s < end_s)
            bytes = floor_in(value_at(area, "floor"), from_s, from_s + step_s);
        else if (i % 2 == 1)
            bytes = bytes_at(value_at(area, "forecast"), from_s + step_s);
        json_array_append_new(series, isnan(bytes) ? json_null() : json_real(bytes));
    }
    const char *title = ahead_s > 0 ? "What survives collection; the forecast is striped"
                                    : "What survives collection";
    put_chart(screen, &(struct chart){title, series, UNIT_BYTES, number_at(area, "limit_bytes"),
                                      start_s, end_s + ahead_s});
    json_decref(series);
}

static void put_area(const struct screen *screen, json_t *run, json_t *area)
{
    put_figures(screen, area);
    put_floor_chart(screen, run, area);
    put_moments(screen, "Progression", value_at(area, "stages"));
    if (!value_at(area, "exhausted_at"))
        put_moments(screen, "Evidence", value_at(area, "evidence"));
}

static void write_run(const struct screen *screen, json_t *run)
{
    bool heap_first = text_at_is(run, "oom.area", "heap");
    json_t *worse = value_at(run, heap_first ? "oom.heap" : "oom.metaspace");
    json_t *other = value_at(run, heap_first ? "oom.metaspace" : "oom.heap");
    const char *verdict = text_at(worse, "verdict");
    size_t column = put_verdict_word(screen, ink_of(verdict), verdict);
    put_wrapped(screen, column, column + 2, INK_BOLD, "%s", text_at(worse, "summary"));
    put_run_line(screen, run);
    fputc('\n', screen->out);
    put_area(screen, run, worse);
    put_suspects(screen, run);

    put_heading(screen, heap_first ? "Metaspace" : "Heap");
    put_wrapped(screen, 0, 0, INK_PLAIN, "%s", text_at(other, "summary"));
    if (value_at(other, "began") || value_at(other, "exhausted_at"))
        put_area(screen, run, other);
    else if (value_at(other, "advice") && !value_at(other, "live_bytes"))
        put_wrapped(screen, 0, 0, INK_PLAIN, "%s", text_at(other, "advice"));
}

static void write_text(const struct screen *screen, json_t *document)
{
    lend_saved_histograms(document);
    write_each_run(screen, document, write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const char *const areas[] = {"heap", "metaspace"};
    static const char *const kinds[] = {"floor", "forecast"};
    static const char *const keys[] = {"time_s", "bytes", "low_bytes", "high_bytes", "tested"};
    fputs("run,area,series,time_s,bytes,low_bytes,high_bytes,tested\n", screen->out);
    size_t i, j;
    json_t *run, *point;
    EACH_FULL_RUN (value_at(document, "runs"), i, run) {
        for (size_t series = 0; series < 4; series++) {
            const char *area = areas[series / 2], *kind = kinds[series % 2];
            json_array_foreach (value_at(value_at(value_at(run, "oom"), area), kind), j, point) {
                fprintf(screen->out, "%.0f,%s,%s", number_at(run, "id"), area, kind);
                for (size_t key = 0; key < COUNT_OF(keys); key++) {
                    fputc(',', screen->out);
                    put_csv_value(screen->out, value_at(point, keys[key]));
                }
                fputc('\n', screen->out);
            }
        }
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_OOM, SERIES_POINTS},
        {"json", write_json, GCLOG_TOPIC_OOM, SERIES_POINTS},
        {"csv", write_csv, GCLOG_TOPIC_OOM, SERIES_POINTS},
        HTML_FORMAT,
        {0},
    };
    return run_report(arguments, formats);
}

const struct command oom_command = {
    .name = "oom",
    .summary = "Is it leaking, and how long is left? The way to OutOfMemoryError",
    .usage = "[OPTION...] INPUT...",
    .details = "The verdict on the heap and on metaspace: stable, rising, leaking, exhausted or\n"
               "unknown, with its evidence. The CSV has the floor and the forecast.",
    .examples = "gclog oom gc.log\n"
                "gclog oom --max-heap 8g --max-metaspace 512m logs.zip\n"
                "gclog oom --from -2d --format json gc.log",
    .options = {format_option, report_options},
    .run = run,
};
