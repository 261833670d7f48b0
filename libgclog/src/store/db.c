/* Opening and closing. */
#include "store/db.h"

#include "input/files/sqlite_files.h"
#include "store/format.h"
#include "store/journal.h"
#include "store/percentile.h"
#include "store/read/event_replay.h"
#include "store/runs/run_rows.h"
#include "store/yield.h"

#include <endian.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 16384,
    /* A long reader makes the write-ahead log grow; it shrinks to this afterwards. */
    KEPT_WAL_BYTES = 64 << 20,
    /* A temporary database stays in its cache until it is this large. */
    TEMPORARY_CACHE_KIB = 48 * 1024,
    LEAN_CACHE_KIB = 16 * 1024
};

/* A NULL `path` is a temporary database. `query` is as for sqlite_open_path(). */
static gclog_status connect(gclog_db **out, const char *path, const char *query, int flags,
                            gclog_error *error)
{
    gclog_db *db = *out = calloc(1, sizeof *db);
    if (!db || !(db->name = strdup(path ? path : "the temporary database (see TMPDIR)")))
        return FAIL_NO_MEMORY(error);
    db->temporary = !path;
    int code = path ? sqlite_open_path(&db->sqlite, path, query, flags)
                    : sqlite3_open_v2("", &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK || percentile_register(db->sqlite) != SQLITE_OK)
        return db_failure(db, error);
    sqlite3_busy_timeout(db->sqlite, READER_PATIENCE_MS);
    return GCLOG_OK;
}

static gclog_status close_on_failure(gclog_db **db, gclog_status status)
{
    if (status != GCLOG_OK) {
        gclog_db_close(*db);
        *db = NULL;
    }
    return status;
}

/* SQLite falls back to reading what it cannot write, and would then give the wrong cause. */
static gclog_status check_may_write(const char *path, gclog_error *error)
{
    char copy[PATH_MAX];
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return file_error(error, path);
    if (!realpath(path, copy))
        snprintf(copy, sizeof copy, "%s", path);
    if (access(dirname(copy), W_OK) == 0)
        return GCLOG_OK;
    if (errno == ENOENT)
        return file_error(error, path);
    return FAIL(error, GCLOG_EIO, "%s: %s, in the folder that holds it", path, strerror(errno));
}

/* From the header, for when SQLite cannot get as far as a query. */
static bool has_our_application_id(const gclog_db *db)
{
    enum {
        APPLICATION_ID_OFFSET = 68
    };
    sqlite3_file *file = sqlite_file_of(db->sqlite);
    uint32_t id = 0;
    file->pMethods->xRead(file, &id, sizeof id, APPLICATION_ID_OFFSET);
    return be32toh(id) == APPLICATION_ID;
}

