/* A table-valued function that shows one view of the logs that its argument names. */
#ifndef EXTENSION_VIRTUAL_TABLE_H
#define EXTENSION_VIRTUAL_TABLE_H

#include "shelf.h"

#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3

enum {
    MAX_COLUMNS = 128
};

/* What the module is registered with. Its strings come from sqlite3_mprintf(). */
struct view {
    struct shelf *shelf;
    char *name;
    char *columns[MAX_COLUMNS];
    int column_count;
};

extern const sqlite3_module table_module;

#endif
