/* What gclog says on stderr, and how text from a log is kept from steering a terminal. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "command.h"

/* Writes `text` with control characters and invalid UTF-8 shown as \xNN. Returns its columns. */
size_t put_safe(FILE *out, const char *text);
/* The columns that put_safe() would take. */
size_t safe_width(const char *text);

void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Says what is wrong and where the help is; `command` may be NULL. Returns EXIT_USAGE. */
enum exit_status usage_error(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The exit status for what the library returned, with the error told if there is one. */
enum exit_status exit_for(gclog_status status, const gclog_error *error);
/* These say what went wrong, and return EXIT_FAILED. */
enum exit_status out_of_memory(void);
enum exit_status file_failure(const char *path); /* By errno. */

/* Whether a user who typed `typed` probably meant `name`. */
bool resembles(const char *typed, const char *name);

#endif
