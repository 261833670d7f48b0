#include "store/read/early_replay.h"

#include "base/ignore_event.h"

#include <string.h>
#include <unistd.h>

enum {
    /* By then a log has shown its collector and the size of its regions. */
    OPENING_EVENTS = 4096,
    MOST_WAITING_BYTES = 32 * 1024 * 1024,
    ENDING_BYTES = 32 * 1024
};

static bool start_outlet(struct early_replay *replay)
{
    gclog_run *run = &replay->stored.run;
    run->has_pauses = replay->has_pauses;
    replay->outlet = (struct event_outlet){&run->jvm, replay->stored.zero_ns, run->name,
                                           .receive = replay->receive, .context = replay->context};
    return replay->has_started = replay->start(replay->context, run, &replay->outlet);
}

/* False if an event has come too late to be put in its place. */
static bool flush_events(struct early_replay *replay, int64_t end_line)
{
    if (replay->sorter.count == 0)
        return true;
    struct line_range lines = event_sorter_lines(&replay->sorter);
    bool in_order = lines.first >= replay->flushed_line && lines.end <= end_line;
    replay->flushed_line = end_line;
    return in_order && event_sorter_flush(&replay->sorter, end_line, &replay->outlet);
}

static bool keep_stretch(void *last, const struct stretch *stretch)
{
    *(struct stretch *)last = *stretch;
    return true;
}

/* What the file's last lines tell by themselves, which may be nothing. */
static struct stretch look_at_ending(const struct source *source)
{
    struct stretch last;
    stretch_start(&last, 1, 0);
    char text[ENDING_BYTES];
    ssize_t length =
        pread(source->fd, text, sizeof text, max_i64(source->disk_bytes - ENDING_BYTES, 0));
    const char *start = length > 0 ? memchr(text, '\n', (size_t)length) : NULL;
    gclog_parser *parser;
    if (!start ||
        gclog_parser_new(&parser, "", &(gclog_sink){&last, ignore_event}, NULL) != GCLOG_OK)
        return last;
    parser_listen(parser, &(struct stream_listener){.stretch_ends = keep_stretch});
    if (gclog_parser_feed(parser, start + 1, (size_t)(text + length - start - 1), NULL) == GCLOG_OK)
        gclog_parser_finish(parser, NULL);
    gclog_parser_free(parser);
    return last;
}

/* JDK 8 names its region size only as it exits, and some logs their JDK too. */
static void foresee_run(struct early_replay *replay)
{
    struct stretch stretch = parser_stretch(replay->reading->parser);
    struct stretch ending = look_at_ending(replay->source);
    stretch.jvm.region_bytes = known_or(stretch.jvm.region_bytes, ending.jvm.region_bytes);
    stretch.jvm.jdk = known_or(stretch.jvm.jdk, ending.jvm.jdk);
    stretch.last_ns = max_i64(stretch.last_ns, ending.last_ns);
    replay->stored = run_of_stretch(&stretch, replay->reading->file.name);
    replay->final_ns = ending.last_ns;
}

static bool catch_up_with_parser(struct early_replay *replay)
{
    const struct log_reading *reading = replay->reading;
    int64_t settled_line = parser_settled_line(reading->parser);
    if (settled_line == replay->flushed_line)
        return true;
    if (!replay->has_started) {
        if (replay->sorter.count < OPENING_EVENTS ||
            event_sorter_lines(&replay->sorter).end > settled_line)
            return true;
        foresee_run(replay);
        if (!start_outlet(replay))
            return false;
    }
    return flush_events(replay, settled_line);
}

gclog_status early_replay_take(struct early_replay *replay, const gclog_event *event,
                               gclog_error *error)
{
    if (!replay->sorter.titles)
        TRY(titles_new(&replay->sorter.titles, error));
    if (replay->sorter.length > MOST_WAITING_BYTES || !catch_up_with_parser(replay))
        return FAIL(error, GCLOG_STOPPED, "stopped");
    replay->has_pauses |= event->type == GCLOG_EVENT_PAUSE;
    replay->lacks_zone |= !gclog_known(event->utc_offset_s);
    return event_sorter_add(&replay->sorter, event, error);
}

/* Whether the events so far were given as they would have been with `last` known. */
static bool was_foreseen(const struct early_replay *replay, const struct stored_run *last)
{
    const gclog_run *first = &replay->stored.run;
    gclog_jvm jvm = first->jvm;
    jvm.exited = last->run.jvm.exited;
    if (gclog_known(jvm.region_bytes))
        jvm.inferred_region_bytes = last->run.jvm.inferred_region_bytes;
    if (!replay->lacks_zone)
        jvm.utc_offset_s = last->run.jvm.utc_offset_s;
    return same_jvm(&jvm, &last->run.jvm) && first->first_ns == last->run.first_ns &&
           replay->stored.zero_ns == last->zero_ns && first->has_pauses == replay->has_pauses;
}

bool early_replay_finish(struct early_replay *replay, struct stored_run run)
{
    run.run.has_pauses = replay->has_pauses;
    if (replay->has_started && !was_foreseen(replay, &run))
        return false;
    replay->stored = run;
    return (replay->has_started || start_outlet(replay)) && flush_events(replay, INT64_MAX);
}

void early_replay_release(struct early_replay *replay)
{
    event_sorter_release(&replay->sorter);
    titles_free(replay->sorter.titles);
}
