/* The ends of the part of a run that a report looks at: `from` and `to` of the options. */
#ifndef ANALYZE_BOUND_H
#define ANALYZE_BOUND_H

#include <gclog/store.h>

struct bound {
    enum {
        BOUND_OPEN,
        BOUND_UPTIME,
        BOUND_BEFORE_END,
        BOUND_TIME_OF_DAY, /* Until bounds_choose_day() makes a local date of it. */
        BOUND_LOCAL_DATE,  /* In the zone of the log, which may differ from run to run. */
        BOUND_DATE
    } kind;
    int64_t ns;
    int64_t epoch_ms;
    int64_t margin_ns; /* Added to its place. */
};

/* NULL is an open bound. */
gclog_status bound_parse(struct bound *bound, const char *text, gclog_error *error);
/* The two ends of the minute or the second that `text` names, with a little to spare. */
gclog_status bounds_around(struct bound *from, struct bound *to, const char *text,
                           gclog_error *error);
/* A time of day is the latest that any run covers. A later `to` is the next after `from`. */
void bounds_choose_day(struct bound *from, struct bound *to, const gclog_run *runs, size_t count);
/* Where the bound lies on the run's clock. An open one leaves *clock_ns alone. */
gclog_status bound_place(int64_t *clock_ns, const struct bound *bound, gclog_db *db,
                         const gclog_run *run, gclog_error *error);

#endif
