/* gclog compare: what changed from one run to another. */
#include "html/page.h"
#include "messages.h"
#include "render/table.h"
#include "report/figures.h"
#include "report/frame.h"
#include "report/runs.h"

/* Two runs of one program differ by about this much through chance alone. */
#define NOTABLE_CHANGE 0.1

static const struct option_spec options[] = {
    {"run-b", 0, "N", "The run of B, if not that of --run"},
    {0},
};

/* NULL for a change that is small, or neither good nor bad. */
static const char *judge_change(const struct key_figure *figure, double a, double b)
{
    bool lower_is_better = figure->better == LOWER;
    if (figure->unit == UNIT_PERCENT && figure->better == HIGHER) {
        /* From 99% to 98%, the time lost doubles. */
        a = 100 - a;
        b = 100 - b;
        lower_is_better = true;
    }
    if (figure->better == EITHER || !(fabs(b - a) > NOTABLE_CHANGE * fabs(a)))
        return NULL;
    return (b < a) == lower_is_better ? "better" : "worse";
}

static json_t *describe_change(const struct key_figure *figure, json_t *run_a, json_t *run_b)
{
    double a = number_at(run_a, figure->path), b = number_at(run_b, figure->path);
    double percent = 100 * (b - a) / fabs(a);
    return json_pack("{ss ss sO? sO? so ss?}", "figure", figure->name, "label", figure->label, "a",
                     value_at(run_a, figure->path), "b", value_at(run_b, figure->path),
                     "change_percent", isfinite(percent) ? json_real(percent) : json_null(),
                     "judgement", judge_change(figure, a, b));
}

/* The findings of `run` that `other` does not have. */
static json_t *findings_only_in(json_t *run, json_t *other)
{
    json_t *only = json_array(), *finding, *counterpart;
    size_t i, j;
    json_array_foreach (value_at(run, "findings"), i, finding) {
        bool shared = false;
        json_array_foreach (value_at(other, "findings"), j, counterpart)
            shared |= text_at_is(counterpart, "id", text_at(finding, "id"));
        if (!shared)
            json_array_append(only, finding);
    }
    return only;
}

static json_t *compare_runs(json_t *a, json_t *b)
{
    json_t *changes = json_array();
    for (const struct key_figure *figure = key_figures; figure->name; figure++)
        json_array_append_new(changes, describe_change(figure, a, b));
    return json_pack("{so so so s[OO]}", "changes", changes, "new_findings", findings_only_in(b, a),
                     "gone_findings", findings_only_in(a, b), "runs", a, b);
}

static json_t *row_for_people(const struct key_figure *figure, json_t *change)
{
    char percent[32] = "";
    if (value_at(change, "change_percent"))
        snprintf(percent, sizeof percent, "%+.1f%%", number_at(change, "change_percent"));
    const char *judgement = text_at(change, "judgement");
    return json_pack("[sssss]", figure->label, show(change, "a", figure->unit).text,
                     show(change, "b", figure->unit).text, percent, judgement ? judgement : "");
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
        if (value_at(change, "a") || value_at(change, "b"))
            json_array_append_new(rows, row_for_people(&key_figures[i], change));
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

static enum exit_status analyze_side(json_t **document, const struct report_plan *plan,
                                     const struct arguments *arguments, size_t side)
{
    enum exit_status status =
        analyze_inputs(document, plan, arguments->command, &arguments->operands[side], 1);
    size_t count = json_array_size(value_at(*document, "runs"));
    if (count > 1)
        return usage_error(arguments->command,
                           "%s holds %zu runs. Choose one with --%s; 'gclog report' lists them.",
                           arguments->operands[side], count, side ? "run-b" : "run");
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (arguments->operand_count != 2)
        return usage_error(arguments->command, "compare takes two inputs, A and B.");
    struct report_plan plan;
    enum exit_status status = plan_report(&plan, arguments, formats);
    if (status != EXIT_DONE)
        return status;
    struct report_plan plan_b = plan;
    if (!option_count(arguments, "run-b", &plan_b.options.run_id))
        return EXIT_USAGE;
    json_t *a = NULL, *b = NULL, *comparison = NULL;
    status = analyze_side(&a, &plan, arguments, 0);
    if (status == EXIT_DONE)
        status = analyze_side(&b, &plan_b, arguments, 1);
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
                "gclog compare --run 1 --run-b 2 gc.db gc.db",
    .options = {format_option, report_options, options},
    .run = run,
};
