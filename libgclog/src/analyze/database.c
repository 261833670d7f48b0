#include "analyze/database.h"

#include "analyze/request.h"
#include "analyze/summary_queue.h"

#include <inttypes.h>
#include <stdlib.h>

/* What is asked of a database, and what is known of all its runs. */
struct database_request {
    struct analysis_request asked;
    bool has_saved_histograms;
    struct service_history *histories;
};

size_t points_for_each(const gclog_analysis_options *options, size_t run_count)
{
    size_t points = options->series_points ? options->series_points : DEFAULT_SERIES_POINTS;
    if (!(options->in_depth & GCLOG_TOPIC_TIMELINE) || options->run_id || run_count <= 2)
        return points;
    int64_t least = min_i64((int64_t)points, DEFAULT_SERIES_POINTS);
    return (size_t)max_i64((int64_t)(2 * points / run_count), least);
}

static bool feed(void *analysis, const gclog_event *event)
{
    analysis_feed(analysis, event);
    return true;
}

static gclog_status analyze_run(struct summary_queue *queue, gclog_db *db, const gclog_run *run,
                                struct time_range range, const struct service_history *history,
                                const gclog_analysis_options *options, gclog_error *error)
{
    struct analysis *analysis = analysis_new(run, range, options);
    if (!analysis)
        return FAIL_NO_MEMORY(error);
    analysis_set_history(analysis, history);
    gclog_status status = gclog_db_replay(db, run, analysis_wants(analysis), feed, analysis, error);
    if (status == GCLOG_OK)
        return summary_queue_add(queue, analysis) ? GCLOG_OK : FAIL_NO_MEMORY(error);
    analysis_free(analysis);
    return status;
}

static gclog_status nothing_chosen(const gclog_run *run, gclog_error *error)
{
    gclog_figure first = gclog_format_time((double)start_of_run(run) / NS_PER_S);
    gclog_figure last = gclog_format_time((double)run->last_ns / NS_PER_S);
    if (!gclog_known(run->origin_epoch_ms))
        return FAIL(error, GCLOG_EARGUMENT, "no log lies in that window: %s runs from %s to %s",
                    run->name, first.text, last.text);
    return FAIL(error, GCLOG_EARGUMENT,
                "no log lies in that window: %s runs from %s (%s) to %s (%s)", run->name,
                first.text, date_at(run, moment_at(NO_MOMENT, start_of_run(run))).text, last.text,
                date_at(run, moment_at(NO_MOMENT, run->last_ns)).text);
}

static gclog_status summarize_runs(gclog_db *db, const gclog_run *runs, size_t count,
                                   const struct database_request *request,
                                   struct summary_queue *queue, gclog_error *error)
{
    size_t outside = count; /* The last run that has no log in the window. */
    bool has_saved = request->has_saved_histograms, any = false;
    gclog_analysis_options options = request->asked.options;
    options.series_points = points_for_each(&options, count);
    for (size_t i = 0; i < count; i++) {
        const gclog_run *run = &runs[i];
        if (request->asked.options.run_id && request->asked.options.run_id != run->id)
            continue;
        if (has_saved && may_be_saved_histogram(run))
            continue;
        struct time_range range;
        TRY(requested_range(&range, &request->asked, db, run, error));
        if (!has_log_in(run, range)) {
            outside = i;
            continue;
        }
        TRY(analyze_run(queue, db, run, range, &request->histories[i], &options, error));
        any = true;
    }
    if (any)
        return summary_queue_finish(queue) ? GCLOG_OK : FAIL_NO_MEMORY(error);
    if (outside < count)
        return nothing_chosen(&runs[outside], error);
    unsigned topics = request->asked.options.in_depth;
    if (has_saved && (topics == GCLOG_TOPIC_CLASSES || topics == GCLOG_TOPIC_ALL))
        return GCLOG_OK;
    if (has_saved)
        return FAIL(error, GCLOG_EFORMAT,
                    "%s is a class histogram, not a GC log: `gclog classes` reads it",
                    runs[0].name);
    return FAIL(error, GCLOG_EARGUMENT, "there is no run %" PRId64 ": the last is %" PRId64,
                request->asked.options.run_id, runs[count - 1].id);
}

gclog_status summarize_database(gclog_db *db, const gclog_analysis_options *options,
                                const struct summary_sink *sink, gclog_error *error)
{
    struct database_request request;
    TRY(read_request(&request.asked, options, error));
    if (sink->totals)
        TRY(gclog_db_input_totals(sink->totals, db, error));
    struct saved_histograms saved;
    gclog_status status = compare_saved_histograms(&saved, db, request.asked.options.run_id, error);
    request.has_saved_histograms = saved.census.count > 0;
    if (status == GCLOG_OK && request.has_saved_histograms && sink->saved_histograms &&
        !sink->saved_histograms(sink->context, &saved))
        status = FAIL_NO_MEMORY(error);
    saved_histograms_free(&saved);
    TRY(status);
    const gclog_run *runs;
    size_t count;
    TRY(gclog_db_runs(&runs, &count, db, error));
    if (count == 0)
        return FAIL(error, GCLOG_EFORMAT, "the database holds no GC log");
    bounds_choose_day(&request.asked.from, &request.asked.to, runs, count);
    request.histories = find_services(runs, count);
    struct summary_queue queue;
    status = summary_queue_open(&queue, sink->run, sink->context) && request.histories
                 ? summarize_runs(db, runs, count, &request, &queue, error)
                 : FAIL_NO_MEMORY(error);
    summary_queue_close(&queue);
    free(request.histories);
    return status;
}
