/* Where a JVM's flags send its GC log, and which names rotation gives to that. */
#ifndef PROCESS_LOG_OUTPUTS_H
#define PROCESS_LOG_OUTPUTS_H

#include "process/launch_flags.h"

enum {
    MOST_LOG_OUTPUTS = 16
};

struct file_output {
    struct path_text path;    /* As the flag has it. */
    struct path_text pattern; /* Of its last part, for fnmatch(): %p and the like are filled in. */
    bool numbered;            /* Its files differ in a place that the flag chooses. */
};

struct log_outputs {
    struct file_output files[MOST_LOG_OUTPUTS];
    size_t file_count;
    bool to_console[3]; /* By descriptor. */
};

void log_outputs_find(struct log_outputs *outputs, const struct launch_flags *flags,
                      int64_t inner_pid, bool is_openj9);

/* Whether a file of that name, without its folder, is written under that output. */
bool is_file_of_output(const struct file_output *output, const char *name);
/* Whether `name` is another file of the set that `open_name` is in. `output` may be NULL. */
bool is_rotated_with(const char *name, const char *open_name, const struct file_output *output);

#endif
