#include "report/runs.h"

#include "render/run_shelf.h"

#include <ctype.h>
#include <string.h>

enum {
    SEVERITY_WIDTH = 10
};

json_t *runs_by_urgency(json_t *document)
{
    json_t *runs = value_at(document, "runs"), *ordered = json_copy(runs), *run;
    size_t i;
    json_array_foreach (runs, i, run)
        json_array_set(ordered, (size_t)number_at(run, "urgency") - 1, run);
    return ordered;
}

void put_rule(const struct screen *screen)
{
    char rule[sizeof "─" * 100] = "", *end = rule;
    for (size_t i = 0; i < screen->width && end + sizeof "─" <= rule + sizeof rule; i++)
        end = stpcpy(end, "─");
    fputc('\n', screen->out);
    put_wrapped(screen, 0, 0, INK_DIM, "%s", rule);
}

void write_each_run(const struct screen *screen, json_t *document,
                    void (*write)(const struct screen *screen, json_t *run))
{
    json_t *runs = runs_by_urgency(document), *run;
    size_t i;
    EACH_FULL_RUN (runs, i, run) {
        if (i > 0)
            put_rule(screen);
        write(screen, run);
    }
    json_decref(runs);
}

void write_one_run(const struct screen *screen, json_t *entry,
                   void (*write)(const struct screen *screen, json_t *run))
{
    json_t *run = run_in_full(entry);
    if (run)
        write(screen, run);
    json_decref(run);
}

/* Adds the value in its `format`, if it is known. */
static void add_fact(struct shown *line, const char *format, json_t *run, const char *path,
                     enum unit unit)
{
    size_t length = strlen(line->text);
    if (value_at(run, path))
        snprintf(line->text + length, sizeof line->text - length, format,
                 show(run, path, unit).text);
}

void put_run_line(const struct screen *screen, json_t *run)
{
    struct shown facts;
    const char *collector = text_at(run, "collector_title");
    snprintf(facts.text, sizeof facts.text, "%.40s", collector ? collector : "collector unknown");
    add_fact(&facts, ", JDK %.40s", run, "jvm.jdk", UNIT_COUNT);
    add_fact(&facts, ", heap %.40s", run, "heap.max_bytes", UNIT_BYTES);
    add_fact(&facts, ", %.40s of log", run, "covered_s", UNIT_SECONDS);
    if (value_at(run, "end_date"))
        add_fact(&facts, " up to %.40s", run, "end_date", UNIT_DATE);
    else if (number_at(run, "start_s") > number_at(run, "covered_s") / 10)
        add_fact(&facts, " from %.40s", run, "start_s", UNIT_SECONDS);
    char log[sizeof(struct shown) + 32];
    snprintf(log, sizeof log, "%s, run %.0f:",
             show(run, value_at(run, "source") ? "source" : "name", UNIT_TEXT).text,
             number_at(run, "id"));
    size_t column = put_ink(screen, INK_DIM, log);
    bool fits = column + 1 + strlen(facts.text) <= screen->width;
    fputc(fits ? ' ' : '\n', screen->out);
    put_wrapped(screen, fits ? column + 1 : 0, 0, INK_DIM, "%s", facts.text);
}

size_t put_verdict_word(const struct screen *screen, enum ink ink, const char *verdict)
{
    struct shown word;
    snprintf(word.text, sizeof word.text, "%s", verdict);
    for (char *at = word.text; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return put_ink(screen, ink, word.text);
}

size_t put_health(const struct screen *screen, json_t *health)
{
    size_t column =
        put_verdict_word(screen, ink_of(text_at(health, "tone")), text_at(health, "status"));
    put_wrapped(screen, column, column + 2, INK_BOLD, "%s", text_at(health, "headline"));
    return column + 2;
}

void put_finding(const struct screen *screen, json_t *finding, enum detail detail)
{
    const char *severity = text_at(finding, "severity");
    size_t column = put_ink(screen, ink_of(severity), severity);
    put_wrapped(screen, column, SEVERITY_WIDTH, detail == TITLE_ONLY ? INK_PLAIN : INK_BOLD,
                "%s [%s]", text_at(finding, "title"), text_at(finding, "id"));
    if (detail != TITLE_ONLY)
        put_evidence_and_advice(screen, finding, detail);
}

void put_evidence_and_advice(const struct screen *screen, json_t *finding, enum detail detail)
{
    if (value_at(finding, "line"))
        put_wrapped(screen, 0, SEVERITY_WIDTH, INK_PLAIN, "%s See %s.",
                    text_at(finding, "evidence"), show(finding, "", UNIT_PLACE).text);
    else
        put_wrapped(screen, 0, SEVERITY_WIDTH, INK_PLAIN, "%s", text_at(finding, "evidence"));
    if (detail == IN_FULL && value_at(finding, "advice")) {
        put_spaces(screen, 0, SEVERITY_WIDTH - 2);
        put_ink(screen, INK_NOTE, "→ ");
        put_wrapped(screen, SEVERITY_WIDTH, SEVERITY_WIDTH, INK_PLAIN, "%s",
                    text_at(finding, "advice"));
    }
}

void put_findings_about(const struct screen *screen, json_t *run, const char *const *ids)
{
    size_t i, shown = 0;
    json_t *finding;
    json_array_foreach (value_at(run, "findings"), i, finding) {
        for (const char *const *id = ids; *id; id++) {
            if (!text_at_is(finding, "id", *id))
                continue;
            if (shown++ == 0)
                fputc('\n', screen->out);
            put_finding(screen, finding, IN_FULL);
        }
    }
}
