/* It polls, since notifications of changes do not work on a network's file systems. */
#include "watch/watched_folder.h"

#include "input/files/listing.h"
#include "store/ingest/family.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LOOK_MS = 400,
    /* A folder's time may count whole seconds, and so not show a second change within one. */
    SECOND_LISTING_MS = 1200,
    /* Nor does it show that a file which was set aside has changed, or become readable. */
    LISTING_MS = 30000,
    MOST_LISTINGS_IN_A_ROW = 4
};

#define EACH_LOG_IN(log, commons, in)                                                              \
    for (struct watched_log * (log) = (commons)->logs; (log); (log) = (log)->next)                 \
        if ((log)->folder == (in))

static const char *path_of(const struct watched_folder *folder)
{
    return folder->prefix[0] ? folder->prefix : ".";
}

/* Finds or adds the folder that the first `length` bytes of `path` name. NULL without memory. */
static struct watched_folder *folder_at(struct watched_folder **link, const char *path,
                                        size_t length)
{
    struct watched_folder *folder = calloc(1, sizeof *folder + length + 2);
    if (!folder)
        return NULL;
    memcpy(folder->prefix, path, length);
    if (length > 0 && path[length - 1] != '/')
        folder->prefix[length] = '/';
    folder->stamp = stamp_at(path_of(folder));
    folder->needs_listing = true;
    while (*link && !same_file((*link)->stamp, folder->stamp) &&
           strcmp((*link)->prefix, folder->prefix) != 0)
        link = &(*link)->next;
    if (*link)
        free(folder);
    else
        *link = folder;
    return *link;
}

/*
 * Only a suffix makes a file one of a rotated set here. gc.1.log and gc.2.log may be written at the
 * same time, which a set that is read as one text could not show.
 */
static void name_log(char *log_name, size_t size, const struct watched_folder *folder,
                     const char *file_name)
{
    snprintf(log_name, size, "%s%s", folder->prefix, file_name);
    cut_rotation_suffixes(log_name + strnlen(folder->prefix, size - 1));
}

static struct watched_log *find_log(const struct watch_commons *commons,
                                    const struct watched_folder *folder, const char *log_name)
{
    EACH_LOG_IN (log, commons, folder)
        if (strcmp(log->name, log_name) == 0)
            return log;
    return NULL;
}

static struct watched_log *add_log_in(struct watch_commons *commons, struct watched_folder *folder,
                                      const char *log_name)
{
    struct watched_log *log = add_watched_log(commons, log_name, -1);
    if (log)
        log->folder = folder;
    return log;
}

static gclog_status add_pipe(struct watch_commons *commons, const char *name, int fd,
                             gclog_error *error)
{
    if (fd < 0)
        return file_error(error, name);
    struct watched_log *log = add_watched_log(commons, name, fd);
    if (!log) {
        close(fd);
        return FAIL_NO_MEMORY(error);
    }
    log->is_named = true;
    return GCLOG_OK;
}

static gclog_status add_file(struct watched_folder **folders, struct watch_commons *commons,
                             const char *path, gclog_error *error)
{
    struct file_opening opening;
    TRY(read_opening(&opening, commons->reader, path, error));
    if (opening.refusal)
        return FAIL(error, GCLOG_EFORMAT, "%s: %s", path, opening.refusal);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    struct watched_folder *folder = folder_at(folders, path, (size_t)(name - path));
    if (!folder)
        return FAIL_NO_MEMORY(error);
    char log_name[PATH_MAX];
    name_log(log_name, sizeof log_name, folder, name);
    struct watched_log *log = find_log(commons, folder, log_name);
    if (!log && !(log = add_log_in(commons, folder, log_name)))
        return FAIL_NO_MEMORY(error);
    folder->is_input = log->is_named = true;
    return GCLOG_OK;
}

gclog_status add_watched_input(struct watched_folder **folders, struct watch_commons *commons,
                               const char *path, gclog_error *error)
{
    if (strcmp(path, STANDARD_INPUT_PATH) == 0)
        return add_pipe(commons, "(standard input)", fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
                        error);
    struct stat status;
    if (stat(path, &status) != 0)
        return file_error(error, path);
    if (S_ISREG(status.st_mode))
        return add_file(folders, commons, path, error);
    if (!S_ISDIR(status.st_mode))
        return add_pipe(commons, path, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY),
                        error);
    if (access(path, R_OK | X_OK) != 0)
        return file_error(error, path);
    struct watched_folder *folder = folder_at(folders, path, strlen(path));
    if (!folder)
        return FAIL_NO_MEMORY(error);
    folder->is_input = folder->is_whole = true;
    return GCLOG_OK;
}

