#include "watch/files/file_cursor.h"

#include "base/common.h"
#include "input/files/source.h"
#include "watch/files/file_stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Unpacking cannot stop halfway and go on later, so a thread does it, into a socket. */
struct unpacker {
    pthread_t thread;
    int fd;
    int64_t skipped_bytes;
    gclog_status status;
    gclog_error error;
    char path[];
};

static gclog_status send_source(void *context, struct source *source, gclog_error *error)
{
    struct unpacker *unpacker = context;
    for (size_t length = 1; length > 0;) {
        const char *bytes;
        TRY(source_read(source, &bytes, &length, error));
        size_t done = (size_t)min_i64(unpacker->skipped_bytes, (int64_t)length);
        unpacker->skipped_bytes -= (int64_t)done;
        while (done < length) {
            ssize_t sent = send(unpacker->fd, bytes + done, length - done, MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR)
                return FAIL(error, GCLOG_STOPPED, "stopped");
            done += sent > 0 ? (size_t)sent : 0;
        }
    }
    return GCLOG_OK;
}

static void *run_unpacker(void *context)
{
    struct unpacker *unpacker = context;
    const char *path = unpacker->path;
    unpacker->status =
        source_walk(&path, 1, &(struct source_visitor){unpacker, send_source}, &unpacker->error);
    close(unpacker->fd);
    return NULL;
}

static gclog_status start_unpacker(struct file_cursor *cursor, const char *path, gclog_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return file_error(error, path);
    struct unpacker *unpacker = malloc(sizeof *unpacker + strlen(path) + 1);
    if (unpacker) {
        unpacker->fd = ends[1];
        unpacker->skipped_bytes = cursor->offset;
        stpcpy(unpacker->path, path);
    }
    if (!unpacker || pthread_create(&unpacker->thread, NULL, run_unpacker, unpacker) != 0) {
        free(unpacker);
        close(ends[0]);
        close(ends[1]);
        return FAIL_NO_MEMORY(error);
    }
    cursor->unpacker = unpacker;
    cursor->fd = ends[0];
    return GCLOG_OK;
}

gclog_status file_cursor_open(struct file_cursor *cursor, const char *path, bool is_packed,
                              int64_t offset, gclog_error *error)
{
    *cursor = (struct file_cursor){.offset = offset};
    if (is_packed)
        TRY(start_unpacker(cursor, path, error));
    else if ((cursor->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)) < 0)
        return file_error(error, path);
    cursor->is_open = true;
    return GCLOG_OK;
}

static gclog_status close_and_tell(struct file_cursor *cursor, gclog_error *error)
{
    struct unpacker *unpacker = cursor->unpacker;
    if (cursor->is_open)
        close(cursor->fd);
    cursor->is_open = false;
    cursor->unpacker = NULL;
    if (!unpacker)
        return GCLOG_OK;
    pthread_join(unpacker->thread, NULL);
    gclog_status status = unpacker->status;
    if (status != GCLOG_OK)
        set_error(error, "%s", unpacker->error.message);
    free(unpacker);
    return status;
}

void file_cursor_close(struct file_cursor *cursor)
{
    close_and_tell(cursor, NULL);
}

static gclog_status read_unpacked(struct cursor_bytes *got, struct file_cursor *cursor,
                                  char *buffer, size_t size, gclog_error *error)
{
    ssize_t length;
    do
        length = recv(cursor->fd, buffer, size, MSG_WAITALL);
    while (length < 0 && errno == EINTR);
    if (length <= 0)
        return close_and_tell(cursor, error);
    got->length = (size_t)length;
    cursor->offset += length;
    return GCLOG_OK;
}

gclog_status file_cursor_read(struct cursor_bytes *got, struct file_cursor *cursor, char *buffer,
                              size_t size, gclog_error *error)
{
    *got = (struct cursor_bytes){buffer, .modified_ns = GCLOG_UNKNOWN};
    if (!cursor->is_open)
        return GCLOG_OK;
    if (cursor->unpacker)
        return read_unpacked(got, cursor, buffer, size, error);
    /* The time is taken first, so that it is not that of a truncation after the read. */
    struct stat status;
    size_t old = cursor->last_length;
    ssize_t length = fstat(cursor->fd, &status) == 0
                         ? pread(cursor->fd, buffer, size, cursor->offset - (int64_t)old)
                         : -1;
    if (length < 0)
        return file_error(error, "reading it");
    got->was_truncated = (size_t)length < old || memcmp(buffer, cursor->last, old) != 0;
    if (got->was_truncated)
        return GCLOG_OK;
    *got = (struct cursor_bytes){buffer + old, (size_t)length - old,
                                 .modified_ns = stamp_of(&status).modified_ns};
    cursor->offset += (int64_t)got->length;
    cursor->last_length = (size_t)min_i64(length, CURSOR_OVERLAP);
    memcpy(cursor->last, buffer + length - cursor->last_length, cursor->last_length);
    return GCLOG_OK;
}
