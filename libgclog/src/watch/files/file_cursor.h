/* A place in an open file, from which to read on as it grows, whatever becomes of its name. */
#ifndef WATCH_FILES_FILE_CURSOR_H
#define WATCH_FILES_FILE_CURSOR_H

#include <gclog/base.h>

enum {
    CURSOR_OVERLAP = 64 /* So much is read again each time, to know that it is still there. */
};

/* Starts zeroed. */
struct file_cursor {
    bool is_open;
    int fd;
    int64_t offset; /* In the unpacked text. */
    size_t last_length;
    char last[CURSOR_OVERLAP];
    struct unpacker *unpacker; /* NULL for a plain file. */
};

gclog_status file_cursor_open(struct file_cursor *cursor, const char *path, bool is_packed,
                              int64_t offset, gclog_error *error);
void file_cursor_close(struct file_cursor *cursor); /* Accepts one that is not open. */

struct cursor_bytes {
    const char *bytes;
    size_t length;       /* 0 at the end. */
    bool was_truncated;  /* What has been read is no longer in the file. */
    int64_t modified_ns; /* Unknown for a packed file. */
};

/* `size` is more than CURSOR_OVERLAP. */
gclog_status file_cursor_read(struct cursor_bytes *got, struct file_cursor *cursor, char *buffer,
                              size_t size, gclog_error *error);

#endif
