/* Opens each listed file, and hands it on to be unpacked and visited. */
#include "input/files/source.h"

#include "base/common.h"
#include "input/files/block_stream.h"
#include "input/files/listing.h"
#include "input/files/sqlite_files.h"
#include "input/unpack/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct file_walk {
    const struct source_visitor *visitor;
    const struct listing *listing;
    char *block;
    int64_t done; /* The bytes of the files before this one. */
    int64_t total;
};

struct file_stream {
    struct source_stream stream;
    const struct file_walk *walk;
    const char *name;
    int fd;
    int64_t position;
};

static gclog_status tell_progress(const struct file_walk *walk, int64_t position,
                                  gclog_error *error)
{
    const struct source_visitor *visitor = walk->visitor;
    int64_t done = walk->done + position;
    if (walk->total > 0)
        done = min_i64(done, walk->total); /* The file may have grown. */
    if (visitor->progress && !visitor->progress(visitor->context, done, walk->total))
        return FAIL(error, GCLOG_STOPPED, "stopped");
    return GCLOG_OK;
}

gclog_status source_tell_progress(struct source *source, int64_t offset, gclog_error *error)
{
    return tell_progress(((struct file_stream *)source->stream)->walk, offset, error);
}

static gclog_status produce_from_file(struct source_stream *stream, const char **bytes,
                                      size_t *length, gclog_error *error)
{
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t got;
    do {
        /* Also after a signal, so that Ctrl-C can end the wait on a quiet pipe. */
        TRY(tell_progress(file->walk, file->position, error));
        got = read(file->fd, file->walk->block, BLOCK_BYTES);
    } while (got < 0 && errno == EINTR);
    if (got < 0)
        return file_error(error, file->name);
    file->position += got;
    *bytes = file->walk->block;
    *length = (size_t)got;
    return GCLOG_OK;
}

static int64_t move_in_file(struct source_stream *stream, int64_t offset, int whence)
{
    struct file_stream *file = (struct file_stream *)stream;
    int64_t position = lseek(file->fd, offset, whence);
    if (position >= 0)
        file->position = position;
    return position;
}

static gclog_status visit_open_file(struct file_walk *walk, const struct listed_file *listed,
                                    const char *name, int fd, gclog_error *error)
{
    bool regular = gclog_known(listed->bytes);
    struct file_stream file = {
        .stream = {.produce = produce_from_file, .move = regular ? move_in_file : NULL},
        .walk = walk,
        .name = name,
        .fd = fd,
    };
    struct source source = {
        .name = name,
        .named = listed->named,
        .fd = regular ? fd : -1,
        .disk_bytes = listed->bytes,
        .modified_ns = listed->modified_ns,
        .stream = &file.stream,
    };
    gclog_status status = unpack_and_visit(&source, walk->visitor, error);
    if (!regular)
        walk->done += file.position;
    return status;
}

static gclog_status visit_file(struct file_walk *walk, const struct listed_file *listed,
                               gclog_error *error)
{
    const struct source_visitor *visitor = walk->visitor;
    if (strcmp(listed->path, STANDARD_INPUT_PATH) == 0)
        return visit_open_file(walk, listed, "(standard input)", STDIN_FILENO, error);
    if (gclog_known(listed->bytes) && visitor->unchanged &&
        visitor->unchanged(visitor->context, listed->path, listed->bytes, listed->modified_ns))
        return GCLOG_OK;
    bool is_read = false;
    if (visitor->take_read)
        TRY(visitor->take_read(&is_read, visitor->context, walk->listing,
                               (size_t)(listed - walk->listing->files), error));
    if (is_read)
        return tell_progress(walk, listed->bytes, error);

    bool may_be_locked = false;
    if (gclog_known(listed->bytes))
        TRY(check_for_sqlite_locks(&may_be_locked, listed->path, listed->bytes, error));
    if (may_be_locked && listed->named && !visitor->skipped)
        return FAIL(error, GCLOG_EFORMAT, "%s: not a GC log: it is a database", listed->path);
    if (may_be_locked) {
        report_skipped(visitor, listed->path,
                       "a database, which is read only if it is named as an input");
        return GCLOG_OK;
    }
    int fd = open(listed->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0 && listed->named)
        return file_error(error, listed->path);
    if (fd < 0) {
        report_skipped(visitor, listed->path, strerror(errno));
        return GCLOG_OK;
    }
    gclog_status status = visit_open_file(walk, listed, listed->path, fd, error);
    close(fd);
    return status;
}

static gclog_status visit_files(const struct listing *listing, const struct source_visitor *visitor,
                                gclog_error *error)
{
    int64_t total = 0;
    for (size_t i = 0; i < listing->count; i++)
        total = known_sum(total, listing->files[i].bytes);
    /* On AMD's Zen, the kernel copies five times as slowly to just past the start of a page. */
    char *block = aligned_alloc((size_t)getpagesize(), BLOCK_BYTES);
    struct file_walk walk = {visitor, listing, block, .total = known_or(total, 0)};
    if (!walk.block)
        return FAIL_NO_MEMORY(error);
    gclog_status status = GCLOG_OK;
    for (size_t i = 0; i < listing->count && status == GCLOG_OK; i++) {
        status = visit_file(&walk, &listing->files[i], error);
        walk.done += known_or(listing->files[i].bytes, 0);
    }
    free(walk.block);
    return status;
}

gclog_status source_walk(const char *const *paths, size_t count,
                         const struct source_visitor *visitor, gclog_error *error)
{
    struct listing listing = {0};
    gclog_status status = listing_make(&listing, paths, count, visitor, error);
    if (status == GCLOG_OK)
        status = visit_files(&listing, visitor, error);
    if (visitor->listing_ends)
        visitor->listing_ends(visitor->context);
    listing_free(&listing);
    return status;
}
