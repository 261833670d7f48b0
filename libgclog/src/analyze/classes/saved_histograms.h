/* Files of jcmd or jmap output have no clock. This puts them in order, and compares them. */
#ifndef ANALYZE_CLASSES_SAVED_HISTOGRAMS_H
#define ANALYZE_CLASSES_SAVED_HISTOGRAMS_H

#include "analyze/classes/class_summary.h"
#include "store/read/histogram_order.h"

#include <gclog/analyze.h>

struct saved_histograms {
    size_t file_count; /* 0 if the inputs have none. */
    gclog_run *files;  /* Each is a run of its own. */
    struct histogram_order order;
    bool several_processes;
    struct census census;
    struct class_summary classes;
};

/* It has no pause, no clock and no JVM's header. */
bool may_be_saved_histogram(const gclog_run *run);

/* `run_id` is 0 for all. The caller frees `saved`, also after a failure. */
gclog_status compare_saved_histograms(struct saved_histograms *saved, gclog_db *db, int64_t run_id,
                                      gclog_error *error);
void saved_histograms_free(struct saved_histograms *saved);

#endif
