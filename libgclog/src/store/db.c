/* Opening and closing. */
#include "store/db.h"

#include "store/format.h"
#include "store/percentile.h"
#include "store/read/event_replay.h"
#include "store/runs/runs.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WAIT_FOR_WRITER_MS = 10 * 60 * 1000,
    RETRY_MS = 10,
    PAGE_BYTES = 16384,
    /* A temporary database stays in its cache until it is this large. */
    TEMPORARY_CACHE_KIB = 48 * 1024
};

bool is_database_file(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool matches =
        read(fd, start, sizeof start) == sizeof start && !memcmp(start, magic, sizeof magic);
    close(fd);
    return matches;
}

static gclog_status connect(gclog_db **out, const char *name, const char *location, int flags,
                            gclog_error *error)
{
    gclog_db *db = *out = calloc(1, sizeof *db);
    if (!db || !(db->name = strdup(name)))
        return FAIL_NO_MEMORY(error);
    if (sqlite3_open_v2(location, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        percentile_register(db->sqlite) != SQLITE_OK)
        return db_failure(db, error);
    sqlite3_busy_timeout(db->sqlite, WAIT_FOR_WRITER_MS);
    return GCLOG_OK;
}

/* SQLite gives a meaning of its own to "", ":memory:" and "file:...", but not after "./". */
static gclog_status connect_to_file(gclog_db **out, const char *path, int flags, gclog_error *error)
{
    char location[PATH_MAX + 2];
    snprintf(location, sizeof location, "%s%s", path[0] == '/' ? "" : "./", path);
    return connect(out, path, location, flags, error);
}

static gclog_status close_on_failure(gclog_db **db, gclog_status status)
{
    if (status != GCLOG_OK) {
        gclog_db_close(*db);
        *db = NULL;
    }
    return status;
}

/* Two writers that both create the database are not made to wait for each other here. */
static gclog_status use_write_ahead_log(gclog_db *db, gclog_error *error)
{
    for (int waited_ms = 0;; waited_ms += sqlite3_sleep(RETRY_MS)) {
        gclog_status status = db_exec(db, error, "PRAGMA journal_mode = WAL");
        if (sqlite3_errcode(db->sqlite) != SQLITE_BUSY || waited_ms > WAIT_FOR_WRITER_MS)
            return status;
    }
}

/* SQLite falls back to reading what it cannot write, and would then give the wrong cause. */
static bool may_write(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(path, W_OK) == 0 || (errno == ENOENT && access(dirname(copy), W_OK) == 0);
}

static gclog_status open_for_writing(gclog_db **out, const char *path, gclog_error *error)
{
    /* SQLite would take a file of one byte for an empty database. */
    struct stat status;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || (status.st_size > 0 && !is_database_file(path))))
        return FAIL(error, GCLOG_EFORMAT, "%s: not a gclog database; it was left as it is", path);
    if (!may_write(path))
        return file_error(error, path);
    TRY(connect_to_file(out, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    gclog_db *db = *out;
    int64_t version;
    TRY(db_exec(db, error, "PRAGMA page_size = %d; PRAGMA synchronous = NORMAL", PAGE_BYTES));
    TRY(format_check(&version, db, &current_format, error));
    TRY(use_write_ahead_log(db, error));
    return version < current_format.version ? format_upgrade(db, &current_format, error) : GCLOG_OK;
}

gclog_status gclog_db_open(gclog_db **out, const char *path, gclog_error *error)
{
    *out = NULL;
    return close_on_failure(out, open_for_writing(out, path, error));
}

static gclog_status connect_to_temporary(gclog_db **out, gclog_error *error)
{
    TRY(connect(out, "the temporary database (see TMPDIR)", "",
                SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    (*out)->temporary = true;
    return db_exec(*out, error,
                   "PRAGMA page_size = %d; PRAGMA cache_size = -%d; PRAGMA journal_mode = MEMORY",
                   PAGE_BYTES, TEMPORARY_CACHE_KIB);
}

/* Reading a database takes a lock file beside it, unless nobody can be writing to it. */
static bool is_frozen(const char *path)
{
    char other[PATH_MAX + 8];
    snprintf(other, sizeof other, "%s-wal", path);
    if (access(other, F_OK) == 0)
        return false;
    return access(dirname(other), W_OK) != 0;
}

static gclog_status connect_to_frozen(gclog_db **out, const char *path, gclog_error *error)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *at = path; *at; at++)
        sqlite3_str_appendf(uri, "%%%02x", (unsigned char)*at);
    sqlite3_str_appendall(uri, "?immutable=1");
    char *location = sqlite3_str_finish(uri);
    gclog_status status =
        location ? connect(out, path, location, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error)
                 : FAIL_NO_MEMORY(error);
    sqlite3_free(location);
    return status;
}

/* Only a writer changes the format of a file; a reader upgrades a copy. */
static gclog_status upgrade_a_copy(gclog_db **db, gclog_error *error)
{
    gclog_db *original = *db;
    gclog_status status = connect_to_temporary(db, error);
    if (status == GCLOG_OK) {
        sqlite3_backup *copy = sqlite3_backup_init((*db)->sqlite, "main", original->sqlite, "main");
        if (copy)
            sqlite3_backup_step(copy, -1);
        status = copy && sqlite3_backup_finish(copy) == SQLITE_OK
                     ? format_upgrade(*db, &current_format, error)
                     : db_failure(*db, error);
    }
    gclog_db_close(original);
    return status;
}

static gclog_status open_for_reading(gclog_db **out, const char *path, gclog_error *error)
{
    /* A connection that may write removes the lock files when it closes. */
    TRY(is_frozen(path) ? connect_to_frozen(out, path, error)
                        : connect_to_file(out, path, SQLITE_OPEN_READWRITE, error));
    int64_t version;
    TRY(format_check(&version, *out, &current_format, error));
    if (version < current_format.version)
        TRY(upgrade_a_copy(out, error));
    (*out)->read_only = true;
    /* The transaction keeps one picture of the database while a writer goes on. */
    return db_exec(*out, error, "PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; BEGIN");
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
    if (count == 1 && is_database_file(inputs[0]))
        return db_open_read_only(out, inputs[0], error);
    return close_on_failure(out, load_temporary(out, inputs, count, options, error));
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
    sqlite3_close_v2(db->sqlite);
    free(db->name);
    free(db);
}

struct sqlite3 *gclog_db_sqlite(gclog_db *db)
{
    return db->sqlite;
}
