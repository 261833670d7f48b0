#include "messages.h"

#include "escape.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void say_list(const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    fputs("gclog: ", stderr);
    put_safe(stderr, message);
    fputc('\n', stderr);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

enum exit_status usage_error(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "See 'gclog %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}

enum exit_status exit_for(gclog_status status, const gclog_error *error)
{
    if (status == GCLOG_OK)
        return EXIT_DONE;
    say("%s", error->message);
    return status == GCLOG_EARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

enum exit_status out_of_memory(void)
{
    say("out of memory");
    return EXIT_FAILED;
}

enum exit_status file_failure(const char *path)
{
    say("%s: %s", path, strerror(errno));
    return EXIT_FAILED;
}

static bool within_edits(const char *a, const char *b, int edits)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a && !*b)
        return true;
    if (edits == 0)
        return false;
    return (*a && within_edits(a + 1, b, edits - 1)) || (*b && within_edits(a, b + 1, edits - 1)) ||
           (*a && *b && within_edits(a + 1, b + 1, edits - 1)) ||
           (*a && *b && a[0] == b[1] && a[1] == b[0] && within_edits(a + 2, b + 2, edits - 1));
}

bool resembles(const char *typed, const char *name)
{
    size_t length = strlen(typed);
    return (length >= 3 && strncmp(typed, name, length) == 0) ||
           within_edits(typed, name, length > 4 ? 2 : 1);
}
