/* SQLite's text for a number, several times as quickly. An export is mostly numbers. */
#ifndef CLI_DATABASE_NUMBER_TEXT_H
#define CLI_DATABASE_NUMBER_TEXT_H

#include <sqlite3.h>
#include <stdio.h>

/* `type` is the value's: SQLITE_INTEGER or SQLITE_FLOAT. */
void put_sql_number(FILE *out, sqlite3_value *value, int type);

#endif
