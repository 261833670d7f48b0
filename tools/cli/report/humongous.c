/* gclog humongous: G1's objects of over half a region. */
#include "html/page.h"
#include "render/chart.h"
#include "render/table.h"
#include "report/frame.h"
#include "report/runs.h"

static const struct column region_columns[] = {
    {"region size", "region_bytes", UNIT_BYTES},
    {"become ordinary", "ordinary_percent", UNIT_PERCENT},
    {"", "ordinary_percent", UNIT_BAR},
    {0},
};

static void put_trend(const struct screen *screen, json_t *humongous)
{
    struct shown growth = show(humongous, "growth_bytes_per_s", UNIT_BYTES_PER_S);
    if (value_at(humongous, "fills_heap_in_s"))
        put_field(screen, "Trend", "growing by %s, which alone would fill the heap in %s",
                  growth.text, show(humongous, "fills_heap_in_s", UNIT_SECONDS).text);
    else if (value_at(humongous, "growth_bytes_per_s"))
        put_field(screen, "Trend", "no steady growth (%s over the log)", growth.text);
    else
        put_field(screen, "Trend", "unknown: it takes timestamps and a few collections");
}

static void put_regions(const struct screen *screen, json_t *run)
{
    json_t *humongous = value_at(run, "humongous");
    double regions = number_at(humongous, "retained_bytes") / number_at(run, "jvm.region_bytes");
    put_field(screen, "Retained", "%s in %s region%s after the last collection, %s of the heap",
              show(humongous, "retained_bytes", UNIT_BYTES).text,
              show_number(regions, UNIT_COUNT).text, regions == 1 ? "" : "s",
              show(humongous, "retained_percent_of_heap", UNIT_PERCENT).text);
    put_trend(screen, humongous);
    put_field(screen, "Peak", "%s before a collection, %s of the heap",
              show(humongous, "peak_bytes", UNIT_BYTES).text,
              show(humongous, "peak_percent_of_heap", UNIT_PERCENT).text);
    put_field(screen, "Allocated", "at least %s, %s of all allocation; %s was freed again",
              show(humongous, "allocated_bytes", UNIT_BYTES).text,
              show(humongous, "percent_of_allocation", UNIT_PERCENT).text,
              show(humongous, "reclaimed_bytes", UNIT_BYTES).text);
}

static void put_overview(const struct screen *screen, json_t *run)
{
    json_t *humongous = value_at(run, "humongous"), *sizes = value_at(humongous, "sizes");
    bool unified = json_is_true(value_at(run, "jvm.unified"));
    if (value_at(run, "jvm.region_bytes"))
        put_field(screen, "Humongous", "over %s, half a region%s",
                  show_number(number_at(run, "jvm.region_bytes") / 2, UNIT_BYTES).text,
                  json_is_true(value_at(run, "jvm.region_inferred")) ? " (inferred)" : "");
    if (number_at(humongous, "peak_bytes") > 0)
        put_regions(screen, run);
    else if (value_at(humongous, "peak_bytes"))
        put_field(screen, "Regions", "no collection found any");
    else
        put_field(screen, "Regions", "not in this log; %s",
                  unified ? "-Xlog:gc* adds them" : "before JDK 9 they count as old");
    if (value_at(humongous, "pauses"))
        put_field(screen, "Pauses caused", "%s of %s, %s in all, the first at %s",
                  show(humongous, "pauses.count", UNIT_COUNT).text,
                  show(run, "pauses.count", UNIT_COUNT).text,
                  show(humongous, "pauses.total_ms", UNIT_MS).text,
                  show(humongous, "pauses.first", UNIT_PLACE).text);
    else
        put_field(screen, "Pauses caused", "none that the log names");
    if (sizes)
        put_field(screen, "Sizes", "from %s to %s, median %s",
                  show(sizes, "min_bytes", UNIT_BYTES).text,
                  show(sizes, "max_bytes", UNIT_BYTES).text,
                  show(sizes, "median_bytes", UNIT_BYTES).text);
    else if (number_at(humongous, "peak_bytes") != 0)
        put_field(screen, "Sizes", "not in this log; %s adds them",
                  unified ? "-Xlog:gc+humongous=debug" : "-XX:+PrintAdaptiveSizePolicy");
}

static void write_run(const struct screen *screen, json_t *run)
{
    static const char *const findings[] = {"humongous-leak", "humongous-churn", "fragmentation",
                                           NULL};
    put_run_line(screen, run);
    fputc('\n', screen->out);
    if (!text_at_is(run, "collector", "g1")) {
        put_wrapped(screen, 0, 0, INK_PLAIN, "Only G1 logs humongous objects.");
        return;
    }
    put_overview(screen, run);
    put_findings_about(screen, run, findings);
    double peak = number_at(run, "humongous.peak_bytes");
    if (peak > 0) {
        put_run_chart(screen, "Before collections, short-lived ones included", run,
                      "humongous.peak_bytes_series", UNIT_BYTES, peak);
        put_run_chart(screen, "Retained after collections", run, "humongous.retained_bytes_series",
                      UNIT_BYTES, peak);
    }
    put_section(screen, "With a larger -XX:G1HeapRegionSize",
                value_at(run, "humongous.sizes.region_sizes"), region_columns);
}

static void write_text(const struct screen *screen, json_t *document)
{
    write_each_run(screen, document, write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"retained_bytes", "humongous.retained_bytes_series", UNIT_BYTES},
        {"peak_bytes", "humongous.peak_bytes_series", UNIT_BYTES},
        {0},
    };
    put_csv_of_series(screen->out, document, columns);
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_HUMONGOUS, CHART_POINTS},
        {"json", write_json, GCLOG_TOPIC_HUMONGOUS, CHART_POINTS},
        {"csv", write_csv, GCLOG_TOPIC_HUMONGOUS, CHART_POINTS},
        HTML_FORMAT,
        {0},
    };
    return run_report(arguments, formats);
}

const struct command humongous_command = {
    .name = "humongous",
    .summary = "G1's humongous objects: which stay, what they cost, what would cure them",
    .usage = "[OPTION...] INPUT...",
    .details = "An object of more than half a region takes whole regions of its own.\n"
               "The CSV has the series.",
    .examples = "gclog humongous gc.log\n"
                "gclog humongous --from -6h --format csv gc.log",
    .options = {format_option, report_options},
    .run = run,
};
