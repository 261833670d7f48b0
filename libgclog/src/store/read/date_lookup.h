/* From a date to a time on a run's clock. The two part where a log changes its zone or clock. */
#ifndef STORE_READ_DATE_LOOKUP_H
#define STORE_READ_DATE_LOOKUP_H

#include <gclog/store.h>

/*
 * The first time at which the lines of the run's collections show that date. A `local` date is read
 * in the zone of each line. The run must have dates.
 */
gclog_status db_clock_at_date(int64_t *clock_ns, gclog_db *db, const gclog_run *run,
                              int64_t date_ms, bool local, gclog_error *error);

#endif
