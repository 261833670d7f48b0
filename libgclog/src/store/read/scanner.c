/* A row reaches us as the arguments of a SQL function: half the cost of asking for each column. */
#include "store/read/scanner.h"

#include "store/rows/relay.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION_NAME "gclog_take"

/* One table's place in the merge. */
struct cursor {
    sqlite3_stmt *statement;
    unsigned unwanted_texts; /* A bit for each that the statement gives as NULL. */
    size_t table;
    /* The current row. A text cell holds a length here. */
    int64_t cells[MAX_COLUMNS];
    struct held_text {
        char *bytes;
        size_t capacity;
    } texts[MAX_TEXT_COLUMNS];
};

struct scanner {
    gclog_db *db;
    struct cursor cursors[EVENT_TABLES];
    struct cursor *open[EVENT_TABLES];
    size_t open_count;
    struct cursor *stepping;
    struct batch batch;
    struct relay relay;
    bool out_of_memory;
};

static bool hold_text(struct held_text *held, int64_t *cell, sqlite3_value *value)
{
    const unsigned char *text = sqlite3_value_text(value);
    *cell = text ? sqlite3_value_bytes(value) : GCLOG_UNKNOWN;
    if (!text)
        return true;
    if (!RESERVE(held->bytes, held->capacity, (size_t)*cell + 1))
        return false;
    memcpy(held->bytes, text, (size_t)*cell);
    return true;
}

static void take_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct cursor *cursor = ((struct scanner *)sqlite3_user_data(context))->stepping;
    if (!cursor)
        return;
    size_t integers = integer_columns(&row_tables[cursor->table]);
    for (size_t i = 0; i < integers; i++) {
        /* A column that was NULL mostly stays so, and then one call is enough. */
        if (gclog_known(cursor->cells[i]) || sqlite3_value_type(values[i]) != SQLITE_NULL)
            cursor->cells[i] = value_integer(values[i]);
    }
    for (size_t i = integers; i < (size_t)count; i++)
        if (!hold_text(&cursor->texts[i - integers], &cursor->cells[i], values[i]))
            sqlite3_result_error_nomem(context);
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
    return GCLOG_OK;
}

