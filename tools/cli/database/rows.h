/* The result of a SQL query as a table, JSON or CSV, written as it comes. */
#ifndef CLI_DATABASE_ROWS_H
#define CLI_DATABASE_ROWS_H

#include "command.h"

#include <sqlite3.h>

enum row_format {
    ROWS_TEXT,
    ROWS_JSON,
    ROWS_CSV,
    ROWS_JSON_LINES
};

/* Runs the query to its end. `path` is as for output_open(). A failure has been reported. */
enum exit_status write_rows_to(const struct arguments *arguments, const char *path,
                               sqlite3_stmt *query, enum row_format format);

/* Says what went wrong last on the connection, and returns EXIT_FAILED. */
enum exit_status sql_failure(sqlite3 *sqlite);

#endif
