/* What the parts of each run tell together: the table run_rows. */
#ifndef STORE_RUNS_RUN_ROWS_H
#define STORE_RUNS_RUN_ROWS_H

#include "store/db.h"

struct stored_run {
    gclog_run run;
    int64_t zero_ns;
};

/* Prepares *statement if it is NULL. The caller finalizes it. */
gclog_status save_run(sqlite3_stmt **statement, gclog_db *db, const struct stored_run *run,
                      gclog_error *error);

/* Frees what gclog_db_runs() has remembered. */
void run_list_free(struct run_list *list);

#endif
