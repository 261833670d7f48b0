/* Finds the files of the logs under a watch's inputs, and finds them again as they change. */
#ifndef WATCH_WATCHED_FOLDER_H
#define WATCH_WATCHED_FOLDER_H

#include "watch/watched_log.h"

struct watched_folder {
    struct watched_folder *next;
    struct file_stamp stamp;
    bool is_whole; /* Every log in it and below it is wanted, and not only those that were named. */
    bool is_input;
    bool needs_listing;
    int64_t next_look_ms, next_listing_ms;
    char prefix[]; /* Empty, or ends in a slash. */
};

/* Adds a file, folder or pipe to the list of folders or to the logs. */
gclog_status add_watched_input(struct watched_folder **folders, struct watch_commons *commons,
                               const char *path, gclog_error *error);
/* Lists those that have changed, or of which a log has asked for it. */
gclog_status refresh_folders(struct watched_folder **folders, struct watch_commons *commons,
                             int64_t now_ms, gclog_error *error);
void free_folders(struct watched_folder *folders);

#endif
