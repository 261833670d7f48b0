#include "whatif/whatif_text.h"

#include "render/table.h"
#include "report/runs.h"
#include "whatif/whatif_warnings.h"

#include <string.h>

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
    {"p99 pause", "pause_p99_ms", UNIT_MS},
    {"Longest pause", "pause_max_ms", UNIT_MS},
    {"Throughput", "throughput_percent", UNIT_PERCENT},
    {"Allocation stalls", "stall_count", UNIT_COUNT},
    {"  their time", "stall_total_ms", UNIT_MS},
    {"Out of memory at", "oom_uptime_s", UNIT_SECONDS},
};

/* Whether a sweep is all that was asked for, so that the prediction would repeat the replay. */
static bool only_sweeps(json_t *document)
{
    static const char *const paths[][2] = {{"replay.flags", "predicted.flags"},
                                           {"replay.jdk", "predicted.jdk"},
                                           {"replay.covered_s", "predicted.covered_s"}};
    bool same = value_at(document, "sweep");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        same &= json_equal(value_at(document, paths[i][0]), value_at(document, paths[i][1]));
    return same;
}

/* "12 to 30", or empty if the figure has no range. */
static struct shown show_range(json_t *outcome, const char *key, enum unit unit)
{
    json_t *range = value_at(value_at(outcome, "ranges"), key);
    struct shown shown = {""};
    if (range)
        snprintf(shown.text, sizeof shown.text, "%.40s to %.40s", show(range, "low", unit).text,
                 show(range, "high", unit).text);
    return shown;
}

static void put_survival(const struct screen *screen, json_t *predicted)
{
    bool stopped = json_is_true(value_at(predicted, "stopped_early"));
    bool stalls = number_at(predicted, "stall_count") > 0;
    struct shown later = {""}, stalled = {""};
    if (stalls)
        snprintf(
            stalled.text, sizeof stalled.text,
            " But the collector falls behind, so threads also stall for %.40s as they allocate.",
            show(predicted, "stall_total_ms", UNIT_MS).text);
    if (value_at(predicted, "later_oom_uptime_s"))
        snprintf(later.text, sizeof later.text,
                 " But the heap leaks, and at that rate is full at about %.40s (%.90s).",
                 show(predicted, "later_oom_uptime_s", UNIT_SECONDS).text,
                 show_range(predicted, "later_oom_uptime_s", UNIT_SECONDS).text);
    put_wrapped(screen, 0, 0, stopped || stalls || *later.text ? INK_WARNING : INK_BOLD,
                "Prediction: memory lasts %s%s, at a throughput of %s (%s).%s%s%s",
                stopped ? "" : "these ", show(predicted, "covered_s", UNIT_SECONDS).text,
                show(predicted, "throughput_percent", UNIT_PERCENT).text,
                show_range(predicted, "throughput_percent", UNIT_PERCENT).text, stalled.text,
                stopped ? " The simulation stops there, at its limit of collections." : "",
                later.text);
}

static void put_prediction(const struct screen *screen, json_t *document)
{
    json_t *predicted = value_at(document, "predicted");
    if (value_at(predicted, "oom_uptime_s") && number_at(predicted, "covered_s") == 0)
        put_wrapped(screen, 0, 0, INK_BAD, "Prediction: the %s cannot hold what the program keeps.",
                    text_at(predicted, "oom_area"));
    else if (value_at(predicted, "oom_uptime_s"))
        put_wrapped(screen, 0, 0, INK_BAD, "Prediction: the %s runs out at %s (%s).",
                    text_at(predicted, "oom_area"),
                    show(predicted, "oom_uptime_s", UNIT_SECONDS).text,
                    show_range(predicted, "oom_uptime_s", UNIT_SECONDS).text);
    else if (value_at(predicted, "unproven_oom_uptime_s"))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "Prediction: this heap may be too small. The simulated one is full at %s, but "
                    "the log does not prove that so much is alive, so the real one may last.",
                    show(predicted, "unproven_oom_uptime_s", UNIT_SECONDS).text);
    else if (json_is_true(value_at(predicted, "thrashing")))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "Prediction: the JVM thrashes, at a throughput of %s over %s. The program "
                    "cannot keep up, and may well run out of memory.",
                    show(predicted, "throughput_percent", UNIT_PERCENT).text,
                    show(predicted, "covered_s", UNIT_SECONDS).text);
    else if (!misses_death(document))
        put_survival(screen, predicted);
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
                ? ". But the heap leaks, so no heap lasts for ever."
                : "");
    else if (json_is_true(value_at(sweep, "of_heap")))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "No heap in this range is shown to last %s at a throughput of %s.",
                    duration.text, goal.text);
}

static struct shown cell(json_t *outcome, const struct outcome_row *row, bool may_die)
{
    if (strcmp(row->key, "oom_uptime_s") == 0 && !value_at(outcome, row->key))
        return may_die || json_is_true(value_at(outcome, "stopped_early"))
                   ? (struct shown){"unknown"}
                   : (struct shown){"no"};
    return show(outcome, row->key, row->unit);
}

