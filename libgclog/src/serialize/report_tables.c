/* The report's conclusions as virtual tables. They show its JSON, and so cannot differ from it. */
#include "base/common.h"

#include <gclog/analyze.h>

#include <jansson.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

struct report_column {
    const char *name;
    const char *path;   /* Keys with dots between, from the row's object. Default: the name. */
    bool as_local_time; /* A date, written as the views write it. */
};

/* clang-format off */
#define MOMENT_COLUMNS {"elapsed_s", "time_s"}, {"local_time", "date", true}, {"file"}, {"line"}
#define OF_VERDICT(name) {#name, "oom." #name}
/* clang-format on */

static const struct report_column verdict_columns[] = {
    OF_VERDICT(verdict),
    OF_VERDICT(area),
    OF_VERDICT(pattern),
    OF_VERDICT(summary),
    OF_VERDICT(advice),
    OF_VERDICT(proved),
    OF_VERDICT(live_bytes),
    OF_VERDICT(limit_bytes),
    OF_VERDICT(growth_bytes_per_s),
    {"began_s", "oom.began.time_s"},
    {"exhausted_s", "oom.exhausted_at.time_s"},
    OF_VERDICT(remaining_s),
    OF_VERDICT(remaining_low_s),
    OF_VERDICT(remaining_high_s),
    OF_VERDICT(safe_s),
    OF_VERDICT(hidden_growth_bytes_per_s),
    {"full_local_time", "oom.full_date", true},
    {"heap_verdict", "oom.heap.verdict"},
    {"metaspace_verdict", "oom.metaspace.verdict"},
    {"severity"},
    {"urgency"},
    {0},
};
static const struct report_column finding_columns[] = {
    {"finding", "id"}, {"severity"}, {"title"}, {"evidence"}, {"advice"}, MOMENT_COLUMNS, {0},
};
static const struct report_column cause_columns[] = {
    {"cause", "id"}, {"lost_ms"}, {"count"},      {"title"},
    {"evidence"},    {"advice"},  MOMENT_COLUMNS, {0},
};

/* Each has run_id before its columns. GCLOG_REPORT_TABLES_QUERY names them too. */
static const struct report_table {
    const char *name;
    const char *rows; /* The path of an array in a run. NULL: the run is the row. */
    const struct report_column *columns;
} report_tables[] = {
    {"verdicts", NULL, verdict_columns},
    {"findings", "findings", finding_columns},
    {"causes", "why.causes", cause_columns},
};

/* One analysis serves all the tables of a connection, until the database changes. */
struct shared_report {
    gclog_db *db;
    json_t *runs; /* By id. */
    unsigned data_version;
    size_t owners;
};

struct report_vtab {
    sqlite3_vtab base;
    struct shared_report *report;
    const struct report_table *table;
};

struct report_cursor {
    sqlite3_vtab_cursor base;
    json_t *runs;
    size_t run;
    size_t end_run;
    size_t row;
};

static json_t *value_at_path(json_t *value, const char *path)
{
    for (char key[64]; *path; path += *path == '.') {
        size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        value = json_object_get(value, key);
        path += length;
    }
    return value;
}

static int64_t id_of(const json_t *run)
{
    return json_integer_value(json_object_get(run, "id"));
}

static int compare_runs(const void *a, const void *b)
{
    int64_t first = id_of(*(json_t *const *)a), second = id_of(*(json_t *const *)b);
    return (first > second) - (first < second);
}

static json_t *sorted_by_id(json_t *runs)
{
    size_t count = json_array_size(runs);
    json_t **items = calloc(count + 1, sizeof(json_t *));
    json_t *sorted = items ? json_array() : NULL;
    for (size_t i = 0; sorted && i < count; i++)
        items[i] = json_array_get(runs, i);
    if (sorted)
        qsort(items, count, sizeof(json_t *), compare_runs);
    for (size_t i = 0; sorted && i < count; i++) {
        if (json_array_append(sorted, items[i]) != 0) {
            json_decref(sorted);
            sorted = NULL;
        }
    }
    free(items);
    return sorted;
}

