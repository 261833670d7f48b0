#include "watch/runs/log_rounds.h"

#include "store/read/replay_form.h"
#include "store/runs/link_evidence.h"
#include "store/runs/same_process.h"
#include "watch/notes.h"
#include "watch/runs/one_jvm.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIDE_STRETCH_LINES = 100,
    ALL_RUN_UPS_BYTES = 2 * 1024 * 1024 /* The pods of one log share this. */
};

static const int64_t STAMP_DISORDER_NS = NS_PER_S;

struct file_in_text {
    int64_t first_line; /* The parser's number of it. */
    const char *name;
};

static bool unless_short_of_memory(struct log_rounds *rounds, bool done)
{
    rounds->lacks_memory |= !done;
    return done;
}

static void place_in_file(const struct log_rounds *rounds, gclog_event *event)
{
    const struct file_in_text *file = &rounds->files[rounds->file_count - 1];
    while (file > rounds->files && file->first_line > event->line)
        file--;
    event->file = file->name;
    event->line -= file->first_line - 1;
}

static bool queue_event(struct log_rounds *rounds, struct event_queue *queue,
                        const gclog_event *event)
{
    if (!unless_short_of_memory(rounds, queue_push_copy(queue, event, (size_t)event->line)))
        return false;
    place_in_file(rounds, &queue->items[queue->end - 1]->event);
    return true;
}

static bool take_event(void *context, const gclog_event *event)
{
    struct log_rounds *rounds = context;
    return queue_event(rounds, &rounds->raised, event);
}

static bool is_open_in(const struct watched_run *run, const struct log_rounds *rounds)
{
    return run->log == &rounds->progress && run->is_open;
}

static bool start_stream(void *context, const struct stretch *earlier)
{
    struct log_rounds *rounds = context;
    queue_clear(&rounds->raised);
    rounds->run = NULL;
    rounds->run_has_stretch = false;
    EACH_RUN (run, rounds->roster)
        if (earlier && is_open_in(run, rounds) && run->last.resume_line == earlier->resume_line)
            rounds->run = run;
    return true;
}

static struct stretch joined(const struct stretch *earlier, const struct stretch *later)
{
    if (earlier->collector_lines == 0)
        return *later;
    struct stretch whole = *earlier;
    jvm_merge(&whole.jvm, &later->jvm);
    whole.first_ns = known_or(whole.first_ns, later->first_ns);
    whole.last_ns = max_i64(whole.last_ns, later->last_ns);
    whole.first_origin_ms = known_or(whole.first_origin_ms, later->first_origin_ms);
    whole.last_origin_ms = known_or(later->last_origin_ms, whole.last_origin_ms);
    whole.longest_silence_ns = max_i64(whole.longest_silence_ns, later->longest_silence_ns);
    whole.first_gc_id = known_or(whole.first_gc_id, later->first_gc_id);
    whole.highest_gc_id = max_i64(whole.highest_gc_id, later->highest_gc_id);
    return whole;
}

/* The parser will not come back to its last stretch. */
static bool close_stretch(struct watched_run *run)
{
    bool released = tail_settle(&run->tail, SIZE_MAX, &run->waiting);
    tail_clear(&run->tail);
    run->earlier = run->whole;
    run->earlier_lines = run->lines;
    run->is_open = false;
    return released;
}

static struct watched_run *latest_of_source(const struct log_rounds *rounds, const char *source)
{
    struct watched_run *latest = NULL;
    EACH_RUN (run, rounds->roster)
        if (run->log == &rounds->progress && !run->is_closed &&
            strcmp(run->whole.jvm.source, source) == 0)
            latest = run;
    return latest;
}

static bool goes_on_with(const struct stretch *earlier, const struct stretch *later)
{
    return !later->jvm.starts_at_launch && stretches_agree(earlier, later) &&
           known_difference(earlier->last_ns, later->first_ns) <= STAMP_DISORDER_NS &&
           !(earlier->jvm.exited && gclog_known(later->first_gc_id));
}

static bool add_gap(struct log_rounds *rounds, struct watched_run *run, const struct stretch *after)
{
    gclog_event gap = gap_up_to(NULL, after->first_line, after->first_ns);
    WATCH_NOTE(rounds->roster->options,
               "part of the log is missing before %s; no rate crosses the gap",
               rounds->files[0].name);
    return queue_event(rounds, &run->waiting, &gap);
}

