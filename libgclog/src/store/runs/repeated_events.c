/*
 * A JVM gives a message the same stamp in all its logs. So where two chains of one process cover
 * the same time, an event with the same stamp and figures in both is one.
 */
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>
#include <string.h>

/* Decorators round a stamp in different ways. */
#define STAMP_MS "ifnull(clock_ns, 0) / 1000000"
#define NEARBY_MS "(SELECT -1 AS ms UNION ALL SELECT 0 UNION ALL SELECT 1)"

/* The columns that say what happened, in a form in which NULL equals NULL. The caller frees it. */
static char *list_figures(const struct row_table *table)
{
    sqlite3_str *list = sqlite3_str_new(NULL);
    /* A title has the zone of the line's date, which another log may lack. */
    sqlite3_str_appendall(
        list, "(SELECT printf('%s %s %d', kind, name, flags) FROM titles WHERE id = title)");
    for (size_t i = FIRST_FIELD_COLUMN; i < table->width; i++) {
        const char *name = table->columns[i].name;
        if (strcmp(name, "clock_ns") != 0 && strcmp(name, "epoch_ms") != 0)
            sqlite3_str_appendf(list, ", ifnull(%s, '')", name);
    }
    return sqlite3_str_finish(list);
}

struct event_sweep {
    gclog_db *db;
    sqlite3_stmt *has_rows[EVENT_TABLES];
    sqlite3_stmt *remove[EVENT_TABLES];
};

static gclog_status prepare_table(struct event_sweep *sweep, size_t type, gclog_error *error)
{
    const struct row_table *table = &row_tables[type];
    TRY(db_prepare(&sweep->has_rows[type], sweep->db, error,
                   "SELECT 1 FROM %s WHERE id BETWEEN ? AND ?", table->name));
    char *figures = list_figures(table);
    if (!figures)
        return FAIL_NO_MEMORY(error);
    gclog_status status = db_prepare(
        &sweep->remove[type], sweep->db, error,
        "DELETE FROM %s WHERE id BETWEEN ?1 AND ?2 AND ifnull(clock_ns <= ?5, 1) AND (" STAMP_MS
        ", %s) IN"
        " (SELECT " STAMP_MS " + ms, %s FROM %s CROSS JOIN " NEARBY_MS
        " WHERE id BETWEEN ?3 AND ?4 AND ifnull(clock_ns >= ?6, 1))",
        table->name, figures, figures, table->name);
    sqlite3_free(figures);
    return status;
}

static gclog_status has_rows(bool *has, struct event_sweep *sweep, size_t type,
                             const struct part *part, gclog_error *error)
{
    if (!sweep->has_rows[type])
        TRY(prepare_table(sweep, type, error));
    bind_rows_of(sweep->has_rows[type], 1, part);
    *has = sqlite3_step(sweep->has_rows[type]) == SQLITE_ROW;
    return sqlite3_reset(sweep->has_rows[type]) == SQLITE_OK ? GCLOG_OK
                                                             : db_failure(sweep->db, error);
}

static gclog_status remove_from(struct event_sweep *sweep, const struct part *part,
                                const struct part *other, gclog_error *error)
{
    /* How long before its line an event may have begun. */
    const int64_t lead_ns = 600 * NS_PER_S;
    for (size_t type = GCLOG_EVENT_PAUSE + 1; type < EVENT_TABLES; type++) {
        bool both;
        TRY(has_rows(&both, sweep, type, part, error));
        if (both)
            TRY(has_rows(&both, sweep, type, other, error));
        if (!both)
            continue;
        sqlite3_stmt *remove = sweep->remove[type];
        bind_rows_of(remove, 1, part);
        bind_rows_of(remove, 3, other);
        sqlite3_bind_int64(remove, 5,
                           known_or(known_sum(other->stretch.last_ns, NS_PER_MS), INT64_MAX));
        sqlite3_bind_int64(remove, 6, known_difference(part->stretch.first_ns, lead_ns));
        sqlite3_step(remove);
        if (sqlite3_reset(remove) != SQLITE_OK)
            return db_failure(sweep->db, error);
        if (sqlite3_changes(sweep->db->sqlite) > 0)
            TRY(note_change(sweep->db, part->id, HEAD_LINE, TAIL_LINE, error));
    }
    return GCLOG_OK;
}

/* `later` starts no sooner than `earlier`. */
static gclog_status compare_parts(struct event_sweep *sweep, const struct catalog *catalog,
                                  const struct part *earlier, const struct part *later,
                                  gclog_error *error)
{
    if (!(earlier->changed || later->changed) || leads_to(catalog, earlier, later) ||
        leads_to(catalog, later, earlier))
        return GCLOG_OK;
    /* The log that has given way before may be cut further yet. */
    int64_t ranks[][3] = {{earlier->beside, earlier->trimmed, earlier->id},
                          {later->beside, later->trimmed, later->id}};
    bool earlier_yields = compare_keys(ranks[0], ranks[1], COUNT_OF(ranks[0])) > 0;
    return earlier_yields ? remove_from(sweep, earlier, later, error)
                          : remove_from(sweep, later, earlier, error);
}

static gclog_status drop_if_empty(struct event_sweep *sweep, const struct catalog *catalog,
                                  struct part *part, gclog_error *error)
{
    bool any = false;
    for (size_t type = 0; type < EVENT_TABLES && !any; type++)
        TRY(has_rows(&any, sweep, type, part, error));
    return any ? GCLOG_OK : drop_part(catalog, sweep->db, part, error);
}

static gclog_status sweep_parts(struct event_sweep *sweep, struct part_index *order,
                                const struct catalog *catalog, gclog_error *error)
{
    EACH_PART (part, catalog) {
        struct index_entry entry = {{process_of(catalog, part)->id, part->stretch.first_ns},
                                    part->id};
        TRY(index_add(order, entry, error));
    }
    index_sort(order);
    for (size_t i = 0; i < order->count; i++) {
        const struct part *earlier = catalog_part(catalog, order->entries[i].part_id);
        int64_t end[] = {order->entries[i].keys[0], known_sum(earlier->stretch.last_ns, NS_PER_MS)};
        for (size_t j = i + 1;
             j < order->count && compare_keys(order->entries[j].keys, end, 2) <= 0; j++)
            TRY(compare_parts(sweep, catalog, earlier,
                              catalog_part(catalog, order->entries[j].part_id), error));
    }
    /* One with a tail may go on, in its file or the next, and a header tells of the JVM. */
    EACH_PART (part, catalog) {
        if (part->beside && part->changed && !part->has_tail && !part->next_id &&
            !part->stretch.jvm.starts_at_launch)
            TRY(drop_if_empty(sweep, catalog, part, error));
    }
    return GCLOG_OK;
}

gclog_status remove_repeated_events(struct ingest *ingest, gclog_error *error)
{
    struct event_sweep sweep = {ingest->db};
    struct part_index order = {0};
    gclog_status status = sweep_parts(&sweep, &order, &ingest->catalog, error);
    free(order.entries);
    for (size_t type = 0; type < EVENT_TABLES; type++) {
        sqlite3_finalize(sweep.has_rows[type]);
        sqlite3_finalize(sweep.remove[type]);
    }
    return status;
}
