#include "analyze/request.h"

#include "analyze/analysis.h"

enum {
    MAX_SERIES_POINTS = 100000
};

gclog_status read_request(struct analysis_request *request, const gclog_analysis_options *options,
                          gclog_error *error)
{
    request->options = options ? *options : (gclog_analysis_options){0};
    options = &request->options;
    if (options->max_heap_bytes < 0 || options->max_metaspace_bytes < 0)
        return FAIL(error, GCLOG_EARGUMENT, "a memory limit cannot be negative");
    if (options->series_points > MAX_SERIES_POINTS)
        return FAIL(error, GCLOG_EARGUMENT, "a series has at most %d points", MAX_SERIES_POINTS);
    for (size_t i = 0; i < options->percentile_count; i++)
        if (!(options->percentiles[i] >= 0 && options->percentiles[i] <= 100))
            return FAIL(error, GCLOG_EARGUMENT, "a percentile lies between 0 and 100");
    if (options->at && (options->from || options->to))
        return FAIL(error, GCLOG_EARGUMENT, "give either a moment or the two ends of a window");
    if (options->at)
        return bounds_around(&request->from, &request->to, options->at, error);
    TRY(bound_parse(&request->from, options->from, error));
    return bound_parse(&request->to, options->to, error);
}

gclog_status gclog_analysis_options_check(const gclog_analysis_options *options, gclog_error *error)
{
    return read_request(&(struct analysis_request){0}, options, error);
}

gclog_status requested_range(struct time_range *range, const struct analysis_request *request,
                             gclog_db *db, const gclog_run *run, gclog_error *error)
{
    *range = WHOLE_RUN;
    TRY(bound_place(&range->from_ns, &request->from, db, run, error));
    return bound_place(&range->to_ns, &request->to, db, run, error);
}

bool has_log_in(const gclog_run *run, struct time_range range)
{
    return max_i64(range.from_ns, start_of_run(run)) <= min_i64(range.to_ns, run->last_ns);
}
