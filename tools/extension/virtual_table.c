#include "virtual_table.h"

#include "logs.h"

#include <stdlib.h>
#include <string.h>

/* For the planner: a whole view, and the rows that have one id. */
#define SCAN_ROWS 100000
#define LOOKUP_ROWS 5
#define HOPELESS_COST 1e30

#define SCATTER UINT64_C(0x9e3779b97f4a7c15)

struct table {
    sqlite3_vtab base;
    const struct view *view;
};

struct cursor {
    sqlite3_vtab_cursor base;
    const struct view *view;
    struct loaded *loaded;
    char *query;
    struct rows *rows;
    bool on_row;
    int64_t key;     /* The first column, which is an id. */
    int64_t ordinal; /* Among the rows that share it. */
};

static int fail(sqlite3_vtab *table, const char *message)
{
    sqlite3_free(table->zErrMsg);
    table->zErrMsg = sqlite3_mprintf("gclog_%s: %s", ((struct table *)table)->view->name, message);
    return SQLITE_ERROR;
}

static int declare(sqlite3 *host, const struct view *view)
{
    sqlite3_str *text = sqlite3_str_new(host);
    sqlite3_str_appendall(text, "CREATE TABLE x(");
    for (int i = 0; i < view->column_count; i++)
        sqlite3_str_appendf(text, "\"%w\", ", view->columns[i]);
    sqlite3_str_appendall(text, "input HIDDEN)");
    char *declaration = sqlite3_str_finish(text);
    int code = declaration ? sqlite3_declare_vtab(host, declaration) : SQLITE_NOMEM;
    sqlite3_free(declaration);
    /* A view or trigger in someone else's database must not get to read files. */
    return code == SQLITE_OK ? sqlite3_vtab_config(host, SQLITE_VTAB_DIRECTONLY) : code;
}

static int connect(sqlite3 *host, void *view, int count, const char *const *arguments,
                   sqlite3_vtab **out, char **message)
{
    (void)count, (void)arguments, (void)message;
    int code = declare(host, view);
    if (code != SQLITE_OK)
        return code;
    struct table *table = calloc(1, sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    table->view = view;
    *out = &table->base;
    return SQLITE_OK;
}

static int disconnect(sqlite3_vtab *table)
{
    sqlite3_free(table->zErrMsg);
    free(table);
    return SQLITE_OK;
}

/* The place of an equality on that column which this plan may use, or -1. */
static int usable_equality(const sqlite3_index_info *plan, int column)
{
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        if (constraint->iColumn == column && constraint->usable &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ)
            return i;
    }
    return -1;
}

static bool is_constrained(const sqlite3_index_info *plan, int column)
{
    for (int i = 0; i < plan->nConstraint; i++)
        if (plan->aConstraint[i].iColumn == column &&
            plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ)
            return true;
    return false;
}

/* Working out a view's columns is most of the cost of a row, so only those in use are asked for. */
static void append_columns(sqlite3_str *query, const struct view *view, sqlite3_uint64 used)
{
    const int last_bit = 63; /* It stands for all the columns from there on. */
    for (int i = 0; i < view->column_count; i++) {
        bool is_used = i == 0 || used >> (i < last_bit ? i : last_bit) & 1;
        sqlite3_str_appendall(query, i == 0 ? "SELECT " : ", ");
        sqlite3_str_appendf(query, is_used ? "\"%w\"" : "NULL", view->columns[i]);
    }
}

/* Hands equalities on ids to the view, which can look them up. That keeps joins linear. */
static void append_lookups(sqlite3_str *query, const struct view *view, sqlite3_index_info *plan)
{
    int parameters = 0;
    for (int i = 0; i < view->column_count; i++) {
        const char *name = view->columns[i];
        bool names_a_row = i == 0 && (strcmp(name, "id") == 0 || strcmp(name, "pause_id") == 0);
        int equality = usable_equality(plan, i);
        if (equality < 0 || !(names_a_row || strcmp(name, "run_id") == 0))
            continue;
        sqlite3_str_appendf(query, " %s \"%w\" = ?", parameters ? "AND" : "WHERE", name);
        plan->aConstraintUsage[equality].argvIndex = 1 + ++parameters;
        plan->estimatedRows = names_a_row ? LOOKUP_ROWS : (plan->estimatedRows + 1) / 2;
    }
}

