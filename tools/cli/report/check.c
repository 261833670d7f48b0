/* gclog check: limits for CI and monitoring. */
#include "render/table.h"
#include "report/frame.h"
#include "report/junit.h"
#include "report/limits.h"

static void write_text(const struct screen *screen, json_t *judgement)
{
    enum {
        RESULT_WIDTH = 9
    };
    json_t *checks = value_at(judgement, "checks"), *check;
    size_t i, count = json_array_size(checks), met = 0;
    bool several =
        number_at(checks, "0.run") != number_at(json_array_get(checks, count - 1), "run");
    double run = NAN;
    json_array_foreach (checks, i, check) {
        if (several && number_at(check, "run") != run)
            put_wrapped(screen, 0, 0, INK_DIM, "%s, run %.0f",
                        show(check, value_at(check, "source") ? "source" : "name", UNIT_TEXT).text,
                        number_at(check, "run"));
        run = number_at(check, "run");
        const char *result = text_at(check, "result");
        put_wrapped(screen, put_ink(screen, ink_of(result), result), RESULT_WIDTH, INK_PLAIN,
                    "--%s: %s", text_at(check, "check"), text_at(check, "detail"));
        met += text_at_is(check, "result", "pass");
    }
    put_wrapped(screen, 0, 0, met == count ? INK_GOOD : INK_BAD, "%s: %zu of %zu met.",
                met == count ? "Passed" : "Failed", met, count);
}

static void write_csv(const struct screen *screen, json_t *judgement)
{
    static const struct column columns[] = {
        {"run", "run", UNIT_COUNT},      {"name", "name", UNIT_TEXT},
        {"check", "check", UNIT_TEXT},   {"result", "result", UNIT_TEXT},
        {"limit", "limit", UNIT_COUNT},  {"value", "value", UNIT_COUNT},
        {"unit", "unit", UNIT_TEXT},     {"detail", "detail", UNIT_TEXT},
        {"source", "source", UNIT_TEXT}, {0},
    };
    put_csv(screen->out, value_at(judgement, "checks"), columns);
}

static const struct option_spec format_options[] = {
    FORMAT_OPTION("text", "json|csv|junit"),
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {.name = "text", .write = write_text},
        {.name = "json", .write = write_json},
        {.name = "csv", .write = write_csv},
        {.name = "junit", .write = write_junit},
        {0},
    };
    struct limits limits = {0};
    struct report_plan plan;
    json_t *judgement = NULL;
    enum exit_status status = read_limits(&limits, arguments);
    if (status == EXIT_DONE)
        status = plan_report(&plan, arguments, formats);
    if (status == EXIT_DONE)
        status = judge_limits(&judgement, &limits, arguments, &plan.options);
    if (status != EXIT_DONE)
        return status;
    status = write_report(&plan, arguments, judgement);
    if (!json_is_true(value_at(judgement, "passed")))
        status = EXIT_FAILED;
    json_decref(judgement);
    return status;
}

const struct command check_command = {
    .name = "check",
    .summary = "A gate for CI and monitoring: exit status 1 unless every limit is met",
    .usage = "LIMIT... [OPTION...] INPUT...",
    .details = "Every run must meet every limit. A limit that the log cannot settle is not met.",
    .examples = "gclog check --no-leak --from 5m soak-test.log\n"
                "gclog check --max-pause 1s --max-percentile 99=200ms --max-full 0 gc.log\n"
                "gclog check --no-leak --format junit -o gc-report.xml soak-test.log\n"
                "gclog check --min-time-left 24h --min-throughput 98 /var/log/app/",
    .options = {limit_options, format_options, report_options},
    .run = run,
};