void scanner_free(struct scanner *scanner)
{
    if (!scanner)
        return;
    for (size_t i = 0; i < EVENT_TABLES; i++) {
        sqlite3_finalize(scanner->cursors[i].statement);
        for (size_t text = 0; text < MAX_TEXT_COLUMNS; text++)
            free(scanner->cursors[i].texts[text].bytes);
    }
    sqlite3_create_function(scanner->db->sqlite, FUNCTION_NAME, -1, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
    batch_free(&scanner->batch);
    free(scanner);
}

static gclog_status prepare_cursor(struct cursor *cursor, gclog_db *db, gclog_error *error)
{
    const struct row_table *table = &row_tables[cursor->table];
    sqlite3_str *names = sqlite3_str_new(NULL), *values = sqlite3_str_new(NULL);
    size_t integers = integer_columns(table);
    for (size_t i = 0; i < row_width(table); i++) {
        bool unwanted = i >= integers && cursor->unwanted_texts >> (i - integers) & 1;
        sqlite3_str_appendf(names, "%sc%d", i ? "," : "", (int)i);
        sqlite3_str_appendf(values, unwanted ? "%sNULL" : "%sc%d", i ? "," : "", (int)i);
    }
    sqlite3_finalize(cursor->statement);
    return db_prepare(&cursor->statement, db, error,
                      "WITH r(%z) AS (SELECT * FROM %s) SELECT " FUNCTION_NAME
                      "(%z) FROM r WHERE c0 BETWEEN ? AND ?",
                      sqlite3_str_finish(names), table->name, sqlite3_str_finish(values));
}

static bool advance(struct scanner *scanner, struct cursor *cursor)
{
    scanner->stepping = cursor;
    bool found = sqlite3_step(cursor->statement) == SQLITE_ROW;
    scanner->stepping = NULL;
    return found;
}

static unsigned unwanted_texts(size_t table, unsigned wanted)
{
    if (table != GCLOG_EVENT_PAUSE)
        return 0;
    return (wanted & GCLOG_WANT_PAUSE_PHASES ? 0 : 1u << PHASES_TEXT) |
           (wanted & GCLOG_WANT_PAUSE_AGES ? 0 : 1u << AGES_TEXT);
}

static gclog_status open_cursors(struct scanner *scanner, int64_t part_id, unsigned wanted,
                                 gclog_error *error)
{
    scanner->open_count = 0;
    for (size_t table = 0; table < EVENT_TABLES; table++) {
        struct cursor *cursor = &scanner->cursors[table];
        if (!(wanted & GCLOG_WANT(table)))
            continue;
        if (!cursor->statement || cursor->unwanted_texts != unwanted_texts(table, wanted)) {
            cursor->table = table;
            cursor->unwanted_texts = unwanted_texts(table, wanted);
            TRY(prepare_cursor(cursor, scanner->db, error));
        }
        sqlite3_bind_int64(cursor->statement, 1, row_id(part_id, HEAD_LINE));
        sqlite3_bind_int64(cursor->statement, 2, row_id(part_id, TAIL_LINE));
        if (advance(scanner, cursor))
            scanner->open[scanner->open_count++] = cursor;
    }
    return GCLOG_OK;
}

static bool append_row(struct batch *batch, const struct cursor *cursor)
{
    const struct row_table *table = &row_tables[cursor->table];
    size_t integers = integer_columns(table), text_bytes = 0;
    const int64_t *lengths = cursor->cells + integers;
    for (size_t i = 0; i < table->text_count; i++)
        text_bytes += (size_t)known_or(lengths[i], 0);
    if (!batch_reserve(batch, text_bytes))
        return false;
    int64_t *cells = batch->cells + batch->cell_count;
    *cells++ = (int64_t)cursor->table;
    cells = mempcpy(cells, cursor->cells, integers * sizeof *cells);
    for (size_t i = 0; i < table->text_count; i++)
        *cells++ = gclog_known(lengths[i])
                       ? batch_add_text(batch, cursor->texts[i].bytes, (size_t)lengths[i])
                       : GCLOG_UNKNOWN;
    batch->cell_count = (size_t)(cells - batch->cells);
    return true;
}

static void fill_batch(struct scanner *scanner)
{
    struct cursor **open = scanner->open;
    while (scanner->open_count > 0 && !batch_is_full(&scanner->batch)) {
        size_t next = 0;
        for (size_t i = 1; i < scanner->open_count; i++)
            if (open[i]->cells[ID_COLUMN] < open[next]->cells[ID_COLUMN])
                next = i;
        if (!append_row(&scanner->batch, open[next])) {
            scanner->out_of_memory = true;
            scanner->open_count = 0;
        } else if (!advance(scanner, open[next])) {
            memmove(&open[next], &open[next + 1],
                    (--scanner->open_count - next) * sizeof(struct cursor *));
        }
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

gclog_status scan_part(struct scanner *scanner, int64_t part_id, unsigned wanted, batch_fn take,
                       void *context, gclog_error *error)
{
    scanner->batch.cell_count = scanner->batch.text_length = 0;
    scanner->out_of_memory = false;
    gclog_status status = open_cursors(scanner, part_id, wanted, error);
    if (status == GCLOG_OK) {
        fill_batch(scanner);
        status = scanner->open_count > 0 ? scan_on_thread(scanner, take, context, error)
                                         : take(context, &scanner->batch, error);
    }
    for (size_t i = 0; i < EVENT_TABLES; i++)
        if (sqlite3_reset(scanner->cursors[i].statement) != SQLITE_OK && status == GCLOG_OK)
            status = db_failure(scanner->db, error);
    return scanner->out_of_memory ? FAIL_NO_MEMORY(error) : status;
}
