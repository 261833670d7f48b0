/*
 * The library's side of the extension. The host program may carry an SQLite of its own, so nothing
 * here takes or gives one of its objects, but for its VFS: rows cross over as plain values.
 */
#ifndef EXTENSION_LOGS_H
#define EXTENSION_LOGS_H

#include <gclog/store.h>

struct value {
    enum {
        VALUE_NULL,
        VALUE_INTEGER,
        VALUE_REAL,
        VALUE_TEXT
    } type;
    int64_t integer;
    double real;
    const char *text;
};

struct sqlite3_vfs;

/* Makes the library open databases through the host's VFS, so that they share its locks. */
gclog_status logs_start(struct sqlite3_vfs *host_vfs, gclog_error *error);

/* Loads a path, or the paths that match it as a pattern. The caller closes *db. */
gclog_status logs_load(gclog_db **db, const char *input, gclog_error *error);

struct rows;

/* The caller closes *rows, before `db`. */
gclog_status rows_open(struct rows **rows, gclog_db *db, const char *query, gclog_error *error);
void rows_close(struct rows *rows); /* Accepts NULL. */
/* Goes back to before the first row. */
void rows_rewind(struct rows *rows);
void rows_bind(struct rows *rows, int parameter, int64_t value);
gclog_status rows_next(struct rows *rows, bool *found, gclog_error *error);
/* Its text lasts until the next row. */
struct value rows_value(struct rows *rows, int column);

#endif
