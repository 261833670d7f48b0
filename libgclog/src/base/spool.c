#include "base/spool.h"

#include "base/common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHUNK_BYTES ((size_t)32 * 1024)
#define MEMORY_BUDGET_BYTES (256 * CHUNK_BYTES)
#define FILE_NAME "a temporary file (see TMPDIR)"

static gclog_status open_file(struct spool_store *store, gclog_error *error)
{
    const char *folder = secure_getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/gclog-XXXXXX", folder && *folder ? folder : P_tmpdir);
    if ((store->fd = mkostemp(path, O_CLOEXEC)) < 0)
        return file_error(error, FILE_NAME);
    unlink(path);
    store->has_file = true;
    return GCLOG_OK;
}

static gclog_status write_chunk(struct spool_store *store, struct spool_chunk *chunk,
                                gclog_error *error)
{
    if (!store->has_file)
        TRY(open_file(store, error));
    chunk->offset = store->file_bytes;
    for (size_t done = 0; done < chunk->length;) {
        ssize_t wrote = pwrite(store->fd, chunk->bytes + done, chunk->length - done,
                               chunk->offset + (int64_t)done);
        if (wrote < 0)
            return file_error(error, FILE_NAME);
        done += (size_t)wrote;
    }
    store->file_bytes += (int64_t)chunk->length;
    return GCLOG_OK;
}

static gclog_status start_chunk(struct spool *spool, int64_t key, gclog_error *error)
{
    if (!RESERVE(spool->chunks, spool->capacity, spool->count + 1))
        return FAIL_NO_MEMORY(error);
    struct spool_chunk fresh = {.key = key};
    if (spool->count > 0) {
        struct spool_chunk *full = &spool->chunks[spool->count - 1];
        size_t budget = spool->store->budget_bytes;
        if (spool->store->memory_bytes + full->length <= (budget ? budget : MEMORY_BUDGET_BYTES)) {
            spool->store->memory_bytes += full->length;
        } else {
            TRY(write_chunk(spool->store, full, error));
            fresh.bytes = full->bytes;
            full->bytes = NULL;
        }
    }
    if (!fresh.bytes)
        spool->last_capacity = 0;
    spool->chunks[spool->count++] = fresh;
    return GCLOG_OK;
}

gclog_status spool_append(void **record, struct spool *spool, size_t size, int64_t key,
                          gclog_error *error)
{
    size = spooled_size(size);
    if (spool->count == 0 ||
        (gclog_known(key) && spool->chunks[spool->count - 1].length + size > CHUNK_BYTES))
        TRY(start_chunk(spool, key, error));
    struct spool_chunk *last = &spool->chunks[spool->count - 1];
    size_t needed = last->length + size;
    /* Most spools stay small; one that has filled a chunk is likely to fill the next. */
    if ((!last->bytes || needed > spool->last_capacity) &&
        !RESERVE(last->bytes, spool->last_capacity,
                 spool->count > 1 && needed < CHUNK_BYTES ? CHUNK_BYTES : needed))
        return FAIL_NO_MEMORY(error);
    *record = last->bytes + last->length;
    /* The padding goes to the file too. */
    memset(last->bytes + needed - sizeof(int64_t), 0, sizeof(int64_t));
    last->length = needed;
    spool->bytes += (int64_t)size;
    return GCLOG_OK;
}

gclog_status spool_load(char **records, struct spool *spool, size_t index, gclog_error *error)
{
    const struct spool_chunk *chunk = &spool->chunks[index];
    struct spool_store *store = spool->store;
    if ((*records = chunk->bytes) || chunk->length == 0)
        return GCLOG_OK;
    if (!RESERVE(store->loaded, store->loaded_capacity, chunk->length))
        return FAIL_NO_MEMORY(error);
    errno = EIO;
    if (pread(store->fd, store->loaded, chunk->length, chunk->offset) != (ssize_t)chunk->length)
        return file_error(error, FILE_NAME);
    *records = store->loaded;
    return GCLOG_OK;
}

void spool_drop(struct spool *spool, size_t count)
{
    if (count == 0)
        return;
    struct spool_store *store = spool->store;
    for (size_t i = 0; i < count; i++) {
        const struct spool_chunk *chunk = &spool->chunks[i];
        /* A pipe may be followed for months. */
        if (!chunk->bytes && store->has_file)
            fallocate(store->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, chunk->offset,
                      (int64_t)chunk->length);
        if (chunk->bytes && i + 1 < spool->count)
            store->memory_bytes -= chunk->length;
        spool->bytes -= (int64_t)chunk->length;
        free(chunk->bytes);
    }
    spool->count -= count;
    memmove(spool->chunks, spool->chunks + count, spool->count * sizeof *spool->chunks);
}

void spool_clear(struct spool *spool)
{
    for (size_t i = 0; i < spool->count; i++) {
        if (spool->chunks[i].bytes && i + 1 < spool->count)
            spool->store->memory_bytes -= spool->chunks[i].length;
        free(spool->chunks[i].bytes);
    }
    free(spool->chunks);
    *spool = (struct spool){.store = spool->store};
}

void spool_store_close(struct spool_store *store)
{
    if (store->has_file)
        close(store->fd);
    free(store->loaded);
    *store = (struct spool_store){store->budget_bytes};
}
