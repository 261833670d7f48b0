#include "store/read/date_lookup.h"

#include "store/db.h"

/* Some 140 years: past any log, and short of overflow when counted in nanoseconds. */
#define FARTHEST_MS (INT64_C(1) << 42)

struct dated_time {
    int64_t clock_ns;
    int64_t date_ms;
};

static int64_t clock_reckoned_from(struct dated_time known, int64_t date_ms)
{
    int64_t ms = known.clock_ns / NS_PER_MS + (date_ms - known.date_ms);
    return max_i64(min_i64(ms, FARTHEST_MS), -FARTHEST_MS) * NS_PER_MS;
}

gclog_status db_clock_at_date(int64_t *clock_ns, gclog_db *db, const gclog_run *run,
                              int64_t date_ms, bool local, gclog_error *error)
{
    sqlite3_stmt *rows;
    TRY(db_prepare(&rows, db, error,
                   "SELECT e.clock_ns - o.zero_ns,"
                   " e.epoch_ms + %d * coalesce(t.utc_offset_s, o.utc_offset_s, 0)"
                   " FROM raw_origins o CROSS JOIN %s e ON e.id BETWEEN o.first_id AND o.last_id"
                   " LEFT JOIN titles t ON t.id = e.title"
                   " WHERE o.run_id = %lld AND e.clock_ns NOT NULL AND e.epoch_ms NOT NULL",
                   local ? 1000 : 0, run->has_pauses ? "pause_rows" : "cycle_rows",
                   (long long)run->id));
    struct dated_time before = {GCLOG_UNKNOWN, GCLOG_UNKNOWN}, after = before;
    /* A date before the first line may yet come, if the clock is set back. */
    bool passed = false;
    while (!passed && sqlite3_step(rows) == SQLITE_ROW) {
        struct dated_time row = {column_integer(rows, 0), column_integer(rows, 1)};
        passed = row.date_ms >= date_ms && gclog_known(before.clock_ns);
        if (row.date_ms < date_ms) {
            before = row;
            after.clock_ns = GCLOG_UNKNOWN;
        } else if (passed || !gclog_known(after.clock_ns)) {
            after = row;
        }
    }
    int64_t zone_ms = local ? 1000 * known_or(run->jvm.utc_offset_s, 0) : 0;
    struct dated_time nearest = gclog_known(before.clock_ns) ? before : after;
    if (!gclog_known(nearest.clock_ns))
        nearest = (struct dated_time){0, run->origin_epoch_ms + zone_ms};
    *clock_ns = clock_reckoned_from(nearest, date_ms);
    /* The dates jumped ahead between the two. */
    if (gclog_known(before.clock_ns) && gclog_known(after.clock_ns) && *clock_ns > after.clock_ns) {
        int64_t from_after = clock_reckoned_from(after, date_ms);
        *clock_ns = from_after > before.clock_ns ? from_after : after.clock_ns;
    }
    return db_finish(db, rows, GCLOG_OK, error);
}
