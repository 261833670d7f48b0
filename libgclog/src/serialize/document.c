/* The report on a database, as one JSON document. */
#include "analyze/database.h"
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

static gclog_status assemble(json_t **document, struct document_parts *parts, gclog_db *db,
                             gclog_error *error)
{
    gclog_input_totals totals;
    TRY(gclog_db_input_totals(&totals, db, error));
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

gclog_status gclog_analyze_tree(json_t **document, gclog_db *db,
                                const gclog_analysis_options *options, gclog_error *error)
{
    *document = NULL;
    struct document_parts parts = {
        .classes_in_depth = options && options->in_depth & GCLOG_TOPIC_CLASSES,
        .health = {HEALTH_UNKNOWN, {"The inputs hold class histograms, and no GC log."}},
        .runs = json_array(),
        .saved_histograms = json_null(),
    };
    struct summary_sink sink = {&parts, add_run, add_saved_histograms};
    gclog_status status =
        parts.runs ? summarize_database(db, options, &sink, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = assemble(document, &parts, db, error);
    json_decref(parts.runs);
    json_decref(parts.saved_histograms);
    free(parts.ranking);
    return status;
}

gclog_status gclog_analyze(char **json, gclog_db *db, const gclog_analysis_options *options,
                           gclog_error *error)
{
    json_t *document;
    *json = NULL;
    TRY(gclog_analyze_tree(&document, db, options, error));
    *json = dump_document(document);
    json_decref(document);
    return *json ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

json_t *gclog_json_text(const char *text)
{
    return json_text(text);
}
