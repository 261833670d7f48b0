#include "report/comparison.h"

#include "report/figures.h"

#include <string.h>

/* Two runs of one program differ by about this much through chance alone. */
#define NOTABLE_CHANGE 0.1
/* From this factor on, a ratio reads better than a percentage. */
#define LARGE_FACTOR 2.0

/* A smaller difference is below what a log resolves, or what anyone would notice. */
static double least_difference(enum unit unit)
{
    switch (unit) {
    case UNIT_MS:
        return 0.1;
    case UNIT_PERCENT:
        return 0.001;
    case UNIT_BYTES:
        return 1 << 20;
    default:
        return 0;
    }
}

/* How much of a bad thing a figure stands for. From 99% to 98%, the time lost doubles. */
static double harm_of(const struct key_figure *figure, double value)
{
    if (figure->better != HIGHER)
        return fmax(value, 0);
    return figure->unit == UNIT_PERCENT ? 100 - value : 1 / value;
}

/* As regression_of(). Nothing follows from a figure that either side lacks. */
static double judge_change(const struct key_figure *figure, double a, double b)
{
    double harm_a = harm_of(figure, a), harm_b = harm_of(figure, b);
    double least = least_difference(figure->unit);
    if (figure->better == EITHER || !(fabs(b - a) > least) ||
        !(fabs(harm_b - harm_a) > NOTABLE_CHANGE * harm_a))
        return 1;
    return fmax(harm_b, least) / fmax(harm_a, least);
}

static const struct key_figure *figure_named(const char *name)
{
    const struct key_figure *figure = key_figures;
    while (strcmp(figure->name, name) != 0)
        figure++;
    return figure;
}

double regression_of(json_t *change)
{
    if (!text_at(change, "judgement"))
        return 1;
    return judge_change(figure_named(text_at(change, "figure")), number_at(change, "a"),
                        number_at(change, "b"));
}

static json_t *change_text(double a, double b)
{
    if (isnan(a) || isnan(b) || a < 0 || b < 0)
        return json_null();
    if (a == b)
        return json_string("same");
    if (a == 0 || b == 0)
        return json_string(b == 0 ? "to none" : "from none");
    double factor = fmax(b / a, a / b);
    if (factor < LARGE_FACTOR)
        return json_sprintf("%+.1f%%", 100 * (b - a) / a);
    return json_sprintf("%.*f times %s", factor<10, factor, b> a ? "higher" : "lower");
}

/* A run without stalls has no tally of them. That means none, if its log would show them. */
static json_t *figure_value(const struct key_figure *figure, json_t *run)
{
    json_t *value = value_at(run, figure->path);
    /* A log that ends before the first pause says nothing of what pauses cost. */
    if (figure->better == HIGHER && number_at(run, "pauses.count") == 0)
        return NULL;
    bool none = !value && strncmp(figure->path, "stalls.", strlen("stalls.")) == 0;
    return none ? value_at(run, "stalled_percent") : value;
}

/* What a leaking JVM holds tells only how far it has come, or how soon it hit its limit. */
static bool is_unsettled(const struct key_figure *figure, json_t *run)
{
    return figure->unit == UNIT_BYTES && (text_at_is(run, "oom.verdict", "leaking") ||
                                          text_at_is(run, "oom.verdict", "exhausted"));
}

static json_t *describe_change(const struct key_figure *figure, json_t *run_a, json_t *run_b)
{
    json_t *value_a = figure_value(figure, run_a), *value_b = figure_value(figure, run_b);
    double a = number_at(value_a, ""), b = number_at(value_b, "");
    double percent = 100 * (b - a) / fabs(a), factor = judge_change(figure, a, b);
    if (is_unsettled(figure, factor < 1 ? run_b : run_a))
        factor = 1;
    return json_pack("{ss ss sO? sO? so so ss?}", "figure", figure->name, "label", figure->label,
                     "a", value_a, "b", value_b, "change_percent",
                     isfinite(percent) ? json_real(percent) : json_null(), "change_text",
                     change_text(a, b), "judgement",
                     factor > 1   ? "worse"
                     : factor < 1 ? "better"
                                  : NULL);
}

static bool has_finding(json_t *run, const char *id)
{
    size_t i;
    json_t *finding;
    json_array_foreach (value_at(run, "findings"), i, finding)
        if (text_at_is(finding, "id", id))
            return true;
    return false;
}

/* Whether a finding that `run` lacks could have been seen in its log. */
static bool could_show(json_t *run, json_t *other, json_t *finding)
{
    const char *id = text_at(finding, "id");
    if (strstr(id, "leak") || strstr(id, "rising"))
        return text_at_is(run, "oom.verdict", "stable") ||
               text_at_is(run, "oom.verdict", "leaking");
    return number_at(run, "pauses.count") > 0 &&
           (!has_finding(run, "thin-log") || has_finding(other, "thin-log"));
}

