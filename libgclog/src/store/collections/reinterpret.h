/*
 * Passes to the interpreter only what has changed. A part is taken a few thousand lines at a time,
 * and a checkpoint keeps the interpreter's memory before each such block. A block is done again if
 * its rows have changed, or if the interpreter comes to it with another memory than last time.
 */
#ifndef STORE_COLLECTIONS_REINTERPRET_H
#define STORE_COLLECTIONS_REINTERPRET_H

#include "store/db.h"

/* Those that this version of gclog has not marked as interpreted. */
gclog_status reinterpret_runs(gclog_db *db, gclog_error *error);

#endif
