/* Where a command's result goes: standard output, or the file that -o names. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "command.h"

/*
 * Opens `path`, or gives stdout for NULL or "-". Refuses, with a message and NULL, to replace a
 * file that gclog did not write, unless FORCE_OPTION was given, and never replaces an input, a GC
 * log, an archive or a database.
 */
FILE *output_open(const struct arguments *arguments, const char *path);
/* The same, as if FORCE_OPTION had been given. */
FILE *output_replace(const struct arguments *arguments, const char *path);

#define OUTPUT_OPTION                                                                              \
    {                                                                                              \
        "output", 'o', "FILE", "Write there rather than to standard output"                        \
    }
#define FORCE_OPTION                                                                               \
    {                                                                                              \
        "force", 0, NULL, "Let -o replace a file that gclog did not write"                         \
    }

/* Reports a failed write, such as to a full disk. */
enum exit_status output_close(FILE *out, const char *path);

#endif
