/* The report on a database or on logs, as one JSON document. */
#include "analyze/log_inputs.h"
#include "serialize/parts.h"
#include "serialize/report_draft.h"

struct document_parts {
    struct report_draft draft;
    gclog_analysis_options options;
    gclog_input_totals totals;
};

static bool add_run(void *context, const struct summary *summary)
{
    struct document_parts *parts = context;
    json_t *run = json_run(summary);
    if (run && parts->options.set_run_aside)
        run = parts->options.set_run_aside(parts->options.context, run);
    return draft_add_run(&parts->draft, run, urgency_of(summary), &summary->health);
}

static bool add_saved_histograms(void *context, const struct saved_histograms *saved)
{
    struct document_parts *parts = context;
    return (parts->draft.saved_histograms =
                json_saved_histograms(saved, parts->options.in_depth & GCLOG_TOPIC_CLASSES));
}

static gclog_status make_tree(json_t **document, struct analysis_subject subject,
                              const gclog_analysis_options *options, gclog_error *error)
{
    *document = NULL;
    struct document_parts parts = {
        .options = options ? *options : (gclog_analysis_options){0},
        .draft = draft_start("The inputs hold class histograms, and no GC log."),
    };
    struct summary_sink sink = {&parts, add_run, add_saved_histograms, &parts.totals};
    gclog_status status = summarize_subject(subject, options, &sink, error);
    if (status == GCLOG_OK && !(*document = draft_document(&parts.draft, &parts.totals)))
        status = FAIL_NO_MEMORY(error);
    draft_free(&parts.draft);
    return status;
}

static gclog_status make_text(char **json, struct analysis_subject subject,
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
    return make_tree(document, (struct analysis_subject){db}, options, error);
}

gclog_status gclog_analyze(char **json, gclog_db *db, const gclog_analysis_options *options,
                           gclog_error *error)
{
    return make_text(json, (struct analysis_subject){db}, options, error);
}

gclog_status gclog_analyze_logs_tree(json_t **document, const char *const *inputs, size_t count,
                                     const gclog_ingest_options *reading,
                                     const gclog_analysis_options *options, gclog_error *error)
{
    return make_tree(document, (struct analysis_subject){NULL, inputs, count, reading}, options,
                     error);
}

gclog_status gclog_analyze_logs(char **json, const char *const *inputs, size_t count,
                                const gclog_ingest_options *reading,
                                const gclog_analysis_options *options, gclog_error *error)
{
    return make_text(json, (struct analysis_subject){NULL, inputs, count, reading}, options, error);
}

json_t *gclog_json_text(const char *text)
{
    return json_text(text);
}
