/* A batch is shown to SQLite as a virtual table, so that one statement inserts it without binding.
 */
#include "store/write/inserter.h"

#include <stdlib.h>

#define MODULE_NAME "gclog_batch"

struct inserter {
    gclog_db *db;
    const struct batch *batch;
    sqlite3_stmt *statements[ROW_TABLES];
    uint64_t columns[ROW_TABLES]; /* Those that the statement reads; the others have been NULL. */
};

struct batch_cursor {
    sqlite3_vtab_cursor base;
    const int64_t *row;
    const int64_t *end;
    size_t width;
    int first_text_column;
    const struct batch *batch;
};

static int connect_table(sqlite3 *sqlite, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **message)
{
    (void)context, (void)count, (void)arguments, (void)message;
    sqlite3_str *text = sqlite3_str_new(sqlite);
    for (int i = 0; i < MAX_COLUMNS; i++)
        sqlite3_str_appendf(text, "%sc%d", i == 0 ? "CREATE TABLE x(" : ",", i);
    sqlite3_str_appendall(text, ",inserter HIDDEN)");
    char *sql = sqlite3_str_finish(text);
    int code = sql ? sqlite3_declare_vtab(sqlite, sql) : SQLITE_NOMEM;
    sqlite3_free(sql);
    if (code != SQLITE_OK)
        return code;
    if (!(*out = calloc(1, sizeof **out)))
        return SQLITE_NOMEM;
    return sqlite3_vtab_config(sqlite, SQLITE_VTAB_DIRECTONLY);
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static int choose_index(sqlite3_vtab *table, sqlite3_index_info *info)
{
    (void)table;
    if (info->nConstraint != 1 || !info->aConstraint[0].usable)
        return SQLITE_CONSTRAINT;
    info->aConstraintUsage[0].argvIndex = 1;
    info->aConstraintUsage[0].omit = true;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    (void)table;
    struct batch_cursor *cursor = calloc(1, sizeof *cursor);
    *out = (sqlite3_vtab_cursor *)cursor;
    return cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    free(cursor);
    return SQLITE_OK;
}

static int start_cursor(sqlite3_vtab_cursor *base, int index, const char *index_name, int count,
                        sqlite3_value **arguments)
{
    (void)index, (void)index_name, (void)count;
    struct batch_cursor *cursor = (struct batch_cursor *)base;
    const struct inserter *inserter = sqlite3_value_pointer(arguments[0], MODULE_NAME);
    if (!inserter)
        return SQLITE_MISUSE;
    const struct batch *batch = inserter->batch;
    cursor->batch = batch;
    cursor->row = batch->cells;
    cursor->end = batch->cells + batch->cell_count;
    cursor->width = row_tables[batch->table].width;
    cursor->first_text_column = (int)integer_columns(&row_tables[batch->table]);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct batch_cursor *cursor = (struct batch_cursor *)base;
    cursor->row += cursor->width;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct batch_cursor *cursor = (struct batch_cursor *)base;
    return cursor->row == cursor->end;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct batch_cursor *cursor = (struct batch_cursor *)base;
    int64_t cell = cursor->row[column];
    if (!gclog_known(cell))
        return SQLITE_OK;
    if (column < cursor->first_text_column) {
        sqlite3_result_int64(context, cell);
        return SQLITE_OK;
    }
    const char *text = text_in_cell(cursor->batch, cell);
    int length = length_in_cell(cell);
    if (cursor->batch->table >= EVENT_TABLES)
        sqlite3_result_blob(context, text, length, SQLITE_STATIC);
    else
        sqlite3_result_text(context, text, length, SQLITE_STATIC);
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = connect_table,
    .xDisconnect = disconnect_table,
    .xBestIndex = choose_index,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start_cursor,
    .xNext = next_row,
    .xEof = at_end,
    .xColumn = give_column,
};

gclog_status inserter_new(struct inserter **out, gclog_db *db, gclog_error *error)
{
    struct inserter *inserter = *out = calloc(1, sizeof *inserter);
    if (!inserter)
        return FAIL_NO_MEMORY(error);
    inserter->db = db;
    /* It stays, since taking a module away would stop a query that is running. */
    if (!db->takes_batches &&
        sqlite3_create_module(db->sqlite, MODULE_NAME, &module, NULL) != SQLITE_OK)
        return db_failure(db, error);
    db->takes_batches = true;
    return GCLOG_OK;
}

static uint64_t columns_in_use(const struct batch *batch, uint64_t columns)
{
    size_t width = row_tables[batch->table].width;
    for (size_t column = 0; column < width; column++) {
        size_t cell = columns >> column & 1 ? batch->cell_count : column;
        while (cell < batch->cell_count && !gclog_known(batch->cells[cell]))
            cell += width;
        columns |= (uint64_t)(cell < batch->cell_count) << column;
    }
    return columns;
}

/* In the stored order, which an upgrade may have changed. In any other, SQLite copies each value.
 */
static char *value_list(const struct row_table *table, uint64_t columns, sqlite3_stmt *stored)
{
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (int place = 0; place < sqlite3_column_count(stored); place++) {
        size_t i = 0;
        while (i < table->width &&
               sqlite3_stricmp(table->columns[i].name, sqlite3_column_name(stored, place)) != 0)
            i++;
        sqlite3_str_appendf(list, columns >> i & 1 ? "%sc%d" : "%sNULL", place ? "," : "", (int)i);
    }
    return sqlite3_str_finish(list);
}

static gclog_status prepare_insert(struct inserter *inserter, const struct batch *batch,
                                   uint64_t columns, gclog_error *error)
{
    sqlite3_stmt **statement = &inserter->statements[batch->table];
    sqlite3_finalize(*statement);
    *statement = NULL;
    inserter->columns[batch->table] = columns;
    TRY(db_exec(inserter->db, error,
                "INSERT INTO used_columns VALUES (%Q, %llu)"
                " ON CONFLICT DO UPDATE SET bits = bits | excluded.bits",
                row_tables[batch->table].name, (unsigned long long)columns));
    const struct row_table *table = &row_tables[batch->table];
    sqlite3_stmt *stored;
    TRY(db_prepare(&stored, inserter->db, error, "SELECT * FROM %s", table->name));
    char *values = value_list(table, columns, stored);
    sqlite3_finalize(stored);
    if (!values)
        return FAIL_NO_MEMORY(error);
    /* OR FAIL spares a statement journal: on failure the whole transaction is rolled back. */
    TRY(db_prepare(statement, inserter->db, error,
                   "INSERT OR FAIL INTO %s SELECT %z FROM " MODULE_NAME "(?)", table->name,
                   values));
    sqlite3_bind_pointer(*statement, 1, inserter, MODULE_NAME, NULL);
    return GCLOG_OK;
}

gclog_status inserter_insert(struct inserter *inserter, const struct batch *batch,
                             gclog_error *error)
{
    uint64_t columns = columns_in_use(batch, inserter->columns[batch->table]);
    if (columns != inserter->columns[batch->table])
        TRY(prepare_insert(inserter, batch, columns, error));
    inserter->batch = batch;
    sqlite3_stmt *statement = inserter->statements[batch->table];
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK ? GCLOG_OK : db_failure(inserter->db, error);
}

void inserter_free(struct inserter *inserter)
{
    if (!inserter)
        return;
    for (size_t i = 0; i < ROW_TABLES; i++)
        sqlite3_finalize(inserter->statements[i]);
    free(inserter);
}
