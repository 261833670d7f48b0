/* --scenario FILE: options and JVM flags of `gclog generate`, kept in a file. */
#ifndef CLI_GENERATE_SCENARIO_FILE_H
#define CLI_GENERATE_SCENARIO_FILE_H

#include "command.h"

struct scenario_file {
    char *text;
    char **words;
    struct arguments arguments; /* The file's, and then those of the command line. */
};

/* The caller frees `file`, also after a failure, which has been reported. */
enum exit_status scenario_file_read(struct scenario_file *file, const char *path,
                                    const struct arguments *given);
void scenario_file_free(struct scenario_file *file);

#endif
