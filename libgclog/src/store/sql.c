#include "store/db.h"

#include "store/journal.h"

#include <stdarg.h>
#include <string.h>

gclog_status db_in_use(const gclog_db *db, gclog_error *error)
{
    return FAIL(error, GCLOG_EIO, "%s: another program is still using it", db->name);
}

static gclog_status undone(const gclog_db *db, gclog_error *error)
{
    return FAIL(error, GCLOG_EIO, "%s: nothing was stored, as memory or the disk failed", db->name);
}

gclog_status db_failure(const gclog_db *db, gclog_error *error)
{
    int code = sqlite3_errcode(db->sqlite);
    int system_error = sqlite3_system_errno(db->sqlite);
    if (code == SQLITE_NOMEM)
        return FAIL_NO_MEMORY(error);
    if (code == SQLITE_NOTADB)
        return FAIL(error, GCLOG_EFORMAT, "%s: not a gclog database; it was left as it is",
                    db->name);
    if (sqlite3_extended_errcode(db->sqlite) == SQLITE_READONLY_ROLLBACK)
        return FAIL(
            error, GCLOG_EIO,
            "%s: a write to it was interrupted; someone who may write to it must open it once",
            db->name);
    if (sqlite3_extended_errcode(db->sqlite) == SQLITE_CONSTRAINT_COMMITHOOK)
        return undone(db, error);
    if (code == SQLITE_BUSY)
        return db_in_use(db, error);
    if ((code == SQLITE_CANTOPEN || code == SQLITE_IOERR) && system_error)
        return FAIL(error, GCLOG_EIO, "%s: %s", db->name, strerror(system_error));
    return FAIL(error, code == SQLITE_CORRUPT ? GCLOG_EFORMAT : GCLOG_EIO, "%s: %s", db->name,
                sqlite3_errmsg(db->sqlite));
}

gclog_status db_exec(gclog_db *db, gclog_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!sql)
        return FAIL_NO_MEMORY(error);
    int code = sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return code == SQLITE_OK ? GCLOG_OK : db_failure(db, error);
}

static gclog_status prepare(sqlite3_stmt **out, gclog_db *db, gclog_error *error,
                            const char *format, va_list arguments)
{
    *out = NULL;
    char *sql = sqlite3_vmprintf(format, arguments);
    if (!sql)
        return FAIL_NO_MEMORY(error);
    int code = sqlite3_prepare_v2(db->sqlite, sql, -1, out, NULL);
    sqlite3_free(sql);
    return code == SQLITE_OK ? GCLOG_OK : db_failure(db, error);
}

gclog_status db_prepare(sqlite3_stmt **out, gclog_db *db, gclog_error *error, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    gclog_status status = prepare(out, db, error, format, arguments);
    va_end(arguments);
    return status;
}

gclog_status db_integer(int64_t *out, gclog_db *db, gclog_error *error, const char *format, ...)
{
    sqlite3_stmt *statement;
    va_list arguments;
    va_start(arguments, format);
    gclog_status status = prepare(&statement, db, error, format, arguments);
    va_end(arguments);
    *out = status == GCLOG_OK && sqlite3_step(statement) == SQLITE_ROW
               ? column_integer(statement, 0)
               : GCLOG_UNKNOWN;
    return db_finish(db, statement, status, error);
}

gclog_status db_finish(gclog_db *db, sqlite3_stmt *statement, gclog_status status,
                       gclog_error *error)
{
    bool failed = sqlite3_finalize(statement) != SQLITE_OK;
    return failed && status == GCLOG_OK ? db_failure(db, error) : status;
}

static int refuse_commit(void *context)
{
    (void)context;
    return true;
}

gclog_status db_begin_for(gclog_db *db, const gclog_ingest_options *options, gclog_error *error)
{
    TRY(journal_begin(db, options, error));
    /*
     * When memory or the disk fails, SQLite rolls back by itself, even in a SELECT. If that went
     * unnoticed, each later statement would be committed alone.
     */
    sqlite3_commit_hook(db->sqlite, refuse_commit, NULL);
    return GCLOG_OK;
}

gclog_status db_begin(gclog_db *db, gclog_error *error)
{
    return db_begin_for(db, NULL, error);
}

gclog_status db_end(gclog_db *db, gclog_status status, gclog_error *error)
{
    sqlite3_commit_hook(db->sqlite, NULL, NULL);
    if (status == GCLOG_OK)
        status =
            sqlite3_get_autocommit(db->sqlite) ? undone(db, error) : db_exec(db, error, "COMMIT");
    if (status != GCLOG_OK)
        db_exec(db, NULL, "ROLLBACK");
    return status;
}
