#include "store/ingest/fingerprint.h"

#include "base/hash.h"

#include <string.h>
#include <unistd.h>

void fingerprint_start(struct fingerprint *fingerprint, const struct catalog *catalog)
{
    fingerprint->catalog = catalog;
    fingerprint->bytes = 0;
    fingerprint->head_hash = GCLOG_UNKNOWN;
    fingerprint->prefix_count = 0;
}

/* Goes on from the end of a stored file, whose last bytes stand at the end of `tail`. */
static void fingerprint_continue(struct fingerprint *fingerprint, const struct stored_file *file)
{
    fingerprint->bytes = file->bytes;
    fingerprint->head_hash = file->bytes >= HEAD_WINDOW ? file->head_hash : GCLOG_UNKNOWN;
    fingerprint->prefix_count = 0;
}

static int64_t tail_hash(const struct fingerprint *fingerprint, int64_t bytes)
{
    size_t length = (size_t)min_i64(bytes, TAIL_WINDOW);
    return hash_bytes(EMPTY_HASH, fingerprint->tail + TAIL_WINDOW - length, length);
}

static void find_prefixes(struct fingerprint *fingerprint, int64_t head_bytes)
{
    const struct catalog *catalog = fingerprint->catalog;
    int64_t hashes[HEAD_WINDOW + 1] = {EMPTY_HASH};
    bool has_any = false;
    for (int64_t i = 1; i <= head_bytes; i++) {
        hashes[i] = hash_bytes(hashes[i - 1], &fingerprint->head[i - 1], 1);
        has_any |= catalog && catalog_may_have_head(catalog, i, hashes[i]);
    }
    fingerprint->head_hash = hashes[head_bytes];
    for (size_t i = has_any ? catalog->file_count : 0;
         i-- > 0 && fingerprint->prefix_count < MAX_PREFIXES;) {
        const struct stored_file *file = &catalog->files[i];
        int64_t length = min_i64(file->bytes, HEAD_WINDOW);
        if (length > 0 && length <= head_bytes && hashes[length] == file->head_hash)
            fingerprint->prefixes[fingerprint->prefix_count++] =
                (struct file_prefix){file->id, .confirmed = file->bytes <= HEAD_WINDOW};
    }
}

static int64_t size_of_prefix(const struct fingerprint *fingerprint, size_t i)
{
    return catalog_file(fingerprint->catalog, fingerprint->prefixes[i].file_id)->bytes;
}

/* The next offset at which something is to be compared. */
static int64_t next_stop(const struct fingerprint *fingerprint)
{
    int64_t stop = fingerprint->bytes < HEAD_WINDOW ? HEAD_WINDOW : INT64_MAX;
    for (size_t i = 0; i < fingerprint->prefix_count; i++)
        if (size_of_prefix(fingerprint, i) > fingerprint->bytes)
            stop = min_i64(stop, size_of_prefix(fingerprint, i));
    return stop;
}

static void take_bytes(struct fingerprint *fingerprint, const char *bytes, size_t length)
{
    if (fingerprint->bytes < HEAD_WINDOW)
        memcpy(fingerprint->head + fingerprint->bytes, bytes, length);
    size_t fresh = length < TAIL_WINDOW ? length : TAIL_WINDOW;
    memmove(fingerprint->tail, fingerprint->tail + fresh, TAIL_WINDOW - fresh);
    memcpy(fingerprint->tail + TAIL_WINDOW - fresh, bytes + length - fresh, fresh);
    fingerprint->bytes += (int64_t)length;
}

void fingerprint_add(struct fingerprint *fingerprint, const char *bytes, size_t length)
{
    while (length > 0) {
        size_t step = (size_t)min_i64((int64_t)length, next_stop(fingerprint) - fingerprint->bytes);
        take_bytes(fingerprint, bytes, step);
        bytes += step;
        length -= step;
        if (fingerprint->bytes == HEAD_WINDOW)
            find_prefixes(fingerprint, HEAD_WINDOW);
        for (size_t i = 0; i < fingerprint->prefix_count; i++) {
            const struct stored_file *file =
                catalog_file(fingerprint->catalog, fingerprint->prefixes[i].file_id);
            if (file->bytes == fingerprint->bytes)
                fingerprint->prefixes[i].confirmed =
                    tail_hash(fingerprint, file->bytes) == file->tail_hash;
        }
    }
}

void fingerprint_finish(struct fingerprint *fingerprint, struct stored_file *file)
{
    if (fingerprint->bytes < HEAD_WINDOW)
        find_prefixes(fingerprint, fingerprint->bytes);
    file->bytes = fingerprint->bytes;
    file->head_hash = fingerprint->head_hash;
    file->tail_hash = tail_hash(fingerprint, fingerprint->bytes);
}

bool fingerprint_may_repeat(struct fingerprint *fingerprint, const struct catalog *catalog)
{
    fingerprint->catalog = catalog;
    find_prefixes(fingerprint, min_i64(fingerprint->bytes, HEAD_WINDOW));
    return fingerprint->prefix_count > 0;
}

static bool ends_alike(struct fingerprint *fingerprint, int fd, const struct stored_file *file)
{
    int64_t length = min_i64(file->bytes, TAIL_WINDOW);
    return pread(fd, fingerprint->tail + TAIL_WINDOW - length, (size_t)length,
                 file->bytes - length) == length &&
           tail_hash(fingerprint, file->bytes) == file->tail_hash;
}

const struct stored_file *fingerprint_seek(struct fingerprint *fingerprint, int fd)
{
    const struct stored_file *longest = NULL;
    if (fingerprint->catalog && fingerprint->catalog->file_count > 0)
        find_prefixes(fingerprint, max_i64(pread(fd, fingerprint->head, HEAD_WINDOW, 0), 0));
    for (size_t i = 0; i < fingerprint->prefix_count; i++) {
        const struct stored_file *file =
            catalog_file(fingerprint->catalog, fingerprint->prefixes[i].file_id);
        if ((!longest || file->bytes > longest->bytes) && ends_alike(fingerprint, fd, file))
            longest = file;
    }
    if (longest && ends_alike(fingerprint, fd, longest)) {
        fingerprint_continue(fingerprint, longest);
        return longest;
    }
    fingerprint_start(fingerprint, fingerprint->catalog);
    return NULL;
}
