/* gclog promotion: how much is allocated, and how much of it reaches the old generation. */
#include "html/page.h"
#include "render/chart.h"
#include "render/table.h"
#include "report/frame.h"
#include "report/runs.h"

static const struct column age_columns[] = {
    {"age", "age", UNIT_COUNT},
    {"survives the next", "survival_percent", UNIT_PERCENT},
    {"mean size", "mean_bytes", UNIT_BYTES},
    {"", "mean_bytes", UNIT_BAR},
    {0},
};

static const struct column threshold_columns[] = {
    {"threshold", "threshold", UNIT_COUNT},
    {"collections", "count", UNIT_COUNT},
    {"", "count", UNIT_BAR},
    {0},
};

static void put_rate(const struct screen *screen, const char *label, json_t *rate)
{
    const char *mark = json_is_true(value_at(rate, "estimated")) ? " (an estimate)" : "";
    if (value_at(rate, "bytes_per_s"))
        put_field(screen, label, "%s, %s in all%s",
                  show(rate, "bytes_per_s", UNIT_BYTES_PER_S).text,
                  show(rate, "bytes", UNIT_BYTES).text, mark);
    else if (value_at(rate, "bytes"))
        put_field(screen, label, "%s in all%s", show(rate, "bytes", UNIT_BYTES).text, mark);
    else
        put_field(screen, label, "not in this log");
}

static bool has_generations(json_t *run)
{
    return json_is_true(value_at(run, "jvm.generational_mode")) ||
           !(text_at_is(run, "collector", "zgc") || text_at_is(run, "collector", "shenandoah") ||
             text_at_is(run, "collector", "epsilon"));
}

static void put_promotion(const struct screen *screen, json_t *run)
{
    json_t *promotion = value_at(run, "promotion");
    put_rate(screen, "Promotion", promotion);
    if (value_at(promotion, "percent_of_allocation"))
        put_field(screen, "Share", "%s of what is allocated, over %s young collection%s",
                  show(promotion, "percent_of_allocation", UNIT_PERCENT).text,
                  show(promotion, "measured_count", UNIT_COUNT).text,
                  number_at(promotion, "measured_count") == 1 ? "" : "s");
    if (number_at(promotion, "unmeasured_bytes_estimate") > 0)
        put_field(screen, "Not counted", "an estimated %s more, in %s mixed or full collection%s",
                  show(promotion, "unmeasured_bytes_estimate", UNIT_BYTES).text,
                  show(promotion, "unmeasured_count", UNIT_COUNT).text,
                  number_at(promotion, "unmeasured_count") == 1 ? "" : "s");
    if (value_at(promotion, "largest") && !value_at(promotion, "largest.time_s"))
        put_field(screen, "Most at once", "%s (%s)",
                  show(promotion, "largest.bytes", UNIT_BYTES).text,
                  show(promotion, "largest", UNIT_PLACE).text);
    else if (value_at(promotion, "largest"))
        put_field(screen, "Most at once", "%s, at %s (%s)",
                  show(promotion, "largest.bytes", UNIT_BYTES).text,
                  show(promotion, "largest", UNIT_WHEN).text,
                  show(promotion, "largest", UNIT_PLACE).text);
    if (value_at(promotion, "survivor_overflow_percent"))
        put_field(screen, "Survivor space", "full after %s of the collections",
                  show(promotion, "survivor_overflow_percent", UNIT_PERCENT).text);
    const char *flag = text_at_is(run, "jvm.format", "unified")  ? "-Xlog:gc+age=trace"
                       : text_at_is(run, "jvm.format", "legacy") ? "-XX:+PrintTenuringDistribution"
                                                                 : NULL;
    if (flag && !value_at(promotion, "ages.0") && value_at(promotion, "old_growth_bytes") &&
        !text_at_is(run, "collector", "parallel"))
        put_field(screen, "Ages", "not in this log; %s adds them", flag);
}

static void write_run(const struct screen *screen, json_t *run)
{
    static const char *const findings[] = {"premature-promotion", "promotion-failure",
                                           "evacuation-failure", "thin-log", NULL};
    put_run_line(screen, run);
    fputc('\n', screen->out);
    put_rate(screen, "Allocation", value_at(run, "allocation"));
    if (has_generations(run))
        put_promotion(screen, run);
    else
        put_field(screen, "Promotion", "none: this collector has one generation");
    put_findings_about(screen, run, findings);
    put_run_chart(screen, "Allocation", run, "allocation.bytes_per_s_series", UNIT_BYTES_PER_S, 0);
    put_run_chart(screen, "Promotion", run, "promotion.bytes_per_s_series", UNIT_BYTES_PER_S, 0);
    put_section(screen, "Survivors by age", value_at(run, "promotion.ages"), age_columns);
    put_section(screen, "The tenuring threshold", value_at(run, "promotion.tenuring_thresholds"),
                threshold_columns);
}

static void write_text(const struct screen *screen, json_t *document)
{
    write_each_run(screen, document, write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"allocation_bytes_per_s", "allocation.bytes_per_s_series", UNIT_BYTES_PER_S},
        {"promotion_bytes_per_s", "promotion.bytes_per_s_series", UNIT_BYTES_PER_S},
        {"heap_after_bytes", "heap.after_bytes_series", UNIT_BYTES},
        {0},
    };
    put_csv_of_series(screen->out, document, columns);
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_PROMOTION, CHART_POINTS},
        {"json", write_json, GCLOG_TOPIC_PROMOTION, CHART_POINTS},
        {"csv", write_csv, 0, CHART_POINTS},
        HTML_FORMAT,
        {0},
    };
    return run_report(arguments, formats);
}

const struct command promotion_command = {
    .name = "promotion",
    .summary = "Allocation and promotion over time, survival by age",
    .usage = "[OPTION...] INPUT...",
    .details = "Promotion is what young collections move to the old generation. What mixed and\n"
               "full ones move is not in a log, and is estimated apart. The CSV has the series.",
    .examples = "gclog promotion gc.log\n"
                "gclog promotion --from 10m --format csv gc.log",
    .options = {format_option, report_options},
    .run = run,
};