/* Such as `current`, for the newest log beside it. */
static bool links_to_neighbour(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 && !memchr(target, '/', (size_t)length);
}

struct folder_listing {
    struct watched_folder **folders;
    struct watch_commons *commons;
    struct watched_folder *folder;
    bool has_new_file;
};

static gclog_status note_entry(struct folder_listing *listing, const char *name, gclog_error *error)
{
    struct watched_folder *folder = listing->folder;
    char path[PATH_MAX], log_name[PATH_MAX];
    name_log(log_name, sizeof log_name, folder, name);
    struct watched_log *log = find_log(listing->commons, folder, log_name);
    struct stat status;
    if ((!log && !folder->is_whole) ||
        snprintf(path, sizeof path, "%s%s", folder->prefix, name) >= (int)sizeof path ||
        stat(path, &status) != 0)
        return GCLOG_OK;
    if (S_ISDIR(status.st_mode) && folder->is_whole) {
        struct watched_folder *inner = folder_at(listing->folders, path, strlen(path));
        if (!inner)
            return FAIL_NO_MEMORY(error);
        inner->needs_listing |= !inner->is_whole;
        inner->is_whole = true;
    }
    if (!S_ISREG(status.st_mode) || (!log && links_to_neighbour(path)))
        return GCLOG_OK;
    if (!log && !(log = add_log_in(listing->commons, folder, log_name)))
        return FAIL_NO_MEMORY(error);
    return rotated_set_note_file(&listing->has_new_file, &log->files, path, stamp_of(&status),
                                 error);
}

static int is_not_dots(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* A folder may let one open a file in it, but not list it. */
static gclog_status note_named_logs(struct folder_listing *listing, gclog_error *error)
{
    EACH_LOG_IN (log, listing->commons, listing->folder)
        TRY(note_entry(listing, log->name + strlen(listing->folder->prefix), error));
    return GCLOG_OK;
}

static gclog_status list_once(struct folder_listing *listing, gclog_error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(path_of(listing->folder), &entries, is_not_dots, versionsort);
    /* Without a listing, every file would seem to have been deleted. */
    if (count < 0 && (errno == ENOMEM || errno == EMFILE || errno == ENFILE))
        return file_error(error, path_of(listing->folder));
    EACH_LOG_IN (log, listing->commons, listing->folder) {
        log->files.needs_listing = false;
        rotated_set_start_listing(&log->files);
    }
    gclog_status status = count < 0 ? note_named_logs(listing, error) : GCLOG_OK;
    for (int i = 0; i < count; i++) {
        if (status == GCLOG_OK)
            status = note_entry(listing, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* A listing in the middle of a rotation can miss the file that is being renamed. */
static gclog_status list_folder(struct folder_listing *listing, gclog_error *error)
{
    for (int i = 0; i < MOST_LISTINGS_IN_A_ROW; i++) {
        struct file_stamp before = stamp_at(path_of(listing->folder));
        listing->has_new_file = false;
        TRY(list_once(listing, error));
        listing->folder->stamp = stamp_at(path_of(listing->folder));
        if (!listing->has_new_file && same_stamp(before, listing->folder->stamp))
            break;
    }
    EACH_LOG_IN (log, listing->commons, listing->folder)
        rotated_set_end_listing(&log->files);
    return GCLOG_OK;
}

static bool is_spent(const struct watched_folder *folder, const struct watch_commons *commons)
{
    if (folder->is_input || folder->stamp.inode != 0)
        return false;
    EACH_LOG_IN (log, commons, folder)
        return false;
    return true;
}

gclog_status refresh_folders(struct watched_folder **folders, struct watch_commons *commons,
                             int64_t now_ms, gclog_error *error)
{
    for (struct watched_log *log = commons->logs; log; log = log->next)
        if (log->files.needs_listing)
            log->folder->needs_listing = true;
    for (struct watched_folder **link = folders, *folder; (folder = *link);) {
        if (now_ms >= folder->next_look_ms) {
            folder->next_look_ms = now_ms + LOOK_MS;
            folder->needs_listing |= !same_stamp(folder->stamp, stamp_at(path_of(folder)));
        }
        if (folder->needs_listing || now_ms >= folder->next_listing_ms) {
            folder->next_listing_ms =
                now_ms + (folder->needs_listing ? SECOND_LISTING_MS : LISTING_MS);
            folder->needs_listing = false;
            TRY(list_folder(&(struct folder_listing){folders, commons, folder}, error));
        }
        if (is_spent(folder, commons)) {
            *link = folder->next;
            free(folder);
        } else {
            link = &folder->next;
        }
    }
    return GCLOG_OK;
}

void free_folders(struct watched_folder *folders)
{
    for (struct watched_folder *next; folders; folders = next) {
        next = folders->next;
        free(folders);
    }
}