static json_t *table_row(json_t *document, const struct outcome_row *row)
{
    json_t *match = value_at(value_at(document, "check.matches"), row->key);
    json_t *predicted = value_at(document, "predicted");
    json_t *cells =
        json_pack("[ssss]", row->label, cell(value_at(document, "log"), row, false).text,
                  cell(value_at(document, "replay"), row, false).text,
                  !match                ? ""
                  : json_is_true(match) ? "pass"
                                        : "fail");
    if (only_sweeps(document))
        return cells;
    json_t *trusted = value_at(value_at(value_at(predicted, "ranges"), row->key), "trusted");
    json_array_append_new(cells, json_string(cell(predicted, row, misses_death(document)).text));
    json_array_append_new(cells, json_string(show_range(predicted, row->key, row->unit).text));
    json_array_append_new(cells, json_string(!trusted ? "" : json_is_true(trusted) ? "yes" : "no"));
    return cells;
}

static void put_columns(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"", "0", UNIT_TEXT},           {"log", "1", UNIT_COUNT},
        {"replay", "2", UNIT_COUNT},    {"check", "3", UNIT_STATUS},
        {"predicted", "4", UNIT_COUNT}, {"range", "5", UNIT_COUNT},
        {"trusted", "6", UNIT_TEXT},    {0},
    };
    bool can_stall =
        value_at(document, "log.stall_count") || value_at(document, "predicted.stall_count");
    json_t *table = json_array();
    for (const struct outcome_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (can_stall || !strstr(row->key, "stall_"))
            json_array_append_new(table, table_row(document, row));
    put_table(screen, table, columns);
    json_decref(table);
}

static void put_sweep(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"", "flag", UNIT_TEXT},
        {"young", "young_count", UNIT_COUNT},
        {"full", "full_count", UNIT_COUNT},
        {"stalls", "stall_count", UNIT_COUNT},
        {"stalled", "stall_total_ms", UNIT_MS},
        {"p99", "pause_p99_ms", UNIT_MS},
        {"longest", "pause_max_ms", UNIT_MS},
        {"throughput", "throughput_percent", UNIT_PERCENT},
        {"at worst", "ranges.throughput_percent.low", UNIT_PERCENT},
        {"trusted", "trusted", UNIT_TEXT},
        {"runs out at", "oom_uptime_s", UNIT_SECONDS},
        {"or later at", "later_oom_uptime_s", UNIT_SECONDS},
        {"may be full at", "unproven_oom_uptime_s", UNIT_SECONDS},
        {"goal", "goal", UNIT_STATUS},
        {0},
    };
    json_t *table = json_deep_copy(value_at(document, "sweep.rows"));
    for (size_t i = 0; i < json_array_size(table); i++) {
        json_t *row = json_array_get(table, i), *meets = value_at(row, "meets_goal");
        bool trusted = json_is_true(value_at(row, "ranges.throughput_percent.trusted"));
        json_object_set_new(row, "trusted", json_string(trusted ? "yes" : "no"));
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
    put_field(screen, label, "JDK %.0f, a heap of %s,%s", number_at(trial, "jdk"),
              show(trial, "heap_max_bytes", UNIT_BYTES).text,
              flags_in_line(value_at(trial, "flags")).text);
}

static void put_machine(const struct screen *screen, json_t *machine)
{
    static const char *const sources[][2] = {
        {"header", "as the log's header says"},
        {"workers", "from the number of workers in the log"},
        {"cpu-time", "from the CPU time of the log's pauses over their real time"},
        {"given", "as --was says"},
        {"assumed", "assumed, as the log does not tell"},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (text_at_is(machine, "source", sources[i][0]))
            put_field(screen, "Machine", "CPUs: %.0f, GC threads: %.0f, %s",
                      number_at(machine, "cpus"), number_at(machine, "gc_threads"), sources[i][1]);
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
        if (is_warning_note(json_array_get(notes, i)))
            continue;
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
        put_prediction(screen, document);
    put_smallest_heap(screen, document);
    put_whatif_warnings(screen, document);
    put_wrapped(screen, 0, 0,
                json_is_true(value_at(document, "check.trusted")) ? INK_GOOD : INK_WARNING, "%s",
                text_at(document, "check.summary"));
    fputc('\n', screen->out);
    put_columns(screen, document);
    put_sweep(screen, document);

    put_heading(screen, "What was simulated");
    put_machine(screen, value_at(document, "machine"));
    put_flags(screen, "Replay", value_at(document, "replay"));
    if (!only_sweeps(document))
        put_flags(screen, "Predicted", value_at(document, "predicted"));
    put_workload(screen, value_at(document, "workload"));
    put_notes(screen, value_at(document, "notes"));
}
