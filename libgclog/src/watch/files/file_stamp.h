/* Which file a name leads to, and whether that has changed. */
#ifndef WATCH_FILES_FILE_STAMP_H
#define WATCH_FILES_FILE_STAMP_H

#include "base/common.h"

#include <sys/stat.h>

/* All zeros for no file. */
struct file_stamp {
    dev_t device;
    ino_t inode;
    int64_t bytes;
    int64_t modified_ns;
};

static inline struct file_stamp stamp_of(const struct stat *status)
{
    return (struct file_stamp){status->st_dev, status->st_ino, status->st_size,
                               status->st_mtim.tv_sec * NS_PER_S + status->st_mtim.tv_nsec};
}

static inline struct file_stamp stamp_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : (struct file_stamp){0};
}

static inline bool same_file(struct file_stamp a, struct file_stamp b)
{
    return a.device == b.device && a.inode == b.inode;
}

static inline bool same_stamp(struct file_stamp a, struct file_stamp b)
{
    return same_file(a, b) && a.bytes == b.bytes && a.modified_ns == b.modified_ns;
}

#endif
