/*
 * The loadable extension: percentile(), and a table-valued function for each documented view.
 *
 *     .load gclog
 *     SELECT percentile(duration_ms, 99) FROM gclog_pauses('gc.log');
 */
#include "logs.h"
#include "store/percentile.h"
#include "virtual_table.h"

#include <gclog/analyze.h>

#include <stdlib.h>

SQLITE_EXTENSION_INIT1

#define OLDEST_HOST 3031000 /* The first to keep a function from views and triggers. */

#define COLUMNS_QUERY                                                                              \
    "SELECT v.name, c.name, c.cid FROM (" GCLOG_VIEWS_QUERY                                        \
    " UNION ALL " GCLOG_REPORT_TABLES_QUERY ") v, pragma_table_info(v.name) c"

GCLOG_API int sqlite3_gclog_init(sqlite3 *host, char **message, const sqlite3_api_routines *api);

static void free_view(void *pointer)
{
    struct view *view = pointer;
    if (--view->shelf->owners == 0)
        free(view->shelf);
    for (int i = 0; i < view->column_count; i++)
        sqlite3_free(view->columns[i]);
    sqlite3_free(view->name);
    free(view);
}

/* The host owns the view from here on, even if this fails. */
static int register_view(struct view **out, sqlite3 *host, struct shelf *shelf, const char *name)
{
    struct view *view = *out = calloc(1, sizeof *view);
    if (!view)
        return SQLITE_NOMEM;
    view->shelf = shelf;
    view->name = sqlite3_mprintf("%s", name);
    char *function = sqlite3_mprintf("gclog_%s", name);
    int code = SQLITE_NOMEM;
    if (view->name && function) {
        shelf->owners++;
        code = sqlite3_create_module_v2(host, function, &table_module, view, free_view);
    } else {
        sqlite3_free(view->name);
        free(view);
    }
    sqlite3_free(function);
    return code;
}

static int add_column(struct view *view, const char *name)
{
    if (!view || view->column_count == MAX_COLUMNS)
        return SQLITE_INTERNAL;
    char *copy = view->columns[view->column_count++] = sqlite3_mprintf("%s", name);
    return copy ? SQLITE_OK : SQLITE_NOMEM;
}

static int register_views(sqlite3 *host, struct rows *columns, gclog_error *error)
{
    struct shelf *shelf = calloc(1, sizeof *shelf);
    if (!shelf)
        return SQLITE_NOMEM;
    shelf->owners = 1;
    struct view *view = NULL;
    int code = SQLITE_OK;
    for (bool found = true; found && code == SQLITE_OK;) {
        if (rows_next(columns, &found, error) != GCLOG_OK)
            code = SQLITE_ERROR;
        if (found && rows_value(columns, 2).integer == 0)
            code = register_view(&view, host, shelf, rows_value(columns, 0).text);
        if (found && code == SQLITE_OK)
            code = add_column(view, rows_value(columns, 1).text);
    }
    if (--shelf->owners == 0)
        free(shelf);
    return code;
}

/* The views and their columns are read off an empty database, so they are always the library's. */
static int register_functions(sqlite3 *host, gclog_error *error)
{
    gclog_db *empty;
    struct rows *columns = NULL;
    int code = SQLITE_ERROR;
    if (gclog_db_load(&empty, NULL, 0, NULL, error) == GCLOG_OK &&
        gclog_db_add_report_tables(empty, error) == GCLOG_OK &&
        rows_open(&columns, empty, COLUMNS_QUERY, error) == GCLOG_OK)
        code = register_views(host, columns, error);
    rows_close(columns);
    gclog_db_close(empty);
    return code;
}

int sqlite3_gclog_init(sqlite3 *host, char **message, const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api);
    if (sqlite3_libversion_number() < OLDEST_HOST) {
        *message = sqlite3_mprintf("gclog needs SQLite 3.31 or later");
        return SQLITE_ERROR;
    }
    gclog_error error = {""};
    int code = logs_start(sqlite3_vfs_find("unix"), &error) == GCLOG_OK ? percentile_register(host)
                                                                        : SQLITE_ERROR;
    if (code == SQLITE_OK)
        code = register_functions(host, &error);
    if (code != SQLITE_OK)
        *message = sqlite3_mprintf("%s", *error.message ? error.message : sqlite3_errstr(code));
    return code;
}
