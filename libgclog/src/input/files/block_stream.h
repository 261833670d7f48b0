/* A stream of blocks. Streams are stacked: a file, the archive in it, the UTF-16 in that. */
#ifndef INPUT_FILES_BLOCK_STREAM_H
#define INPUT_FILES_BLOCK_STREAM_H

#include "input/files/source.h"

/* Large enough to make system calls rare, small enough to stay in the processor's cache. */
#define BLOCK_BYTES ((size_t)128 * 1024)
/* As much as it takes to tell any format: a tar header. */
#define HEAD_BYTES 512

struct source_stream {
    /* As source_read(). */
    gclog_status (*produce)(struct source_stream *stream, const char **bytes, size_t *length,
                            gclog_error *error);
    /* Moves as lseek() does. NULL unless the stream is a regular file. */
    int64_t (*move)(struct source_stream *stream, int64_t offset, int whence);

    char head[HEAD_BYTES];
    size_t head_length;
    /* What stream_peek() took: its last block, and so much of `head` from earlier ones. */
    size_t earlier_length;
    const char *last;
    size_t last_length;
    bool ended;
};

/* Before the first read: fills `head`, or stops at a line end, so that a pipe is not held up. */
gclog_status stream_peek(struct source_stream *stream, gclog_error *error);
gclog_status stream_read(struct source_stream *stream, const char **bytes, size_t *length,
                         gclog_error *error);
/* Where `move` is not NULL. SEEK_CUR counts from the end of the last block read. */
int64_t stream_seek(struct source_stream *stream, int64_t offset, int whence);
/* Reads to the end, where a compressed stream has its checksum. */
gclog_status stream_drain(struct source_stream *stream, gclog_error *error);

#endif
