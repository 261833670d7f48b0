/* One JVM's part of a watched log, and what is known of how it stands. */
#ifndef WATCH_RUNS_WATCHED_RUN_H
#define WATCH_RUNS_WATCHED_RUN_H

#include "parse/log_parser.h"
#include "watch/runs/live_analysis.h"
#include "watch/runs/unsettled_tail.h"

enum {
    RECENT_COLLECTIONS = 16
};

/* How far a log has been read. Its runs point to it. */
struct log_progress {
    gclog_parser *parser; /* NULL between texts that do not go on with each other. */
    bool has_started;
    bool is_caught_up;  /* All that had been written is parsed. */
    bool was_caught_up; /* That has been so once. */
    bool is_over;       /* Its pipe has ended, or its files are gone. */
    bool is_full;       /* So many of its events wait for another log that it is not read on. */
    bool is_side_log;   /* Its latest run has no collections. */
    size_t run_count;   /* Of those that point to it. */
};

struct watched_run {
    struct watched_run *next; /* The oldest first. */
    struct log_progress *log; /* NULL once it is retired: no more than a name in a history. */
    char *log_name;           /* It stays the same as the log rotates. */

    /* Of its lines. */
    struct stretch earlier; /* All its stretches but the last, as one. */
    struct stretch last;
    struct stretch whole;
    bool is_open;                 /* The parser will go on with `last`. */
    bool is_closed;               /* Another JVM's lines have followed. */
    int64_t earlier_lines, lines; /* Those that gave something, or were not recognized. */
    int64_t written_epoch_ms;     /* When the last of those was written, and when it was read. */
    int64_t read_ms;

    /* Its events pass through these three. */
    struct unsettled_tail tail;
    struct event_queue waiting;
    struct live_analysis live;

    /* Of the other runs. */
    struct service_history history;
    struct watched_run *main; /* The one that has the collections of this one's JVM. */
    struct watched_run *twin; /* One that has the same collections in more detail. */
    bool has_safepoints;
    int64_t collection_count;
    int64_t collection_hashes[RECENT_COLLECTIONS];
    json_t *previous_verdict, *final_verdict;
    unsigned standing; /* As last told. */
};

#endif
