/* One log of a watch: where its text comes from, and the parsing of it. */
#ifndef WATCH_WATCHED_LOG_H
#define WATCH_WATCHED_LOG_H

#include "watch/files/rotated_set.h"
#include "watch/runs/log_rounds.h"

enum {
    ROUND_BYTES = 512 * 1024
};

/* What the logs of a watch have in common. */
struct watch_commons {
    gclog_watch_options options;
    struct run_roster roster;
    struct opening_reader *reader;
    struct watched_log *logs; /* A list. */
    char buffer[ROUND_BYTES];
};

struct watched_log {
    struct watched_log *next;
    struct watch_commons *commons;
    bool is_named;   /* The user asked for this very log, so what is wrong with it is an error. */
    bool skips_file; /* The one that is being read cannot be parsed. */
    int pipe_fd;     /* -1 for files. */
    struct watched_folder *folder;
    struct rotated_set files;
    struct log_rounds rounds;
    int64_t read_ms; /* When it last had text, or any file. */
    char name[];
};

/* Adds a log to the list, which then owns `pipe_fd`. NULL without memory. */
struct watched_log *add_watched_log(struct watch_commons *commons, const char *name, int pipe_fd);
/* Takes it out of the list, with its runs. */
void remove_watched_log(struct watched_log **link);

/* Parses one round of what is new, and sets *has_read if there was any. */
gclog_status watched_log_read(bool *has_read, struct watched_log *log, int64_t now_ms,
                              gclog_error *error);
/* Whether nothing is left of it, and nothing can come. */
bool watched_log_is_spent(const struct watched_log *log);

#endif
