/* The format of the database, and the way from each earlier one to it. */
#ifndef STORE_FORMAT_H
#define STORE_FORMAT_H

#include "store/db.h"

enum {
    APPLICATION_ID = 0x47434c47 /* "GCLG" */
};

/*
 * Step n is the SQL that turns format n into n + 1, where format 0 is an empty file. A released
 * step never changes. The views are made anew after the last one.
 */
struct format {
    const char *const *steps;
    int64_t version; /* The number of steps. */
};

extern const struct format current_format;

/* Refuses a database that is not ours or is newer than `format`, and changes nothing. */
gclog_status format_check(int64_t *version, gclog_db *db, const struct format *format,
                          gclog_error *error);
/* Brings the database to `format`, in one transaction. */
gclog_status format_upgrade(gclog_db *db, const struct format *format, gclog_error *error);

#endif
