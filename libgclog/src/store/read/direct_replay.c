#include "store/read/direct_replay.h"

#include "base/job_ring.h"
#include "input/files/listing.h"

#include <string.h>
#include <sys/stat.h>

/* By which the log may grow while it is read. */
static const int64_t GROWTH_NS = 60 * NS_PER_S;

static gclog_status give_up(struct direct_replay *replay, gclog_error *error)
{
    replay->gave_up = true;
    return FAIL(error, GCLOG_STOPPED, "stopped");
}

/* A clock that passes the file's last reading has a restart ahead of it. */
static bool will_restart(const struct early_replay *early, const gclog_event *event)
{
    return early->has_started && gclog_known(early->final_ns) &&
           event->clock_ns > early->final_ns + GROWTH_NS;
}

static gclog_status take_parsed(void *context, size_t part_index, const gclog_event *event,
                                gclog_error *error)
{
    struct direct_replay *replay = context;
    if (part_index > 0 || will_restart(&replay->early, event))
        return give_up(replay, error);
    replay->totals.unrecognized_lines += event->type == GCLOG_EVENT_UNRECOGNIZED;
    gclog_status status = early_replay_take(&replay->early, event, error);
    replay->gave_up = status == GCLOG_STOPPED;
    return status;
}

static bool finish_run(struct direct_replay *replay)
{
    const struct log_reading *reading = replay->reading;
    const struct read_part *part = reading->parts;
    struct stored_run stored = run_of_stretch(&part->stretch, reading->file.name);
    replay->key = key_of_run(&part->stretch, part->opening_hash, part->first_collection_hash,
                             reading->file.head_hash);
    stored.run.key = replay->key.text;
    replay->totals.files = 1;
    replay->totals.lines = part->stretch.last_line - part->stretch.first_line + 1;
    replay->totals.ignored_lines = part->stretch.ignored_lines;
    return early_replay_finish(&replay->early, stored);
}

static gclog_status read_whole(void *context, struct source *source, gclog_error *error)
{
    struct direct_replay *replay = context;
    /* What had to be unpacked costs too much to read twice. */
    if (source->fd < 0)
        return give_up(replay, error);
    TRY(log_reading_new(&replay->reading, error));
    struct log_reading *reading = replay->reading;
    replay->early.source = source;
    replay->early.reading = reading;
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
    struct source_visitor visitor = {replay, read_whole, .progress = pass_progress};
    gclog_status status = source_walk(&path, 1, &visitor, error);
    return replay->gave_up || !replay->reading ? GCLOG_OK : status;
}

void direct_replay_release(struct direct_replay *replay)
{
    log_reading_free(replay->reading);
    early_replay_release(&replay->early);
}
