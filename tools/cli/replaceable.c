#include "replaceable.h"

#include <gclog/parser.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* An extended attribute, since text and CSV have no place for a mark of their own. */
#define MARK_NAME "user.gclog.result"

/* An attribute outlives an edit or a `>`, so it holds the size and time that gclog left. */
struct result_mark {
    char text[64];
};

static struct result_mark mark_of(const struct stat *file)
{
    struct result_mark mark;
    snprintf(mark.text, sizeof mark.text, "%lld %lld.%09ld", (long long)file->st_size,
             (long long)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
    return mark;
}

void mark_as_result(int fd)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return;
    struct result_mark mark = mark_of(&file);
    fsetxattr(fd, MARK_NAME, mark.text, strlen(mark.text), 0);
}

void mark_as_unfinished(int fd)
{
    fsetxattr(fd, MARK_NAME, "", 0, 0);
}

static bool is_unchanged_result(const char *path, const struct stat *file)
{
    struct result_mark found = {""};
    ssize_t length = getxattr(path, MARK_NAME, found.text, sizeof found.text - 1);
    return length == 0 || (length > 0 && strcmp(found.text, mark_of(file).text) == 0);
}

static bool is_an_input(const struct arguments *arguments, const struct stat *file)
{
    struct stat input;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input)) == 0 &&
            input.st_dev == file->st_dev && input.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static bool has_nul(const char *path)
{
    char start[65536];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return memchr(start, '\0', length);
}

/* These come and go, and are often empty, so they are told by name. */
static bool is_named_after_a_database(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal"};
    char database[PATH_MAX];
    if (!realpath(path, database))
        snprintf(database, sizeof database, "%s", path);
    char *dash = strrchr(database, '-');
    for (size_t i = 0; dash && i < sizeof suffixes / sizeof *suffixes; i++) {
        if (strcmp(dash, suffixes[i]) == 0) {
            struct stat file;
            *dash = '\0';
            return stat(database, &file) == 0 && S_ISREG(file.st_mode) && has_nul(database);
        }
    }
    return false;
}

static bool stop_at_first_event(void *context, const gclog_event *event)
{
    (void)context, (void)event;
    return false;
}

/* A console log can be the application's for gigabytes, so all of it is read. */
static const char *kind_of_input(const char *path)
{
    if (access(path, R_OK) != 0)
        return "it cannot be read, and may be a GC log";
    if (has_nul(path))
        return "it is an archive, a database or other binary data";
    gclog_status status = gclog_read(&path, 1, &(gclog_sink){.event = stop_at_first_event}, NULL);
    if (status == GCLOG_EFORMAT)
        return NULL;
    return status == GCLOG_OK || status == GCLOG_STOPPED ? "it is a GC log"
                                                         : "it could not be read to its end";
}

const char *reason_to_keep(const struct arguments *arguments, const char *path)
{
    struct stat file;
    if (is_named_after_a_database(path))
        return "SQLite uses that name for the database beside it";
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    if (is_an_input(arguments, &file))
        return "it is an input";
    if (file.st_size == 0 || is_unchanged_result(path, &file))
        return NULL;
    const char *kind = kind_of_input(path);
    return kind || option_value(arguments, "force")
               ? kind
               : "it exists, and is not known to be a result of gclog; --force replaces it";
}
