/*
 * A database has a write-ahead log only while a writer is at work, so that readers and the writer
 * do not hold each other up. At rest it is one file in rollback mode, which anyone can read without
 * making a file beside it. Going from either mode to the other needs the database to oneself.
 */
#ifndef STORE_JOURNAL_H
#define STORE_JOURNAL_H

#include "store/db.h"

/* Before a connection's first read: refuses if SQLite would delete someone's file as a journal. */
gclog_status journal_check_names(const char *path, gclog_error *error);
/* Before a writer's first read: removes the files that another user's SQLite has left behind. */
gclog_status journal_remove_leftovers(gclog_db *db, gclog_error *error);

/* Waits for the writer's turn, and begins its transaction. `options` may be NULL. */
gclog_status journal_begin(gclog_db *db, const gclog_ingest_options *options, gclog_error *error);
/* Closes the connection. If it was the last one, the database is left at rest. */
void journal_close(gclog_db *db);

enum journal_state {
    JOURNAL_AT_REST,
    JOURNAL_IN_USE,
    /* In WAL mode without its files, as other programs and gclog 0.1 leave a database. */
    JOURNAL_CLOSED_WAL
};

/* Before a reader's first read: takes a shared lock, which keeps the mode from changing. */
gclog_status journal_pin(gclog_db *db, gclog_error *error);
/* Under a shared lock, the only change is that a closed WAL comes into use. */
enum journal_state journal_state_of(const gclog_db *db);
/* Whether the files that SQLite would make beside the database fit, and would be its owner's. */
bool journal_may_be_created(const gclog_db *db);

#endif
