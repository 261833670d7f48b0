#include "store/read/side_rows.h"

enum {
    END_COLUMN,
    TYPE_COLUMN,
    FILE_COLUMN,
    FIRST_CELL_COLUMN
};

/* How long each type of event lasts. Such parts have no pauses or cycles. */
static const char *const durations[EVENT_TABLES] = {
    [GCLOG_EVENT_CONCURRENT_PHASE] = "e.duration_ns",
    [GCLOG_EVENT_SAFEPOINT] = "e.total_ns",
    [GCLOG_EVENT_STALL] = "e.duration_ns",
    [GCLOG_EVENT_NOTICE] = "0",
    [GCLOG_EVENT_SAMPLE] = "0",
    [GCLOG_EVENT_SETTING] = "0",
    [GCLOG_EVENT_CLASS_COUNT] = "0",
    [GCLOG_EVENT_UNRECOGNIZED] = "0",
};

static void add_select(sqlite3_str *query, size_t type, size_t width)
{
    const struct row_table *table = &row_tables[type];
    sqlite3_str_appendf(query, "%s SELECT e.clock_ns + ifnull(%s, 0), %d, f.name",
                        sqlite3_str_length(query) ? " UNION ALL" : "", durations[type], (int)type);
    for (size_t i = 0; i < width; i++)
        sqlite3_str_appendf(query, i < table->width ? ", e.%s" : ", %s",
                            i < table->width ? table->columns[i].name : "NULL");
    sqlite3_str_appendf(query,
                        " FROM parts p CROSS JOIN files f ON f.id = p.file_id CROSS JOIN %s e"
                        " ON e.id >= p.id << %d AND e.id < (p.id + 1) << %d"
                        " WHERE p.run_id = ?1 AND p.beside",
                        table->name, PART_SHIFT, PART_SHIFT);
}

gclog_status side_rows_open(struct side_rows *side, gclog_db *db, int64_t run_id, unsigned wanted,
                            gclog_error *error)
{
    side->db = db;
    size_t width = 0;
    for (size_t type = 0; type < EVENT_TABLES; type++)
        if (durations[type] && wanted & GCLOG_WANT(type) && row_tables[type].width > width)
            width = row_tables[type].width;
    if (width == 0)
        return GCLOG_OK;
    sqlite3_str *query = sqlite3_str_new(NULL);
    for (size_t type = 0; type < EVENT_TABLES; type++)
        if (durations[type] && wanted & GCLOG_WANT(type))
            add_select(query, type, width);
    char *selects = sqlite3_str_finish(query);
    if (!selects)
        return FAIL_NO_MEMORY(error);
    TRY(db_prepare(&side->statement, db, error, "%z ORDER BY %d NULLS LAST, %d", selects,
                   END_COLUMN + 1, FIRST_CELL_COLUMN + ID_COLUMN + 1));
    sqlite3_bind_int64(side->statement, 1, run_id);
    return side_rows_next(side, error);
}

gclog_status side_rows_next(struct side_rows *side, gclog_error *error)
{
    sqlite3_stmt *statement = side->statement;
    int result = sqlite3_step(statement);
    side->has_row = result == SQLITE_ROW;
    if (!side->has_row)
        return result == SQLITE_DONE ? GCLOG_OK : db_failure(side->db, error);
    side->end_ns = known_or(column_integer(statement, END_COLUMN), INT64_MAX);
    side->type = (gclog_event_type)sqlite3_column_int(statement, TYPE_COLUMN);
    side->file = column_text(statement, FILE_COLUMN);
    const struct row_table *table = &row_tables[side->type];
    side->row.text_length = 0;
    for (size_t i = 0; i < table->width; i++) {
        int column = FIRST_CELL_COLUMN + (int)i;
        bool is_text =
            i >= integer_columns(table) && sqlite3_column_type(statement, column) != SQLITE_NULL;
        const char *text = is_text ? column_text(statement, column) : "";
        size_t length = is_text ? (size_t)sqlite3_column_bytes(statement, column) : 0;
        if (!text || !batch_reserve(&side->row, length))
            return FAIL_NO_MEMORY(error);
        side->row.cells[i] =
            is_text ? batch_add_text(&side->row, text, length) : column_integer(statement, column);
    }
    return GCLOG_OK;
}

void side_rows_close(struct side_rows *side)
{
    sqlite3_finalize(side->statement);
    batch_free(&side->row);
}
