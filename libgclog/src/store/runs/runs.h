/* Chains of parts to runs. */
#ifndef STORE_RUNS_RUNS_H
#define STORE_RUNS_RUNS_H

#include "store/runs/catalog.h"

/* Gives every part its run and position, and rewrites the runs whose parts have changed. */
gclog_status runs_update(struct catalog *catalog, gclog_db *db, gclog_error *error);

void run_list_free(struct run_list *list);

#endif
