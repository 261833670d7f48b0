/* The options of an analysis, checked and parsed. */
#ifndef ANALYZE_REQUEST_H
#define ANALYZE_REQUEST_H

#include "analyze/bound.h"
#include "analyze/time_range.h"

#include <gclog/analyze.h>

struct analysis_request {
    gclog_analysis_options options;
    struct bound from;
    struct bound to;
};

/* `options` may be NULL. */
gclog_status read_request(struct analysis_request *request, const gclog_analysis_options *options,
                          gclog_error *error);
/* The part of the run that is asked for. Only dates need `db`. */
gclog_status requested_range(struct time_range *range, const struct analysis_request *request,
                             gclog_db *db, const gclog_run *run, gclog_error *error);
bool has_log_in(const gclog_run *run, struct time_range range);

#endif
