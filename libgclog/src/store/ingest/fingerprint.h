/* Knows content again, under any name and in any wrapping, by its size and its two ends. */
#ifndef STORE_INGEST_FINGERPRINT_H
#define STORE_INGEST_FINGERPRINT_H

#include "store/runs/catalog.h"

enum {
    TAIL_WINDOW = 1024,
    MAX_PREFIXES = 16
};

static inline bool same_content(const struct stored_file *a, const struct stored_file *b)
{
    return a->bytes == b->bytes && a->head_hash == b->head_hash && a->tail_hash == b->tail_hash;
}

/* Watches a stream go by, and finds the stored files that it begins with. */
struct fingerprint {
    const struct catalog *catalog;
    int64_t bytes;
    int64_t head_hash;
    char head[HEAD_WINDOW];
    char tail[TAIL_WINDOW]; /* The latest bytes, at its end. */
    struct file_prefix {
        int64_t file_id;
        bool confirmed;
    } prefixes[MAX_PREFIXES];
    size_t prefix_count;
};

/* A NULL catalog holds no file. */
void fingerprint_start(struct fingerprint *fingerprint, const struct catalog *catalog);
void fingerprint_add(struct fingerprint *fingerprint, const char *bytes, size_t length);
/* Fills in the file's size and hashes. */
void fingerprint_finish(struct fingerprint *fingerprint, struct stored_file *file);

/* Of a finished one that had no catalog: whether it starts as a file in this one does. */
bool fingerprint_may_repeat(struct fingerprint *fingerprint, const struct catalog *catalog);

/*
 * The longest stored file that the open file begins with, found without reading it through, or
 * NULL. If there is one, the fingerprint continues from its end.
 */
const struct stored_file *fingerprint_seek(struct fingerprint *fingerprint, int fd);

#endif
