/* What the three files of ZGC's log share. */
#ifndef SIMULATOR_ZGC_ZGC_LOG_H
#define SIMULATOR_ZGC_ZGC_LOG_H

#include "simulator/emit/collector_log.h"
#include "simulator/zgc/zgc_sizes.h"

enum {
    MMU_WINDOWS = 6,
    MMU_PAUSES = 200
};

/* What the table at the exit sums up. Each kind has a young and an old one, in that order. */
enum zgc_statistic {
    STAT_NONE, /* For what is not simulated. */
    STAT_STALLS,
    STAT_STALL_TIME,
    STAT_ALLOCATION,
    STAT_OUT_OF_MEMORY,
    STAT_UNCOMMITTED,
    STAT_THREADS,
    STAT_MINOR,
    STAT_MAJOR,
    STAT_YOUNG_OF_MINOR,
    STAT_YOUNG_OF_MAJOR,
    STAT_PROMOTE_ALL,
    STAT_COLLECT_ROOTS,
    STAT_OLD,
    STAT_MARK_START,
    STAT_MAJOR_MARK_START,
    STAT_MARK_END,
    STAT_RELOCATE_START = STAT_MARK_END + 2,
    STAT_MARK = STAT_RELOCATE_START + 2,
    STAT_MARK_FREE = STAT_MARK + 2,
    STAT_NON_STRONG = STAT_MARK_FREE + 2,
    STAT_RESET = STAT_NON_STRONG + 2,
    STAT_SELECT = STAT_RESET + 2,
    STAT_REMAP = STAT_SELECT + 2,
    STAT_RELOCATE = STAT_REMAP + 2,
    STAT_COUNT = STAT_RELOCATE + 2
};

enum {
    HISTORY_SPANS = 4, /* Ten seconds, ten minutes, ten hours and the whole run. */
    HISTORY_BUCKETS = 60
};

struct zgc_bucket {
    int64_t number; /* Of the stretch of time that it holds. */
    int64_t count, sum, most;
};

struct zgc_history {
    struct zgc_bucket spans[HISTORY_SPANS][HISTORY_BUCKETS];
};

/* A collection that has begun and not ended. */
struct zgc_open_collection {
    bool open, in_generation;
    int64_t gc_id;
    gclog_cause cause;
    gclog_cycle_scope scope; /* Of its generation's cycle. */
};

struct zgc_log_state {
    struct zgc_open_collection minor, major;
    struct {
        int64_t start_ns, end_ns;
    } pauses[MMU_PAUSES];
    size_t pause_count;
    int64_t most_paused_ns[MMU_WINDOWS];
    int64_t sampled_ns, sampled_bytes;
    struct zgc_history histories[STAT_COUNT];
};

/* zgc_tables.c */
/* Such as "24M(11%)". */
gclog_figure zgc_size(const gclog_writer *writer, int64_t bytes);
void zgc_note_pause(struct zgc_log_state *state, int64_t start_ns, int64_t end_ns);
void zgc_write_tables(gclog_writer *writer, const char *prefix, const gclog_heap_cycle *cycle,
                      const gclog_heap_state *heap);

/* zgc_statistics.c */
void zgc_record(gclog_writer *writer, enum zgc_statistic statistic, int64_t value);
void zgc_record_allocation(gclog_writer *writer);
void zgc_write_statistics(gclog_writer *writer);

#endif
