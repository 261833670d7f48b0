#include "watch/watched_log.h"

#include "parse/other_files.h"
#include "watch/notes.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Until every log has shown what it is, the events of the others wait in memory. */
    FIRST_ROUND_BYTES = 16 * 1024,
    /* Each round looks at this much again. A shipper may repeat a long batch; a JVM does not. */
    FILE_RUN_UP_BYTES = 32 * 1024,
    PIPE_RUN_UP_BYTES = 1024 * 1024,
    /* A writer that had filled the pipe needs a moment to go on. */
    FULL_PIPE_BYTES = 4096,
    REFILL_MS = 10,
    /* Rotation leaves a set without any file for a moment only. */
    GONE_MS = 2000,
    /* A parser takes a mebibyte, and a folder may have many files that are no GC log. */
    DORMANT_MS = 60 * 1000,
    DORMANT_LINES = 4
};

struct watched_log *add_watched_log(struct watch_commons *commons, const char *name, int pipe_fd)
{
    struct watched_log *log = calloc(1, sizeof *log + strlen(name) + 1), **link = &commons->logs;
    if (!log)
        return NULL;
    stpcpy(log->name, name);
    log->commons = commons;
    log->pipe_fd = pipe_fd;
    log->files = (struct rotated_set){&commons->options, commons->reader, log->name};
    log->rounds = (struct log_rounds){&commons->roster, log->name,
                                      pipe_fd < 0 ? FILE_RUN_UP_BYTES : PIPE_RUN_UP_BYTES};
    log->read_ms = monotonic_ms();
    while (*link)
        link = &(*link)->next;
    return *link = log;
}

void remove_watched_log(struct watched_log **link)
{
    struct watched_log *log = *link;
    *link = log->next;
    roster_drop_log(&log->commons->roster, &log->rounds.progress);
    rounds_free(&log->rounds);
    rotated_set_free(&log->files);
    if (log->pipe_fd >= 0)
        close(log->pipe_fd);
    free(log);
}

static size_t round_size(const struct watched_log *log)
{
    return log->rounds.progress.has_started ? ROUND_BYTES : FIRST_ROUND_BYTES;
}

static void note_caught_up(struct log_progress *progress, bool is_caught_up)
{
    progress->is_caught_up = is_caught_up;
    progress->was_caught_up |= is_caught_up && progress->has_started;
}

static gclog_status end_log(struct watched_log *log, int64_t now_ms, gclog_error *error)
{
    struct log_progress *progress = &log->rounds.progress;
    progress->is_over = true;
    note_caught_up(progress, true);
    TRY(rounds_break(&log->rounds, error));
    /* Its runs linger from now, unless they had ended before. */
    EACH_RUN (run, &log->commons->roster)
        if (run->log == progress && !(run->standing & RUN_HAS_ENDED))
            run->read_ms = now_ms;
    return GCLOG_OK;
}

static gclog_status read_pipe(bool *has_read, struct watched_log *log, int64_t now_ms,
                              gclog_error *error)
{
    struct log_progress *progress = &log->rounds.progress;
    if (progress->is_over)
        return GCLOG_OK;
    struct pollfd pipe = {log->pipe_fd, POLLIN};
    char *buffer = log->commons->buffer;
    size_t length = 0, size = round_size(log);
    ssize_t got = 1;
    while (got != 0 && length < size) {
        bool was_full = got >= FULL_PIPE_BYTES || (length == 0 && !progress->is_caught_up);
        if (poll(&pipe, 1, was_full ? REFILL_MS : 0) <= 0)
            break;
        got = read(log->pipe_fd, buffer + length, size - length);
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return file_error(error, log->name);
        length += got > 0 ? (size_t)got : 0;
    }
    if (length > 0 && !progress->has_started)
        TRY(rounds_start_file(&log->rounds, log->name, NULL, error));
    progress->has_started |= length > 0;
    if (length > 0)
        TRY(rounds_feed(&log->rounds, buffer, length, epoch_ms_now(), error));
    *has_read |= length == size;
    note_caught_up(progress, length < size);
    if (got != 0)
        return GCLOG_OK;
    TRY(end_log(log, now_ms, error));
    return log->commons->roster.runs
               ? GCLOG_OK
               : FAIL(error, GCLOG_EFORMAT, "%s: ended without a GC log. " HOW_TO_GET_A_LOG,
                      log->name);
}

static void tell_runs_of_new_names(struct watched_log *log)
{
    struct run_roster *roster = &log->commons->roster;
    EACH_RUN (run, roster) {
        if (run->log == &log->rounds.progress) {
            run->live.is_described = false;
            roster->has_changed = true;
        }
    }
    log->files.was_renamed = false;
}

static gclog_status rest(struct watched_log *log, int64_t now_ms, gclog_error *error)
{
    struct log_rounds *rounds = &log->rounds;
    if (rotated_set_has_files(&log->files))
        log->read_ms = now_ms;
    else if (!rounds->progress.is_over && now_ms - log->read_ms > GONE_MS)
        return end_log(log, now_ms, error);
    bool is_dormant = rounds->progress.parser && rounds->progress.run_count == 0 &&
                      rounds->next_line > DORMANT_LINES &&
                      epoch_ms_now() - rounds->written_epoch_ms > DORMANT_MS;
    return is_dormant ? rounds_break(rounds, error) : GCLOG_OK;
}

static gclog_status read_files(bool *has_read, struct watched_log *log, int64_t now_ms,
                               gclog_error *error)
{
    struct log_progress *progress = &log->rounds.progress;
    struct set_bytes got;
    TRY(rotated_set_read(&got, &log->files, log->commons->buffer, round_size(log), error));
    if (log->files.was_renamed)
        tell_runs_of_new_names(log);
    log->skips_file &= !got.opening;
    if (got.opening)
        TRY(rounds_start_file(&log->rounds, got.file_name, got.opening, error));
    note_caught_up(progress, log->files.is_quiet);
    if (got.length == 0)
        return rest(log, now_ms, error);
    *has_read = progress->has_started = true;
    if (log->skips_file)
        return GCLOG_OK;
    progress->is_over = false;
    log->read_ms = now_ms;
    return rounds_feed(&log->rounds, got.bytes, got.length, got.written_ns / NS_PER_MS, error);
}

static void give_up_on_file(struct watched_log *log)
{
    roster_drop_log(&log->commons->roster, &log->rounds.progress);
    rounds_free(&log->rounds);
    log->rounds = (struct log_rounds){log->rounds.roster, log->name, FILE_RUN_UP_BYTES};
    log->skips_file = true;
}

gclog_status watched_log_read(bool *has_read, struct watched_log *log, int64_t now_ms,
                              gclog_error *error)
{
    if (log->pipe_fd >= 0)
        return read_pipe(has_read, log, now_ms, error);
    gclog_error why;
    gclog_status status = read_files(has_read, log, now_ms, &why);
    if (status == GCLOG_OK)
        return status;
    if (log->is_named || (status != GCLOG_EFORMAT && status != GCLOG_ELIMIT))
        return FAIL(error, status, "%s", why.message);
    WATCH_NOTE(&log->commons->options, "skipped up to the next file: %s", why.message);
    give_up_on_file(log);
    return GCLOG_OK;
}

bool watched_log_is_spent(const struct watched_log *log)
{
    const struct log_progress *progress = &log->rounds.progress;
    return !log->is_named && progress->is_over && progress->run_count == 0 &&
           !rotated_set_has_files(&log->files);
}
