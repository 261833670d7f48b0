#include "analyze/log_inputs.h"

#include "analyze/request.h"
#include "store/read/direct_replay.h"

#include <stdlib.h>

struct lone_log {
    struct analysis_request request;
    struct time_range range;
    struct analysis *analysis;
    bool lacks_memory;
};

static bool start_analysis(void *context, const gclog_run *run, struct event_outlet *outlet)
{
    struct lone_log *log = context;
    if (may_be_saved_histogram(run) ||
        requested_range(&log->range, &log->request, NULL, run, NULL) != GCLOG_OK)
        return false;
    log->analysis = analysis_new(run, log->range, &log->request.options);
    log->lacks_memory = !log->analysis;
    outlet->wanted = log->analysis ? analysis_wants(log->analysis) : 0;
    return log->analysis;
}

static bool feed_analysis(void *context, const gclog_event *event)
{
    analysis_feed(((struct lone_log *)context)->analysis, event);
    return true;
}

static gclog_status tell_summary(struct analysis *analysis, const struct direct_replay *replay,
                                 const struct summary_sink *sink, gclog_error *error)
{
    struct service_history *history = find_services(&replay->early.stored.run, 1);
    if (!history)
        return FAIL_NO_MEMORY(error);
    analysis_set_history(analysis, history);
    free(history);
    if (sink->totals)
        *sink->totals = replay->totals;
    const struct summary *summary = analysis_summary(analysis);
    return summary && sink->run(sink->context, summary) ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

/* The place of a date is looked up in the rows. */
static bool is_known_ahead(const struct bound *bound)
{
    return bound->kind == BOUND_OPEN || bound->kind == BOUND_UPTIME ||
           bound->kind == BOUND_BEFORE_END;
}

/* A time before the end was placed by a look at the file's last lines. */
static bool had_right_range(const struct lone_log *log, const gclog_run *run)
{
    struct time_range range;
    return requested_range(&range, &log->request, NULL, run, NULL) == GCLOG_OK &&
           range.from_ns == log->range.from_ns && range.to_ns == log->range.to_ns &&
           has_log_in(run, range);
}

gclog_status summarize_lone_log(bool *is_done, const char *path,
                                const gclog_ingest_options *reading,
                                const gclog_analysis_options *options,
                                const struct summary_sink *sink, gclog_error *error)
{
    *is_done = false;
    struct lone_log log = {0};
    TRY(read_request(&log.request, options, error));
    int64_t run_id = log.request.options.run_id;
    if (!is_known_ahead(&log.request.from) || !is_known_ahead(&log.request.to) ||
        (run_id != 0 && run_id != 1))
        return GCLOG_OK;
    struct direct_replay replay = {{&log, start_analysis, feed_analysis}};
    gclog_status status = replay_directly(&replay, path, reading, error);
    if (log.lacks_memory)
        status = FAIL_NO_MEMORY(error);
    *is_done =
        status == GCLOG_OK && replay.is_complete && had_right_range(&log, &replay.early.stored.run);
    if (*is_done)
        status = tell_summary(log.analysis, &replay, sink, error);
    analysis_free(log.analysis);
    direct_replay_release(&replay);
    return status;
}

gclog_status summarize_subject(struct analysis_subject subject,
                               const gclog_analysis_options *options,
                               const struct summary_sink *sink, gclog_error *error)
{
    if (subject.db)
        return summarize_database(subject.db, options, sink, error);
    bool is_done = false;
    if (subject.count == 1)
        TRY(summarize_lone_log(&is_done, subject.inputs[0], subject.reading, options, sink, error));
    if (is_done)
        return GCLOG_OK;
    gclog_db *db;
    TRY(gclog_db_load(&db, subject.inputs, subject.count, subject.reading, error));
    gclog_status status = summarize_database(db, options, sink, error);
    gclog_db_close(db);
    return status;
}
