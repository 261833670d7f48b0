#include "store/read/direct_replay.h"

#include "base/job_ring.h"
#include "input/files/listing.h"
#include "store/ingest/log_reading.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* By then a log has shown its collector and the size of its regions. */
    OPENING_EVENTS = 4096,
    MOST_WAITING_BYTES = 32 * 1024 * 1024,
    ENDING_BYTES = 32 * 1024
};

static const int64_t GROWTH_NS = 60 * NS_PER_S;

static gclog_status give_up(struct direct_replay *replay, gclog_error *error)
{
    replay->gave_up = true;
    return FAIL(error, GCLOG_STOPPED, "stopped");
}

static bool start_outlet(struct direct_replay *replay)
{
    gclog_run *run = &replay->stored.run;
    run->has_pauses = replay->has_pauses;
    replay->outlet = (struct event_outlet){&run->jvm, replay->stored.zero_ns, run->name,
                                           .receive = replay->receive, .context = replay->context};
    return replay->start(replay->context, run, &replay->outlet.wanted);
}

/* False if an event has come too late to be put in its place. */
static bool flush_events(struct direct_replay *replay, int64_t end_line)
{
    if (replay->sorter.count == 0)
        return true;
    struct line_range lines = event_sorter_lines(&replay->sorter);
    bool in_order = lines.first >= replay->flushed_line && lines.end <= end_line;
    replay->flushed_line = end_line;
    return in_order && event_sorter_flush(&replay->sorter, end_line, &replay->outlet);
}

static bool pass_over(void *context, const gclog_event *event)
{
    (void)context, (void)event;
    return true;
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
    if (!start || gclog_parser_new(&parser, "", &(gclog_sink){&last, pass_over}, NULL) != GCLOG_OK)
        return last;
    parser_listen(parser, &(struct stream_listener){.stretch_ends = keep_stretch});
    if (gclog_parser_feed(parser, start + 1, (size_t)(text + length - start - 1), NULL) == GCLOG_OK)
        gclog_parser_finish(parser, NULL);
    gclog_parser_free(parser);
    return last;
}

/* JDK 8 names its region size only as it exits, and some logs their JDK too. */
static void foresee_run(struct direct_replay *replay)
{
    struct stretch stretch = parser_stretch(replay->reading->parser);
    struct stretch ending = look_at_ending(replay->source);
    stretch.jvm.region_bytes = known_or(stretch.jvm.region_bytes, ending.jvm.region_bytes);
    stretch.jvm.jdk = known_or(stretch.jvm.jdk, ending.jvm.jdk);
    stretch.last_ns = max_i64(stretch.last_ns, ending.last_ns);
    replay->stored = run_of_stretch(&stretch, replay->reading->file.name);
    /* The file may grow meanwhile. */
    replay->final_ns = known_sum(ending.last_ns, GROWTH_NS);
}

static bool catch_up_with_parser(struct direct_replay *replay)
{
    const struct log_reading *reading = replay->reading;
    int64_t settled_line = parser_settled_line(reading->parser);
    if (settled_line == replay->flushed_line)
        return true;
    if (!replay->outlet.receive) {
        if (replay->sorter.count < OPENING_EVENTS ||
            event_sorter_lines(&replay->sorter).end > settled_line)
            return true;
        foresee_run(replay);
        if (!start_outlet(replay))
            return false;
    }
    return flush_events(replay, settled_line);
}

static gclog_status take_parsed(void *context, size_t part_index, const gclog_event *event,
                                gclog_error *error)
{
    struct direct_replay *replay = context;
    /* A clock that passes the file's last reading has a restart ahead of it. */
    bool will_restart = gclog_known(replay->final_ns) && event->clock_ns > replay->final_ns;
    if (part_index > 0 || will_restart || replay->sorter.length > MOST_WAITING_BYTES ||
        !catch_up_with_parser(replay))
        return give_up(replay, error);
    replay->has_pauses |= event->type == GCLOG_EVENT_PAUSE;
    replay->lacks_zone |= !gclog_known(event->utc_offset_s);
    replay->totals.unrecognized_lines += event->type == GCLOG_EVENT_UNRECOGNIZED;
    return event_sorter_add(&replay->sorter, event, error);
}

/* Whether the events so far were given as they would have been with `last` known. */
static bool was_foreseen(const struct direct_replay *replay, const struct stored_run *last)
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

static bool finish_run(struct direct_replay *replay)
{
    const struct log_reading *reading = replay->reading;
    const struct read_part *part = reading->parts;
    struct stored_run last = run_of_stretch(&part->stretch, reading->file.name);
    replay->key = key_of_run(&part->stretch, part->opening_hash, part->first_collection_hash,
                             reading->file.head_hash);
    last.run.key = replay->key.text;
    last.run.has_pauses = replay->has_pauses;
    bool has_started = replay->outlet.receive;
    if (has_started && !was_foreseen(replay, &last))
        return false;
    replay->stored = last;
    replay->totals.files = 1;
    replay->totals.lines = part->stretch.last_line - part->stretch.first_line + 1;
    replay->totals.ignored_lines = part->stretch.ignored_lines;
    return (has_started || start_outlet(replay)) && flush_events(replay, INT64_MAX);
}

static gclog_status read_whole(void *context, struct source *source, gclog_error *error)
{
    struct direct_replay *replay = context;
    /* What had to be unpacked costs too much to read twice. */
    if (source->fd < 0)
        return give_up(replay, error);
    replay->source = source;
    TRY(log_reading_new(&replay->reading, error));
    TRY(titles_new(&replay->sorter.titles, error));
    struct log_reading *reading = replay->reading;
    reading->take_early = take_parsed;
    reading->early_context = replay;
    reading->workers = usable_cores();
    TRY(read_log(reading, source, NULL, error));
    replay->is_complete = reading->part_count == 1 && finish_run(replay);
    return GCLOG_OK;
}

static bool pass_progress(void *context, int64_t done, int64_t total)
{
    const gclog_ingest_options *options = ((struct direct_replay *)context)->options;
    return !options || !options->progress || options->progress(options->context, done, total);
}

gclog_status replay_directly(struct direct_replay *replay, const char *path,
                             const gclog_ingest_options *options, gclog_error *error)
{
    struct stat file;
    if (strcmp(path, STANDARD_INPUT_PATH) == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return GCLOG_OK;
    replay->options = options;
    replay->final_ns = GCLOG_UNKNOWN;
    struct source_visitor visitor = {replay, read_whole, .progress = pass_progress};
    gclog_status status = source_walk(&path, 1, &visitor, error);
    return replay->gave_up || !replay->reading ? GCLOG_OK : status;
}

void direct_replay_release(struct direct_replay *replay)
{
    log_reading_free(replay->reading);
    event_sorter_release(&replay->sorter);
    titles_free(replay->sorter.titles);
}
