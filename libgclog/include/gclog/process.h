/* The logs and flags of a running JVM, read from /proc. The JVM is never signalled or attached. */
#ifndef GCLOG_PROCESS_H
#define GCLOG_PROCESS_H

#include <gclog/audit.h>

/* What becomes of the GC lines that a JVM writes to its standard output or error. */
typedef enum {
    GCLOG_CONSOLE_UNUSED, /* It is not known to write any there. */
    GCLOG_CONSOLE_FILE,
    /* A file with GC lines that no flag asks for: jcmd has started them, or they are another's. */
    GCLOG_CONSOLE_UNCLAIMED,
    GCLOG_CONSOLE_PIPE,
    GCLOG_CONSOLE_SOCKET,
    GCLOG_CONSOLE_DEVICE /* A terminal, or /dev/null. */
} gclog_console;

typedef struct gclog_process {
    int64_t pid;
    int64_t jdk; /* Major version, or GCLOG_UNKNOWN. */
    bool is_openj9;
    /*
     * Inputs for gclog_db_load(): the files that it has open, and then those that it has rotated.
     * One that is deleted, or lies in a container, has a path under /proc while the JVM runs.
     */
    const char *const *logs;
    size_t log_count;
    size_t open_log_count;
    size_t other_file_count; /* In the same rotated sets, but other JVMs', and so left out. */
    gclog_console console;
    const char *unopened_log; /* A GC log that its flags name and it has not open, or NULL. */
    /* The limits that its flags set and its logs do not show; otherwise GCLOG_UNKNOWN. */
    int64_t max_heap_bytes;
    int64_t max_metaspace_bytes;
    /* Its -XX flags and heap sizes, with spaces between; NULL if they cannot all be told. */
    const char *command_line;
} gclog_process;

/*
 * Fails if there is no such process, if it is no JVM, or without the right to look at it. A JVM
 * without a log is no failure. The caller frees *out, which is NULL on failure.
 */
GCLOG_API gclog_status gclog_process_inspect(gclog_process **out, int64_t pid, gclog_error *error);
GCLOG_API void gclog_process_free(gclog_process *process); /* Accepts NULL. */

/*
 * Adds the flags of its command line, argument files and environment, and makes its JDK the
 * default. Fails if a file of flags cannot be read, or has changed since the JVM read it.
 */
GCLOG_API gclog_status gclog_audit_add_process(gclog_audit *audit, const gclog_process *process,
                                               gclog_error *error);

#endif
