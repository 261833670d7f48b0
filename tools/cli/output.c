#include "output.h"

#include "messages.h"

#include <gclog/parser.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

/* An extended attribute, since text and CSV have no place for a mark of their own. */
#define OUR_MARK "user.gclog.result"

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static bool stop_at_first_event(void *context, const gclog_event *event)
{
    (void)context, (void)event;
    return false;
}

/* Logs, archives and databases are what gclog reads, and are never its results. */
static const char *kind_of_input(const char *path)
{
    char start[65536];
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    if (memchr(start, '\0', length))
        return "it is an archive, a database or other binary data";
    gclog_parser *parser;
    gclog_status status =
        gclog_parser_new(&parser, path, &(gclog_sink){.event = stop_at_first_event}, NULL);
    if (status == GCLOG_OK && (status = gclog_parser_feed(parser, start, length, NULL)) == GCLOG_OK)
        status = gclog_parser_finish(parser, NULL);
    gclog_parser_free(parser);
    return status == GCLOG_EFORMAT ? NULL : "it is a GC log";
}

/* Why the file must not be replaced, or NULL. */
static const char *worth_keeping(const struct arguments *arguments, const char *path, bool force)
{
    struct stat target, input;
    if (stat(path, &target) != 0 || !S_ISREG(target.st_mode) || target.st_size == 0)
        return NULL;
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (stat(arguments->operands[i], &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return "it is an input";
    if (getxattr(path, OUR_MARK, NULL, 0) >= 0)
        return NULL;
    const char *kind = kind_of_input(path);
    return kind || force
               ? kind
               : "it exists, and is not known to be a result of gclog; --force replaces it";
}

static FILE *open_unless_kept(const struct arguments *arguments, const char *path, bool force)
{
    if (is_standard_output(path))
        return stdout;
    const char *reason = worth_keeping(arguments, path, force);
    FILE *out = reason ? NULL : fopen(path, "w");
    if (out)
        fsetxattr(fileno(out), OUR_MARK, "", 0, 0);
    else
        say("%s: not written: %s", path, reason ? reason : strerror(errno));
    return out;
}

FILE *output_open(const struct arguments *arguments, const char *path)
{
    return open_unless_kept(arguments, path, option_value(arguments, "force"));
}

FILE *output_replace(const struct arguments *arguments, const char *path)
{
    return open_unless_kept(arguments, path, true);
}

enum exit_status output_close(FILE *out, const char *path)
{
    if (is_standard_output(path))
        return EXIT_DONE; /* main() checks it. */
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return EXIT_DONE;
    return file_failure(path);
}
