/*
 * Reads the files that an ingest has yet to come to, on other threads. Each is read as if nothing
 * were stored. One that turns out to start as a stored file does is left to be read in its turn.
 */
#ifndef STORE_INGEST_READ_AHEAD_H
#define STORE_INGEST_READ_AHEAD_H

#include "input/files/listing.h"
#include "store/ingest/log_reading.h"

/* Whether the file is likely to be new to the database. */
typedef bool (*new_file_test)(void *context, const struct listed_file *file);

struct read_ahead;

/* The listing must outlive it. NULL without memory. */
struct read_ahead *read_ahead_new(const struct listing *listing, size_t workers,
                                  new_file_test is_new, void *context);
void read_ahead_free(struct read_ahead *ahead); /* Accepts NULL. */

/*
 * The reading of the listing's file with that index, ready to be committed, or NULL. Indexes must
 * rise from call to call, and the result lasts until the next. If it is no log, `why` says so.
 */
struct log_reading *read_ahead_take(struct read_ahead *ahead, size_t index,
                                    const struct catalog *catalog, gclog_error *why);

#endif
