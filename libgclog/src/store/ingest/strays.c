#include "store/ingest/strays.h"

#include "base/common.h"
#include "input/files/source.h"
#include "store/ingest/family.h"
#include "store/ingest/path_table.h"

#include <gclog/parser.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    /* Enough to start before a record that the last look saw only half of. */
    OVERLAP_BYTES = 16384,
    /* Trying a failed file again takes at most a fifth of the time. */
    REST_PER_COST = 4
};

struct stray {
    const char *path;
    enum {
        STRAY_UNREAD,
        STRAY_NO_LOG,
        STRAY_FAILED
    } state;
    bool told;
    /* The file as it was when it was last looked at. */
    struct file_version {
        int64_t bytes;
        int64_t modified_ns;
    } version;
    int64_t bytes_read_whole;

    char *failure;
    int64_t first_failed_ms;
    int64_t next_try_ms;
    bool failure_told;
};

struct strays {
    struct path_table table;
    const char *current; /* The file that the walk is in. */
    struct file_version current_version;
    bool current_was_read;
    bool current_has_log;
};

struct strays *strays_new(void)
{
    struct strays *strays = calloc(1, sizeof *strays);
    if (strays)
        strays->table.record_size = sizeof(struct stray);
    return strays;
}

void strays_free(struct strays *strays)
{
    if (!strays)
        return;
    struct stray *all = strays->table.records;
    for (size_t i = 0; i < strays->table.paths.count; i++)
        free(all[i].failure);
    path_table_free(&strays->table);
    free(strays);
}

static bool stop_at_first_event(void *context, const gclog_event *event)
{
    (void)context, (void)event;
    return false;
}

/* Succeeds only if nothing from the offset on is a GC log. */
static gclog_status rule_out_log(void *offset, struct source *source, gclog_error *error)
{
    if (source->fd < 0)
        return GCLOG_STOPPED; /* What is packed has no offsets. */
    source_seek(source, *(const int64_t *)offset);
    gclog_parser *parser;
    TRY(gclog_parser_new(&parser, "", &(gclog_sink){.event = stop_at_first_event}, error));
    const char *bytes;
    size_t length;
    gclog_status status;
    while ((status = source_read(source, &bytes, &length, error)) == GCLOG_OK && length > 0 &&
           (status = gclog_parser_feed(parser, bytes, length, error)) == GCLOG_OK)
        continue;
    bool no_log = status == GCLOG_OK && gclog_parser_finish(parser, error) == GCLOG_EFORMAT;
    gclog_parser_free(parser);
    return no_log ? GCLOG_OK : GCLOG_STOPPED;
}

/*
 * A console can be the application's for gigabytes before the collector's first line, so only what
 * is new is looked at. The whole is read again each time that it doubles, in case it was replaced.
 */
static bool has_grown_without_log(const struct stray *stray, int64_t bytes)
{
    int64_t offset = stray->version.bytes - OVERLAP_BYTES;
    struct source_visitor visitor = {.context = &offset, .visit = rule_out_log};
    return offset > 0 && bytes > stray->version.bytes && bytes < 2 * stray->bytes_read_whole &&
           source_walk(&stray->path, 1, &visitor, NULL) == GCLOG_OK;
}

/* logrotate removes "gc.log.1" once "gc.log.1.gz" is whole, which can take minutes. */
static bool is_being_compressed(const char *path, int64_t modified_ns)
{
    enum {
        LONGEST_STALL_S = 30
    };
    char original[PATH_MAX];
    snprintf(original, sizeof original, "%s", path);
    return modified_ns / NS_PER_S > time(NULL) - LONGEST_STALL_S &&
           cut_compression_suffix(original) && access(original, F_OK) == 0;
}

bool strays_pass_over(struct strays *strays, const char *path, int64_t bytes, int64_t modified_ns)
{
    struct stray *stray = path_table_get(&strays->table, path);
    if (!stray)
        return false;
    struct file_version now = {bytes, modified_ns};
    bool same = stray->version.bytes == bytes && stray->version.modified_ns == modified_ns;
    if ((stray->state != STRAY_UNREAD && same) || is_being_compressed(path, modified_ns))
        return true;
    if (stray->state == STRAY_FAILED && monotonic_ms() < stray->next_try_ms)
        return true;
    if (stray->state == STRAY_NO_LOG && has_grown_without_log(stray, bytes)) {
        stray->version = now;
        return true;
    }
    strays->current = stray->path;
    strays->current_version = now;
    strays->current_was_read = strays->current_has_log = false;
    return false;
}

static struct stray *current_stray(struct strays *strays)
{
    return strays->current ? path_table_get(&strays->table, strays->current) : NULL;
}

void strays_note_source(struct strays *strays, bool is_log)
{
    strays->current_was_read = true;
    strays->current_has_log |= is_log;
}

void strays_leave_file(struct strays *strays, bool finished)
{
    struct stray *stray = finished && strays->current_was_read ? current_stray(strays) : NULL;
    strays->current = NULL;
    if (!stray)
        return;
    stray->state = strays->current_has_log ? STRAY_UNREAD : STRAY_NO_LOG;
    stray->version = strays->current_version;
    stray->bytes_read_whole = stray->version.bytes;
    free(stray->failure);
    stray->failure = NULL;
}

bool strays_is_news(struct strays *strays, const char *name)
{
    struct stray *stray = path_table_get(&strays->table, name);
    bool is_news = stray && !stray->told;
    if (is_news)
        stray->told = true;
    return is_news;
}

const char *strays_failed_path(const struct strays *strays)
{
    return strays->current;
}

void strays_set_aside(struct strays *strays, const gclog_error *why, int64_t cost_ms)
{
    struct stray *stray = current_stray(strays);
    strays->current = NULL;
    if (!stray)
        return;
    if (!stray->failure) {
        stray->first_failed_ms = monotonic_ms();
        stray->failure_told = false;
    }
    free(stray->failure);
    stray->failure = strdup(why->message);
    stray->state = STRAY_FAILED;
    stray->version = strays->current_version;
    stray->next_try_ms = monotonic_ms() + ROUND_MS + REST_PER_COST * cost_ms;
}

void strays_hurry(struct strays *strays)
{
    struct stray *all = strays->table.records;
    for (size_t i = 0; i < strays->table.paths.count; i++)
        all[i].next_try_ms = 0;
}

void strays_tell_failures(struct strays *strays, const gclog_ingest_options *options,
                          int64_t least_ms)
{
    struct stray *all = strays->table.records;
    for (size_t i = 0; options && options->note && i < strays->table.paths.count; i++) {
        struct stray *stray = &all[i];
        if (!stray->failure || stray->failure_told ||
            monotonic_ms() - stray->first_failed_ms < least_ms || access(stray->path, F_OK) != 0)
            continue;
        char note[sizeof(gclog_error) + sizeof "skipped, until it changes, "];
        snprintf(note, sizeof note, "skipped, until it changes, %s", stray->failure);
        options->note(options->context, note);
        stray->failure_told = true;
    }
}
