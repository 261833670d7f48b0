/* From a database to a report: rates, verdicts and findings as one JSON text. docs/reports.md. */
#ifndef GCLOG_ANALYZE_H
#define GCLOG_ANALYZE_H

#include <gclog/store.h>

/* Every report has the summary of every topic. These ask for one in depth. */
enum {
    GCLOG_TOPIC_PAUSES = 1 << 0,
    GCLOG_TOPIC_PROMOTION = 1 << 1,
    GCLOG_TOPIC_HUMONGOUS = 1 << 2,
    GCLOG_TOPIC_OOM = 1 << 3,
    GCLOG_TOPIC_CLASSES = 1 << 4,
    /* The events to draw. With it, three or more runs share series_points among them. */
    GCLOG_TOPIC_TIMELINE = 1 << 5,
    GCLOG_TOPIC_WHY = 1 << 6,
    GCLOG_TOPIC_ALL = (1 << 7) - 1
};

enum {
    GCLOG_MOST_TYPES = 200 /* That the topic of classes lists. */
};

struct json_t;

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    /*
     * The part of each run to look at: an uptime ("90s"), a time before the log's end ("-2h"), a
     * time of day ("14:03") or a date ("2027-01-02T16:30", in the log's own zone unless it ends in
     * Z or an offset).
     */
    const char *from;
    const char *to;
    int64_t run_id;         /* Default: every run. */
    int64_t max_heap_bytes; /* These two override what the log shows. */
    int64_t max_metaspace_bytes;
    unsigned in_depth;         /* GCLOG_TOPIC bits. */
    size_t series_points;      /* Of each series over time. Default: 32. At most 100,000. */
    const double *percentiles; /* Of pauses, from 0 to 100, beyond the usual ones. */
    size_t percentile_count;
    const char *at; /* In place of `from` and `to`: the minute or the second that it names. */
    /*
     * For a fleet that is too large to hold. It takes over each run's object as that is made, and
     * returns the object that stands for it in the report. NULL is a lack of memory.
     */
    struct json_t *(*set_run_aside)(void *context, struct json_t *run);
    void *context;
} gclog_analysis_options;

/* Tells what is wrong with the options, if anything, before any log has been read. */
GCLOG_API gclog_status gclog_analysis_options_check(const gclog_analysis_options *options,
                                                    gclog_error *error);

/*
 * The report on the runs in `db`. The caller releases *json with free(); it is NULL on failure.
 * Options that select nothing fail with GCLOG_EARGUMENT.
 */
GCLOG_API gclog_status gclog_analyze(char **json, gclog_db *db,
                                     const gclog_analysis_options *options, gclog_error *error);

/* The same for a program that uses Jansson, without the text. It releases *document. */
GCLOG_API gclog_status gclog_analyze_tree(struct json_t **document, gclog_db *db,
                                          const gclog_analysis_options *options,
                                          gclog_error *error);

/*
 * These two give what gclog_db_load() and then those two would. For one JVM's file they are about
 * twice as quick, since they analyze it as it is parsed. Progress may start again from zero.
 */
GCLOG_API gclog_status gclog_analyze_logs(char **json, const char *const *inputs, size_t count,
                                          const gclog_ingest_options *reading,
                                          const gclog_analysis_options *options,
                                          gclog_error *error);
GCLOG_API gclog_status gclog_analyze_logs_tree(struct json_t **document, const char *const *inputs,
                                               size_t count, const gclog_ingest_options *reading,
                                               const gclog_analysis_options *options,
                                               gclog_error *error);

/*
 * Gives the connection of gclog_db_sqlite() the report's conclusions as tables (docs/database.md).
 * The first query that reads one analyzes every run, and later ones share that until the runs
 * change.
 */
GCLOG_API gclog_status gclog_db_add_report_tables(gclog_db *db, gclog_error *error);
/* A query for their names. */
#define GCLOG_REPORT_TABLES_QUERY                                                                  \
    "SELECT column1 AS name FROM (VALUES ('verdicts'), ('findings'), ('causes'))"

/* A name as reports give it, even if it is not UTF-8. JSON's null for none; NULL without memory. */
GCLOG_API struct json_t *gclog_json_text(const char *text);

#endif