/* For a stretch that the parser does not know to go on with another. NULL without memory. */
static struct watched_run *run_for(struct log_rounds *rounds, const struct stretch *stretch)
{
    bool follows_cut = rounds->run_has_stretch;
    struct watched_run *before =
        follows_cut ? rounds->run : latest_of_source(rounds, stretch->jvm.source);
    if (before && !close_stretch(before))
        return NULL;
    if (before && !follows_cut && goes_on_with(&before->whole, stretch)) {
        bool has_gap = rounds->follows_break && is_gap_after(&before->whole, stretch);
        return !has_gap || add_gap(rounds, before, stretch) ? before : NULL;
    }
    if (before)
        before->is_closed = true;
    return roster_add(rounds->roster, &rounds->progress, rounds->name);
}

static void note_lines(struct log_rounds *rounds, struct watched_run *run)
{
    const struct stretch *last = &run->last;
    int64_t lines =
        run->earlier_lines + last->last_line - last->first_line + 1 - last->ignored_lines;
    struct stretch whole = joined(&run->earlier, last);
    whole.last_ns = max_i64(whole.last_ns, run->whole.last_ns);
    /* A console may go on with the application's lines alone. */
    if (lines != run->lines || whole.last_ns != run->whole.last_ns || !run->read_ms) {
        run->written_epoch_ms = rounds->written_epoch_ms;
        run->read_ms = monotonic_ms();
        run->live.run.name = rounds->files[rounds->file_count - 1].name;
        rounds->roster->needs_review = true;
        rounds->roster->needs_new_history |= run->history.replaced || !run->live.is_settled ||
                                             whole.jvm.exited != run->whole.jvm.exited;
    }
    rounds->roster->totals.ignored_lines -= lines - run->lines;
    run->lines = lines;
    run->whole = whole;
}

static bool end_stretch(void *context, const struct stretch *stretch)
{
    struct log_rounds *rounds = context;
    if (!rounds->run || rounds->run_has_stretch)
        rounds->run = run_for(rounds, stretch);
    struct watched_run *run = rounds->run;
    if (!run)
        return unless_short_of_memory(rounds, false);
    rounds->run_has_stretch = run->is_open = true;
    run->last = *stretch;
    note_lines(rounds, run);
    if (!(rounds->progress.is_side_log = lacks_collections(run)))
        roster_number(rounds->roster, run);
    return unless_short_of_memory(rounds, live_analysis_update(&run->live, &run->whole) &&
                                              tail_replace(&run->tail, &rounds->raised));
}

static bool end_stream(void *context, const struct edges *edges, bool resumable)
{
    struct log_rounds *rounds = context;
    struct watched_run *run = rounds->run;
    if (!rounds->run_has_stretch)
        return true;
    if (edges->tail.lost || !resumable)
        return unless_short_of_memory(rounds, close_stretch(run));
    /* A log without collections has no record of several lines. */
    size_t resume_line = (size_t)run->last.resume_line;
    return unless_short_of_memory(
        rounds, tail_settle(&run->tail, resume_line, &run->waiting) &&
                    (!lacks_collections(run) || tail_release(&run->tail, &run->waiting)));
}

/* The parser goes on only from a collection, and would parse such a log from its start each time.
 */
static bool close_side_logs(struct log_rounds *rounds)
{
    EACH_RUN (run, rounds->roster) {
        const struct stretch *last = &run->last;
        if (!is_open_in(run, rounds) || !lacks_collections(run) ||
            last->last_line - last->first_line < LONGEST_SIDE_STRETCH_LINES ||
            tail_last_released_line(&run->tail) != (size_t)last->last_line)
            continue;
        parser_forget(rounds->progress.parser, last);
        if (!close_stretch(run))
            return false;
    }
    return true;
}

/* The parser's messages have its own count of lines, which runs on from file to file. */
static gclog_status parser_failure(const struct log_rounds *rounds, gclog_status status,
                                   const gclog_error *why, gclog_error *error)
{
    if (rounds->lacks_memory)
        return FAIL_NO_MEMORY(error);
    char *cause;
    gclog_event place = {.line = strtoll(why->message + 1, &cause, 10)};
    place_in_file(rounds, &place);
    return FAIL(error, status, "%s:%lld%s", place.file, (long long)place.line, cause);
}

