/*
 * Reads the files of one rotated set as one text: the oldest first, and then the newest as it
 * grows. Files are known by their inodes and their first bytes, so renaming, copying, truncating or
 * compressing one neither loses text nor repeats it.
 */
#ifndef WATCH_FILES_ROTATED_SET_H
#define WATCH_FILES_ROTATED_SET_H

#include "watch/files/file_cursor.h"
#include "watch/files/file_opening.h"
#include "watch/files/file_stamp.h"

#include <gclog/watch.h>

/* Starts zeroed, but for the first three members. */
struct rotated_set {
    const gclog_watch_options *options;
    struct opening_reader *reader;
    const char *log_name; /* The path that the JVM was given. */

    struct set_member *members; /* A list, which has the current one even if its file is gone. */
    struct set_member *current;
    struct file_cursor cursor;
    int64_t reached_ns; /* When what has been read was last written to. */
    int64_t alive_ms;   /* When the current file last had a name, or grew. */
    bool is_quiet;      /* There was nothing to read, and no file has changed since. */
    bool needs_listing;
    bool was_renamed;         /* A name that was given out has changed. The caller clears this. */
    struct given_name *names; /* A list. */
};

void rotated_set_free(struct rotated_set *set);

/* A listing of its folder: each file of the set is noted between a start and an end. */
void rotated_set_start_listing(struct rotated_set *set);
/* Sets *is_new if it had not been seen before. */
gclog_status rotated_set_note_file(bool *is_new, struct rotated_set *set, const char *path,
                                   struct file_stamp stamp, gclog_error *error);
void rotated_set_end_listing(struct rotated_set *set);
bool rotated_set_has_files(const struct rotated_set *set);
/* Whether one of them has a collector's line among its first. */
bool rotated_set_opens_as_log(const struct rotated_set *set);

/* Looks at the files that may be written to, and sets `is_quiet` and `needs_listing`. */
void rotated_set_check(struct rotated_set *set);

struct set_bytes {
    const char *bytes;
    size_t length; /* 0 if there are none for now, or none until it has been listed again. */
    int64_t written_ns;
    /* Set if they start a file. The name follows that file's, and lasts as long as the set. */
    const struct stretch *opening;
    const char *file_name;
};

gclog_status rotated_set_read(struct set_bytes *got, struct rotated_set *set, char *buffer,
                              size_t size, gclog_error *error);

#endif
