#include "store/rows/tables.h"

#define AT(field) offsetof(gclog_event, field)
#define WHEN AT(gc_id), AT(clock_ns), AT(epoch_ms)
#define POOL(pool)                                                                                 \
    AT(pool) + offsetof(gclog_pool, before), AT(pool) + offsetof(gclog_pool, after),               \
        AT(pool) + offsetof(gclog_pool, capacity)

/* In the order of the columns in schema.sql. */
static const unsigned short pause[] = {
    WHEN,
    AT(pause.duration_ns),
    POOL(pause.heap),
    POOL(pause.young),
    POOL(pause.survivor),
    POOL(pause.old),
    AT(pause.humongous.before),
    AT(pause.humongous.after),
    POOL(pause.metaspace),
    AT(pause.user_ns),
    AT(pause.sys_ns),
    AT(pause.real_ns),
    AT(pause.tenuring_threshold),
    AT(pause.max_tenuring_threshold),
    AT(pause.desired_survivor_bytes),
};
static const unsigned short cycle[] = {
    WHEN,
    AT(cycle.duration_ns),
    POOL(cycle.heap),
    AT(cycle.heap_before_percent),
    AT(cycle.live_bytes),
    AT(cycle.allocated_bytes),
    AT(cycle.reclaimed_bytes),
    AT(cycle.promoted_bytes),
    AT(cycle.generation_after_bytes),
    AT(cycle.metaspace_bytes),
    AT(cycle.metaspace_committed_bytes),
    AT(cycle.tenuring_threshold),
};
static const unsigned short concurrent_phase[] = {WHEN, AT(concurrent_phase.duration_ns),
                                                  POOL(concurrent_phase.heap)};
static const unsigned short safepoint[] = {WHEN, AT(safepoint.reach_ns), AT(safepoint.total_ns)};
static const unsigned short stall[] = {WHEN, AT(stall.duration_ns)};
static const unsigned short notice[] = {WHEN, AT(notice.bytes)};
static const unsigned short sample[] = {WHEN, AT(sample.bytes)};
static const unsigned short only_when[] = {WHEN};
static const unsigned short class_count[] = {
    WHEN,
    AT(class_count.rank),
    AT(class_count.instances),
    AT(class_count.bytes),
    AT(class_count.store_left),
    AT(class_count.freed_instances),
    AT(class_count.freed_bytes),
};

#define FIELDS(offsets) offsets, COUNT_OF(offsets)

const struct row_table row_tables[ROW_TABLES] = {
    [GCLOG_EVENT_PAUSE] = {"pause_rows", FIELDS(pause), 2},
    [GCLOG_EVENT_CYCLE] = {"cycle_rows", FIELDS(cycle)},
    [GCLOG_EVENT_CONCURRENT_PHASE] = {"concurrent_phase_rows", FIELDS(concurrent_phase)},
    [GCLOG_EVENT_SAFEPOINT] = {"safepoint_rows", FIELDS(safepoint)},
    [GCLOG_EVENT_STALL] = {"stall_rows", FIELDS(stall), 1, AT(stall.thread)},
    [GCLOG_EVENT_NOTICE] = {"notice_rows", FIELDS(notice), 1, AT(notice.text)},
    [GCLOG_EVENT_SAMPLE] = {"sample_rows", FIELDS(sample)},
    [GCLOG_EVENT_SETTING] = {"setting_rows", FIELDS(only_when), 1, AT(setting.value)},
    [GCLOG_EVENT_CLASS_COUNT] = {"class_count_rows", FIELDS(class_count)},
    [GCLOG_EVENT_UNRECOGNIZED] = {"unrecognized_rows", FIELDS(only_when), 1, AT(unrecognized)},
    [EDGE_TABLE] = {"edge_rows", .text_count = 1},
};

gclog_status delete_rows(gclog_db *db, int64_t part_id, int64_t first_line, int64_t last_line,
                         gclog_error *error)
{
    for (size_t i = 0; i < ROW_TABLES; i++)
        TRY(db_exec(db, error, "DELETE FROM %s WHERE id >= %lld AND id < %lld", row_tables[i].name,
                    row_id(part_id, first_line), row_id(part_id, last_line + 1)));
    return GCLOG_OK;
}

gclog_status move_rows(gclog_db *db, int64_t part_id, int64_t new_part_id, int64_t last_line,
                       gclog_error *error)
{
    long long first_id = row_id(part_id, HEAD_LINE);
    for (size_t i = 0; i < ROW_TABLES; i++)
        TRY(db_exec(db, error, "UPDATE %s SET id = id + %lld WHERE id >= %lld AND id < %lld",
                    row_tables[i].name, row_id(new_part_id, HEAD_LINE) - first_id, first_id,
                    row_id(part_id, last_line + 1)));
    return GCLOG_OK;
}
