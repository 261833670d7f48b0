/* A poll reads a round of each log in turn, until none has more or its time is up. */
#include "watch/runs/one_jvm.h"
#include "watch/watch_state.h"

#include <stdlib.h>

enum {
    LONGEST_POLL_MS = 50
};

#define EACH_LOG(log, watch)                                                                       \
    for (struct watched_log * (log) = (watch)->commons.logs; (log); (log) = (log)->next)

static gclog_status start_watch(gclog_watch *watch, const char *const *inputs, size_t count,
                                gclog_error *error)
{
    struct watch_commons *commons = &watch->commons;
    const gclog_watch_options *options = &commons->options;
    TRY(gclog_analysis_options_check(
        &(gclog_analysis_options){.max_heap_bytes = options->max_heap_bytes,
                                  .max_metaspace_bytes = options->max_metaspace_bytes,
                                  .series_points = options->series_points},
        error));
    if (count == 0)
        return FAIL(error, GCLOG_EARGUMENT, "there is nothing to watch");
    commons->roster.options = options;
    if (!(commons->reader = opening_reader_new()))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        TRY(add_watched_input(&watch->folders, commons, inputs[i], error));
    return GCLOG_OK;
}

gclog_status gclog_watch_new(gclog_watch **out, const char *const *inputs, size_t count,
                             const gclog_watch_options *options, gclog_error *error)
{
    gclog_watch *watch = *out = calloc(1, sizeof *watch);
    if (!watch)
        return FAIL_NO_MEMORY(error);
    if (options)
        watch->commons.options = *options;
    gclog_status status = start_watch(watch, inputs, count, error);
    if (status != GCLOG_OK) {
        gclog_watch_free(watch);
        *out = NULL;
    }
    return status;
}

void gclog_watch_free(gclog_watch *watch)
{
    if (!watch)
        return;
    roster_free(&watch->commons.roster);
    while (watch->commons.logs)
        remove_watched_log(&watch->commons.logs);
    free_folders(watch->folders);
    opening_reader_free(watch->commons.reader);
    free(watch);
}

static struct pending_logs pending_in(const gclog_watch *watch)
{
    struct pending_logs pending = {0};
    EACH_LOG (log, watch) {
        const struct log_progress *progress = &log->rounds.progress;
        if (progress->is_caught_up)
            continue;
        pending.side_events |=
            !progress->is_full && (progress->is_side_log || !progress->has_started);
        pending.collections |= !progress->is_side_log;
    }
    return pending;
}

static gclog_status analyze(gclog_watch *watch, bool may_wait, gclog_error *error)
{
    struct pending_logs pending = pending_in(watch);
    return analyze_waiting(&watch->commons.roster, may_wait ? &pending : NULL)
               ? GCLOG_OK
               : FAIL_NO_MEMORY(error);
}

static gclog_status review(gclog_watch *watch, gclog_error *error)
{
    return roster_review(&watch->commons.roster, monotonic_ms()) ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

/* Logs that are not of a JVM take no share of a timeline's points. */
static size_t count_likely_logs(const gclog_watch *watch)
{
    size_t count = 0;
    EACH_LOG (log, watch)
        count += log->rounds.progress.run_count > 0 || rotated_set_opens_as_log(&log->files);
    return count;
}

static gclog_status sweep(bool *is_behind, gclog_watch *watch, gclog_error *error)
{
    int64_t now_ms = monotonic_ms();
    TRY(refresh_folders(&watch->folders, &watch->commons, now_ms, error));
    watch->commons.roster.log_count = count_likely_logs(watch);
    bool has_read = false, is_held_up = false;
    *is_behind = false;
    EACH_LOG (log, watch) {
        bool has_more = false;
        is_held_up |= log->rounds.progress.is_full;
        if (!log->rounds.progress.is_full)
            TRY(watched_log_read(&has_more, log, now_ms, error));
        if (has_more)
            TRY(analyze(watch, true, error));
        has_read |= has_more;
        *is_behind |= !log->rounds.progress.is_caught_up;
    }
    if (!is_held_up || has_read)
        return GCLOG_OK;
    /* Logs that wait for each other would do so for ever. */
    TRY(analyze(watch, true, error));
    EACH_LOG (log, watch)
        if (!log->rounds.progress.is_full && !log->rounds.progress.is_caught_up)
            return GCLOG_OK;
    return analyze(watch, false, error);
}

static gclog_status ripen(gclog_watch *watch, gclog_error *error)
{
    int64_t now_ms = monotonic_ms(), now_epoch_ms = epoch_ms_now();
    EACH_RUN (run, &watch->commons.roster)
        if (run->is_open && run->log->is_caught_up &&
            !tail_ripen(&run->tail, (size_t)run->last.last_line,
                        now_epoch_ms - run->written_epoch_ms, now_ms, &run->waiting))
            return FAIL_NO_MEMORY(error);
    return GCLOG_OK;
}

gclog_status gclog_watch_poll(gclog_watch_news *news, gclog_watch *watch, gclog_error *error)
{
    *news = (gclog_watch_news){.behind = true, .over = !watch->folders};
    EACH_LOG (log, watch)
        rotated_set_check(&log->files);
    for (int64_t end_ms = monotonic_ms() + LONGEST_POLL_MS;
         news->behind && monotonic_ms() < end_ms;) {
        TRY(sweep(&news->behind, watch, error));
        if (news->behind)
            TRY(review(watch, error));
    }
    TRY(ripen(watch, error));
    TRY(analyze(watch, true, error));
    TRY(review(watch, error));
    for (struct watched_log **link = &watch->commons.logs; *link;) {
        news->over &= (*link)->rounds.progress.is_over;
        if (watched_log_is_spent(*link))
            remove_watched_log(link);
        else
            link = &(*link)->next;
    }
    news->changed = watch->commons.roster.has_changed;
    watch->commons.roster.has_changed = false;
    return GCLOG_OK;
}

gclog_status gclog_watch_finish(gclog_watch *watch, gclog_error *error)
{
    EACH_LOG (log, watch)
        TRY(rounds_break(&log->rounds, error));
    TRY(analyze(watch, false, error));
    return review(watch, error);
}
