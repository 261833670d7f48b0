#include "input/files/sqlite_files.h"

#include "base/common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE_BYTES = 512
};

int sqlite_open_path(sqlite3 **out, const char *path, const char *query, int flags)
{
    /* SQLite gives a meaning of its own to "" and ":memory:", but not after "./". */
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, path[0] == '/' ? "file:" : "file:./");
    for (const char *at = path; *at; at++)
        sqlite3_str_appendf(text, "%%%02x", (unsigned char)*at);
    sqlite3_str_appendf(text, "?%s", query);
    char *uri = sqlite3_str_finish(text);
    const char *vfs = sqlite3_vfs_find(HOST_VFS_NAME) ? HOST_VFS_NAME : NULL;
    *out = NULL;
    int code = uri ? sqlite3_open_v2(uri, out, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, vfs)
                   : SQLITE_NOMEM;
    sqlite3_free(uri);
    return code;
}

sqlite3_file *sqlite_file_of(sqlite3 *sqlite)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(sqlite, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

struct companion_path companion_path(const char *database, const char *suffix)
{
    struct companion_path path;
    snprintf(path.text, sizeof path.text, "%.4095s%s", database, suffix);
    return path;
}

int64_t companion_bytes(const char *database, const char *suffix)
{
    struct stat status;
    return stat(companion_path(database, suffix).text, &status) == 0 ? status.st_size
                                                                     : GCLOG_UNKNOWN;
}

enum file_start starts_as(const char *path)
{
    /* A journal starts with zeros until it has been synced. */
    static const unsigned char magics[][3] = {{0x37, 0x7f, 0x06}, {0xd9, 0xd5, 0x05}, {0}};
    char start[sizeof magics[0]] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return STARTS_UNSEEN;
    ssize_t length = read(fd, start, sizeof start);
    close(fd);
    if (length <= 0)
        return STARTS_UNSEEN;
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (memcmp(start, magics[i], sizeof start) == 0)
            return STARTS_AS_JOURNAL;
    return STARTS_OTHERWISE;
}

static bool is_shared_memory(const char *path)
{
    size_t length = strlen(path), suffix_length = strlen(SHM_SUFFIX);
    if (length <= suffix_length || strcmp(path + length - suffix_length, SHM_SUFFIX) != 0)
        return false;
    char database[PATH_MAX];
    snprintf(database, sizeof database, "%.*s", (int)(length - suffix_length), path);
    return gclog_known(companion_bytes(database, WAL_SUFFIX));
}

gclog_status check_for_database(bool *is_database, const char *path, gclog_error *error)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    *is_database = false;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return GCLOG_OK;
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return errno == ENOMEM ? FAIL_NO_MEMORY(error) : GCLOG_OK;
    /* SQLite counts the locks on that one with its database, and would close it. */
    if (is_shared_memory(resolved))
        return GCLOG_OK;
    sqlite3 *sqlite;
    int code = sqlite_open_path(&sqlite, resolved, "", SQLITE_OPEN_READONLY);
    if (code == SQLITE_OK) {
        sqlite3_file *file = sqlite_file_of(sqlite);
        *is_database = file->pMethods->xRead(file, start, sizeof start, 0) == SQLITE_OK &&
                       memcmp(start, magic, sizeof magic) == 0;
    }
    sqlite3_close(sqlite);
    return code == SQLITE_NOMEM ? FAIL_NO_MEMORY(error) : GCLOG_OK;
}

/* This also tells a database that is encrypted, or whose first page has yet to be written. */
static bool has_companions(const char *path)
{
    return (gclog_known(companion_bytes(path, SHM_SUFFIX)) &&
            gclog_known(companion_bytes(path, WAL_SUFFIX))) ||
           starts_as(companion_path(path, JOURNAL_SUFFIX).text) == STARTS_AS_JOURNAL;
}

gclog_status check_for_sqlite_locks(bool *may_be_locked, const char *path, int64_t bytes,
                                    gclog_error *error)
{
    enum {
        NEW_SHM_BYTES = 3
    };
    char resolved[PATH_MAX];
    *may_be_locked = false;
    /* SQLite's files grow by whole pages, which spares nearly every log the look. */
    if (bytes % SMALLEST_PAGE_BYTES != 0 && bytes != NEW_SHM_BYTES)
        return GCLOG_OK;
    if (!realpath(path, resolved))
        return errno == ENOMEM ? FAIL_NO_MEMORY(error) : GCLOG_OK;
    *may_be_locked = is_shared_memory(resolved) || has_companions(resolved);
    return *may_be_locked ? GCLOG_OK : check_for_database(may_be_locked, resolved, error);
}
