/* Chooses the runs and the part of each, and puts their descriptions into one document. */
#include "analyze/classes/saved.h"
#include "analyze/json.h"
#include "analyze/replay.h"
#include "analyze/urgency.h"
#include "analyze/window.h"
#include "base/common.h"

#include <gclog/analyze.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    DEFAULT_SERIES_POINTS = 32,
    MAX_SERIES_POINTS = 100000
};

struct request {
    gclog_analysis_options options;
    struct bound from;
    struct bound to;
    json_t *saved_histograms; /* JSON's null if the inputs have none. */
};

static gclog_status read_options(struct request *request, const gclog_analysis_options *options,
                                 gclog_error *error)
{
    request->options = options ? *options : (gclog_analysis_options){0};
    options = &request->options;
    if (options->max_heap_bytes < 0 || options->max_metaspace_bytes < 0)
        return FAIL(error, GCLOG_EARGUMENT, "a memory limit cannot be negative");
    if (options->series_points > MAX_SERIES_POINTS)
        return FAIL(error, GCLOG_EARGUMENT, "a series has at most %d points", MAX_SERIES_POINTS);
    for (size_t i = 0; i < options->percentile_count; i++)
        if (!(options->percentiles[i] >= 0 && options->percentiles[i] <= 100))
            return FAIL(error, GCLOG_EARGUMENT, "a percentile lies between 0 and 100");
    TRY(bound_parse(&request->from, options->from, error));
    return bound_parse(&request->to, options->to, error);
}

gclog_status gclog_analysis_options_check(const gclog_analysis_options *options, gclog_error *error)
{
    return read_options(&(struct request){0}, options, error);
}

/* A log of JDK 8 has no stamp until its first collection. */
static int64_t start_of(const gclog_run *run)
{
    bool from_launch = run->jvm.starts_at_launch && run->jvm.clock == GCLOG_CLOCK_UPTIME;
    return from_launch && gclog_known(run->first_ns) ? 0 : run->first_ns;
}

/* So that the timelines of a fleet take little more room than those of two runs. */
static size_t points_for_each(const gclog_analysis_options *options, size_t run_count)
{
    size_t points = options->series_points ? options->series_points : DEFAULT_SERIES_POINTS;
    if (!(options->in_depth & GCLOG_TOPIC_TIMELINE) || options->run_id || run_count <= 2)
        return points;
    int64_t least = min_i64((int64_t)points, DEFAULT_SERIES_POINTS);
    return (size_t)max_i64((int64_t)(2 * points / run_count), least);
}

static gclog_status choose_scope(struct scope *scope, const struct request *request,
                                 const gclog_run *run, size_t run_count, gclog_error *error)
{
    const gclog_analysis_options *options = &request->options;
    int64_t from_ns = INT64_MIN, to_ns = INT64_MAX;
    TRY(bound_place(&from_ns, &request->from, run, error));
    TRY(bound_place(&to_ns, &request->to, run, error));
    *scope = (struct scope){
        .run = run,
        .from_ns = max_i64(from_ns, start_of(run)),
        .to_ns = min_i64(to_ns, run->last_ns),
        .covered_ns = GCLOG_UNKNOWN,
        .max_heap_bytes = options->max_heap_bytes ? options->max_heap_bytes : GCLOG_UNKNOWN,
        .max_metaspace_bytes =
            options->max_metaspace_bytes ? options->max_metaspace_bytes : GCLOG_UNKNOWN,
        .series_points = points_for_each(options, run_count),
        .percentiles = options->percentiles,
        .percentile_count = options->percentile_count,
    };
    return GCLOG_OK;
}

static gclog_status nothing_chosen(const gclog_run *run, gclog_error *error)
{
    gclog_figure first = gclog_format_time((double)start_of(run) / NS_PER_S);
    gclog_figure last = gclog_format_time((double)run->last_ns / NS_PER_S);
    if (!gclog_known(run->origin_epoch_ms))
        return FAIL(error, GCLOG_EARGUMENT, "no log lies in that window: %s runs from %s to %s",
                    run->name, first.text, last.text);
    return FAIL(error, GCLOG_EARGUMENT,
                "no log lies in that window: %s runs from %s (%s) to %s (%s)", run->name,
                first.text, date_at(run, start_of(run)).text, last.text,
                date_at(run, run->last_ns).text);
}

static gclog_status describe_runs(json_t *described, gclog_db *db, const struct request *request,
                                  gclog_error *error)
{
    const gclog_run *runs, *outside = NULL;
    size_t count;
    TRY(gclog_db_runs(&runs, &count, db, error));
    if (count == 0)
        return FAIL(error, GCLOG_EFORMAT, "the database holds no GC log");
    bool has_saved = !json_is_null(request->saved_histograms);
    for (size_t i = 0; i < count; i++) {
        const gclog_run *run = &runs[i];
        if (request->options.run_id && request->options.run_id != run->id)
            continue;
        if (has_saved && may_be_saved_histogram(run))
            continue;
        struct scope scope;
        TRY(choose_scope(&scope, request, run, count, error));
        if (scope.from_ns > scope.to_ns) {
            outside = run;
            continue;
        }
        json_t *description;
        TRY(describe_run(&description, db, &scope, request->options.in_depth, error));
        if (!append(described, description))
            return FAIL_NO_MEMORY(error);
    }
    if (json_array_size(described) > 0)
        return GCLOG_OK;
    if (outside)
        return nothing_chosen(outside, error);
    unsigned topics = request->options.in_depth;
    if (has_saved && (topics == GCLOG_TOPIC_CLASSES || topics == GCLOG_TOPIC_ALL))
        return GCLOG_OK;
    if (has_saved)
        return FAIL(error, GCLOG_EFORMAT,
                    "%s is a class histogram, not a GC log: `gclog classes` reads it",
                    runs[0].name);
    return FAIL(error, GCLOG_EARGUMENT, "there is no run %" PRId64 ": the last is %" PRId64,
                request->options.run_id, runs[count - 1].id);
}

static gclog_status make_document(json_t **out, json_t *runs, json_t *saved_histograms,
                                  gclog_db *db, gclog_error *error)
{
    gclog_input_totals totals;
    TRY(gclog_db_input_totals(&totals, db, error));
    json_t *document = json_pack(
        "{ss s{so so so so} sO sO}", "version", gclog_version(), "input", "files",
        json_known(totals.files), "lines", json_known(totals.lines), "ignored_lines",
        json_known(totals.ignored_lines), "unrecognized_lines",
        json_known(totals.unrecognized_lines), "runs", runs, "saved_histograms", saved_histograms);
    if (!document || !rank_by_urgency(runs)) {
        json_decref(document);
        return FAIL_NO_MEMORY(error);
    }
    *out = document;
    return GCLOG_OK;
}

gclog_status gclog_analyze_tree(json_t **document, gclog_db *db,
                                const gclog_analysis_options *options, gclog_error *error)
{
    *document = NULL;
    struct request request;
    TRY(read_options(&request, options, error));
    TRY(describe_saved_histograms(&request.saved_histograms, db, &request.options, error));
    json_t *runs = json_array();
    gclog_status status = runs ? describe_runs(runs, db, &request, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = make_document(document, runs, request.saved_histograms, db, error);
    json_decref(request.saved_histograms);
    json_decref(runs);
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
