#include "report/overview.h"

#include "render/chart.h"
#include "render/run_shelf.h"
#include "render/table.h"
#include "report/runs.h"

#include <string.h>

enum {
    LEAST_WORDS_WIDTH = 13 /* Beside a sparkline. */
};

/* What fits one screen. --all lifts these. */
enum {
    FINDINGS_IN_FULL = 3,
    PAUSE_ROWS = 5,
    RUN_ROWS = 30
};

static size_t most_of(const struct screen *screen, size_t usual)
{
    return option_value(screen->arguments, "all") ? SIZE_MAX : usual;
}

static void put_verdict(const struct screen *screen, json_t *run)
{
    size_t indent = put_health(screen, value_at(run, "health"));
    if (text_at_is(run, "oom.verdict", "unknown") && value_at(run, "oom.advice"))
        put_wrapped(screen, 0, indent, INK_PLAIN, "%s", text_at(run, "oom.advice"));
}

static bool repeats_advice(json_t *run, size_t place)
{
    json_t *findings = value_at(run, "findings");
    json_t *advice = value_at(json_array_get(findings, place), "advice");
    return place > 0 && json_equal(advice, value_at(json_array_get(findings, place - 1), "advice"));
}

/* Returns how many were cut down to their titles. */
static size_t put_findings(const struct screen *screen, json_t *run)
{
    size_t i, cut = 0;
    json_t *finding;
    json_array_foreach (value_at(run, "findings"), i, finding) {
        bool in_full = i < most_of(screen, FINDINGS_IN_FULL);
        if (i == 0)
            fputc('\n', screen->out);
        put_finding(screen, finding,
                    !in_full                 ? TITLE_ONLY
                    : repeats_advice(run, i) ? WITH_EVIDENCE
                                             : IN_FULL);
        cut += !in_full;
    }
    return cut;
}

/* A label, the figure over time if the log has a clock, and a few words. */
static void put_trend(const struct screen *screen, const char *label, json_t *series, double top,
                      const char *words)
{
    put_label(screen, label);
    size_t column = LABEL_WIDTH;
    bool fits = column + json_array_size(series) + LEAST_WORDS_WIDTH <= screen->width;
    if (fits && !isnan(series_most(series)))
        column += put_sparkline(screen, series, top) + put_ink(screen, INK_PLAIN, "  ");
    put_wrapped(screen, column, column, INK_PLAIN, "%s", words);
}

/* Such as "45 MiB of 160 MiB (28%)". */
static struct shown show_use(json_t *area)
{
    struct shown use = show(area, "live_bytes", UNIT_BYTES);
    double limit = number_at(area, "limit_bytes");
    size_t length = strlen(use.text);
    if (limit > 0)
        snprintf(use.text + length, sizeof use.text - length, " of %.40s%s (%.0f%%)",
                 show_number(limit, UNIT_BYTES).text,
                 text_at_is(area, "limit_source", "committed") ? " committed" : "",
                 100 * number_at(area, "live_bytes") / limit);
    return use;
}

static void put_memory(const struct screen *screen, json_t *run, double heap_top)
{
    char words[600];
    json_t *heap = value_at(run, "oom.heap");
    if (value_at(heap, "live_bytes"))
        snprintf(words, sizeof words, "live %s", show_use(heap).text);
    else
        snprintf(words, sizeof words, "last %s", show(run, "heap.after_bytes", UNIT_BYTES).text);
    if (value_at(heap, "live_bytes") || value_at(run, "heap.after_bytes"))
        put_trend(screen, "Heap after GC", value_at(run, "heap.after_bytes_series"), heap_top,
                  words);
    json_t *humongous = value_at(run, "humongous");
    if (!(number_at(humongous, "peak_bytes") > 0))
        return;
    bool growing = json_is_true(value_at(humongous, "growing"));
    snprintf(words, sizeof words, "%s kept, %s%s",
             show(humongous, "retained_bytes", UNIT_BYTES).text, growing ? "up " : "peak ",
             growing ? show(humongous, "growth_bytes_per_s", UNIT_BYTES_PER_S).text
                     : show(humongous, "peak_bytes", UNIT_BYTES).text);
    put_trend(screen, "Humongous", value_at(humongous, "retained_bytes_series"), heap_top, words);
}

