/* What the parts of each run tell together: the table run_rows. */
#ifndef STORE_RUNS_RUN_ROWS_H
#define STORE_RUNS_RUN_ROWS_H

#include "parse/stretch.h"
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

/* Of a run whose times are still the readings of its clock. */
struct stored_run run_on_its_clock(gclog_run run);
/* The first run, if it is just that stretch of that file. It lacks its key and `has_pauses`. */
struct stored_run run_of_stretch(const struct stretch *stretch, const char *name);

struct run_key {
    char text[sizeof "0123456789abcdef"];
};

/* From its first part and that part's file, so that it is the same wherever the log is read. */
struct run_key key_of_run(const struct stretch *stretch, int64_t opening_hash,
                          int64_t first_collection_hash, int64_t head_hash);

#endif
