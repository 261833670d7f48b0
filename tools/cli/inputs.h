/* Reading a command's inputs, with notes and a progress bar on stderr. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "command.h"

struct progress_bar {
    double started_s;
    double drawn_s; /* 0 while nothing is on the screen. */
};

/* Since some moment in the past. Setting the date does not move it. */
double monotonic_s(void);

/* Options that tell the user how an ingest goes. End it with progress_clear(). */
gclog_ingest_options progress_options(struct progress_bar *bar);
void progress_clear(struct progress_bar *bar);

/* A usage error if there are none. */
enum exit_status require_inputs(const struct command *command, size_t count);
/* gclog_db_load() for a command. A failure has been reported. The caller closes *db. */
enum exit_status load_inputs(gclog_db **db, const struct command *command,
                             const char *const *inputs, size_t count);

#endif
