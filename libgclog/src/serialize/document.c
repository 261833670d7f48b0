/* The report on a database or on logs, as one JSON document. */
#include "analyze/log_inputs.h"
#include "analyze/urgency.h"
#include "serialize/parts.h"

#include <stdlib.h>

struct ranked_run {
    struct urgency urgency;
    json_t *run;
};

struct document_parts {
    bool classes_in_depth;
    json_t *runs;
    json_t *saved_histograms;
    struct ranked_run *ranking;
    size_t ranking_capacity;
    size_t health_counts[HEALTH_COUNT];
    struct health health; /* Of all the runs so far. */
    gclog_input_totals totals;
};

static bool add_run(void *context, const struct summary *summary)
{
    struct document_parts *parts = context;
    size_t place = json_array_size(parts->runs);
    if (!RESERVE(parts->ranking, parts->ranking_capacity, place + 1))
        return false;
    parts->health_counts[summary->health.status]++;
    parts->health = place == 0 ? summary->health : health_of_runs(parts->health_counts);
    parts->ranking[place] = (struct ranked_run){urgency_of(summary), json_run(summary)};
    return append(parts->runs, parts->ranking[place].run);
}

static bool add_saved_histograms(void *context, const struct saved_histograms *saved)
{
    struct document_parts *parts = context;
    return (parts->saved_histograms = json_saved_histograms(saved, parts->classes_in_depth));
}

static int more_urgent_first(const void *left, const void *right)
{
    const struct ranked_run *a = left, *b = right;
    return compare_urgency(&a->urgency, &b->urgency);
}

static bool rank_runs(struct document_parts *parts)
{
    size_t count = json_array_size(parts->runs);
    if (count > 0)
        qsort(parts->ranking, count, sizeof *parts->ranking, more_urgent_first);
    for (size_t i = 0; i < count; i++)
        if (!put(parts->ranking[i].run, "urgency", json_integer((json_int_t)i + 1)))
            return false;
    return true;
}

static gclog_status assemble(json_t **document, struct document_parts *parts, gclog_error *error)
{
    const gclog_input_totals totals = parts->totals;
    const struct json_member input[] = {
        {"files", json_known(totals.files)},
        {"lines", json_known(totals.lines)},
        {"ignored_lines", json_known(totals.ignored_lines)},
        {"unrecognized_lines", json_known(totals.unrecognized_lines)},
    };
    const struct json_member members[] = {
        {"version", json_string(gclog_version())},
        {"input", JSON_OBJECT_OF(input)},
        {"health", json_health(&parts->health)},
        {"runs", json_incref(parts->runs)},
        {"saved_histograms", json_incref(parts->saved_histograms)},
    };
    *document = json_if(rank_runs(parts), JSON_OBJECT_OF(members));
    return *document ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

/* A database, or else logs. */
struct report_subject {
    gclog_db *db;
    const char *const *inputs;
    size_t count;
    const gclog_ingest_options *reading;
};

static gclog_status make_tree(json_t **document, struct report_subject subject,
                              const gclog_analysis_options *options, gclog_error *error)
{
    *document = NULL;
    struct document_parts parts = {
        .classes_in_depth = options && options->in_depth & GCLOG_TOPIC_CLASSES,
        .health = {HEALTH_UNKNOWN, {"The inputs hold class histograms, and no GC log."}},
        .runs = json_array(),
        .saved_histograms = json_null(),
    };
    if (!parts.runs)
        return FAIL_NO_MEMORY(error);
    struct summary_sink sink = {&parts, add_run, add_saved_histograms, &parts.totals};
    gclog_status status = subject.db ? summarize_database(subject.db, options, &sink, error)
                                     : summarize_logs(subject.inputs, subject.count,
                                                      subject.reading, options, &sink, error);
    if (status == GCLOG_OK)
        status = assemble(document, &parts, error);
    json_decref(parts.runs);
    json_decref(parts.saved_histograms);
    free(parts.ranking);
    return status;
}

static gclog_status make_text(char **json, struct report_subject subject,
                              const gclog_analysis_options *options, gclog_error *error)
{
    json_t *document;
    *json = NULL;
    TRY(make_tree(&document, subject, options, error));
    *json = dump_document(document);
    json_decref(document);
    return *json ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status gclog_analyze_tree(json_t **document, gclog_db *db,
                                const gclog_analysis_options *options, gclog_error *error)
{
    return make_tree(document, (struct report_subject){db}, options, error);
}

gclog_status gclog_analyze(char **json, gclog_db *db, const gclog_analysis_options *options,
                           gclog_error *error)
{
    return make_text(json, (struct report_subject){db}, options, error);
}

gclog_status gclog_analyze_logs_tree(json_t **document, const char *const *inputs, size_t count,
                                     const gclog_ingest_options *reading,
                                     const gclog_analysis_options *options, gclog_error *error)
{
    return make_tree(document, (struct report_subject){NULL, inputs, count, reading}, options,
                     error);
}

gclog_status gclog_analyze_logs(char **json, const char *const *inputs, size_t count,
                                const gclog_ingest_options *reading,
                                const gclog_analysis_options *options, gclog_error *error)
{
    return make_text(json, (struct report_subject){NULL, inputs, count, reading}, options, error);
}

json_t *gclog_json_text(const char *text)
{
    return json_text(text);
}
