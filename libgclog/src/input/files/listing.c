#include "input/files/listing.h"

#include "base/common.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NOT_LISTED SIZE_MAX

struct inode {
    dev_t device;
    ino_t number;
    size_t index; /* In the listing; NOT_LISTED for a folder. */
};

struct lister {
    struct listing *listing;
    const struct source_visitor *visitor;
    void *seen; /* A tsearch() tree of inodes. */
    gclog_error *error;
};

static gclog_status add_path(struct lister *lister, const char *path, bool named);

void report_skipped(const struct source_visitor *visitor, const char *name, const char *reason)
{
    if (visitor->skipped)
        visitor->skipped(visitor->context, name, reason);
}

static gclog_status unreadable(struct lister *lister, const char *path, bool named)
{
    if (named)
        return file_error(lister->error, path);
    report_skipped(lister->visitor, path, strerror(errno));
    return GCLOG_OK;
}

static int compare_inodes(const void *left, const void *right)
{
    const struct inode *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Sets `earlier` if the inode has been met before. */
static gclog_status remember(struct lister *lister, const struct stat *status,
                             const struct inode **earlier)
{
    struct inode *inode = malloc(sizeof *inode);
    if (!inode)
        return FAIL_NO_MEMORY(lister->error);
    *inode = (struct inode){status->st_dev, status->st_ino,
                            S_ISDIR(status->st_mode) ? NOT_LISTED : lister->listing->count};
    struct inode **kept = tsearch(inode, &lister->seen, compare_inodes);
    *earlier = kept && *kept != inode ? *kept : NULL;
    if (!kept || *earlier)
        free(inode);
    return kept ? GCLOG_OK : FAIL_NO_MEMORY(lister->error);
}

static gclog_status add_file(struct lister *lister, const char *path, bool named,
                             const struct stat *regular)
{
    struct listing *listing = lister->listing;
    if (!RESERVE(listing->files, listing->capacity, listing->count + 1))
        return FAIL_NO_MEMORY(lister->error);
    struct listed_file file = {strdup(path), named, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (!file.path)
        return FAIL_NO_MEMORY(lister->error);
    if (regular) {
        file.bytes = regular->st_size;
        file.modified_ns = regular->st_mtim.tv_sec * NS_PER_S + regular->st_mtim.tv_nsec;
    }
    listing->files[listing->count++] = file;
    return GCLOG_OK;
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static gclog_status add_child(struct lister *lister, const char *folder, const char *name)
{
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path;
    if (asprintf(&path, "%s%s%s", folder, separator, name) < 0)
        return FAIL_NO_MEMORY(lister->error);
    gclog_status status = add_path(lister, path, false);
    free(path);
    return status;
}

static gclog_status add_folder(struct lister *lister, const char *path, bool named)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_child, versionsort);
    if (count < 0)
        return unreadable(lister, path, named);
    gclog_status status = GCLOG_OK;
    for (int i = 0; i < count; i++) {
        if (status == GCLOG_OK)
            status = add_child(lister, path, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static gclog_status add_path(struct lister *lister, const char *path, bool named)
{
    if (named && strcmp(path, STANDARD_INPUT_PATH) == 0)
        return add_file(lister, path, named, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return unreadable(lister, path, named);
    bool regular = S_ISREG(status.st_mode), folder = S_ISDIR(status.st_mode);
    if (!named && !regular && !folder) {
        /* Opening a pipe that nobody writes to would wait for ever. */
        report_skipped(lister->visitor, path, "not a regular file");
        return GCLOG_OK;
    }
    const struct inode *earlier;
    TRY(remember(lister, &status, &earlier));
    if (earlier) {
        if (named && earlier->index != NOT_LISTED)
            lister->listing->files[earlier->index].named = true;
        return GCLOG_OK;
    }
    if (folder)
        return add_folder(lister, path, named);
    return add_file(lister, path, named, regular ? &status : NULL);
}

gclog_status listing_make(struct listing *listing, const char *const *paths, size_t count,
                          const struct source_visitor *visitor, gclog_error *error)
{
    struct lister lister = {.listing = listing, .visitor = visitor, .error = error};
    gclog_status status = GCLOG_OK;
    for (size_t i = 0; i < count && status == GCLOG_OK; i++)
        status = add_path(&lister, paths[i], true);
    tdestroy(lister.seen, free);
    return status;
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->files[i].path);
    free(listing->files);
}
