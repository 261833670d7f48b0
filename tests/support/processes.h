/* For tests in which several programs use one database. */
#ifndef TESTS_PROCESSES_H
#define TESTS_PROCESSES_H

#include "support/queries.h"

#define LEAK_LOG FIXTURE("jdk17-g1-leak.log")        /* 359 pauses. */
#define STEADY_LOG FIXTURE("jdk11-g1-steady.log.xz") /* 64 pauses. */
#define COUNTS "PRAGMA integrity_check; SELECT (SELECT count(*) FROM runs), count(*) FROM pauses"

/* Shell: `eventually COMMAND...` tries it for a minute. `await N`, until gc.db has N pauses. */
#define AWAIT                                                                                      \
    "eventually() { n=0; until \"$@\"; do n=$((n + 1)); [ $n -lt 1200 ] || return 1; sleep 0.05;"  \
    " done; }\n"                                                                                   \
    "holds() { [ \"$(gclog sql --format csv 'SELECT count(*) FROM pauses' gc.db 2>&1 | tail -1)\"" \
    " = \"$1\" ]; }\n"                                                                             \
    "await() { eventually holds \"$1\"; }\n"

/* These two free the outcome. */
void assert_succeeds(struct outcome outcome);
void assert_refused(struct outcome outcome, const char *message);

/* As another program would, through SQLite alone. */
void run_sql(const char *path, const char *sql);
/* The database is a single file, in rollback mode. */
void assert_at_rest(const char *path);

#endif
