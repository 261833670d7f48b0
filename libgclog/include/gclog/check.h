/* Holds the runs of a database to limits, as `gclog check` does. docs/reports.md. */
#ifndef GCLOG_CHECK_H
#define GCLOG_CHECK_H

#include <gclog/analyze.h>

typedef enum {
    GCLOG_MAX_PAUSE_MS,
    GCLOG_MAX_PERCENTILE_MS,
    GCLOG_MIN_THROUGHPUT_PERCENT,
    GCLOG_MAX_FULL_COUNT,
    GCLOG_NO_LEAK, /* It has no bound. */
    GCLOG_MIN_TIME_LEFT_S,
    GCLOG_MAX_STALL_MS,
    GCLOG_MAX_SAFEPOINT_MS,
    GCLOG_MAX_TIME_TO_SAFEPOINT_MS,
    GCLOG_MAX_ALLOCATION_BYTES_PER_S,
    GCLOG_NO_OUT_OF_MEMORY /* It has no bound either. */
} gclog_limit_kind;

typedef struct {
    gclog_limit_kind kind;
    double bound;   /* In the unit that ends the kind's name. */
    double percent; /* Which percentile, from 0 to 100. */
} gclog_limit;

typedef enum {
    GCLOG_LIMIT_MET,
    GCLOG_LIMIT_BROKEN,
    GCLOG_LIMIT_UNSETTLED /* The log cannot tell. */
} gclog_limit_outcome;

typedef struct {
    const gclog_run *run;
    const gclog_limit *limit;
    gclog_limit_outcome outcome;
    double value;       /* NAN if there is none. */
    const char *reason; /* Says more than the value, or stands for it. May be NULL. */
} gclog_limit_result;

/* Returning false stops the check with GCLOG_STOPPED. */
typedef bool (*gclog_limit_fn)(void *context, const gclog_limit_result *result);

/*
 * Passes the result of each limit on each run to `receive`. A run that ran out of memory also
 * breaks GCLOG_NO_OUT_OF_MEMORY, whether or not that is among the limits. `options` may be NULL.
 */
GCLOG_API gclog_status gclog_check(gclog_db *db, const gclog_limit *limits, size_t count,
                                   const gclog_analysis_options *options, gclog_limit_fn receive,
                                   void *context, gclog_error *error);
/* The same for logs, which it reads as gclog_analyze_logs() does. */
GCLOG_API gclog_status gclog_check_logs(const char *const *inputs, size_t input_count,
                                        const gclog_ingest_options *reading,
                                        const gclog_limit *limits, size_t count,
                                        const gclog_analysis_options *options,
                                        gclog_limit_fn receive, void *context, gclog_error *error);

#endif
