#include "store/rows/tables.h"

/* clang-format off */
#define AT(field) offsetof(gclog_event, field)
#define IN(type, member) (AT(type) + offsetof(gclog_##type, member))
#define IN_POOL(type, pool, member) (IN(type, pool) + offsetof(gclog_pool, member))
#define FIELD(type, name) {#name, IN(type, name)}
#define WHEN {"id"}, {"title"}, {"gc_id", AT(gc_id)}, {"clock_ns", AT(clock_ns)}, {"epoch_ms", AT(epoch_ms)}
#define USED(type, pool, whole) {#pool "_before", IN_POOL(type, pool, before), whole}, {#pool "_after", IN_POOL(type, pool, after), whole}
#define POOL(type, pool, whole) USED(type, pool, whole), {#pool "_capacity", IN_POOL(type, pool, capacity)}
/* clang-format on */

/* The bits of used_columns are in the order of these lists, which is thus part of the format. */
static const struct row_column pause[] = {
    WHEN,
    FIELD(pause, duration_ns),
    POOL(pause, heap, true),
    POOL(pause, young, true),
    POOL(pause, survivor, false),
    POOL(pause, old, true),
    USED(pause, humongous, false),
    POOL(pause, metaspace, false),
    FIELD(pause, user_ns),
    FIELD(pause, sys_ns),
    FIELD(pause, real_ns),
    FIELD(pause, tenuring_threshold),
    FIELD(pause, max_tenuring_threshold),
    FIELD(pause, desired_survivor_bytes),
    FIELD(pause, workers),
    {"phase_us"},
    {"age_bytes"},
};
static const struct row_column cycle[] = {
    WHEN,
    FIELD(cycle, duration_ns),
    POOL(cycle, heap, true),
    FIELD(cycle, heap_before_percent),
    FIELD(cycle, live_bytes),
    FIELD(cycle, allocated_bytes),
    FIELD(cycle, reclaimed_bytes),
    FIELD(cycle, promoted_bytes),
    FIELD(cycle, generation_after_bytes),
    FIELD(cycle, metaspace_bytes),
    FIELD(cycle, metaspace_committed_bytes),
    FIELD(cycle, tenuring_threshold),
};
static const struct row_column concurrent_phase[] = {WHEN, FIELD(concurrent_phase, duration_ns),
                                                     POOL(concurrent_phase, heap, true)};
static const struct row_column safepoint[] = {WHEN, FIELD(safepoint, reach_ns),
                                              FIELD(safepoint, total_ns)};
static const struct row_column stall[] = {WHEN, FIELD(stall, duration_ns), FIELD(stall, thread)};
static const struct row_column notice[] = {WHEN, FIELD(notice, bytes), FIELD(notice, text)};
static const struct row_column sample[] = {WHEN, FIELD(sample, bytes)};
static const struct row_column setting[] = {WHEN, FIELD(setting, value)};
static const struct row_column class_count[] = {
    WHEN,
    FIELD(class_count, rank),
    FIELD(class_count, instances),
    FIELD(class_count, bytes),
    FIELD(class_count, store_left),
    FIELD(class_count, freed_instances),
    FIELD(class_count, freed_bytes),
};
static const struct row_column unrecognized[] = {WHEN, {"text", AT(unrecognized)}};
static const struct row_column edge[] = {{"id"}, {"bytes"}};
static const struct row_column checkpoint[] = {{"id"}, {"bytes"}};
static const struct row_column collection[] = {
    {"id"},
    {"kind"},
    {"heap_before"},
    {"heap_after"},
    {"live_bytes"},
    {"allocated_bytes"},
    {"promoted_bytes"},
    {"pause_id"},
    {"cycle_id"},
    {"concurrent_phase_id"},
    {"sample_id"},
};

#define TABLE(name) #name "_rows", name, COUNT_OF(name)

const struct row_table row_tables[ROW_TABLES] = {
    [GCLOG_EVENT_PAUSE] = {TABLE(pause), .text_count = 2},
    [GCLOG_EVENT_CYCLE] = {TABLE(cycle)},
    [GCLOG_EVENT_CONCURRENT_PHASE] = {TABLE(concurrent_phase)},
    [GCLOG_EVENT_SAFEPOINT] = {TABLE(safepoint)},
    [GCLOG_EVENT_STALL] = {TABLE(stall), .text_count = 1},
    [GCLOG_EVENT_NOTICE] = {TABLE(notice), .text_count = 1},
    [GCLOG_EVENT_SAMPLE] = {TABLE(sample)},
    [GCLOG_EVENT_SETTING] = {TABLE(setting), .text_count = 1},
    [GCLOG_EVENT_CLASS_COUNT] = {TABLE(class_count)},
    [GCLOG_EVENT_UNRECOGNIZED] = {TABLE(unrecognized), .text_count = 1},
    [EDGE_TABLE] = {TABLE(edge), .text_count = 1},
    [COLLECTION_TABLE] = {TABLE(collection)},
    [CHECKPOINT_TABLE] = {TABLE(checkpoint), .text_count = 1},
};

void keep_only_occupancy(gclog_event *event)
{
    if (event->type != GCLOG_EVENT_PAUSE)
        return;
#pragma GCC unroll 32
    for (size_t i = FIRST_FIELD_COLUMN; i < COUNT_OF(pause); i++)
        if (pause[i].offset && !pause[i].tells_occupancy)
            *(int64_t *)((char *)event + pause[i].offset) = GCLOG_UNKNOWN;
    event->pause.phase_count = event->pause.age_count = 0;
}

/* From a line earlier, where the parser puts its notice of a jump in the GC ids. */
gclog_status note_change(gclog_db *db, long long part_id, long long first_line, long long last_line,
                         gclog_error *error)
{
    return db_exec(db, error, "INSERT OR IGNORE INTO changed_lines VALUES (%lld, %lld, %lld)",
                   part_id, first_line - 1, last_line);
}

gclog_status delete_rows(gclog_db *db, int64_t part_id, int64_t first_line, int64_t last_line,
                         gclog_error *error)
{
    for (size_t i = 0; i < ROW_TABLES; i++)
        TRY(db_exec(db, error, "DELETE FROM %s WHERE id >= %lld AND id < %lld", row_tables[i].name,
                    row_id(part_id, first_line), row_id(part_id, last_line + 1)));
    return note_change(db, part_id, first_line, last_line, error);
}

gclog_status move_rows(gclog_db *db, int64_t part_id, int64_t new_part_id, int64_t last_line,
                       gclog_error *error)
{
    long long first_id = row_id(part_id, HEAD_LINE);
    for (size_t i = 0; i < ROW_TABLES; i++)
        TRY(db_exec(db, error, "UPDATE %s SET id = id + %lld WHERE id >= %lld AND id < %lld",
                    row_tables[i].name, row_id(new_part_id, HEAD_LINE) - first_id, first_id,
                    row_id(part_id, last_line + 1)));
    TRY(note_change(db, part_id, HEAD_LINE, last_line, error));
    return note_change(db, new_part_id, HEAD_LINE, TAIL_LINE, error);
}