static gclog_status parse_round(struct log_rounds *rounds, const char *bytes, size_t length,
                                bool is_last, gclog_error *error)
{
    struct bookmark bookmark = {0};
    EACH_RUN (run, rounds->roster) {
        if (!is_open_in(run, rounds))
            continue;
        if (!RESERVE(rounds->bookmarks, rounds->bookmark_capacity, bookmark.count + 1))
            return FAIL_NO_MEMORY(error);
        rounds->bookmarks[bookmark.count++] = run->last;
    }
    bookmark.stretches = rounds->bookmarks;
    size_t share = ALL_RUN_UPS_BYTES / (bookmark.count + 1);
    parser_limit_run_up(rounds->progress.parser,
                        share < rounds->run_up_bytes ? share : rounds->run_up_bytes);
    gclog_error why;
    gclog_status status = gclog_parser_feed(rounds->progress.parser, bytes, length, &why);
    if (status == GCLOG_OK)
        status = parser_end_round(rounds->progress.parser, &bookmark, is_last, &why);
    queue_clear(&rounds->raised);
    if (status != GCLOG_OK && !parser_found_no_log(rounds->progress.parser))
        return parser_failure(rounds, status, &why, error);
    if (!close_side_logs(rounds))
        return FAIL_NO_MEMORY(error);
    rounds->follows_break &= parser_found_no_log(rounds->progress.parser);
    if (rounds->progress.run_count > 0) {
        gclog_input_totals *totals = &rounds->roster->totals;
        totals->files += rounds->uncounted_files;
        totals->lines += rounds->uncounted_lines;
        totals->ignored_lines += rounds->uncounted_lines;
        rounds->uncounted_files = rounds->uncounted_lines = 0;
    }
    return GCLOG_OK;
}

gclog_status rounds_break(struct log_rounds *rounds, gclog_error *error)
{
    if (!rounds->progress.parser)
        return GCLOG_OK;
    TRY(parse_round(rounds, NULL, 0, true, error));
    EACH_RUN (run, rounds->roster)
        if (is_open_in(run, rounds) && !close_stretch(run))
            return FAIL_NO_MEMORY(error);
    gclog_parser_free(rounds->progress.parser);
    rounds->progress.parser = NULL;
    rounds->files[0] = rounds->files[rounds->file_count - 1];
    rounds->files[0].first_line -= rounds->next_line - 1;
    rounds->file_count = 1;
    rounds->next_line = 1;
    return GCLOG_OK;
}

/* Rotation may cut a record, or a line, so a file is parsed on from the last wherever it fits. */
static bool starts_anew(const struct log_rounds *rounds, const struct stretch *opening)
{
    const struct watched_run *only = NULL;
    EACH_RUN (run, rounds->roster) {
        if (is_open_in(run, rounds) && only)
            return false;
        only = is_open_in(run, rounds) ? run : only;
    }
    return only && opening && opening->collector_lines > 0 &&
           strcmp(only->whole.jvm.source, opening->jvm.source) == 0 &&
           (!goes_on_with(&only->whole, opening) || is_gap_after(&only->whole, opening));
}

gclog_status rounds_start_file(struct log_rounds *rounds, const char *name,
                               const struct stretch *opening, gclog_error *error)
{
    if (starts_anew(rounds, opening))
        TRY(rounds_break(rounds, error));
    if (!rounds->progress.parser) {
        rounds->file_count = 0;
        rounds->next_line = 1;
    }
    if (!RESERVE(rounds->files, rounds->file_capacity, rounds->file_count + 1))
        return FAIL_NO_MEMORY(error);
    rounds->files[rounds->file_count++] = (struct file_in_text){rounds->next_line, name};
    rounds->uncounted_files++;
    return GCLOG_OK;
}

static gclog_status start_parser(struct log_rounds *rounds, gclog_error *error)
{
    TRY(gclog_parser_new(&rounds->progress.parser, "", &(gclog_sink){rounds, take_event}, error));
    parser_listen(rounds->progress.parser,
                  &(struct stream_listener){start_stream, end_stretch, end_stream});
    parser_start_rounds(rounds->progress.parser, "");
    rounds->follows_break = true;
    return GCLOG_OK;
}

gclog_status rounds_feed(struct log_rounds *rounds, const char *bytes, size_t length,
                         int64_t written_epoch_ms, gclog_error *error)
{
    if (!rounds->progress.parser)
        TRY(start_parser(rounds, error));
    int64_t lines = 0;
    for (const char *at = bytes, *end = at + length; (at = memchr(at, '\n', (size_t)(end - at)));
         at++)
        lines++;
    rounds->next_line += lines;
    rounds->uncounted_lines += lines;
    rounds->written_epoch_ms = written_epoch_ms;
    return parse_round(rounds, bytes, length, false, error);
}

void rounds_free(struct log_rounds *rounds)
{
    gclog_parser_free(rounds->progress.parser);
    queue_clear(&rounds->raised);
    free(rounds->bookmarks);
    free(rounds->files);
}
