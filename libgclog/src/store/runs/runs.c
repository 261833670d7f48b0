#include "store/runs/runs.h"

#include "base/hash.h"
#include "store/record_map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A row of run_rows. */
struct stored_run {
    gclog_run run;
    int64_t zero_ns;
};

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

/* From the log alone, so that it is the same wherever the log is read. */
static int64_t key_of(const struct catalog *catalog, const struct part *first)
{
    const struct stretch *stretch = &first->stretch;
    int64_t key = hash_integer(first->opening_hash, stretch->first_ns);
    key = hash_integer(hash_integer(key, stretch->first_origin_ms), stretch->jvm.pid);
    if (!gclog_known(first->first_collection_hash))
        key = hash_integer(key, catalog_file(catalog, first->file_id)->head_hash);
    return hash_bytes(key, stretch->jvm.host, strlen(stretch->jvm.host));
}

static struct stored_run describe(const struct catalog *catalog, const struct part *first)
{
    gclog_run run = {.id = first->run_id, .jvm = first->stretch.jvm};
    run.first_ns = run.last_ns = run.origin_epoch_ms = GCLOG_UNKNOWN;
    for (const struct part *part = first; part; part = catalog_part(catalog, part->next_id)) {
        jvm_merge(&run.jvm, &part->stretch.jvm);
        run.name = catalog_file(catalog, part->file_id)->name;
        run.first_ns = known_or(run.first_ns, part->stretch.first_ns);
        run.last_ns = max_i64(run.last_ns, part->stretch.last_ns);
        run.origin_epoch_ms = known_or(part->stretch.last_origin_ms, run.origin_epoch_ms);
    }
    int64_t zero_ns = run.jvm.clock == GCLOG_CLOCK_UPTIME ? 0 : run.first_ns;
    run.first_ns = known_difference(run.first_ns, zero_ns);
    run.last_ns = known_difference(run.last_ns, zero_ns);
    run.origin_epoch_ms = known_sum(run.origin_epoch_ms, zero_ns / NS_PER_MS);
    return (struct stored_run){run, zero_ns};
}

struct renumbering {
    struct catalog *catalog;
    gclog_db *db;
    sqlite3_stmt *save;
    int64_t highest_id;
    bool *taken; /* For each id that was in use, whether a chain has it now. */
    int64_t taken_count;
};

/* A run keeps its id as it grows. Runs that turn out to be one keep the lowest. */
static int64_t choose_id(struct renumbering *renumbering, const struct part *first)
{
    int64_t id = INT64_MAX;
    for (const struct part *part = first; part;
         part = catalog_part(renumbering->catalog, part->next_id))
        if (part->run_id > 0 && part->run_id < renumbering->taken_count &&
            !renumbering->taken[part->run_id])
            id = min_i64(id, part->run_id);
    if (id == INT64_MAX)
        return ++renumbering->highest_id;
    renumbering->taken[id] = true;
    return id;
}

static gclog_status update_run(struct renumbering *renumbering, struct part *first,
                               gclog_error *error)
{
    const struct catalog *catalog = renumbering->catalog;
    int64_t id = choose_id(renumbering, first), position = 1;
    bool changed = false;
    for (struct part *part = first; part; part = catalog_part(catalog, part->next_id), position++) {
        part->moved |= part->run_id != id || part->position != position;
        part->run_id = id;
        part->position = position;
        changed |= part->changed || part->moved;
    }
    if (!changed)
        return GCLOG_OK;
    char key[sizeof "0123456789abcdef"];
    snprintf(key, sizeof key, "%016" PRIx64, (uint64_t)key_of(catalog, first));
    struct stored_run stored = describe(catalog, first);
    stored.run.key = key;
    return record_save(&renumbering->save, renumbering->db, &run_map, &stored, error);
}

gclog_status runs_update(struct catalog *catalog, gclog_db *db, gclog_error *error)
{
    struct renumbering renumbering = {catalog, db};
    TRY(db_integer(&renumbering.highest_id, db, error,
                   "SELECT coalesce(max(id), 0) FROM run_rows"));
    renumbering.taken_count = renumbering.highest_id + 1;
    if (!(renumbering.taken = calloc((size_t)renumbering.taken_count, sizeof(bool))))
        return FAIL_NO_MEMORY(error);
    gclog_status status = GCLOG_OK;
    EACH_PART (part, catalog) {
        if (status == GCLOG_OK && !gclog_known(part->previous_id))
            status = update_run(&renumbering, part, error);
    }
    sqlite3_finalize(renumbering.save);
    free(renumbering.taken);
    return status;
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
    TRY(db_prepare(&row, db, error,
                   "SELECT count(DISTINCT file_id), coalesce(sum(last_line - first_line + 1), 0),"
                   " coalesce(sum(ignored_lines), 0), (SELECT count(*) FROM unrecognized_rows)"
                   " FROM parts"));
    if (sqlite3_step(row) == SQLITE_ROW)
        *totals = (gclog_input_totals){column_integer(row, 0), column_integer(row, 1),
                                       column_integer(row, 2), column_integer(row, 3)};
    return db_finish(db, row, GCLOG_OK, error);
}
