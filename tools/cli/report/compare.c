/* gclog compare: what changed from one run to another. */
#include "html/page.h"
#include "messages.h"
#include "render/table.h"
#include "report/comparison.h"
#include "report/figures.h"
#include "report/frame.h"
#include "report/runs.h"
#include "running_jvm.h"

#include <float.h>

static const struct option_spec options[] = {
    {"run-b", 0, "N", "The run of B, if not that of --run"},
    {0},
};

static json_t *row_for_people(const struct key_figure *figure, json_t *change)
{
    const char *text = text_at(change, "change_text"), *judgement = text_at(change, "judgement");
    return json_pack("[sssssf]", figure->label, show(change, "a", figure->unit).text,
                     show(change, "b", figure->unit).text, text ? text : "",
                     judgement ? judgement : "", fmin(regression_of(change), DBL_MAX));
}

/* Regressions come first, the worst on top. */
static void add_row(json_t *rows, json_t *row)
{
    size_t place = json_array_size(rows);
    double factor = number_at(row, "5");
    while (factor > 1 && place > 1 && !(number_at(json_array_get(rows, place - 1), "5") >= factor))
        place--;
    json_array_insert_new(rows, place, row);
}

static void put_changes(const struct screen *screen, json_t *comparison)
{
    static const struct column columns[] = {
        {"", "0", UNIT_TEXT},        {"A", "1", UNIT_COUNT}, {"B", "2", UNIT_COUNT},
        {"change", "3", UNIT_COUNT}, {"", "4", UNIT_STATUS}, {0},
    };
    json_t *rows = json_pack("[[sssss]]", "Verdict", text_at(comparison, "runs.0.oom.verdict"),
                             text_at(comparison, "runs.1.oom.verdict"), "", "");
    size_t i;
    json_t *change;
    json_array_foreach (value_at(comparison, "changes"), i, change)
        if (fabs(number_at(change, "a")) > 0 || fabs(number_at(change, "b")) > 0)
            add_row(rows, row_for_people(&key_figures[i], change));
    put_table(screen, rows, columns);
    json_decref(rows);
}

static void put_findings(const struct screen *screen, const char *title, json_t *findings,
                         enum detail detail)
{
    size_t i;
    json_t *finding;
    json_array_foreach (findings, i, finding) {
        if (i == 0)
            put_heading(screen, title);
        put_finding(screen, finding, detail);
    }
}

static void write_text(const struct screen *screen, json_t *comparison)
{
    put_health(screen, value_at(comparison, "health"));
    put_ink(screen, INK_BOLD, "A  ");
    put_run_line(screen, value_at(comparison, "runs.0"));
    put_ink(screen, INK_BOLD, "B  ");
    put_run_line(screen, value_at(comparison, "runs.1"));
    fputc('\n', screen->out);
    put_changes(screen, comparison);
    put_findings(screen, "New in B", value_at(comparison, "new_findings"), IN_FULL);
    put_findings(screen, "Gone in B", value_at(comparison, "gone_findings"), TITLE_ONLY);
}

static void write_csv(const struct screen *screen, json_t *comparison)
{
    static const struct column columns[] = {
        {"figure", "figure", UNIT_TEXT},
        {"a", "a", UNIT_COUNT},
        {"b", "b", UNIT_COUNT},
        {"change_percent", "change_percent", UNIT_PERCENT},
        {"judgement", "judgement", UNIT_TEXT},
        {0},
    };
    put_csv(screen->out, value_at(comparison, "changes"), columns);
}

static const struct report_format formats[] = {
    {.name = "text", .write = write_text},
    {.name = "json", .write = write_json},
    {.name = "csv", .write = write_csv},
    HTML_FORMAT,
    {0},
};

/* One operand, or the logs of one --pid. */
struct side_inputs {
    const char *const *paths;
    size_t count;
    const gclog_process *jvm;
};

/* In the order of the command line. False unless there are two. */
static bool find_sides(struct side_inputs sides[2], const struct arguments *arguments)
{
    size_t count = 0;
    for (size_t i = 0; i <= arguments->operand_count; i++) {
        for (size_t j = 0; j < arguments->option_count; j++) {
            const gclog_process *jvm = arguments->options[j].jvm;
            if (jvm && arguments->options[j].operands_before == i && count++ < 2)
                sides[count - 1] = (struct side_inputs){jvm->logs, jvm->log_count, jvm};
        }
        if (i < arguments->operand_count && count++ < 2)
            sides[count - 1] = (struct side_inputs){&arguments->operands[i], 1};
    }
    return count == 2;
}

static enum exit_status analyze_side(json_t **document, struct report_plan plan,
                                     const struct arguments *arguments,
                                     const struct side_inputs *side, const char *run_option)
{
    take_jvm_limits(&plan.options, side->jvm);
    enum exit_status status =
        analyze_inputs(document, &plan, arguments->command, side->paths, side->count);
    size_t count = json_array_size(value_at(*document, "runs"));
    if (status == EXIT_DONE && count == 0)
        return usage_error(arguments->command,
                           "%s is a class histogram, not a GC log: `gclog classes` compares those.",
                           side->paths[0]);
    if (count > 1)
        return usage_error(arguments->command,
                           "%s holds %zu runs. Choose one with --%s; 'gclog report' lists them.",
                           side->paths[0], count, run_option);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct side_inputs sides[2];
    if (!find_sides(sides, arguments))
        return usage_error(arguments->command, "compare takes two inputs, A and B.");
    struct report_plan plan;
    enum exit_status status = plan_report(&plan, arguments, formats);
    if (status != EXIT_DONE)
        return status;
    struct report_plan plan_b = plan;
    if (!option_count(arguments, "run-b", &plan_b.options.run_id))
        return EXIT_USAGE;
    json_t *a = NULL, *b = NULL, *comparison = NULL;
    status = analyze_side(&a, plan, arguments, &sides[0], "run");
    if (status == EXIT_DONE)
        status = analyze_side(&b, plan_b, arguments, &sides[1], "run-b");
    if (status == EXIT_DONE) {
        comparison = compare_runs(value_at(a, "runs.0"), value_at(b, "runs.0"));
        status = comparison ? write_report(&plan, arguments, comparison) : out_of_memory();
    }
    json_decref(comparison);
    json_decref(a);
    json_decref(b);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .summary = "What changed between two runs",
    .usage = "[OPTION...] A B",
    .details = "A change of over 10% is marked better or worse. Totals are not, since they follow\n"
               "the length of the log. --from and --to apply to both sides.",
    .examples = "gclog compare before.log after.log\n"
                "gclog compare --from 5m before.log after.log\n"
                "gclog compare yesterday.log --pid 4411\n"
                "gclog compare --run 1 --run-b 2 gc.db gc.db",
    .options = {format_option, report_options, options},
    .keeps_jvms_apart = true,
    .run = run,
};