static gclog_status open_for_writing(gclog_db **out, const char *path, gclog_error *error)
{
    /* SQLite would take a file of one byte for an empty database. */
    struct stat status;
    bool is_free = stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
    bool is_database;
    TRY(check_for_database(&is_database, path, error));
    if (!is_free && !is_database)
        return FAIL(error, GCLOG_EFORMAT, "%s: not a gclog database; it was left as it is", path);
    TRY(check_may_write(path, error));
    TRY(journal_check_names(path, error));
    TRY(connect(out, path, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    gclog_db *db = *out;
    int64_t version;
    sqlite3_busy_timeout(db->sqlite, WRITER_PATIENCE_MS);
    TRY(journal_remove_leftovers(db, error));
    /* On a full disk the first read fails, and leaves files that would keep readers out. */
    db->minds_journal = has_our_application_id(db);
    TRY(db_exec(
        db, error,
        "PRAGMA page_size = %d; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = %d",
        PAGE_BYTES, KEPT_WAL_BYTES));
    gclog_status checked = format_check(&version, db, &current_format, error);
    db->minds_journal = checked == GCLOG_OK || (db->minds_journal && checked != GCLOG_EFORMAT);
    TRY(checked);
    db->is_new = version == 0;
    return version < current_format.version ? format_upgrade(db, &current_format, error) : GCLOG_OK;
}

gclog_status gclog_db_open(gclog_db **out, const char *path, gclog_error *error)
{
    *out = NULL;
    return close_on_failure(out, open_for_writing(out, path, error));
}

static gclog_status connect_to_temporary(gclog_db **out, gclog_error *error)
{
    TRY(connect(out, NULL, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    return db_exec(*out, error,
                   "PRAGMA page_size = %d; PRAGMA cache_size = -%d; PRAGMA journal_mode = MEMORY",
                   PAGE_BYTES, TEMPORARY_CACHE_KIB);
}

static gclog_status copy_pages(gclog_db *copy, gclog_db *original, gclog_error *error)
{
    TRY(db_exec(copy, error, "PRAGMA trusted_schema = OFF"));
    sqlite3_backup *backup = sqlite3_backup_init(copy->sqlite, "main", original->sqlite, "main");
    if (!backup)
        return db_failure(copy, error);
    int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ? GCLOG_OK : db_failure(copy, error);
}

/* Puts a temporary copy in the place of *db. */
static gclog_status take_a_copy(gclog_db **db, gclog_error *error)
{
    gclog_db *original = *db;
    gclog_status status = connect_to_temporary(db, error);
    if (status == GCLOG_OK)
        status = copy_pages(*db, original, error);
    gclog_db_close(original);
    return status;
}

/*
 * Reads a database in WAL mode without making its files. That takes no part in the locking, so a
 * writer may change the file meanwhile. Then the copy is dropped, and the writer's files will do.
 */
static gclog_status copy_closed_wal(gclog_db **pinned, const char *path, gclog_error *error)
{
    gclog_db *copy = NULL;
    int64_t version;
    gclog_status status = connect(&copy, path, "immutable=1", SQLITE_OPEN_READONLY, error);
    if (status == GCLOG_OK)
        status = format_check(&version, copy, &current_format, error);
    if (status == GCLOG_OK)
        status = take_a_copy(&copy, error);
    if (journal_state_of(*pinned) == JOURNAL_IN_USE) {
        gclog_db_close(copy);
        return GCLOG_OK;
    }
    gclog_db_close(*pinned);
    *pinned = copy;
    return status;
}

/* The transaction keeps one picture of the database while a writer goes on. */
static gclog_status begin_reading(int64_t *version, gclog_db *db, gclog_error *error)
{
    TRY(db_exec(db, error,
                "PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; PRAGMA mmap_size = 0;"
                "BEGIN; PRAGMA schema_version"));
    return format_check(version, db, &current_format, error);
}

static gclog_status open_for_reading(gclog_db **out, const char *path, gclog_error *error)
{
    TRY(journal_check_names(path, error));
    TRY(connect(out, path, "", SQLITE_OPEN_READWRITE, error));
    TRY(journal_pin(*out, error));
    enum journal_state state = journal_state_of(*out);
    if (state == JOURNAL_CLOSED_WAL && !journal_may_be_created(*out))
        TRY(copy_closed_wal(out, path, error));
    if (!(*out)->temporary) {
        gclog_db *db = *out;
        int64_t version;
        db->read_only = true;
        TRY(begin_reading(&version, db, error));
        bool at_rest = journal_state_of(db) == JOURNAL_AT_REST;
        /* A writer that ends before its readers leaves it to the last of them to tidy up. */
        db->minds_journal =
            !at_rest && state != JOURNAL_CLOSED_WAL && !sqlite3_db_readonly(db->sqlite, "main");
        if (version == current_format.version)
            return at_rest ? yield_to_writers(db, error) : GCLOG_OK;
        /* Only a writer changes the format of a file. */
        TRY(take_a_copy(out, error));
    }
    TRY(format_upgrade(*out, &current_format, error));
    (*out)->read_only = true;
    return GCLOG_OK;
}

gclog_status db_open_read_only(gclog_db **out, const char *path, gclog_error *error)
{
    *out = NULL;
    return close_on_failure(out, open_for_reading(out, path, error));
}

static gclog_status load_temporary(gclog_db **out, const char *const *inputs, size_t count,
                                   const gclog_ingest_options *options, gclog_error *error)
{
    TRY(connect_to_temporary(out, error));
    TRY(format_upgrade(*out, &current_format, error));
    return count > 0 ? gclog_ingest(*out, inputs, count, options, error) : GCLOG_OK;
}

gclog_status gclog_db_load(gclog_db **out, const char *const *inputs, size_t count,
                           const gclog_ingest_options *options, gclog_error *error)
{
    *out = NULL;
    bool is_database = false;
    if (count == 1)
        TRY(check_for_database(&is_database, inputs[0], error));
    if (is_database)
        return db_open_read_only(out, inputs[0], error);
    return close_on_failure(out, load_temporary(out, inputs, count, options, error));
}

gclog_status db_spare_memory(gclog_db *db, gclog_error *error)
{
    return db->temporary ? db_exec(db, error, "PRAGMA cache_size = -%d", LEAN_CACHE_KIB) : GCLOG_OK;
}

void db_forget(gclog_db *db)
{
    run_list_free(db->run_list);
    db->run_list = NULL;
    replay_cache_free(db->replay_cache);
    db->replay_cache = NULL;
}

void gclog_db_close(gclog_db *db)
{
    if (!db)
        return;
    db_forget(db);
    if (db->minds_journal)
        journal_close(db);
    else
        sqlite3_close_v2(db->sqlite);
    free(db->name);
    free(db);
}

struct sqlite3 *gclog_db_sqlite(gclog_db *db)
{
    return db->sqlite;
}
