#include "analyze/bound.h"

#include "base/common.h"
#include "store/read/date_lookup.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define MS_PER_DAY INT64_C(86400000)
/* Whoever noted the time had another clock, and saw the stop only as it ended. */
#define SPARE_NS NS_PER_S

static bool parse_time_of_day(int64_t *ms, const char *text)
{
    char date[sizeof(gclog_figure)];
    int64_t utc_offset_s;
    size_t length = (size_t)snprintf(date, sizeof date, "1970-01-01T%s%s",
                                     strspn(text, DIGITS) == 1 ? "0" : "", text);
    return length < sizeof date && gclog_parse_date(ms, &utc_offset_s, date) &&
           !gclog_known(utc_offset_s);
}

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
    else if (parse_time_of_day(&bound->epoch_ms, text))
        bound->kind = BOUND_TIME_OF_DAY;
    else
        return FAIL(error, GCLOG_EARGUMENT,
                    "'%s' is no point in a log: give an uptime (90s), a time before its end (-2h), "
                    "a time of day (14:03) or a date (2027-01-02T16:30)",
                    text);
    return GCLOG_OK;
}

/* What the last digit of a length of time stands for: a minute in "90m", 100 ms in "2.5s". */
static int64_t precision_of_length(const char *text)
{
    char unit[sizeof(gclog_figure)], *last = NULL;
    snprintf(unit, sizeof unit, "%s", text);
    for (char *at = unit; (at = strpbrk(at, DIGITS)); last = at++)
        *at = '0';
    int64_t ns = 0;
    if (last)
        *last = '1';
    return gclog_parse_time(&ns, unit) ? ns : 0;
}

static int64_t precision_of_date(const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return MS_PER_DAY * NS_PER_MS;
    return colon[1 + strspn(colon + 1, DIGITS)] == ':' ? NS_PER_S : 60 * NS_PER_S;
}

gclog_status bounds_around(struct bound *from, struct bound *to, const char *text,
                           gclog_error *error)
{
    TRY(bound_parse(from, text, error));
    *to = *from;
    if (from->kind == BOUND_UPTIME || from->kind == BOUND_BEFORE_END) {
        to->margin_ns = precision_of_length(text + (text[0] == '-')) / 2 + SPARE_NS;
        from->margin_ns = -to->margin_ns;
    } else {
        to->margin_ns = precision_of_date(text) + SPARE_NS;
        from->margin_ns = -SPARE_NS;
    }
    return GCLOG_OK;
}

/* In milliseconds from 1970 in the run's own zone. */
static int64_t local_ms(const gclog_run *run, int64_t clock_ns)
{
    return run->origin_epoch_ms + clock_ns / NS_PER_MS + known_or(run->jvm.utc_offset_s, 0) * 1000;
}

static int64_t latest_up_to(int64_t time_of_day_ms, int64_t limit_ms)
{
    return limit_ms - ((limit_ms - time_of_day_ms) % MS_PER_DAY + MS_PER_DAY) % MS_PER_DAY;
}

/* Where no run covers that time of day, the day on which it comes nearest to one. */
static void choose_day(struct bound *bound, int64_t length_ms, const gclog_run *runs, size_t count)
{
    int64_t best_ms = 0, best_distance = INT64_MAX;
    for (const gclog_run *run = runs; run < runs + count; run++) {
        if (!gclog_known(run->origin_epoch_ms) || !gclog_known(run->last_ns))
            continue;
        int64_t end_ms = local_ms(run, run->last_ns), ms = latest_up_to(bound->epoch_ms, end_ms);
        int64_t distance = max_i64(local_ms(run, run->first_ns) - ms - length_ms, 0);
        if (ms + MS_PER_DAY - end_ms < distance) {
            ms += MS_PER_DAY;
            distance = ms - end_ms;
        }
        if (distance < best_distance || (distance == best_distance && ms > best_ms)) {
            best_distance = distance;
            best_ms = ms;
        }
    }
    bound->kind = BOUND_LOCAL_DATE;
    bound->epoch_ms = best_ms;
}

void bounds_choose_day(struct bound *from, struct bound *to, const gclog_run *runs, size_t count)
{
    if (from->kind == BOUND_TIME_OF_DAY)
        choose_day(from, max_i64(to->margin_ns / NS_PER_MS, 0), runs, count);
    if (to->kind == BOUND_TIME_OF_DAY && from->kind == BOUND_LOCAL_DATE) {
        to->kind = BOUND_LOCAL_DATE;
        to->epoch_ms = latest_up_to(to->epoch_ms, from->epoch_ms + MS_PER_DAY - 1);
    } else if (to->kind == BOUND_TIME_OF_DAY) {
        choose_day(to, 0, runs, count);
    }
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
        *clock_ns = known_or(known_sum(*clock_ns, bound->margin_ns), *clock_ns);
        return GCLOG_OK;
    }
    if (!gclog_known(run->origin_epoch_ms))
        return FAIL(error, GCLOG_EARGUMENT, "%s has no dates: give an uptime, such as 90s or 2h",
                    run->name);
    TRY(db_clock_at_date(clock_ns, db, run, bound->epoch_ms, bound->kind == BOUND_LOCAL_DATE,
                         error));
    *clock_ns += bound->margin_ns;
    return GCLOG_OK;
}
