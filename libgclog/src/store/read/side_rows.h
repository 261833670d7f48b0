/* Reads the rows of the parts that lie beside a run's collections, in the order in which they end.
 */
#ifndef STORE_READ_SIDE_ROWS_H
#define STORE_READ_SIDE_ROWS_H

#include "store/rows/batch.h"

/* Starts zeroed. */
struct side_rows {
    gclog_db *db;
    sqlite3_stmt *statement;
    bool has_row;
    /* Of that row. */
    gclog_event_type type;
    int64_t end_ns; /* INT64_MAX without a stamp. */
    const char *file;
    struct batch row;
};

/* Stands on the first row of a wanted type. The caller closes it, also after a failure. */
gclog_status side_rows_open(struct side_rows *side, gclog_db *db, int64_t run_id, unsigned wanted,
                            gclog_error *error);
gclog_status side_rows_next(struct side_rows *side, gclog_error *error);
void side_rows_close(struct side_rows *side);

#endif
