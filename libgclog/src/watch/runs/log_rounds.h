/* Parses the text of one log as it comes, a round for each piece, and makes runs of it. */
#ifndef WATCH_RUNS_LOG_ROUNDS_H
#define WATCH_RUNS_LOG_ROUNDS_H

#include "watch/runs/run_roster.h"

/* Starts zeroed, but for the first three members. It must not move. */
struct log_rounds {
    struct run_roster *roster;
    const char *name;
    size_t run_up_bytes; /* How far back a line that comes twice is known for a copy. */
    struct log_progress progress;

    int64_t next_line; /* The parser counts on from file to file. */
    struct file_in_text *files;
    size_t file_count, file_capacity;
    int64_t uncounted_files, uncounted_lines; /* Until it has shown itself to be a GC log. */

    /* Of the round. */
    bool follows_break; /* No line had been parsed before it. */
    int64_t written_epoch_ms;
    struct stretch *bookmarks;
    size_t bookmark_capacity;
    struct watched_run *run; /* That of the stream that is being parsed, once it is known. */
    bool run_has_stretch;
    struct event_queue raised;
    bool lacks_memory;
};

/* The next bytes start a file. Its name must last. `opening`, its first stretch, may be NULL. */
gclog_status rounds_start_file(struct log_rounds *rounds, const char *name,
                               const struct stretch *opening, gclog_error *error);
gclog_status rounds_feed(struct log_rounds *rounds, const char *bytes, size_t length,
                         int64_t written_epoch_ms, gclog_error *error);
/* Takes the text so far for complete, and frees the parser. More may still be fed. */
gclog_status rounds_break(struct log_rounds *rounds, gclog_error *error);
/* Leaves its runs to the caller. */
void rounds_free(struct log_rounds *rounds);

#endif
