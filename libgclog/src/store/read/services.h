/* Which runs are of one service, and which of them took the place of another. */
#ifndef STORE_READ_SERVICES_H
#define STORE_READ_SERVICES_H

#include <gclog/store.h>

enum {
    SERVICE_NAME_SIZE = 256
};

/* Starts zeroed, for a run of which nothing more is known. */
struct service_history {
    /* Its source or file, less what tells one pod, process or rotated file from another. */
    char service[SERVICE_NAME_SIZE];
    bool replaced;          /* After its end, another JVM was launched under the same name. */
    int64_t predecessor_id; /* Of the run that it replaced, or 0. */
    /* The runs just before it under that name that ended without an exit, and their uptime. */
    int64_t restarts;
    double restarted_lives_s;
};

/* One for each run, in their order. The caller frees them. NULL without memory. */
struct service_history *find_services(const gclog_run *runs, size_t count);

#endif
