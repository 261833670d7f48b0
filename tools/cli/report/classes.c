/* gclog classes: which types are growing. */
#include "report/classes.h"
#include "html/page.h"

#include "messages.h"
#include "render/chart.h"
#include "render/table.h"
#include "report/frame.h"
#include "report/runs.h"

enum {
    DEFAULT_TOP = 10,
    OTHERS_BESIDE_GROWING = 5
};

/* The name is last, as it can be of any length. */
static const struct column growing_columns[] = {
    {"growth", "growth_bytes", UNIT_BYTES},
    {"rate", "growth_bytes_per_s", UNIT_BYTES_PER_S},
    {"size now", "last_bytes", UNIT_BYTES},
    {"objects", "last_instances", UNIT_COUNT},
    {"type", "name", UNIT_TEXT},
    {0},
};

static const struct column size_columns[] = {
    {"size", "last_bytes", UNIT_BYTES},
    {"share", "heap_percent", UNIT_PERCENT},
    {"objects", "last_instances", UNIT_COUNT},
    {"type", "name", UNIT_TEXT},
    {0},
};

static bool has_histograms(json_t *classes)
{
    return number_at(classes, "histogram_count") > 0;
}

void lend_saved_histograms(json_t *document)
{
    json_t *run = value_at(document, "runs.0"), *saved = value_at(document, "saved_histograms");
    if (saved && !value_at(document, "runs.1") && !has_histograms(value_at(run, "classes")))
        json_object_set(run, "classes", saved);
}

static void put_cautions(const struct screen *screen, json_t *classes)
{
    size_t i;
    json_t *caution;
    json_array_foreach (value_at(classes, "cautions"), i, caution)
        put_field(screen, "Caution", "%s", json_string_value(caution));
}

void put_suspects(const struct screen *screen, json_t *run)
{
    json_t *classes = value_at(run, "classes");
    if (!has_histograms(classes) && (text_at_is(run, "oom.heap.verdict", "stable") ||
                                     text_at_is(run, "oom.heap.verdict", "unknown")))
        return;
    put_heading(screen, "What is growing");
    if (has_histograms(classes))
        put_wrapped(screen, 0, 0, INK_PLAIN, "%s", text_at(classes, "summary"));
    put_table(screen, value_at(classes, "suspects"), growing_columns);
    put_cautions(screen, classes);
    if (value_at(classes, "advice"))
        put_wrapped(screen, 0, 0, INK_PLAIN, "%s", text_at(classes, "advice"));
}

static const char *basis_in_words(json_t *classes)
{
    if (text_at_is(classes, "basis", "after-full"))
        return "after full collections";
    if (text_at_is(classes, "basis", "before-full"))
        return "before full collections";
    if (text_at_is(classes, "basis", "cumulative"))
        return "from -gc_info";
    return number_at(classes, "file_count") > 1 ? text_at(classes, "order_text")
                                                : "taken on request";
}

static void put_histogram(const struct screen *screen, const char *label, json_t *histogram)
{
    struct shown size = show(histogram, "bytes", UNIT_BYTES);
    struct shown place = show(histogram, "", UNIT_PLACE);
    if (value_at(histogram, "time_s"))
        put_field(screen, label, "%s at %s (%s)", size.text, show(histogram, "", UNIT_WHEN).text,
                  place.text);
    else
        put_field(screen, label, "%s (%s)", size.text, place.text);
}

/* At most `most` of the types that grow, or of those that do not. Returns how many. */
static size_t put_types(const struct screen *screen, const char *title, json_t *classes,
                        bool growing, int64_t most)
{
    json_t *chosen = json_array(), *type;
    size_t i;
    json_array_foreach (value_at(classes, "types"), i, type)
        if (json_is_true(value_at(type, "growing")) == growing &&
            (int64_t)json_array_size(chosen) < most)
            json_array_append(chosen, type);
    put_section(screen, title, chosen, growing ? growing_columns : size_columns);
    size_t count = json_array_size(chosen);
    json_decref(chosen);
    return count;
}

static void put_ranking(const struct screen *screen, json_t *classes)
{
    int64_t top = DEFAULT_TOP;
    option_count(screen->arguments, "top", &top);
    if (text_at_is(classes, "basis", "cumulative")) {
        put_types(screen, "Created so far", classes, false, top);
    } else if (put_types(screen, "Growing", classes, true, top) == 0) {
        put_types(screen, "Largest", classes, false, top);
    } else {
        bool asked = option_value(screen->arguments, "top");
        put_types(screen, "Largest of the others", classes, false,
                  asked ? top : OTHERS_BESIDE_GROWING);
    }
}

