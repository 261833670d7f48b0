/*
 * Keeps what the interpreter makes of each run as rows, so that any SQLite client can read it. A
 * database file has them after each commit. A temporary one works them out when a query first reads
 * them, since a report never does.
 */
#ifndef STORE_COLLECTIONS_STORED_COLLECTIONS_H
#define STORE_COLLECTIONS_STORED_COLLECTIONS_H

#include "store/db.h"

/* Makes the view raw_interpreted, which is raw_origins once their collections are stored. */
gclog_status collections_define(gclog_db *db, gclog_error *error);
/* The last step of a transaction that may have changed a run. */
gclog_status collections_commit(gclog_db *db, gclog_error *error);

#endif
