/* A row reaches us as the arguments of a SQL function: half the cost of asking for each column. */
#include "store/read/scanner.h"

#include "store/rows/relay.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION_NAME "gclog_take"

enum {
    ROWS_PER_STEP = 128
};

/* One table's place in the merge. */
struct scan_cursor {
    sqlite3_stmt *statement;
    size_t table;
    int64_t used_columns;
    /* The columns that the statement passes; the others are NULL, or are not wanted. */
    uint64_t read_columns;
    unsigned char places[MAX_COLUMNS];
    struct batch rows; /* Those of the latest step. */
    size_t row_count;
    size_t next_cell;
    bool ended;
};

struct scanner {
    gclog_db *db;
    struct scan_cursor cursors[EVENT_TABLES];
    struct scan_cursor *open[EVENT_TABLES];
    size_t open_count;
    struct scan_cursor *stepping;
    struct batch batch;
    struct relay relay;
    bool out_of_memory;
};

static bool take_text(struct batch *rows, int64_t *cell, sqlite3_value *value)
{
    const unsigned char *text = sqlite3_value_text(value);
    size_t length = (size_t)sqlite3_value_bytes(value);
    if (text && !batch_reserve(rows, length))
        return false;
    *cell = text ? batch_add_text(rows, text, length) : GCLOG_UNKNOWN;
    return true;
}

/* It is the statement's condition, and is true when enough rows have been taken for one step. */
static void take_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct scan_cursor *cursor = ((struct scanner *)sqlite3_user_data(context))->stepping;
    if (!cursor)
        return;
    const struct row_table *table = &row_tables[cursor->table];
    size_t integers = integer_columns(table), width = table->width;
    int64_t *cells = cursor->rows.cells + cursor->rows.cell_count;
    for (size_t i = 0; i < width; i++)
        cells[i] = GCLOG_UNKNOWN;
    for (int i = 0; i < count; i++) {
        size_t column = cursor->places[i];
        if (column < integers)
            cells[column] = value_integer(values[i]);
        else if (!take_text(&cursor->rows, &cells[column], values[i]))
            sqlite3_result_error_nomem(context);
    }
    cursor->rows.cell_count += width;
    if (++cursor->row_count == ROWS_PER_STEP)
        sqlite3_result_int(context, true);
}

gclog_status scanner_new(struct scanner **out, gclog_db *db, gclog_error *error)
{
    struct scanner *scanner = *out = calloc(1, sizeof *scanner);
    if (!scanner)
        return FAIL_NO_MEMORY(error);
    scanner->db = db;
    if (sqlite3_create_function(db->sqlite, FUNCTION_NAME, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                scanner, take_row, NULL, NULL) != SQLITE_OK)
        return db_failure(db, error);
    for (size_t table = 0; table < EVENT_TABLES; table++) {
        scanner->cursors[table].table = table;
        TRY(db_integer(&scanner->cursors[table].used_columns, db, error,
                       "SELECT bits FROM used_columns WHERE name = %Q", row_tables[table].name));
    }
    return GCLOG_OK;
}

