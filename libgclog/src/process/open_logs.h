/* The GC logs among a JVM's open files, and the files that it has rotated them to. */
#ifndef PROCESS_OPEN_LOGS_H
#define PROCESS_OPEN_LOGS_H

#include "process/launch_flags.h"

#include <gclog/process.h>

/* What a gclog_process is the start of. */
struct inspection {
    gclog_process process;
    struct process_view view;
    struct launch_flags flags;
    char *command_line;
    char **logs;
    size_t log_capacity;
    struct path_text unopened_log;
    gclog_jvm logged; /* Only its limits: those that any of the logs shows. */
};

/* Needs the view and the flags. Fills in all that `process` says of logs. */
gclog_status find_open_logs(struct inspection *inspection, gclog_error *error);

#endif
