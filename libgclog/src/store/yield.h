/*
 * A reader of a database at rest holds a lock that keeps writers from starting, and may do so for
 * hours, as in a pager. So a thread looks out for a writer. When one comes, it copies the file,
 * lets the reader go on in the copy, and gives up the lock.
 */
#ifndef STORE_YIELD_H
#define STORE_YIELD_H

#include "store/db.h"

/* For a connection in a read transaction in rollback mode. It lasts until that ends. */
gclog_status yield_to_writers(gclog_db *db, gclog_error *error);

#endif