void scanner_free(struct scanner *scanner)
{
    if (!scanner)
        return;
    for (size_t i = 0; i < EVENT_TABLES; i++) {
        sqlite3_finalize(scanner->cursors[i].statement);
        batch_free(&scanner->cursors[i].rows);
    }
    sqlite3_create_function(scanner->db->sqlite, FUNCTION_NAME, -1, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
    batch_free(&scanner->batch);
    free(scanner);
}

static gclog_status prepare_cursor(struct scan_cursor *cursor, gclog_db *db, gclog_error *error)
{
    const struct row_table *table = &row_tables[cursor->table];
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (size_t column = 0, count = 0; column < table->width; column++) {
        if (cursor->read_columns >> column & 1) {
            sqlite3_str_appendf(list, "%s%s", count ? "," : "", table->columns[column].name);
            cursor->places[count++] = (unsigned char)column;
        }
    }
    sqlite3_finalize(cursor->statement);
    cursor->statement = NULL;
    char *columns = sqlite3_str_finish(list);
    if (!columns)
        return FAIL_NO_MEMORY(error);
    return db_prepare(&cursor->statement, db, error,
                      "SELECT 1 FROM %s WHERE id BETWEEN ? AND ? AND " FUNCTION_NAME "(%z)",
                      table->name, columns);
}

/* Whether the cursor has a row at `next_cell`, after a step if need be. */
static bool has_row(struct scanner *scanner, struct scan_cursor *cursor)
{
    if (cursor->next_cell == cursor->rows.cell_count && !cursor->ended) {
        cursor->rows.cell_count = cursor->rows.text_length = 0;
        cursor->row_count = cursor->next_cell = 0;
        scanner->stepping = cursor;
        cursor->ended = sqlite3_step(cursor->statement) != SQLITE_ROW;
        scanner->stepping = NULL;
    }
    return cursor->next_cell < cursor->rows.cell_count;
}

static uint64_t columns_to_read(const struct scan_cursor *cursor, unsigned wanted)
{
    uint64_t columns = (uint64_t)cursor->used_columns;
    size_t first_text = integer_columns(&row_tables[cursor->table]);
    if (cursor->table == GCLOG_EVENT_PAUSE && !(wanted & GCLOG_WANT_PAUSE_PHASES))
        columns &= ~(UINT64_C(1) << (first_text + PHASES_TEXT));
    if (cursor->table == GCLOG_EVENT_PAUSE && !(wanted & GCLOG_WANT_PAUSE_AGES))
        columns &= ~(UINT64_C(1) << (first_text + AGES_TEXT));
    if (cursor->table == GCLOG_EVENT_PAUSE && wanted & WANT_ONLY_HEAP_SIZES)
        for (size_t i = FIRST_FIELD_COLUMN; i < row_tables[cursor->table].width; i++)
            if (!row_tables[cursor->table].columns[i].tells_occupancy)
                columns &= ~(UINT64_C(1) << i);
    return columns;
}

static gclog_status open_cursors(struct scanner *scanner, struct line_range lines, unsigned wanted,
                                 gclog_error *error)
{
    scanner->open_count = 0;
    for (struct scan_cursor *cursor = scanner->cursors; cursor < scanner->cursors + EVENT_TABLES;
         cursor++) {
        if (!(wanted & GCLOG_WANT(cursor->table)) || !gclog_known(cursor->used_columns))
            continue;
        if (!cursor->statement || cursor->read_columns != columns_to_read(cursor, wanted)) {
            cursor->read_columns = columns_to_read(cursor, wanted);
            TRY(prepare_cursor(cursor, scanner->db, error));
        }
        if (!batch_reserve(&cursor->rows, 0))
            return FAIL_NO_MEMORY(error);
        sqlite3_bind_int64(cursor->statement, 1, row_id(lines.part_id, lines.first));
        sqlite3_bind_int64(cursor->statement, 2, row_id(lines.part_id, lines.end) - 1);
        cursor->next_cell = cursor->rows.cell_count;
        cursor->ended = false;
        if (has_row(scanner, cursor))
            scanner->open[scanner->open_count++] = cursor;
    }
    return GCLOG_OK;
}

static const int64_t *row_of(const struct scan_cursor *cursor)
{
    return cursor->rows.cells + cursor->next_cell;
}

static bool move_row(struct batch *batch, struct scan_cursor *cursor)
{
    const struct row_table *table = &row_tables[cursor->table];
    size_t width = table->width;
    int64_t *cells = batch->cells + batch->cell_count;
    *cells++ = (int64_t)cursor->table;
    memcpy(cells, row_of(cursor), width * sizeof *cells);
    for (size_t i = integer_columns(table); i < width; i++) {
        if (!gclog_known(cells[i]))
            continue;
        size_t length = (size_t)length_in_cell(cells[i]);
        if (!batch_reserve(batch, length))
            return false;
        cells[i] = batch_add_text(batch, text_in_cell(&cursor->rows, cells[i]), length);
    }
    batch->cell_count += 1 + width;
    cursor->next_cell += width;
    return true;
}

static void fill_batch(struct scanner *scanner)
{
    struct scan_cursor **open = scanner->open;
    bool moved = batch_reserve(&scanner->batch, 0);
    while (moved && scanner->open_count > 0 && !batch_is_full(&scanner->batch)) {
        size_t next = 0;
        for (size_t i = 1; i < scanner->open_count; i++)
            if (row_of(open[i])[ID_COLUMN] < row_of(open[next])[ID_COLUMN])
                next = i;
        moved = move_row(&scanner->batch, open[next]);
        if (!has_row(scanner, open[next]))
            memmove(&open[next], &open[next + 1],
                    (--scanner->open_count - next) * sizeof(struct scan_cursor *));
    }
    if (!moved) {
        scanner->out_of_memory = true;
        scanner->open_count = 0;
    }
}

static void *send_batches(void *context)
{
    struct scanner *scanner = context;
    while (relay_send(&scanner->relay, &scanner->batch) && scanner->open_count > 0)
        fill_batch(scanner);
    relay_close(&scanner->relay);
    return NULL;
}

static gclog_status scan_on_thread(struct scanner *scanner, batch_fn take, void *context,
                                   gclog_error *error)
{
    struct relay *relay = &scanner->relay;
    relay_init(relay);
    gclog_status status = relay_start(relay, send_batches, scanner, error);
    for (const struct batch *batch; status == GCLOG_OK && (batch = relay_receive(relay));) {
        status = take(context, batch, error);
        relay_done(relay);
    }
    relay_destroy(relay);
    return status;
}

static gclog_status scan_here(struct scanner *scanner, batch_fn take, void *context,
                              gclog_error *error)
{
    TRY(take(context, &scanner->batch, error));
    while (scanner->open_count > 0) {
        scanner->batch.cell_count = scanner->batch.text_length = 0;
        fill_batch(scanner);
        TRY(take(context, &scanner->batch, error));
    }
    return GCLOG_OK;
}

gclog_status scan_lines(struct scanner *scanner, struct line_range lines, unsigned wanted,
                        batch_fn take, void *context, gclog_error *error)
{
    scanner->batch.cell_count = scanner->batch.text_length = 0;
    scanner->out_of_memory = false;
    gclog_status status = open_cursors(scanner, lines, wanted, error);
    if (status == GCLOG_OK) {
        fill_batch(scanner);
        status = scanner->open_count > 0 && !(wanted & WANT_ONE_THREAD)
                     ? scan_on_thread(scanner, take, context, error)
                     : scan_here(scanner, take, context, error);
    }
    for (size_t i = 0; i < EVENT_TABLES; i++)
        if (sqlite3_reset(scanner->cursors[i].statement) != SQLITE_OK && status == GCLOG_OK)
            status = db_failure(scanner->db, error);
    return scanner->out_of_memory ? FAIL_NO_MEMORY(error) : status;
}
