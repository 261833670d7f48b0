/* gclog why: what stopped the application, and why that took longer than usual. */
#include "html/page.h"
#include "render/run_shelf.h"
#include "render/table.h"
#include "report/frame.h"
#include "report/runs.h"

enum {
    LOST_WIDTH = 10,
    CAUSES_IN_FULL = 3,
    USUAL_STOPS_SHOWN = 3
};

static void put_cause(const struct screen *screen, json_t *cause, bool in_full)
{
    size_t column = put_ink(screen, INK_BOLD, show(cause, "lost_ms", UNIT_MS).text);
    put_wrapped(screen, column, LOST_WIDTH, in_full ? INK_BOLD : INK_PLAIN, "%s [%s]",
                text_at(cause, "title"), text_at(cause, "id"));
    if (in_full)
        put_evidence_and_advice(screen, cause, IN_FULL);
}

static void write_run(const struct screen *screen, json_t *run)
{
    static const struct column columns[] = {
        {"stop", "duration_ms", UNIT_MS},
        {"usual", "usual_ms", UNIT_MS},
        {"at", "", UNIT_WHEN},
        {"kind", "kind", UNIT_TEXT},
        {"cause", "cause", UNIT_TEXT},
        {"line", "", UNIT_PLACE},
        {0},
    };
    json_t *why = value_at(run, "why"), *nearby = value_at(why, "nearby"), *cause;
    put_wrapped(screen, 0, 0, INK_BOLD, "%s", text_at(why, "summary"));
    if (nearby)
        put_wrapped(screen, 0, 0, INK_PLAIN,
                    "Just outside this time, at %s, lies a longer stop of %s [%s].",
                    show(nearby, "", UNIT_WHEN).text, show(nearby, "duration_ms", UNIT_MS).text,
                    text_at(nearby, "cause"));
    if (value_at(why, "caveat"))
        put_wrapped(screen, 0, 0, INK_PLAIN, "%s", text_at(why, "caveat"));
    put_run_line(screen, run);
    size_t i;
    json_array_foreach (value_at(why, "causes"), i, cause) {
        if (i == 0)
            put_heading(screen, "Where the time beyond the usual went");
        put_cause(screen, cause, i < CAUSES_IN_FULL);
    }
    json_t *stops = json_copy(value_at(why, "stops"));
    for (i = json_array_size(stops); i-- > USUAL_STOPS_SHOWN;)
        if (!value_at(json_array_get(stops, i), "cause"))
            json_array_remove(stops, i);
    put_section(screen, "The longest stops", stops, columns);
    json_decref(stops);
}

/* Of several runs, the one that lost the most time is told in full. */
static void write_text(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"run", "id", UNIT_COUNT},
        {"lost", "why.lost_ms", UNIT_MS},
        {"mostly to", "why.causes.0.id", UNIT_TEXT},
        {"longest stop", "why.stops.0.duration_ms", UNIT_MS},
        {"source", "source", UNIT_TEXT},
        {"log", "name", UNIT_TEXT},
        {0},
    };
    json_t *runs = value_at(document, "runs"), *run;
    size_t worst = 0, i;
    double most_ms = 0;
    EACH_FULL_RUN (runs, i, run) {
        if (number_at(run, "why.lost_ms") > most_ms) {
            most_ms = number_at(run, "why.lost_ms");
            worst = i;
        }
    }
    if (json_array_size(runs) > 1) {
        put_table(screen, runs, columns);
        fputc('\n', screen->out);
        put_wrapped(screen, 0, 0, INK_DIM,
                    "The one that lost the most follows. --run N tells of another.");
        put_rule(screen);
    }
    write_one_run(screen, json_array_get(runs, worst), write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"cause", "id", UNIT_TEXT},     {"lost_ms", "lost_ms", UNIT_MS},
        {"count", "count", UNIT_COUNT}, {"time_s", "time_s", UNIT_SECONDS},
        {"date", "date", UNIT_TEXT},    {"file", "file", UNIT_TEXT},
        {"line", "line", UNIT_COUNT},   {0},
    };
    put_csv_of_runs(screen->out, document, "why.causes", columns);
}

static const struct option_spec options[] = {
    {"at", 0, "WHEN", "Only that minute (14:03) or second (14:03:20, 90s)"},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_WHY},
        {"json", write_json, GCLOG_TOPIC_WHY},
        {"csv", write_csv},
        HTML_FORMAT,
        {0},
    };
    return run_report(arguments, formats);
}

const struct command why_command = {
    .name = "why",
    .summary = "What stopped the application, and why that took longer than usual",
    .usage = "[OPTION...] INPUT...",
    .details = "Each stop is compared with the usual one of its kind in the whole run. The\n"
               "difference goes to its causes, by the phases and CPU times that the log has.",
    .examples = "gclog why --at 14:03 gc.log\n"
                "gclog why --from -2h /var/log/app/",
    .options = {options, format_option, report_options},
    .run = run,
};
