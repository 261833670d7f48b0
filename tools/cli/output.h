/* Where a command's result goes: standard output, or the file that -o names. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "command.h"

/*
 * Opens `path`, or gives stdout for NULL or "-". Refuses, with a message and NULL, to replace what
 * replaceable.h says must stay. One output may be open at a time.
 */
FILE *output_open(const struct arguments *arguments, const char *path);

#define OUTPUT_OPTION                                                                              \
    {                                                                                              \
        "output", 'o', "FILE", "Write there rather than to standard output"                        \
    }
#define FORCE_OPTION                                                                               \
    {                                                                                              \
        "force", 0, NULL, "Let -o replace a file that gclog did not write"                         \
    }

/*
 * `status` is that of making the result. Only a whole one takes the place of the earlier file.
 * Reports a failed write, such as to a full disk, and returns the status of it all.
 */
enum exit_status output_close(FILE *out, const char *path, enum exit_status status);

#endif
