/*
 * Looking at files that may be SQLite's. A POSIX lock belongs to a process and an inode, so closing
 * any descriptor of a file drops every lock that the program holds on it, after which other
 * processes corrupt the database. SQLite puts off such a close. So only SQLite opens its files.
 */
#ifndef INPUT_SQLITE_FILES_H
#define INPUT_SQLITE_FILES_H

#include <gclog/base.h>

#include <sqlite3.h>

/*
 * A program that carries an SQLite of its own registers that one's VFS with ours under this name.
 * Two copies of SQLite would not know of each other's locks.
 */
#define HOST_VFS_NAME "gclog-host"

/* As sqlite3_open_v2(), but `path` is only ever a path. `query` has URI parameters, or is "". */
int sqlite_open_path(sqlite3 **out, const char *path, const char *query, int flags);
/* The file under a connection that sqlite_open_path() has opened. */
sqlite3_file *sqlite_file_of(sqlite3 *sqlite);

/* Whether `path` is a regular file that starts as a database does. */
gclog_status check_for_database(bool *is_database, const char *path, gclog_error *error);
/* Whether SQLite may hold a lock on the regular file `path`, which is `bytes` long. */
gclog_status check_for_sqlite_locks(bool *may_be_locked, const char *path, int64_t bytes,
                                    gclog_error *error);

/* SQLite keeps files beside a database, under its real path and one of these. */
#define WAL_SUFFIX "-wal"
#define SHM_SUFFIX "-shm"
#define JOURNAL_SUFFIX "-journal"

struct companion_path {
    char text[4096 + sizeof JOURNAL_SUFFIX];
};

struct companion_path companion_path(const char *database, const char *suffix);
/* Unknown if there is no such file. */
int64_t companion_bytes(const char *database, const char *suffix);

enum file_start {
    STARTS_UNSEEN, /* It is missing, empty or unreadable. */
    STARTS_AS_JOURNAL,
    STARTS_OTHERWISE
};

/* For the path of a rollback journal or write-ahead log. Nobody locks those. */
enum file_start starts_as(const char *path);

#endif
