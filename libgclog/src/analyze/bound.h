/* The ends of the part of a run that a report looks at: `from` and `to` of the options. */
#ifndef ANALYZE_BOUND_H
#define ANALYZE_BOUND_H

#include <gclog/store.h>

struct bound {
    enum {
        BOUND_OPEN,
        BOUND_UPTIME,
        BOUND_BEFORE_END,
        BOUND_LOCAL_DATE, /* In the zone of the log, which may differ from run to run. */
        BOUND_DATE
    } kind;
    int64_t ns;
    int64_t epoch_ms;
};

/* NULL is an open bound. */
gclog_status bound_parse(struct bound *bound, const char *text, gclog_error *error);
/* Where the bound lies on the run's clock. An open one leaves *clock_ns alone. */
gclog_status bound_place(int64_t *clock_ns, const struct bound *bound, gclog_db *db,
                         const gclog_run *run, gclog_error *error);

#endif
