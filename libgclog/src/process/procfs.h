/* Another process as /proc shows it, and its files as we can reach them. */
#ifndef PROCESS_PROCFS_H
#define PROCESS_PROCFS_H

#include <gclog/base.h>

#include <limits.h>
#include <sys/stat.h>

struct path_text {
    char text[PATH_MAX];
};

struct process_view {
    int64_t pid;
    int64_t inner_pid;  /* What it is called in its own container. */
    int64_t started_ns; /* By the date, as the times of files are. */
    /* What the links in /proc put before its own paths. Empty unless it has used chroot. */
    struct path_text root;
};

/* A thread's id stands for its process. */
gclog_status process_view_open(struct process_view *view, int64_t pid, gclog_error *error);

/* Empty, and so the name of no file, if it would be too long. */
struct path_text path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
struct path_text proc_path(int64_t pid, const char *name);
/* What /proc/PID/NAME links to, as the process itself would spell it. Empty if it is no link. */
struct path_text proc_link(const struct process_view *view, const char *name);
/* Takes off the mark that /proc puts after the name of a deleted file. */
void cut_deleted_mark(char *path);
/* For a call on one of the process's entries that has just set errno. */
gclog_status proc_failure(int64_t pid, gclog_error *error);

/*
 * Our path to the file that the process would open as `path`. Symbolic links are resolved within
 * its root. It is the plain path if we see the same file there. Empty if there is no such file.
 */
struct path_text reach_file(const struct process_view *view, const char *path);

/* The whole of a regular file of up to 8 MiB, with a NUL after it. NULL, with errno, if not. */
char *read_small_file(const char *path, size_t *length);

bool is_same_file(const char *path, const struct stat *file);
bool changed_since_start(const struct process_view *view, const struct stat *file);
/* False also where the file system does not know. */
bool was_made_before_start(const struct process_view *view, const char *path);

#endif