static void put_rate(const struct screen *screen, const char *label, json_t *rate)
{
    if (!value_at(rate, "bytes"))
        return;
    char words[600];
    bool timed = value_at(rate, "bytes_per_s"), shared = value_at(rate, "percent_of_allocation");
    snprintf(words, sizeof words, "%s%s%s%s%s",
             json_is_true(value_at(rate, "estimated")) ? "about " : "",
             timed ? show(rate, "bytes_per_s", UNIT_BYTES_PER_S).text
                   : show(rate, "bytes", UNIT_BYTES).text,
             shared ? ", " : "",
             shared ? show(rate, "percent_of_allocation", UNIT_PERCENT).text : "",
             shared ? " per young GC" : "");
    put_trend(screen, label, value_at(rate, "bytes_per_s_series"), 0, words);
}

static void put_metaspace(const struct screen *screen, json_t *run)
{
    json_t *area = value_at(run, "oom.metaspace");
    bool judged = !text_at_is(area, "verdict", "unknown");
    put_field(screen, number_at(run, "jvm.jdk") < 8 ? "Perm gen" : "Metaspace", "%s%s%s",
              show_use(area).text, judged ? ", " : "", judged ? text_at(area, "verdict") : "");
}

static void put_figures(const struct screen *screen, json_t *run)
{
    fputc('\n', screen->out);
    put_memory(
        screen, run,
        fmax(number_at(run, "oom.heap.limit_bytes"), number_at(run, "heap.committed_bytes")));
    put_rate(screen, "Allocation", value_at(run, "allocation"));
    put_rate(screen, "Promotion", value_at(run, "promotion"));
    json_t *pauses = value_at(run, "pauses");
    if (number_at(pauses, "count") > 0) {
        char words[600];
        snprintf(words, sizeof words, "p99 %s, longest %s", show(pauses, "p99_ms", UNIT_MS).text,
                 show(pauses, "max_ms", UNIT_MS).text);
        put_trend(screen, "Pauses", value_at(pauses, "max_ms_series"), 0, words);
    }
    if (value_at(pauses, "worst_windows.0"))
        put_field(screen, "Throughput", "%s, and %s in the worst minute",
                  show(pauses, "throughput_percent", UNIT_PERCENT).text,
                  show(pauses, "worst_windows.0.throughput_percent", UNIT_PERCENT).text);
    else if (value_at(pauses, "throughput_percent"))
        put_field(screen, "Throughput", "%s",
                  show(pauses, "throughput_percent", UNIT_PERCENT).text);
    if (value_at(run, "oom.metaspace.live_bytes"))
        put_metaspace(screen, run);
}

/* Removes the rows that take the least time, down to `count`. Returns how many went. */
static size_t keep_costliest(json_t *rows, size_t count)
{
    size_t removed = 0;
    for (; json_array_size(rows) > count; removed++) {
        size_t least = 0, i;
        json_t *row;
        json_array_foreach (rows, i, row)
            if (number_at(row, "total_ms") < number_at(json_array_get(rows, least), "total_ms"))
                least = i;
        json_array_remove(rows, least);
    }
    return removed;
}

static size_t put_pause_table(const struct screen *screen, json_t *run)
{
    static const struct column columns[] = {
        {"Pause", "kind", UNIT_TEXT},
        {"cause", "cause", UNIT_TEXT, .spare = 1},
        {"count", "count", UNIT_COUNT},
        {"total", "total_ms", UNIT_MS, .spare = 2},
        {"p50", "p50_ms", UNIT_MS, .spare = 4},
        {"p99", "p99_ms", UNIT_MS, .spare = 3},
        {"max", "max_ms", UNIT_MS},
        {0},
    };
    json_t *rows = json_copy(value_at(run, "pauses.by_cause"));
    size_t cut = keep_costliest(rows, most_of(screen, PAUSE_ROWS));
    if (json_array_size(rows) > 0)
        fputc('\n', screen->out);
    put_table(screen, rows, columns);
    json_decref(rows);
    return cut;
}

