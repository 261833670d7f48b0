#include "output.h"

#include "messages.h"
#include "replaceable.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The result in hand, if it is being written as a draft: a file that has no name until it is whole.
 */
static struct {
    FILE *file;
    const struct arguments *arguments;
} draft;

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static bool may_replace(const struct arguments *arguments, const char *path)
{
    const char *reason = reason_to_keep(arguments, path);
    if (reason)
        say("%s: not written: %s", path, reason);
    return !reason;
}

/* The old file's readers keep their rights: its owner, group, mode and access list. */
static bool inherit(int fd, const char *path, const struct stat *old)
{
    static const char acl_name[] = "system.posix_acl_access";
    char acl[4096];
    ssize_t length = getxattr(path, acl_name, acl, sizeof acl);
    if (length < 0)
        fremovexattr(fd, acl_name);
    return fchown(fd, old->st_uid, old->st_gid) == 0 && fchmod(fd, old->st_mode & ALLPERMS) == 0 &&
           (length < 0 || fsetxattr(fd, acl_name, acl, (size_t)length, 0) == 0);
}

/* NULL where a new file could not stand in for the old one, such as a device or a link. */
static FILE *open_draft(const char *path)
{
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    if (exists ? !S_ISREG(old.st_mode) || old.st_nlink > 1 || access(path, W_OK) != 0
               : errno != ENOENT)
        return NULL;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    int fd = open(dirname(folder), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
    FILE *file = fd >= 0 && (!exists || inherit(fd, path, &old)) ? fdopen(fd, "w") : NULL;
    if (fd >= 0 && !file)
        close(fd);
    return file;
}

FILE *output_open(const struct arguments *arguments, const char *path)
{
    if (is_standard_output(path))
        return stdout;
    if (!may_replace(arguments, path))
        return NULL;
    draft.arguments = arguments;
    draft.file = open_draft(path);
    FILE *out = draft.file ? draft.file : fopen(path, "w");
    if (out)
        mark_as_unfinished(fileno(out));
    else
        say("%s: not written: %s", path, strerror(errno));
    return out;
}

static bool rename_draft(int fd, const char *path)
{
    char handle[32], passing_name[PATH_MAX];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", fd);
    snprintf(passing_name, sizeof passing_name, "%s.%d~", path, getpid());
    if (linkat(AT_FDCWD, handle, AT_FDCWD, passing_name, AT_SYMLINK_FOLLOW) != 0)
        return false;
    bool renamed = rename(passing_name, path) == 0;
    if (!renamed)
        unlink(passing_name);
    return renamed;
}

/* For a file that is mounted into a container, over which nothing can be renamed. */
static bool copy_draft(int fd, const char *path)
{
    int target = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (target < 0)
        return false;
    off_t offset = 0;
    ssize_t sent;
    while ((sent = sendfile(target, fd, &offset, INT_MAX)) > 0)
        continue;
    mark_as_result(target);
    return close(target) == 0 && sent == 0;
}

static enum exit_status finish_file(FILE *out, const char *path)
{
    if (fflush(out) != 0 || ferror(out))
        return file_failure(path);
    mark_as_result(fileno(out));
    if (out != draft.file)
        return EXIT_DONE;
    /* Something else may have come there meanwhile, such as the log that is being generated. */
    if (!may_replace(draft.arguments, path))
        return EXIT_FAILED;
    return rename_draft(fileno(out), path) || copy_draft(fileno(out), path) ? EXIT_DONE
                                                                            : file_failure(path);
}

enum exit_status output_close(FILE *out, const char *path, enum exit_status status)
{
    if (is_standard_output(path))
        return status; /* main() checks it. */
    status = unless_json_failed(status);
    if (status == EXIT_DONE)
        status = finish_file(out, path);
    draft.file = NULL;
    return fclose(out) == 0 || status != EXIT_DONE ? status : file_failure(path);
}
