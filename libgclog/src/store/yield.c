#include "store/yield.h"

#include "input/files/sqlite_files.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum {
    LOOK_EVERY_MS = 50,
    CHUNK_BYTES = 65536 /* The most that a VFS is ever asked for. */
};

struct lookout {
    /* The file's own, but for four. It comes first, so that the file leads here. */
    sqlite3_io_methods methods;
    const sqlite3_io_methods *original;
    sqlite3_file *file;
    sqlite3_vfs *vfs;
    pthread_t thread;
    pthread_cond_t told_to_end;

    pthread_mutex_t lock; /* Of what follows, and of calls on the file. */
    bool ended;
    bool moved;
    sqlite3_file *copy;
};

static struct lookout *lookout_of(const sqlite3_file *file)
{
    union {
        const sqlite3_io_methods *methods;
        struct lookout *lookout;
    } first_member = {file->pMethods};
    return first_member.lookout;
}

static void close_copy(struct lookout *lookout)
{
    if (lookout->copy && lookout->copy->pMethods)
        lookout->copy->pMethods->xClose(lookout->copy);
    free(lookout->copy);
    lookout->copy = NULL;
}

/* Called with the lock, which it lets go of while it writes. */
static bool copy_file(struct lookout *lookout)
{
    const int flags = SQLITE_OPEN_TEMP_DB | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                      SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE;
    sqlite3_file *copy = lookout->copy = calloc(1, (size_t)lookout->vfs->szOsFile);
    sqlite3_int64 bytes;
    if (!copy || lookout->vfs->xOpen(lookout->vfs, NULL, copy, flags, NULL) != SQLITE_OK ||
        lookout->original->xFileSize(lookout->file, &bytes) != SQLITE_OK)
        return false;
    char chunk[CHUNK_BYTES];
    for (int64_t offset = 0; offset < bytes; offset += CHUNK_BYTES) {
        int length = (int)min_i64(bytes - offset, CHUNK_BYTES);
        if (lookout->original->xRead(lookout->file, chunk, length, offset) != SQLITE_OK)
            return false;
        pthread_mutex_unlock(&lookout->lock);
        int code = copy->pMethods->xWrite(copy, chunk, length, offset);
        pthread_mutex_lock(&lookout->lock);
        if (code != SQLITE_OK || lookout->ended)
            return false;
    }
    return true;
}

/* Called with the lock. False if the transaction ends first. */
static bool await_writer(struct lookout *lookout)
{
    int reserved = false;
    while (!lookout->ended && !reserved) {
        int64_t next_ms = monotonic_ms() + LOOK_EVERY_MS;
        struct timespec next = {next_ms / 1000, next_ms % 1000 * NS_PER_MS};
        pthread_cond_timedwait(&lookout->told_to_end, &lookout->lock, &next);
        lookout->original->xCheckReservedLock(lookout->file, &reserved);
    }
    return !lookout->ended;
}

/* If there is no room for the copy, the reader keeps its lock and the writer waits. */
static void *look_out(void *context)
{
    struct lookout *lookout = context;
    pthread_mutex_lock(&lookout->lock);
    lookout->moved = await_writer(lookout) && copy_file(lookout);
    if (lookout->moved)
        lookout->original->xUnlock(lookout->file, SQLITE_LOCK_NONE);
    else
        close_copy(lookout);
    pthread_mutex_unlock(&lookout->lock);
    return NULL;
}

static void lookout_free(struct lookout *lookout)
{
    close_copy(lookout);
    pthread_cond_destroy(&lookout->told_to_end);
    pthread_mutex_destroy(&lookout->lock);
    free(lookout);
}

/* Gives the file its own methods back. */
static void end_lookout(sqlite3_file *file)
{
    struct lookout *lookout = lookout_of(file);
    pthread_mutex_lock(&lookout->lock);
    lookout->ended = true;
    pthread_cond_signal(&lookout->told_to_end);
    pthread_mutex_unlock(&lookout->lock);
    pthread_join(lookout->thread, NULL);
    file->pMethods = lookout->original;
    lookout_free(lookout);
}

static int read_file_or_copy(sqlite3_file *file, void *buffer, int length, sqlite3_int64 offset)
{
    struct lookout *lookout = lookout_of(file);
    pthread_mutex_lock(&lookout->lock);
    int code = lookout->moved
                   ? lookout->copy->pMethods->xRead(lookout->copy, buffer, length, offset)
                   : lookout->original->xRead(file, buffer, length, offset);
    pthread_mutex_unlock(&lookout->lock);
    return code;
}

/* What has been read may be out of date, so nothing may be written on the strength of it. */
static int refuse_to_write(sqlite3_file *file, int level)
{
    (void)file;
    return level > SQLITE_LOCK_SHARED ? SQLITE_READONLY : SQLITE_OK;
}

static int unlock_file(sqlite3_file *file, int level)
{
    if (level != SQLITE_LOCK_NONE)
        return SQLITE_OK;
    end_lookout(file);
    return file->pMethods->xUnlock(file, level);
}

static int close_file(sqlite3_file *file)
{
    end_lookout(file);
    return file->pMethods->xClose(file);
}

/* The program's signals are for its own threads. */
static bool start_thread(struct lookout *lookout)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = pthread_create(&lookout->thread, NULL, look_out, lookout) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

gclog_status yield_to_writers(gclog_db *db, gclog_error *error)
{
    struct lookout *lookout = calloc(1, sizeof *lookout);
    if (!lookout)
        return FAIL_NO_MEMORY(error);
    sqlite3_file *file = lookout->file = sqlite_file_of(db->sqlite);
    sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_VFS_POINTER, &lookout->vfs);
    lookout->original = file->pMethods;
    lookout->methods = *file->pMethods;
    lookout->methods.xRead = read_file_or_copy;
    lookout->methods.xLock = refuse_to_write;
    lookout->methods.xUnlock = unlock_file;
    lookout->methods.xClose = close_file;

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&lookout->told_to_end, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&lookout->lock, NULL);
    if (!start_thread(lookout)) {
        lookout_free(lookout);
        return FAIL(error, GCLOG_ENOMEM, "a thread could not be started");
    }
    file->pMethods = &lookout->methods;
    return GCLOG_OK;
}
