/* gclog pauses: how long the application stood still, when, and why. */
#include "html/page.h"
#include "render/chart.h"
#include "render/table.h"
#include "report/frame.h"
#include "report/runs.h"

static const struct column kind_columns[] = {
    {"kind", "kind", UNIT_TEXT},    {"cause", "cause", UNIT_TEXT}, {"count", "count", UNIT_COUNT},
    {"total", "total_ms", UNIT_MS}, {"p50", "p50_ms", UNIT_MS},    {"p90", "p90_ms", UNIT_MS},
    {"p99", "p99_ms", UNIT_MS},     {"max", "max_ms", UNIT_MS},    {0},
};

static const struct column histogram_columns[] = {
    {"up to", "up_to_ms", UNIT_MS},
    {"count", "count", UNIT_COUNT},
    {"", "count", UNIT_BAR},
    {0},
};

static const struct column worst_columns[] = {
    {"pause", "duration_ms", UNIT_MS}, {"at", "", UNIT_WHEN},    {"name", "name", UNIT_TEXT},
    {"cause", "cause", UNIT_TEXT},     {"line", "", UNIT_PLACE}, {0},
};

static const struct column window_columns[] = {
    {"window", "length_s", UNIT_SECONDS},
    {"paused", "paused_ms", UNIT_MS},
    {"throughput", "throughput_percent", UNIT_PERCENT},
    {"from", "", UNIT_WHEN},
    {"line", "", UNIT_PLACE},
    {0},
};

static const struct column named_columns[] = {
    {"name", "name", UNIT_TEXT},         {"count", "count", UNIT_COUNT},
    {"total", "total_ms", UNIT_MS},      {"max", "max_ms", UNIT_MS},
    {"longest at", "worst", UNIT_PLACE}, {0},
};

static void put_percentiles(const struct screen *screen, const char *label, json_t *times)
{
    put_field(screen, label, "%s, %s in all: p50 %s, p90 %s, p99 %s, p99.9 %s, max %s",
              show(times, "count", UNIT_COUNT).text, show(times, "total_ms", UNIT_MS).text,
              show(times, "p50_ms", UNIT_MS).text, show(times, "p90_ms", UNIT_MS).text,
              show(times, "p99_ms", UNIT_MS).text, show(times, "p999_ms", UNIT_MS).text,
              show(times, "max_ms", UNIT_MS).text);
}

static void put_overview(const struct screen *screen, json_t *run)
{
    json_t *pauses = value_at(run, "pauses"), *safepoints = value_at(run, "safepoints");
    if (number_at(pauses, "count") > 0)
        put_percentiles(screen, "Pauses", pauses);
    else
        put_field(screen, "Pauses", "%s", value_at(pauses, "count") ? "none" : "not in this log");
    if (value_at(pauses, "throughput_percent"))
        put_field(screen, "Throughput", "%s",
                  show(pauses, "throughput_percent", UNIT_PERCENT).text);
    if (safepoints)
        put_field(
            screen, "Safepoints", "%s, %s in all, max %s (%s)",
            show(safepoints, "count", UNIT_COUNT).text, show(safepoints, "total_ms", UNIT_MS).text,
            show(safepoints, "max_ms", UNIT_MS).text, show(safepoints, "worst", UNIT_PLACE).text);
    else if (text_at_is(run, "jvm.format", "unified"))
        put_field(screen, "Safepoints", "not in this log; -Xlog:safepoint adds them");
    else if (text_at_is(run, "jvm.format", "legacy"))
        put_field(screen, "Safepoints",
                  "not in this log; -XX:+PrintGCApplicationStoppedTime adds them");
    if (value_at(safepoints, "reach"))
        put_percentiles(screen, "Reaching them", value_at(safepoints, "reach"));
    if (value_at(run, "stalls"))
        put_percentiles(screen, "Stalls", value_at(run, "stalls"));
}

static void write_run(const struct screen *screen, json_t *run)
{
    static const char *const findings[] = {
        "low-throughput", "long-pause",     "slow-pauses",      "cpu-starved", "kernel-time",
        "slow-safepoint", "long-safepoint", "allocation-stall", "thin-log",    NULL};
    json_t *pauses = value_at(run, "pauses"), *kinds = value_at(pauses, "by_kind");
    put_run_line(screen, run);
    fputc('\n', screen->out);
    put_overview(screen, run);
    put_findings_about(screen, run, findings);
    put_run_chart(screen, "The longest pause over time", run, "pauses.max_ms_series", UNIT_MS, 0);
    if (json_array_size(value_at(pauses, "by_cause")) > json_array_size(kinds))
        put_section(screen, "By kind", kinds, kind_columns);
    put_section(screen, "By kind and cause", value_at(pauses, "by_cause"), kind_columns);
    put_section(screen, "By length", value_at(pauses, "histogram"), histogram_columns);
    put_section(screen, "The worst pauses", value_at(pauses, "worst"), worst_columns);
    put_section(screen, "The worst windows", value_at(pauses, "worst_windows"), window_columns);
    put_section(screen, "Phases of pauses", value_at(pauses, "phases"), named_columns);
    put_section(screen, "Safepoints", value_at(run, "safepoints.operations"), named_columns);
    put_section(screen, "Concurrent phases, which are no pauses",
                value_at(run, "concurrent_phases"), named_columns);
}

static void write_text(const struct screen *screen, json_t *document)
{
    write_each_run(screen, document, write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"kind", "kind", UNIT_TEXT},
        {"cause", "cause", UNIT_TEXT},
        {"count", "count", UNIT_COUNT},
        {"total_ms", "total_ms", UNIT_MS},
        {"mean_ms", "mean_ms", UNIT_MS},
        {"p50_ms", "p50_ms", UNIT_MS},
        {"p90_ms", "p90_ms", UNIT_MS},
        {"p99_ms", "p99_ms", UNIT_MS},
        {"p999_ms", "p999_ms", UNIT_MS},
        {"max_ms", "max_ms", UNIT_MS},
        {0},
    };
    put_csv_of_runs(screen->out, document, "pauses.by_cause", columns);
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_PAUSES, CHART_POINTS},
        {"json", write_json, GCLOG_TOPIC_PAUSES, CHART_POINTS},
        {"csv", write_csv, 0, 0},
        HTML_FORMAT,
        {0},
    };
    return run_report(arguments, formats);
}

const struct command pauses_command = {
    .name = "pauses",
    .summary = "Pause percentiles, the worst pauses and windows, phases, safepoints",
    .usage = "[OPTION...] INPUT...",
    .details = "Percentiles are exact. The CSV has a row for each kind and cause of pause;\n"
               "'gclog sql' gives one for each pause.",
    .examples = "gclog pauses gc.log\n"
                "gclog pauses --from 2027-01-02T16:00 --to 2027-01-02T16:10 gc.log",
    .options = {format_option, report_options},
    .run = run,
};
