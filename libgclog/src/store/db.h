/* The open database, and short ways to run SQL on it. */
#ifndef STORE_DB_H
#define STORE_DB_H

#include "base/common.h"

#include <gclog/store.h>

#include <sqlite3.h>

enum {
    /* A reader is kept out by a change of journal mode, a first ingest, or another's commit. */
    READER_PATIENCE_MS = 60 * 1000,
    WRITER_PATIENCE_MS = 10 * 60 * 1000
};

struct gclog_db {
    sqlite3 *sqlite;
    char *name; /* For messages. */
    bool read_only;
    bool temporary;
    bool is_new;        /* This writer has created it, and has yet to ingest. */
    bool in_wal;        /* This writer has the write-ahead log open. */
    bool minds_journal; /* Closing it leaves the database at rest; see journal.h. */
    /* While following. A writer then waits for its turn for as long as this holds. */
    gclog_follow_fn follows_on;
    void *follower;
    bool takes_batches; /* The inserter has given the connection its module. */
    struct replay_cache *replay_cache;
    struct run_list *run_list;
};

/* The connection's latest error, with the database's name. */
gclog_status db_failure(const gclog_db *db, gclog_error *error);
/* The failure of one that has waited long enough for a lock. */
gclog_status db_in_use(const gclog_db *db, gclog_error *error);

/* The formats are those of sqlite3_mprintf(). */
gclog_status db_exec(gclog_db *db, gclog_error *error, const char *format, ...);
gclog_status db_prepare(sqlite3_stmt **out, gclog_db *db, gclog_error *error, const char *format,
                        ...);
/* The first column of the first row; GCLOG_UNKNOWN for NULL or no row. */
gclog_status db_integer(int64_t *out, gclog_db *db, gclog_error *error, const char *format, ...);
/* Finalizes a statement, and reports its failure unless `status` already is one. */
gclog_status db_finish(gclog_db *db, sqlite3_stmt *statement, gclog_status status,
                       gclog_error *error);

/* A write transaction. db_end() commits if `status` is GCLOG_OK, and otherwise rolls back. */
gclog_status db_begin(gclog_db *db, gclog_error *error);
/* The same, with whom to tell of a wait. */
gclog_status db_begin_for(gclog_db *db, const gclog_ingest_options *options, gclog_error *error);
gclog_status db_end(gclog_db *db, gclog_status status, gclog_error *error);

static inline int64_t value_integer(sqlite3_value *value)
{
    int64_t number = sqlite3_value_int64(value);
    return number != 0 || sqlite3_value_type(value) != SQLITE_NULL ? number : GCLOG_UNKNOWN;
}

static inline int64_t column_integer(sqlite3_stmt *statement, int column)
{
    return value_integer(sqlite3_column_value(statement, column));
}

static inline const char *column_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

gclog_status db_open_read_only(gclog_db **out, const char *path, gclog_error *error);
/* Moves a temporary database to disk sooner, to leave room for what each of many runs takes. */
gclog_status db_spare_memory(gclog_db *db, gclog_error *error);
/* Drops what was remembered of the contents. */
void db_forget(gclog_db *db);

#endif
