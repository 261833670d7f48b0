/* The format of the database, and the way from each earlier one to it. */
#ifndef STORE_FORMAT_H
#define STORE_FORMAT_H

#include "store/db.h"

enum {
    APPLICATION_ID = 0x47434c47 /* "GCLG" */
};

/*
 * An empty file gets `schema`. An older database takes the steps from its own format on, and ends
 * with the same tables, but for columns that are no longer used. A released step never changes. The
 * views are made after either.
 */
struct format {
    const char *schema;
    const char *const *steps; /* The first turns format 1 into 2. */
    int64_t version;
};

extern const struct format current_format;

/* Refuses a database that is not ours or is newer than `format`, and changes nothing. */
gclog_status format_check(int64_t *version, gclog_db *db, const struct format *format,
                          gclog_error *error);
/* Brings the database to `format`, in one transaction. */
gclog_status format_upgrade(gclog_db *db, const struct format *format, gclog_error *error);

#endif
