/*
 * Records that wait their turn, in memory that does not grow with their number. They are kept in
 * chunks, and those past a budget go to a temporary file, which several spools may share.
 */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include <gclog/base.h>

/* Starts zeroed. */
struct spool_store {
    size_t budget_bytes; /* Of memory. 0 for the usual. */
    bool has_file;
    int fd;
    int64_t file_bytes;
    size_t memory_bytes; /* Of the full chunks that are not in the file. */
    char *loaded;        /* The chunk that was last read from it. */
    size_t loaded_capacity;
};

struct spool_chunk {
    char *bytes; /* NULL if they are in the file. */
    size_t length;
    int64_t offset;
    int64_t key; /* That of its first record. */
};

/* Starts zeroed, but for `store`. */
struct spool {
    struct spool_store *store;
    struct spool_chunk *chunks;
    size_t count, capacity;
    size_t last_capacity; /* Of the last chunk's bytes. It is the one that grows. */
    int64_t bytes;
};

/* The room that a record of that size takes. Records are aligned for 64-bit numbers. */
static inline size_t spooled_size(size_t size)
{
    return (size + sizeof(int64_t) - 1) & ~(sizeof(int64_t) - 1);
}

/* Room for the caller to fill at once. A record with an unknown key stays in the last's chunk. */
gclog_status spool_append(void **record, struct spool *spool, size_t size, int64_t key,
                          gclog_error *error);
/* A chunk's records, which last until a spool of the same store is next used. */
gclog_status spool_load(char **records, struct spool *spool, size_t index, gclog_error *error);
/* Drops the first `count` chunks. */
void spool_drop(struct spool *spool, size_t count);
/* Leaves it empty, and fit for use. */
void spool_clear(struct spool *spool);

/* After its spools have been cleared. Leaves it zeroed, but for its budget. */
void spool_store_close(struct spool_store *store);

#endif
