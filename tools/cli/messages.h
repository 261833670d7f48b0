/* What gclog says on stderr. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "command.h"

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
