#include "logs.h"

#include "input/files/sqlite_files.h"

#include <gclog/analyze.h>

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OLDEST_LIBRARY 3035000
#define OLDEST_LIBRARY_NAME "3.35"

static gclog_status failure(sqlite3 *sqlite, gclog_error *error)
{
    snprintf(error->message, sizeof error->message, "%s", sqlite3_errmsg(sqlite));
    return GCLOG_EIO;
}

/* A copy, as each SQLite keeps its list in these. The extension is never unloaded from under it. */
static void borrow_vfs(const sqlite3_vfs *host_vfs)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static sqlite3_vfs borrowed;
    pthread_mutex_lock(&lock);
    if (!sqlite3_vfs_find(HOST_VFS_NAME)) {
        borrowed = *host_vfs;
        borrowed.zName = HOST_VFS_NAME;
        sqlite3_vfs_register(&borrowed, false);
    }
    pthread_mutex_unlock(&lock);
}

gclog_status logs_start(sqlite3_vfs *host_vfs, gclog_error *error)
{
    /* Where the host has loaded libsqlite3.so.0, the library gets that one, however old. */
    if (sqlite3_libversion_number() < OLDEST_LIBRARY) {
        snprintf(error->message, sizeof error->message,
                 "gclog needs libsqlite3 " OLDEST_LIBRARY_NAME
                 " or later, and this program has loaded %s",
                 sqlite3_libversion());
        return GCLOG_EARGUMENT;
    }
    if (host_vfs && host_vfs != sqlite3_vfs_find("unix"))
        borrow_vfs(host_vfs);
    return GCLOG_OK;
}

gclog_status logs_load(gclog_db **db, const char *input, gclog_error *error)
{
    /* No shell stands between the user and us to expand "gc.log*". */
    glob_t found = {0};
    gclog_status status;
    if (access(input, F_OK) != 0 && glob(input, GLOB_BRACE | GLOB_TILDE, NULL, &found) == 0)
        status =
            gclog_db_load(db, (const char *const *)found.gl_pathv, found.gl_pathc, NULL, error);
    else
        status = gclog_db_load(db, &input, 1, NULL, error);
    globfree(&found);
    return status == GCLOG_OK ? gclog_db_add_report_tables(*db, error) : status;
}

/* A struct rows is a statement of the library's SQLite, under a name that the host's cannot take.
 */
static sqlite3_stmt *statement_of(struct rows *rows)
{
    return (sqlite3_stmt *)rows;
}

gclog_status rows_open(struct rows **rows, gclog_db *db, const char *query, gclog_error *error)
{
    sqlite3_stmt *statement;
    int code = sqlite3_prepare_v2(gclog_db_sqlite(db), query, -1, &statement, NULL);
    *rows = (struct rows *)statement;
    return code == SQLITE_OK ? GCLOG_OK : failure(gclog_db_sqlite(db), error);
}

void rows_close(struct rows *rows)
{
    sqlite3_finalize(statement_of(rows));
}

void rows_rewind(struct rows *rows)
{
    sqlite3_reset(statement_of(rows));
}

void rows_bind(struct rows *rows, int parameter, int64_t value)
{
    sqlite3_bind_int64(statement_of(rows), parameter, value);
}

gclog_status rows_next(struct rows *rows, bool *found, gclog_error *error)
{
    int code = sqlite3_step(statement_of(rows));
    *found = code == SQLITE_ROW;
    return *found || code == SQLITE_DONE ? GCLOG_OK
                                         : failure(sqlite3_db_handle(statement_of(rows)), error);
}

struct value rows_value(struct rows *rows, int column)
{
    sqlite3_value *value = sqlite3_column_value(statement_of(rows), column);
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        return (struct value){VALUE_NULL};
    case SQLITE_INTEGER:
        return (struct value){VALUE_INTEGER, .integer = sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
        return (struct value){VALUE_REAL, .real = sqlite3_value_double(value)};
    default:
        return (struct value){VALUE_TEXT, .text = (const char *)sqlite3_value_text(value)};
    }
}
