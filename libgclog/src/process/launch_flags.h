/* The flags that a running JVM was started with, from every place in which it looks for them. */
#ifndef PROCESS_LAUNCH_FLAGS_H
#define PROCESS_LAUNCH_FLAGS_H

#include "process/procfs.h"

struct launch_flag {
    char *text;
    char *file; /* An argument file or a variable; NULL for the command line. */
    int64_t line;
    bool after_main; /* So that the application got it, and not the JVM. */
};

/* Starts zeroed. */
struct launch_flags {
    struct launch_flag *items; /* The later overrides the earlier. */
    size_t count, capacity;
    bool by_java;      /* Another launcher may pass flags that cannot be seen. */
    gclog_error doubt; /* Why they may not be the ones that it got; empty if they are. */
};

/* The caller frees `flags`, also after a failure. */
gclog_status launch_flags_read(struct launch_flags *flags, const struct process_view *view,
                               int64_t jdk, bool is_openj9, gclog_error *error);
void launch_flags_free(struct launch_flags *flags);

/* The value of an -XX flag or its shorthand: 1 or 0 for a switch. GCLOG_UNKNOWN if not given. */
int64_t launch_flags_number(const struct launch_flags *flags, const char *name);
/* The -XX flags and their shorthands, as the header of a JDK 8 log has them. The caller frees it.
 */
char *launch_flags_line(const struct launch_flags *flags);

#endif
