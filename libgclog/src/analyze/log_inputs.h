/* Analyzes logs that may be in no database yet. A lone file is analyzed as it is parsed. */
#ifndef ANALYZE_LOG_INPUTS_H
#define ANALYZE_LOG_INPUTS_H

#include "analyze/database.h"

/* A database, or else logs. */
struct analysis_subject {
    gclog_db *db;
    const char *const *inputs;
    size_t count;
    const gclog_ingest_options *reading;
};

/* As summarize_database(), after gclog_db_load() if there is no database. */
gclog_status summarize_subject(struct analysis_subject subject,
                               const gclog_analysis_options *options,
                               const struct summary_sink *sink, gclog_error *error);

/* Its first try. Unless *is_done, the sink has been told nothing, and it takes a database. */
gclog_status summarize_lone_log(bool *is_done, const char *path,
                                const gclog_ingest_options *reading,
                                const gclog_analysis_options *options,
                                const struct summary_sink *sink, gclog_error *error);

#endif
