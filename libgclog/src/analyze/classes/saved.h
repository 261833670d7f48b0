/* Files of jcmd or jmap output have no clock. This puts them in order, and compares them. */
#ifndef ANALYZE_CLASSES_SAVED_H
#define ANALYZE_CLASSES_SAVED_H

#include "analyze/subject.h"

#include <gclog/analyze.h>

/* It has no pause, no clock and no JVM's header. */
bool may_be_saved_histogram(const gclog_run *run);

/*
 * Each file of jcmd or jmap output is a run of its own. This compares them all, in the shape of
 * "classes". *out is JSON's null if there is no such run.
 */
gclog_status describe_saved_histograms(json_t **out, gclog_db *db,
                                       const gclog_analysis_options *options, gclog_error *error);

#endif
