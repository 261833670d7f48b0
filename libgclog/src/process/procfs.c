#include "process/procfs.h"

#include "base/ascii.h"
#include "base/common.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40, /* As in the kernel. */
    SMALL_FILE_BYTES = 8 << 20,
    START_TIME_FIELD = 22
};

struct path_text path_of(const char *format, ...)
{
    struct path_text path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

struct path_text proc_path(int64_t pid, const char *name)
{
    return path_of("/proc/%" PRId64 "/%s", pid, name);
}

static struct path_text target_of(const char *link)
{
    struct path_text target;
    ssize_t length = readlink(link, target.text, sizeof target.text - 1);
    target.text[length < 0 ? 0 : length] = '\0';
    return target;
}

struct path_text proc_link(const struct process_view *view, const char *name)
{
    struct path_text target = target_of(proc_path(view->pid, name).text);
    if (!has_prefix(target.text, view->root.text))
        return target;
    const char *rest = target.text + strlen(view->root.text);
    return *rest == '/' ? path_of("%s", rest) : *rest || !*target.text ? target : path_of("/");
}

void cut_deleted_mark(char *path)
{
    static const char mark[] = " (deleted)";
    size_t length = strlen(path);
    if (length > strlen(mark) && strcmp(path + length - strlen(mark), mark) == 0)
        path[length - strlen(mark)] = '\0';
}

gclog_status proc_failure(int64_t pid, gclog_error *error)
{
    if (errno == EACCES || errno == EPERM)
        return FAIL(error, GCLOG_EIO,
                    "no permission to look at process %" PRId64
                    ". Run gclog as that process's user and group, or as root; in a container, "
                    "root also needs the capability SYS_PTRACE",
                    pid);
    if (errno != ENOENT && errno != ESRCH)
        return file_error(error, proc_path(pid, "").text);
    if (access("/proc/self", F_OK) != 0)
        return FAIL(error, GCLOG_EIO,
                    "no process can be looked at, as /proc is not mounted; give the log's path");
    return FAIL(error, GCLOG_EIO,
                "there is no process %" PRId64
                " here. A JVM has one pid inside its container, and another on the host",
                pid);
}

char *read_small_file(const char *path, size_t *length)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    /* Opening a pipe could wait for ever, and reading it would take what is meant for others. */
    errno = EINVAL;
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    /* The files of /proc have no size. Pages that are not filled cost nothing. */
    char *text = malloc(SMALL_FILE_BYTES + 1);
    *length = text ? fread(text, 1, SMALL_FILE_BYTES + 1, file) : 0;
    int problem = !text ? ENOMEM : ferror(file) ? errno : *length > SMALL_FILE_BYTES ? EFBIG : 0;
    fclose(file);
    if (!text || problem) {
        free(text);
        errno = problem;
        return NULL;
    }
    text[*length] = '\0';
    return text;
}

/* The last number on that line of /proc/PID/status. */
static int64_t status_number(const char *status, const char *label, int64_t fallback)
{
    const char *line = strstr(status, label);
    const char *tab = line ? memrchr(line, '\t', strcspn(line + 1, "\n")) : NULL;
    return tab ? strtoll(tab, NULL, 10) : fallback;
}

static int64_t ns_of(struct timespec time)
{
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static gclog_status read_start(struct process_view *view, gclog_error *error)
{
    size_t length;
    char *text = read_small_file(proc_path(view->pid, "stat").text, &length);
    if (!text)
        return proc_failure(view->pid, error);
    /* The second field is the program's name in brackets, and may hold anything. */
    const char *at = strrchr(text, ')');
    for (int field = 2; at && field < START_TIME_FIELD; field++)
        at = strchr(at + 1, ' ');
    int64_t ticks = at ? strtoll(at, NULL, 10) : 0;
    free(text);
    struct timespec now, since_boot;
    clock_gettime(CLOCK_REALTIME, &now);
    clock_gettime(CLOCK_BOOTTIME, &since_boot);
    view->started_ns = ns_of(now) - ns_of(since_boot) + ticks * (NS_PER_S / sysconf(_SC_CLK_TCK));
    return GCLOG_OK;
}

gclog_status process_view_open(struct process_view *view, int64_t pid, gclog_error *error)
{
    size_t length;
    char *status = read_small_file(proc_path(pid, "status").text, &length);
    if (!status)
        return proc_failure(pid, error);
    view->pid = status_number(status, "\nTgid:", pid);
    view->inner_pid = status_number(status, "\nNStgid:", view->pid);
    bool ended = strstr(status, "\nState:\tZ");
    free(status);
    if (ended)
        return FAIL(error, GCLOG_EIO, "process %" PRId64 " has ended; give its log's path", pid);
    view->root = target_of(proc_path(view->pid, "root").text);
    if (strcmp(view->root.text, "/") == 0)
        view->root.text[0] = '\0';
    return read_start(view, error);
}

bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

bool changed_since_start(const struct process_view *view, const struct stat *file)
{
    return ns_of(file->st_mtim) >= view->started_ns;
}

bool was_made_before_start(const struct process_view *view, const char *path)
{
    struct statx file;
    return statx(AT_FDCWD, path, 0, STATX_BTIME, &file) == 0 && (file.stx_mask & STATX_BTIME) &&
           file.stx_btime.tv_sec > 0 &&
           file.stx_btime.tv_sec * NS_PER_S + file.stx_btime.tv_nsec < view->started_ns;
}

/*
 * Takes the links and dots out of a path from `root`. Left to itself, the kernel would follow an
 * absolute link under /proc/PID/root into our own files.
 */
static bool resolve_within(struct path_text *done, const char *root, struct path_text left)
{
    done->text[0] = '\0';
    int links = 0;
    for (char *rest = left.text, *name; (name = strsep(&rest, "/"));) {
        char *last_slash = strrchr(done->text, '/');
        if (strcmp(name, "..") == 0 && last_slash)
            *last_slash = '\0';
        if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        struct path_text target = target_of(path_of("%s%s/%s", root, done->text, name).text);
        if (!*target.text && errno != EINVAL)
            return false;
        if (!*target.text) {
            *done = path_of("%s/%s", done->text, name);
            continue;
        }
        if (*target.text == '/')
            done->text[0] = '\0';
        left = path_of("%s/%s", target.text, rest ? rest : "");
        rest = left.text;
        errno = ELOOP;
        if (++links > MOST_LINKS || !*rest)
            return false;
    }
    return true;
}

struct path_text reach_file(const struct process_view *view, const char *path)
{
    struct path_text root = proc_path(view->pid, "root"), inner;
    struct path_text whole =
        path_of("%s/%s", *path == '/' ? "" : proc_link(view, "cwd").text, path);
    struct stat file;
    if (!resolve_within(&inner, root.text, whole))
        return (struct path_text){""};
    const char *tail = *inner.text ? inner.text : "/";
    struct path_text theirs = path_of("%s%s", root.text, tail);
    struct path_text ours = path_of("%s%s", view->root.text, tail);
    if (stat(theirs.text, &file) != 0)
        return (struct path_text){""};
    return is_same_file(ours.text, &file) ? ours : theirs;
}