static gclog_status refresh_report(struct shared_report *report, gclog_error *error)
{
    unsigned version = 0;
    sqlite3_file_control(gclog_db_sqlite(report->db), "main", SQLITE_FCNTL_DATA_VERSION, &version);
    if (report->runs && version == report->data_version)
        return GCLOG_OK;
    json_t *document;
    TRY(gclog_analyze_tree(&document, report->db, NULL, error));
    json_decref(report->runs);
    report->runs = sorted_by_id(json_object_get(document, "runs"));
    report->data_version = version;
    json_decref(document);
    return report->runs ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static void release_report(void *pointer)
{
    struct shared_report *report = pointer;
    if (--report->owners > 0)
        return;
    json_decref(report->runs);
    free(report);
}

/* The first argument is the name of the module. */
static int connect_table(sqlite3 *sqlite, void *report, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **message)
{
    (void)count, (void)message;
    const struct report_table *table = report_tables;
    while (sqlite3_stricmp(table->name, arguments[0]) != 0)
        table++;
    sqlite3_str *text = sqlite3_str_new(sqlite);
    sqlite3_str_appendall(text, "CREATE TABLE x(run_id INTEGER");
    for (const struct report_column *column = table->columns; column->name; column++)
        sqlite3_str_appendf(text, ", %s", column->name);
    sqlite3_str_appendall(text, ")");
    char *sql = sqlite3_str_finish(text);
    int code = sql ? sqlite3_declare_vtab(sqlite, sql) : SQLITE_NOMEM;
    sqlite3_free(sql);
    if (code != SQLITE_OK)
        return code;
    struct report_vtab *vtab = malloc(sizeof *vtab);
    if (!vtab)
        return SQLITE_NOMEM;
    *vtab = (struct report_vtab){.report = report, .table = table};
    *out = &vtab->base;
    return sqlite3_vtab_config(sqlite, SQLITE_VTAB_INNOCUOUS);
}

static int disconnect_table(sqlite3_vtab *vtab)
{
    sqlite3_free(vtab->zErrMsg);
    free(vtab);
    return SQLITE_OK;
}

/* A run is looked up by its id, which keeps a join over a fleet from taking quadratic time. */
static int choose_index(sqlite3_vtab *vtab, sqlite3_index_info *info)
{
    (void)vtab;
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
        if (constraint->usable && constraint->iColumn == 0 &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ) {
            info->aConstraintUsage[i].argvIndex = 1;
            info->estimatedCost = 1;
            info->estimatedRows = 1;
            break;
        }
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **out)
{
    (void)vtab;
    struct report_cursor *cursor = calloc(1, sizeof *cursor);
    *out = (sqlite3_vtab_cursor *)cursor;
    return cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    json_decref(((struct report_cursor *)base)->runs);
    free(base);
    return SQLITE_OK;
}

static const struct report_table *table_of(const struct report_cursor *cursor)
{
    return ((const struct report_vtab *)cursor->base.pVtab)->table;
}

/* NULL past the last row of the cursor's run. */
static json_t *row_at(const struct report_cursor *cursor)
{
    json_t *run = json_array_get(cursor->runs, cursor->run);
    if (table_of(cursor)->rows)
        return json_array_get(value_at_path(run, table_of(cursor)->rows), cursor->row);
    return cursor->row == 0 ? run : NULL;
}

static int settle_on_row(struct report_cursor *cursor)
{
    for (; cursor->run < cursor->end_run && !row_at(cursor); cursor->run++)
        cursor->row = 0;
    return SQLITE_OK;
}

/* SQLite checks the id again. */
static void narrow_to_run(struct report_cursor *cursor, int64_t id)
{
    while (cursor->end_run - cursor->run > 1) {
        size_t middle = (cursor->run + cursor->end_run) / 2;
        *(id_of(json_array_get(cursor->runs, middle)) > id ? &cursor->end_run : &cursor->run) =
            middle;
    }
}

static int start_cursor(sqlite3_vtab_cursor *base, int index, const char *index_name, int count,
                        sqlite3_value **arguments)
{
    (void)index, (void)index_name;
    struct report_cursor *cursor = (struct report_cursor *)base;
    struct report_vtab *vtab = (struct report_vtab *)base->pVtab;
    gclog_error error;
    if (!cursor->runs && refresh_report(vtab->report, &error) != GCLOG_OK) {
        sqlite3_free(vtab->base.zErrMsg);
        vtab->base.zErrMsg = sqlite3_mprintf("%s", error.message);
        return SQLITE_ERROR;
    }
    if (!cursor->runs)
        cursor->runs = json_incref(vtab->report->runs);
    cursor->run = cursor->row = 0;
    cursor->end_run = json_array_size(cursor->runs);
    if (count > 0)
        narrow_to_run(cursor, sqlite3_value_int64(arguments[0]));
    return settle_on_row(cursor);
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct report_cursor *cursor = (struct report_cursor *)base;
    cursor->row++;
    return settle_on_row(cursor);
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct report_cursor *cursor = (struct report_cursor *)base;
    return cursor->run == cursor->end_run;
}

static void give_text(sqlite3_context *context, const char *text, bool as_local_time)
{
    char local[sizeof "2027-01-02 16:27:45.556"];
    if (as_local_time) {
        snprintf(local, sizeof local, "%.10s %.12s", text, text + strcspn(text, "T") + 1);
        text = local;
    }
    sqlite3_result_text(context, text, -1, SQLITE_TRANSIENT);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    const struct report_cursor *cursor = (struct report_cursor *)base;
    if (number == 0) {
        sqlite3_result_int64(context, id_of(json_array_get(cursor->runs, cursor->run)));
        return SQLITE_OK;
    }
    const struct report_column *column = &table_of(cursor)->columns[number - 1];
    json_t *value = value_at_path(row_at(cursor), column->path ? column->path : column->name);
    if (json_is_integer(value))
        sqlite3_result_int64(context, json_integer_value(value));
    else if (json_is_real(value))
        sqlite3_result_double(context, json_real_value(value));
    else if (json_is_boolean(value))
        sqlite3_result_int(context, json_is_true(value));
    else if (json_string_length(value) > 0)
        give_text(context, json_string_value(value), column->as_local_time);
    return SQLITE_OK;
}

static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    const struct report_cursor *cursor = (struct report_cursor *)base;
    *rowid = (sqlite3_int64)((uint64_t)cursor->run << 32 | cursor->row);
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
    .xRowid = give_rowid,
};

gclog_status gclog_db_add_report_tables(gclog_db *db, gclog_error *error)
{
    struct shared_report *report = malloc(sizeof *report);
    if (!report)
        return FAIL_NO_MEMORY(error);
    *report = (struct shared_report){db, .owners = 1};
    int code = SQLITE_OK;
    for (size_t i = 0; i < COUNT_OF(report_tables) && code == SQLITE_OK; i++) {
        report->owners++; /* SQLite releases it also if it fails. */
        code = sqlite3_create_module_v2(gclog_db_sqlite(db), report_tables[i].name, &module, report,
                                        release_report);
    }
    release_report(report);
    return code == SQLITE_OK ? GCLOG_OK : FAIL_NO_MEMORY(error);
}
