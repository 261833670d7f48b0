/* An event's kind, flags, name, cause, phase names and UTC offset, stored once and numbered. */
#ifndef STORE_ROWS_TITLES_H
#define STORE_ROWS_TITLES_H

#include "store/rows/tables.h"

/* A cycle's two booleans, stored beside its flags. */
enum {
    WITHIN_COLLECTION = 1 << 16,
    ABORTED = 1 << 17
};

struct titles;

/* The caller frees *out, also after a failure. */
gclog_status titles_new(struct titles **out, gclog_error *error);
gclog_status titles_load(struct titles **out, gclog_db *db, gclog_error *error);
void titles_free(struct titles *titles);

/* The id of the event's title, which is added if it is new. */
gclog_status titles_intern(int64_t *id, struct titles *titles, const gclog_event *event,
                           gclog_error *error);
/* Writes the titles added since they were loaded. */
gclog_status titles_save(struct titles *titles, gclog_db *db, gclog_error *error);

/*
 * Gives an event the words of a title, and a pause its phases' names, in `phases`. Equal words are
 * the same pointer, and last as long as `titles`. False if the database has no such title.
 */
bool titles_apply(struct titles *titles, int64_t id, gclog_event *event, gclog_pause_phase *phases);

#endif
