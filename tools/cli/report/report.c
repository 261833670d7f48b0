/* gclog report: is this JVM all right? */
#include "html/page.h"
#include "report/figures.h"
#include "report/frame.h"
#include "report/overview.h"

static const struct report_format formats[] = {
    {.name = "text", .write = write_overview},
    {.name = "json", .write = write_json},
    {.name = "csv", .write = write_figures_csv},
    HTML_FORMAT,
    {.name = "prometheus", .write = write_prometheus, .holds_all_runs = true},
    {0},
};

static const struct option_spec options[] = {
    FORMAT_OPTION("text", "json|csv|html|prometheus"),
    {"all", 0, NULL, "Every finding and every run in full"},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    return run_report(arguments, formats);
}

const struct command report_command = {
    .name = "report",
    .summary = "Is this JVM all right? The verdict, findings and key figures",
    .usage = "[OPTION...] INPUT...",
    .details = "With several JVM runs, it opens with a table of them, the most urgent first.",
    .examples = "gclog gc.log\n"
                "gclog report --from -2h /var/log/app/\n"
                "gclog report --max-heap 4g --format json gc.log.gz\n"
                "gclog report --format html -o report.html gc.log\n"
                "gclog report --format prometheus -o gc.prom gc.log",
    .options = {options, report_options},
    .run = run,
};
