/* Paths to streams of UTF-8: folders are walked, archives opened and UTF-16 converted. */
#ifndef INPUT_FILES_SOURCE_H
#define INPUT_FILES_SOURCE_H

#include <gclog/base.h>

/* One file, or one member of an archive. */
struct source {
    const char *name; /* "logs/gc.log.1", "logs.zip/app/gc.log", "(standard input)". */
    bool named;       /* The user asked for this very file, so it is no stray. */
    int fd;           /* For pread() where the stream is the file's own bytes; otherwise -1. */
    /* Of the regular file on disk, or of the archive around it; otherwise GCLOG_UNKNOWN. */
    int64_t disk_bytes;
    int64_t modified_ns; /* A member of a tar file on disk has its own. */
    struct source_stream *stream;
};

/*
 * The next block, which lasts until the next call; *length is 0 at the end. A damaged or cut
 * archive is an error.
 */
gclog_status source_read(struct source *source, const char **bytes, size_t *length,
                         gclog_error *error);
/* Where `fd` is not -1: goes on at that offset. */
void source_seek(struct source *source, int64_t offset);
/* For one who reads `fd` itself: tells the visitor that it has come that far. */
gclog_status source_tell_progress(struct source *source, int64_t offset, gclog_error *error);

struct listing;

struct source_visitor {
    void *context;
    /* Need not read the source to its end. A failure ends the walk. */
    gclog_status (*visit)(void *context, struct source *source, gclog_error *error);
    /* Optional. True passes over a regular file, with all its members, without opening it. */
    bool (*unchanged)(void *context, const char *path, int64_t disk_bytes, int64_t modified_ns);
    /* Optional. Something in a folder or archive that cannot be read as a file. */
    void (*skipped)(void *context, const char *name, const char *reason);
    /* Optional. Counts bytes on disk; `total` is 0 if unknown. False gives GCLOG_STOPPED. */
    bool (*progress)(void *context, int64_t done, int64_t total);
    /* Optional. Before a file is opened. It sets *is_read if it has had the file by other means. */
    gclog_status (*take_read)(bool *is_read, void *context, const struct listing *listing,
                              size_t index, gclog_error *error);
    /* Optional. The listing is about to end. */
    void (*listing_ends)(void *context);
};

/* Visits every source under `paths` once: folders in name order, archives in their own. */
gclog_status source_walk(const char *const *paths, size_t count,
                         const struct source_visitor *visitor, gclog_error *error);

#endif