static void write_run(const struct screen *screen, json_t *run)
{
    put_verdict(screen, run);
    put_run_line(screen, run);
    /* On a screen that is redrawn, the figures stay in view as findings come and go. */
    if (screen->clipped_at)
        put_figures(screen, run);
    size_t findings_cut = put_findings(screen, run);
    if (!screen->clipped_at)
        put_figures(screen, run);
    size_t rows_cut = put_pause_table(screen, run);
    bool story = !text_at_is(run, "oom.verdict", "stable");
    if (!story && findings_cut + rows_cut == 0)
        return;
    fputc('\n', screen->out);
    put_wrapped(screen, 0, 0, INK_DIM, "%s%s%s",
                story ? "`gclog oom` has the evidence for the verdict." : "",
                story && findings_cut + rows_cut ? " " : "",
                findings_cut ? "--all shows every finding in full."
                : rows_cut   ? "--all shows every kind of pause."
                             : "");
}

static json_t *row_of_run(void *runs_of_service, json_t *run)
{
    /* A source stands for its file, which many share. */
    json_t *log = json_object_get(run, value_at(run, "source") ? "source" : "name");
    const char *service = text_at(run, "service");
    bool grouped = service && json_integer_value(json_object_get(runs_of_service, service)) > 1 &&
                   !json_equal(value_at(run, "service"), log);
    /* A forecast for a heap that only rises must not read as a deadline. */
    const char *forecast = text_at_is(run, "oom.verdict", "rising") ? "if_a_leak_s" : "left_s";
    return json_pack("{sO sO ss? sO?}", "run", run, "log", log, "service", grouped ? service : NULL,
                     forecast, value_at(run, "oom.remaining_s"));
}

static json_t *count_runs_by_service(json_t *runs)
{
    json_t *counts = json_object(), *run;
    size_t i;
    json_array_foreach (runs, i, run) {
        const char *service = text_at(run, "service");
        if (service)
            json_object_set_new(
                counts, service,
                json_integer(json_integer_value(json_object_get(counts, service)) + 1));
    }
    return counts;
}

static void put_rows_of_runs(const struct screen *screen, json_t *runs)
{
    static const struct column columns[] = {
        {"run", "run.id", UNIT_COUNT},
        {"health", "run.health.status", UNIT_STATUS},
        {"time left", "left_s", UNIT_SECONDS},
        {"if a leak", "if_a_leak_s", UNIT_SECONDS},
        {"worst finding", "run.findings.0.id", UNIT_TEXT, .spare = 1},
        {"severity", "run.severity", UNIT_STATUS, .spare = 5},
        {"throughput", "run.pauses.throughput_percent", UNIT_PERCENT, .spare = 3},
        {"max pause", "run.pauses.max_ms", UNIT_MS, .spare = 2},
        {"start", "run.start_date", UNIT_DATE, .spare = 6},
        {"length", "run.covered_s", UNIT_SECONDS, .spare = 4},
        {"service", "service", UNIT_TEXT, .spare = 7},
        {"log", "log", UNIT_TEXT},
        {0},
    };
    json_t *runs_of_service = count_runs_by_service(runs);
    put_table_of(screen, runs, columns, row_of_run, runs_of_service);
    json_decref(runs_of_service);
}

static void put_table_of_runs(const struct screen *screen, json_t *document, json_t *runs)
{
    put_health(screen, value_at(document, "health"));
    fputc('\n', screen->out);
    /* No run in trouble is ever left out. */
    size_t all = json_array_size(runs);
    for (size_t last = all - 1; last >= most_of(screen, RUN_ROWS); last--) {
        if (text_at_is(json_array_get(runs, last), "severity", "critical"))
            break;
        json_array_remove(runs, last);
    }
    put_rows_of_runs(screen, runs);
    fputc('\n', screen->out);
    if (json_array_size(runs) < all)
        put_wrapped(screen, 0, 0, INK_DIM, "%zu less urgent runs are left out.",
                    all - json_array_size(runs));
    if (!option_value(screen->arguments, "all"))
        put_wrapped(screen, 0, 0, INK_DIM,
                    "The most urgent follows. --run N reports on another, and --all on all.");
    put_rule(screen);
}

void write_overview(const struct screen *screen, json_t *document)
{
    json_t *runs = runs_by_urgency(document);
    if (json_array_size(runs) > 1)
        put_table_of_runs(screen, document, runs);
    if (option_value(screen->arguments, "all"))
        write_each_run(screen, document, write_run);
    else
        write_one_run(screen, json_array_get(runs, 0), write_run);
    json_decref(runs);
}