/* `run` is NULL for saved histograms, which belong to none. */
static void put_classes(const struct screen *screen, json_t *classes, json_t *run)
{
    put_wrapped(screen, 0, 0, INK_BOLD, "%s", text_at(classes, "summary"));
    if (run)
        put_run_line(screen, run);
    fputc('\n', screen->out);
    if (has_histograms(classes)) {
        put_field(screen, "Histograms", "%s, %s%s",
                  show(classes, "histogram_count", UNIT_COUNT).text,
                  number_at(classes, "file_count") > 1 ? "saved, " : "", basis_in_words(classes));
        if (number_at(classes, "histogram_count") > 1)
            put_histogram(screen, "First", value_at(classes, "first"));
        put_histogram(screen, "Last", value_at(classes, "last"));
    }
    put_cautions(screen, classes);
    if (value_at(classes, "advice"))
        put_field(screen, "To know more", "%s", text_at(classes, "advice"));
    put_ranking(screen, classes);
}

static void write_run(const struct screen *screen, json_t *run)
{
    put_classes(screen, value_at(run, "classes"), run);
}

static void write_text(const struct screen *screen, json_t *document)
{
    json_t *saved = value_at(document, "saved_histograms");
    if (saved)
        put_classes(screen, saved, NULL);
    if (saved && value_at(document, "runs.0"))
        put_rule(screen);
    write_each_run(screen, document, write_run);
}

static void write_csv(const struct screen *screen, json_t *document)
{
    static const struct column columns[] = {
        {"name", "name", UNIT_TEXT},
        {"growing", "growing", UNIT_TEXT},
        {"growth_bytes", "growth_bytes", UNIT_BYTES},
        {"growth_bytes_per_s", "growth_bytes_per_s", UNIT_BYTES_PER_S},
        {"first_bytes", "first_bytes", UNIT_BYTES},
        {"last_bytes", "last_bytes", UNIT_BYTES},
        {"first_instances", "first_instances", UNIT_COUNT},
        {"last_instances", "last_instances", UNIT_COUNT},
        {0},
    };
    /* Saved histograms take the place of a run without an id. */
    json_t *saved = value_at(document, "saved_histograms");
    if (saved)
        json_array_insert_new(value_at(document, "runs"), 0, json_pack("{sO}", "classes", saved));
    put_csv_of_runs(screen->out, document, "classes.types", columns);
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {"text", write_text, GCLOG_TOPIC_CLASSES, 0},
        {"json", write_json, GCLOG_TOPIC_CLASSES, 0},
        {"csv", write_csv, GCLOG_TOPIC_CLASSES, 0},
        HTML_FORMAT,
        {0},
    };
    int64_t top = DEFAULT_TOP;
    if (!option_count(arguments, "top", &top))
        return EXIT_USAGE;
    if (top < 1 || top > GCLOG_MOST_TYPES)
        return usage_error(arguments->command,
                           "--top must be from 1 to %d; the table class_histograms has every type.",
                           GCLOG_MOST_TYPES);
    return run_report(arguments, formats);
}

static const struct option_spec own_options[] = {
    {"top", 0, "N", "Types in each table of the text (default: 10)"},
    {0},
};

const struct command classes_command = {
    .name = "classes",
    .summary = "Which types are growing, from class histograms",
    .usage = "[OPTION...] INPUT...",
    .details = "Ranks types by how fast their live bytes grow. It reads the histograms in a log\n"
               "(-Xlog:gc*,gc+classhisto*=trace; JDK 8: -XX:+PrintClassHistogramAfterFullGC),\n"
               "and saved output of 'jcmd PID GC.class_histogram' or 'jmap -histo:live'. Saved\n"
               "files are compared by the numbers in their names if nothing else in the names\n"
               "differs, or else in the order given. If that is alphabetical, as from a shell,\n"
               "the times of the files decide.",
    .examples = "gclog classes gc.log\n"
                "gclog classes morning.txt evening.txt\n"
                "gclog classes --top 30 histo-*.txt",
    .options = {format_option, own_options, report_options},
    .run = run,
};
