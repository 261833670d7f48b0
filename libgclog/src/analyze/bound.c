#include "analyze/bound.h"

#include "base/common.h"
#include "store/read/date_lookup.h"

#include <string.h>

gclog_status bound_parse(struct bound *bound, const char *text, gclog_error *error)
{
    *bound = (struct bound){.kind = BOUND_OPEN};
    if (!text)
        return GCLOG_OK;
    bool before_end = text[0] == '-';
    int64_t utc_offset_s;
    if (gclog_parse_time(&bound->ns, text + before_end))
        bound->kind = before_end ? BOUND_BEFORE_END : BOUND_UPTIME;
    else if (gclog_parse_date(&bound->epoch_ms, &utc_offset_s, text))
        bound->kind = gclog_known(utc_offset_s) ? BOUND_DATE : BOUND_LOCAL_DATE;
    else
        return FAIL(error, GCLOG_EARGUMENT,
                    "'%s' is no point in a log: give an uptime (90s), a time before its end (-2h) "
                    "or a date (2027-01-02T16:30)",
                    text);
    return GCLOG_OK;
}

gclog_status bound_place(int64_t *clock_ns, const struct bound *bound, gclog_db *db,
                         const gclog_run *run, gclog_error *error)
{
    if (bound->kind == BOUND_OPEN)
        return GCLOG_OK;
    if (!gclog_known(run->last_ns))
        return FAIL(error, GCLOG_EARGUMENT, "%s has no timestamps to choose a part by", run->name);
    if (bound->kind == BOUND_UPTIME || bound->kind == BOUND_BEFORE_END) {
        *clock_ns = bound->kind == BOUND_UPTIME ? bound->ns : run->last_ns - bound->ns;
        return GCLOG_OK;
    }
    if (!gclog_known(run->origin_epoch_ms))
        return FAIL(error, GCLOG_EARGUMENT, "%s has no dates: give an uptime, such as 90s or 2h",
                    run->name);
    return db_clock_at_date(clock_ns, db, run, bound->epoch_ms, bound->kind == BOUND_LOCAL_DATE,
                            error);
}
