#include "store/collections/stored_collections.h"

#include "store/collections/reinterpret.h"

#define FUNCTION_NAME "gclog_interpret"

/* Writing a run's row again clears its `interpreted_by`. */
static gclog_status find_work(bool *found, gclog_db *db, gclog_error *error)
{
    int64_t exists;
    TRY(db_integer(&exists, db, error,
                   "SELECT EXISTS (SELECT * FROM changed_lines)"
                   " OR EXISTS (SELECT * FROM run_rows WHERE interpreted_by IS NOT %Q)",
                   gclog_version()));
    *found = exists == 1;
    return GCLOG_OK;
}

static gclog_status catch_up(gclog_db *db, gclog_error *error)
{
    TRY(db_exec(db, error,
                "UPDATE run_rows SET interpreted_by = NULL WHERE id IN"
                " (SELECT run_id FROM changed_lines CROSS JOIN parts ON id = part_id)"));
    TRY(reinterpret_runs(db, error));
    return db_exec(db, error,
                   "DELETE FROM changed_lines;"
                   "UPDATE run_rows SET interpreted_by = %Q WHERE interpreted_by IS NOT %Q",
                   gclog_version(), gclog_version());
}

gclog_status collections_commit(gclog_db *db, gclog_error *error)
{
    bool found = false;
    if (!db->temporary)
        TRY(find_work(&found, db, error));
    if (!found)
        return GCLOG_OK;
    gclog_status status = catch_up(db, error);
    db_forget(db); /* The transaction may yet be rolled back. */
    return status;
}

/* No transaction can begin within a query, so this trusts nothing that a failed attempt left. */
static gclog_status catch_up_within_query(gclog_db *db, gclog_error *error)
{
    bool found;
    TRY(find_work(&found, db, error));
    if (!found)
        return GCLOG_OK;
    TRY(db_exec(db, error, "DELETE FROM checkpoint_rows"));
    return catch_up(db, error);
}

static void interpret_for_query(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count, (void)values;
    gclog_error error;
    if (catch_up_within_query(sqlite3_user_data(context), &error) == GCLOG_OK)
        sqlite3_result_int(context, true);
    else
        sqlite3_result_error(context, error.message, -1);
}

gclog_status collections_define(gclog_db *db, gclog_error *error)
{
    /* Being deterministic, it is called once, before the query reads a row. */
    if (db->temporary &&
        sqlite3_create_function(db->sqlite, FUNCTION_NAME, 0,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, db,
                                interpret_for_query, NULL, NULL) != SQLITE_OK)
        return db_failure(db, error);
    return db_exec(db, error,
                   "DROP VIEW IF EXISTS raw_interpreted;"
                   "CREATE VIEW raw_interpreted AS SELECT * FROM raw_origins%s",
                   db->temporary ? " WHERE " FUNCTION_NAME "()" : "");
}
