/* Chooses the runs of a database and the part of each, and analyzes them one after another. */
#ifndef ANALYZE_DATABASE_H
#define ANALYZE_DATABASE_H

#include "analyze/analysis.h"
#include "analyze/classes/saved_histograms.h"

/* What a function receives lasts until it returns. It returns false if it lacked memory. */
struct summary_sink {
    void *context;
    bool (*run)(void *context, const struct summary *summary);
    /* Optional. Called first, if the inputs have files of jcmd or jmap output. */
    bool (*saved_histograms)(void *context, const struct saved_histograms *saved);
    gclog_input_totals *totals; /* Optional. To be filled in. */
};

/* `options` may be NULL. Options that select nothing fail with GCLOG_EARGUMENT. */
gclog_status summarize_database(gclog_db *db, const gclog_analysis_options *options,
                                const struct summary_sink *sink, gclog_error *error);

/* Of each series, so that the timelines of a fleet take little more room than those of two runs. */
size_t points_for_each(const gclog_analysis_options *options, size_t run_count);

#endif
