#include "whatif/whatif_text.h"

#include "render/table.h"
#include "report/runs.h"

#include <string.h>

enum {
    FLAGS_SIZE = 2048,
    THRASHING_PERCENT = 50
};

static const struct outcome_row {
    const char *label;
    const char *key;
    enum unit unit;
} rows[] = {
    {"Time covered", "covered_s", UNIT_SECONDS},
    {"Young collections", "young_count", UNIT_COUNT},
    {"Concurrent cycles", "cycle_count", UNIT_COUNT},
    {"Full collections", "full_count", UNIT_COUNT},
    {"Promoted", "promoted_bytes", UNIT_BYTES},
    {"  of what is allocated", "promoted_percent", UNIT_PERCENT},
    {"Pause time", "pause_total_ms", UNIT_MS},
    {"Longest pause", "pause_max_ms", UNIT_MS},
    {"Throughput", "throughput_percent", UNIT_PERCENT},
    {"Out of memory at", "oom_uptime_s", UNIT_SECONDS},
};

/* Whether a sweep is all that was asked for, so that the prediction would repeat the replay. */
static bool only_sweeps(json_t *document)
{
    return value_at(document, "sweep") &&
           json_equal(value_at(document, "replay"), value_at(document, "predicted"));
}

static void put_prediction(const struct screen *screen, json_t *predicted)
{
    struct shown covered = show(predicted, "covered_s", UNIT_SECONDS);
    struct shown throughput = show(predicted, "throughput_percent", UNIT_PERCENT);
    bool stopped = json_is_true(value_at(predicted, "stopped_early"));
    struct shown later = {""};
    if (value_at(predicted, "later_oom_uptime_s"))
        snprintf(later.text, sizeof later.text,
                 " But the live set grows, and at that rate fills the heap at about %.40s.",
                 show(predicted, "later_oom_uptime_s", UNIT_SECONDS).text);
    if (value_at(predicted, "oom_uptime_s") && number_at(predicted, "covered_s") == 0)
        put_wrapped(screen, 0, 0, INK_BAD, "Prediction: the %s cannot hold what the program keeps.",
                    text_at(predicted, "oom_area"));
    else if (value_at(predicted, "oom_uptime_s"))
        put_wrapped(screen, 0, 0, INK_BAD, "Prediction: the %s runs out at %s.",
                    text_at(predicted, "oom_area"),
                    show(predicted, "oom_uptime_s", UNIT_SECONDS).text);
    else if (number_at(predicted, "throughput_percent") < THRASHING_PERCENT)
        put_wrapped(screen, 0, 0, INK_BAD,
                    "Prediction: the JVM thrashes, at a throughput of %s over %s. The program "
                    "cannot keep up, and may well run out of memory.",
                    throughput.text, covered.text);
    else if (stopped)
        put_wrapped(screen, 0, 0, INK_WARNING,
                    "Prediction: memory lasts %s, at a throughput of %s. The simulation stops "
                    "there, at its limit of collections.%s",
                    covered.text, throughput.text, later.text);
    else
        put_wrapped(screen, 0, 0, *later.text ? INK_WARNING : INK_BOLD,
                    "Prediction: memory lasts these %s, at a throughput of %s.%s", covered.text,
                    throughput.text, later.text);
}

static void put_smallest_heap(const struct screen *screen, json_t *document)
{
    json_t *sweep = value_at(document, "sweep");
    struct shown goal = show(sweep, "throughput_goal_percent", UNIT_PERCENT);
    struct shown duration = show(document, "duration_s", UNIT_SECONDS);
    const char *flag = text_at(sweep, "smallest_heap.flag");
    if (flag)
        put_wrapped(
            screen, 0, 0, INK_BOLD, "The smallest heap%s that lasts %s at a throughput of %s: %s%s",
            text_at_is(sweep, "rows.0.flag", flag) ? " tried" : "", duration.text, goal.text, flag,
            value_at(sweep, "smallest_heap.later_oom_uptime_s")
                ? ". But the live set grows, so no heap lasts for ever."
                : "");
    else if (json_is_true(value_at(sweep, "of_heap")))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "No heap in this range is shown to last %s at a throughput of %s.",
                    duration.text, goal.text);
}

static struct shown cell(json_t *outcome, const struct outcome_row *row)
{
    if (strcmp(row->key, "oom_uptime_s") == 0 && !value_at(outcome, row->key))
        return json_is_true(value_at(outcome, "stopped_early")) ? (struct shown){"unknown"}
                                                                : (struct shown){"no"};
    return show(outcome, row->key, row->unit);
}