/* The plan is the query to put to the library's database. Argument 1 is the input. */
static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    const struct view *view = ((struct table *)table)->view;
    if (!is_constrained(plan, view->column_count)) {
        /* No error yet: the planner also asks about the arms of an OR on their own. */
        plan->estimatedCost = HOPELESS_COST;
        return SQLITE_OK;
    }
    int input = usable_equality(plan, view->column_count);
    if (input < 0)
        return SQLITE_CONSTRAINT;
    plan->aConstraintUsage[input].argvIndex = 1;
    plan->aConstraintUsage[input].omit = true;
    plan->estimatedRows = SCAN_ROWS;

    sqlite3_str *query = sqlite3_str_new(NULL);
    append_columns(query, view, plan->colUsed);
    sqlite3_str_appendf(query, " FROM \"%w\"", view->name);
    append_lookups(query, view, plan);
    plan->estimatedCost = (double)plan->estimatedRows;
    plan->idxStr = sqlite3_str_finish(query);
    plan->needToFreeIdxStr = true;
    return plan->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    struct cursor *cursor = calloc(1, sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    cursor->view = ((struct table *)table)->view;
    cursor->view->shelf->open_cursors++;
    *out = &cursor->base;
    return SQLITE_OK;
}

static void let_go(struct cursor *cursor)
{
    rows_close(cursor->rows);
    free(cursor->query);
    if (cursor->loaded)
        cursor->loaded->readers--;
    *cursor = (struct cursor){.base = cursor->base, .view = cursor->view};
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    struct shelf *shelf = cursor->view->shelf;
    let_go(cursor);
    free(cursor);
    if (--shelf->open_cursors == 0)
        shelf_tidy(shelf, 0);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    gclog_error error;
    if (rows_next(cursor->rows, &cursor->on_row, &error) != GCLOG_OK)
        return fail(base->pVtab, error.message);
    if (cursor->on_row) {
        int64_t key = rows_value(cursor->rows, 0).integer;
        cursor->ordinal = key == cursor->key ? cursor->ordinal + 1 : 0;
        cursor->key = key;
    }
    return SQLITE_OK;
}

static int prepare(struct cursor *cursor, const char *input, const char *query)
{
    if (cursor->query && strcmp(cursor->query, query) == 0 &&
        strcmp(cursor->loaded->input, input) == 0) {
        rows_rewind(cursor->rows);
        return SQLITE_OK;
    }
    let_go(cursor);
    gclog_error error;
    if (shelf_take(&cursor->loaded, cursor->view->shelf, input, &error) != GCLOG_OK ||
        rows_open(&cursor->rows, cursor->loaded->db, query, &error) != GCLOG_OK)
        return fail(cursor->base.pVtab, error.message);
    cursor->query = strdup(query);
    return cursor->query ? SQLITE_OK : SQLITE_NOMEM;
}

static int start_rows(sqlite3_vtab_cursor *base, int plan_number, const char *query, int count,
                      sqlite3_value **arguments)
{
    (void)plan_number;
    struct cursor *cursor = (struct cursor *)base;
    if (count == 0)
        return fail(base->pVtab, "it takes a log, folder, archive or database as its argument");
    const char *input = (const char *)sqlite3_value_text(arguments[0]);
    cursor->on_row = false;
    if (!input)
        return SQLITE_OK;
    int code = prepare(cursor, input, query);
    if (code != SQLITE_OK)
        return code;
    /* The host checks these again, so a value that is no integer finds nothing. */
    for (int i = 1; i < count; i++)
        rows_bind(cursor->rows, i, sqlite3_value_int64(arguments[i]));
    cursor->ordinal = -1;
    return next_row(base);
}

static int is_past_end(sqlite3_vtab_cursor *base)
{
    return !((struct cursor *)base)->on_row;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    struct cursor *cursor = (struct cursor *)base;
    struct value value = {VALUE_TEXT, .text = cursor->loaded->input};
    if (column < cursor->view->column_count)
        value = rows_value(cursor->rows, column);
    if (value.type == VALUE_INTEGER)
        sqlite3_result_int64(result, value.integer);
    else if (value.type == VALUE_REAL)
        sqlite3_result_double(result, value.real);
    else if (value.type == VALUE_TEXT)
        sqlite3_result_text(result, value.text, -1, SQLITE_TRANSIENT);
    return SQLITE_OK;
}

/* The same for a row under every plan, as the host merges the arms of an OR by it. */
static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    const struct cursor *cursor = (struct cursor *)base;
    uint64_t mixed = (uint64_t)cursor->key * SCATTER + (uint64_t)cursor->ordinal;
    *rowid = (sqlite3_int64)mixed;
    return SQLITE_OK;
}

/* Without xCreate it cannot be made a table in a database: it is only ever a function. */
const sqlite3_module table_module = {
    .xConnect = connect,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start_rows,
    .xNext = next_row,
    .xEof = is_past_end,
    .xColumn = give_column,
    .xRowid = give_rowid,
};
