#include "store/runs/run_rows.h"

#include "base/hash.h"
#include "store/record_map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUN_MEMBER(type, name) RECORD_MEMBER(struct stored_run, type, name)

static const struct record_member run_members[] = {
    RUN_MEMBER(INTEGER, run.id),
    RUN_MEMBER(STRING, run.key),
    RUN_MEMBER(STRING, run.name),
    RUN_MEMBER(INTEGER, zero_ns),
    RUN_MEMBER(INTEGER, run.first_ns),
    RUN_MEMBER(INTEGER, run.last_ns),
    RUN_MEMBER(INTEGER, run.origin_epoch_ms),
    RUN_MEMBER(JVM, run.jvm),
};
static const struct record_map run_map = {"run_rows", run_members, COUNT_OF(run_members),
                                          sizeof(struct stored_run)};

struct run_list {
    struct stored_run *stored;
    size_t count;
    size_t capacity;
    gclog_run *runs;
};

struct stored_run run_on_its_clock(gclog_run run)
{
    int64_t zero_ns = run.jvm.clock == GCLOG_CLOCK_UPTIME ? 0 : run.first_ns;
    run.first_ns = known_difference(run.first_ns, zero_ns);
    run.last_ns = known_difference(run.last_ns, zero_ns);
    run.origin_epoch_ms = known_sum(run.origin_epoch_ms, zero_ns / NS_PER_MS);
    return (struct stored_run){run, zero_ns};
}

struct stored_run run_of_stretch(const struct stretch *stretch, const char *name)
{
    return run_on_its_clock((gclog_run){.id = 1,
                                        .name = name,
                                        .jvm = stretch->jvm,
                                        .first_ns = stretch->first_ns,
                                        .last_ns = stretch->last_ns,
                                        .origin_epoch_ms = stretch->last_origin_ms});
}

struct run_key key_of_run(const struct stretch *stretch, int64_t opening_hash,
                          int64_t first_collection_hash, int64_t head_hash)
{
    int64_t hash = hash_integer(opening_hash, stretch->first_ns);
    hash = hash_integer(hash_integer(hash, stretch->first_origin_ms), stretch->jvm.pid);
    if (!gclog_known(first_collection_hash))
        hash = hash_integer(hash, head_hash);
    hash = hash_bytes(hash, stretch->jvm.host, strlen(stretch->jvm.host));
    struct run_key key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64, (uint64_t)hash);
    return key;
}

gclog_status save_run(sqlite3_stmt **statement, gclog_db *db, const struct stored_run *run,
                      gclog_error *error)
{
    return record_save(statement, db, &run_map, run, error);
}

void run_list_free(struct run_list *list)
{
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++) {
        free_string(list->stored[i].run.key);
        free_string(list->stored[i].run.name);
    }
    free(list->stored);
    free(list->runs);
    free(list);
}

static gclog_status load_runs(struct run_list *list, gclog_db *db, gclog_error *error)
{
    TRY(records_load(&list->stored, &list->count, &list->capacity, db, &run_map, error));
    if (!(list->runs = calloc(list->count + 1, sizeof *list->runs)))
        return FAIL_NO_MEMORY(error);
    sqlite3_stmt *rows;
    TRY(db_prepare(&rows, db, error,
                   "SELECT EXISTS (SELECT * FROM raw_origins o CROSS JOIN pause_rows e"
                   " ON e.id BETWEEN first_id AND last_id WHERE o.run_id = r.id)"
                   " FROM run_rows r ORDER BY id"));
    for (size_t i = 0; i < list->count && sqlite3_step(rows) == SQLITE_ROW; i++) {
        list->runs[i] = list->stored[i].run;
        list->runs[i].has_pauses = sqlite3_column_int(rows, 0);
    }
    return db_finish(db, rows, GCLOG_OK, error);
}

gclog_status gclog_db_runs(const gclog_run **runs, size_t *count, gclog_db *db, gclog_error *error)
{
    if (!db->run_list) {
        struct run_list *list = calloc(1, sizeof *list);
        gclog_status status = list ? load_runs(list, db, error) : FAIL_NO_MEMORY(error);
        if (status != GCLOG_OK) {
            run_list_free(list);
            return status;
        }
        db->run_list = list;
    }
    *runs = db->run_list->runs;
    *count = db->run_list->count;
    return GCLOG_OK;
}

gclog_status gclog_db_input_totals(gclog_input_totals *totals, gclog_db *db, gclog_error *error)
{
    sqlite3_stmt *row;
    /* Where streams alternate, each part counts the others' lines among those that it ignored. */
    TRY(db_prepare(
        &row, db, error,
        "SELECT count(*), coalesce(sum(lines - twice), 0),"
        " coalesce(sum(max(ignored - twice, 0)), 0),"
        " (SELECT count(*) FROM unrecognized_rows)"
        " FROM (SELECT sum(last_line - first_line + 1) lines, sum(ignored_lines) ignored,"
        " max(sum(last_line - first_line + 1) - (max(last_line) - min(first_line) + 1), 0)"
        " twice FROM parts GROUP BY file_id)"));
    if (sqlite3_step(row) == SQLITE_ROW)
        *totals = (gclog_input_totals){column_integer(row, 0), column_integer(row, 1),
                                       column_integer(row, 2), column_integer(row, 3)};
    return db_finish(db, row, GCLOG_OK, error);
}