/* The findings of `run` that `other` is seen not to have, or with `all`, does not have. */
static json_t *findings_only_in(json_t *run, json_t *other, bool all)
{
    json_t *only = json_array(), *finding;
    size_t i;
    json_array_foreach (value_at(run, "findings"), i, finding) {
        const char *id = text_at(finding, "id");
        bool judged = all || strcmp(id, "thin-log") == 0 || could_show(other, run, finding);
        if (judged && !has_finding(other, id) && json_array_append(only, finding) != 0) {
            json_decref(only);
            return NULL;
        }
    }
    return only;
}

static json_t *health(const char *tone, const char *status, json_t *headline)
{
    return json_pack("{ss ss so}", "tone", tone, "status", status, "headline", headline);
}

static json_t *judge_memory(json_t *a, json_t *b)
{
    bool a_died = text_at_is(a, "oom.verdict", "exhausted");
    double death_a = number_at(a, "oom.exhausted_at.time_s");
    double death_b = number_at(b, "oom.exhausted_at.time_s");
    if (text_at_is(b, "oom.verdict", "exhausted")) {
        if (!a_died)
            return health("critical", "worse", json_string("B ran out of memory, and A did not."));
        if (isnan(death_a - death_b))
            return health("critical", "unknown", json_string("Both ran out of memory."));
        bool sooner = death_b < (1 - NOTABLE_CHANGE) * death_a;
        return health("critical", sooner ? "worse" : "same",
                      json_sprintf("Both ran out of memory, B %safter %s and A after %s.",
                                   sooner ? "sooner: " : "",
                                   show_number(death_b, UNIT_SECONDS).text,
                                   show_number(death_a, UNIT_SECONDS).text));
    }
    if (!text_at_is(b, "oom.verdict", "leaking"))
        return NULL;
    if (text_at_is(a, "oom.verdict", "stable"))
        return health("critical", "worse", json_string("B leaks, and A did not."));
    return health("critical", "unknown", json_sprintf("B leaks. %s", text_at(b, "oom.summary")));
}

static json_t *tell_change(const char *lead, json_t *change, size_t worse, size_t better)
{
    enum unit unit = figure_named(text_at(change, "figure"))->unit;
    return json_sprintf("%s. %s went from %s to %s. In all, %zu %s worse and %zu better.", lead,
                        text_at(change, "label"), show(change, "a", unit).text,
                        show(change, "b", unit).text, worse,
                        worse == 1 ? "figure is" : "figures are", better);
}

static json_t *judge_figures(json_t *changes, json_t *new_findings, json_t *b)
{
    json_t *change, *worst = NULL, *best = NULL;
    size_t i, worse = 0, better = 0;
    json_array_foreach (changes, i, change) {
        double factor = regression_of(change);
        if (factor > 1 && (worse++ == 0 || factor > regression_of(worst)))
            worst = change;
        if (factor < 1 && (better++ == 0 || factor < regression_of(best)))
            best = change;
    }
    const char *severity = text_at(new_findings, "0.severity");
    bool critical = text_at_is(new_findings, "0.severity", "critical");
    if (critical || (!worst && text_at_is(new_findings, "0.severity", "warning")))
        return health(severity, "worse",
                      json_sprintf("New in B: %s.", text_at(new_findings, "0.title")));
    if (worst)
        return health("warning", "worse", tell_change("B has a regression", worst, worse, better));
    const char *tone = text_at(b, "health.tone");
    if (best)
        return health(tone, "better", tell_change("B is better", best, worse, better));
    return health(tone, "same", json_string("No figure has changed notably."));
}

static json_t *judge_runs(json_t *a, json_t *b, json_t *changes, json_t *new_findings)
{
    json_t *memory = judge_memory(a, b);
    if (memory)
        return memory;
    bool has_a = value_at(a, "pauses.p50_ms"), has_b = value_at(b, "pauses.p50_ms");
    json_t *figures = judge_figures(changes, new_findings, b);
    if ((has_a && has_b) || text_at_is(figures, "status", "worse"))
        return figures;
    json_decref(figures);
    return health(
        "neutral", "unknown",
        json_sprintf("The two cannot be compared: %s no pauses.", has_a   ? "B's log shows"
                                                                  : has_b ? "A's log shows"
                                                                          : "their logs show"));
}

json_t *compare_runs(json_t *a, json_t *b)
{
    json_t *changes = json_array(), *new_findings = findings_only_in(b, a, true);
    bool complete = new_findings;
    for (const struct key_figure *figure = key_figures; complete && figure->name; figure++)
        complete = json_array_append_new(changes, describe_change(figure, a, b)) == 0;
    return json_pack("{so so so so s[OO]}", "health",
                     complete ? judge_runs(a, b, changes, new_findings) : NULL, "changes", changes,
                     "new_findings", new_findings, "gone_findings", findings_only_in(a, b, false),
                     "runs", a, b);
}