static void put_columns(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"", "0", UNIT_TEXT},        {"log", "1", UNIT_COUNT},       {"replay", "2", UNIT_COUNT},
        {"check", "3", UNIT_STATUS}, {"predicted", "4", UNIT_COUNT}, {0},
    };
    json_t *table = json_array(), *matches = value_at(document, "check.matches");
    for (const struct outcome_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        json_t *match = value_at(matches, row->key);
        json_array_append_new(
            table,
            json_pack("[sssss]", row->label, cell(value_at(document, "log"), row).text,
                      cell(value_at(document, "replay"), row).text,
                      !match                ? ""
                      : json_is_true(match) ? "pass"
                                            : "fail",
                      only_sweeps(document) ? "-"
                                            : cell(value_at(document, "predicted"), row).text));
    }
    put_table(screen, table, columns);
    json_decref(table);
}

static void put_sweep(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"", "flag", UNIT_TEXT},
        {"young", "young_count", UNIT_COUNT},
        {"full", "full_count", UNIT_COUNT},
        {"longest", "pause_max_ms", UNIT_MS},
        {"throughput", "throughput_percent", UNIT_PERCENT},
        {"runs out at", "oom_uptime_s", UNIT_SECONDS},
        {"or later at", "later_oom_uptime_s", UNIT_SECONDS},
        {"goal", "goal", UNIT_STATUS},
        {0},
    };
    json_t *table = json_deep_copy(value_at(document, "sweep.rows"));
    for (size_t i = 0; i < json_array_size(table); i++) {
        json_t *row = json_array_get(table, i), *meets = value_at(row, "meets_goal");
        json_object_set_new(row, "goal",
                            json_string(!meets                ? "unknown"
                                        : json_is_true(meets) ? "pass"
                                                              : "fail"));
    }
    put_section(screen, "Sweep", table, columns);
    json_decref(table);
}

static void put_flags(const struct screen *screen, const char *label, json_t *trial)
{
    char line[FLAGS_SIZE] = "";
    json_t *flags = value_at(trial, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        snprintf(line + strlen(line), sizeof line - strlen(line), " %s",
                 text_at(json_array_get(flags, i), ""));
    put_field(screen, label, "JDK %.0f,%s", number_at(trial, "jdk"), line);
}

static void put_workload(const struct screen *screen, json_t *workload)
{
    static const struct outcome_row extras[] = {
        {"Growth", "growth_bytes_per_s", UNIT_BYTES_PER_S},
        {"Medium-lived", "medium_bytes_per_s", UNIT_BYTES_PER_S},
        {"Humongous", "humongous_bytes_per_s", UNIT_BYTES_PER_S},
        {"Class loading", "metaspace_growth_bytes_per_s", UNIT_BYTES_PER_S},
    };
    put_field(screen, "Allocation", "%s",
              show(workload, "allocation_bytes_per_s", UNIT_BYTES_PER_S).text);
    put_field(screen, "Live set", "%s at the end of the log",
              show(workload, "live_bytes", UNIT_BYTES).text);
    for (const struct outcome_row *row = extras; row < extras + COUNT_OF(extras); row++)
        if (number_at(workload, row->key) > 0)
            put_field(screen, row->label, "%s", show(workload, row->key, row->unit).text);
}

static void put_notes(const struct screen *screen, json_t *notes)
{
    put_heading(screen, "What the log could not tell");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        size_t column = put_ink(screen, INK_DIM, "- ");
        put_wrapped(screen, column, column, INK_PLAIN, "%s",
                    text_at(json_array_get(notes, i), "text"));
    }
}

void write_whatif_text(const struct screen *screen, json_t *document)
{
    put_run_line(screen, value_at(document, "run"));
    fputc('\n', screen->out);
    if (!only_sweeps(document) && !json_is_true(value_at(document, "sweep.of_heap")))
        put_prediction(screen, value_at(document, "predicted"));
    put_smallest_heap(screen, document);
    put_wrapped(screen, 0, 0,
                json_is_true(value_at(document, "check.trusted")) ? INK_GOOD : INK_WARNING, "%s",
                text_at(document, "check.summary"));
    fputc('\n', screen->out);
    put_columns(screen, document);
    put_sweep(screen, document);

    put_heading(screen, "What was simulated");
    put_flags(screen, "Replay", value_at(document, "replay"));
    if (!only_sweeps(document))
        put_flags(screen, "Predicted", value_at(document, "predicted"));
    put_workload(screen, value_at(document, "workload"));
    put_notes(screen, value_at(document, "notes"));
}
