/* The report on logs that are still being written, without a database. docs/monitoring.md. */
#ifndef GCLOG_WATCH_H
#define GCLOG_WATCH_H

#include <gclog/analyze.h>

/* One thread at a time may use a gclog_watch. */
typedef struct gclog_watch gclog_watch;

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    void *context;
    /* Told of what was skipped or is missing. Default: silence. */
    void (*note)(void *context, const char *message);
    /* As in gclog_analysis_options. `in_depth` has all the topics that a report may ask for. */
    int64_t max_heap_bytes;
    int64_t max_metaspace_bytes;
    unsigned in_depth;
    size_t series_points;
    /* Limits that hold only for the runs that the logs have at first, and not after a restart. */
    int64_t present_max_heap_bytes;
    int64_t present_max_metaspace_bytes;
} gclog_watch_options;

/*
 * Starts on `inputs`: files, each with the rest of its rotated set, folders, named pipes or "-".
 * Nothing is read until the first poll. The caller frees *out, which is NULL on failure.
 */
GCLOG_API gclog_status gclog_watch_new(gclog_watch **out, const char *const *inputs, size_t count,
                                       const gclog_watch_options *options, gclog_error *error);
GCLOG_API void gclog_watch_free(gclog_watch *watch); /* Accepts NULL. */

enum {
    GCLOG_WATCH_POLL_MS = 200 /* Polled this often, a pause is in the report within a second. */
};

typedef struct {
    bool changed; /* The report differs from that before the poll, by more than an age. */
    bool behind;  /* More is waiting to be read, so poll again at once. */
    bool over;    /* All inputs were pipes, and they have ended. */
} gclog_watch_news;

/*
 * Reads what is new, or as much of it as takes some 50 ms. It does not wait for more. After a
 * failure, the watch can only be freed.
 */
GCLOG_API gclog_status gclog_watch_poll(gclog_watch_news *news, gclog_watch *watch,
                                        gclog_error *error);
/* Takes what has been read for the whole of each log, as if they ended there. No poll may follow.
 */
GCLOG_API gclog_status gclog_watch_finish(gclog_watch *watch, gclog_error *error);

/* Zero selects the default in every field; so does passing NULL. */
typedef struct {
    unsigned in_depth; /* GCLOG_TOPIC bits, of those in the options. */
    bool with_past;    /* Also the latest runs that were replaced, or that ended a while ago. */
    int64_t run_id;    /* Default: every run. */
} gclog_watch_view;

/*
 * The report so far, as gclog_analyze() gives it, with the further key "live" in each run. A log
 * is left out until all that it held at first has been read. The caller releases *json with free().
 */
GCLOG_API gclog_status gclog_watch_report(char **json, gclog_watch *watch,
                                          const gclog_watch_view *view, gclog_error *error);
/* The same for Jansson. The caller releases *document, and changes nothing within a run's keys. */
GCLOG_API gclog_status gclog_watch_report_tree(struct json_t **document, gclog_watch *watch,
                                               const gclog_watch_view *view, gclog_error *error);

#endif
