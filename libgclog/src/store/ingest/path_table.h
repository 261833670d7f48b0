/* A record for each path. */
#ifndef STORE_INGEST_PATH_TABLE_H
#define STORE_INGEST_PATH_TABLE_H

#include "base/string_set.h"

/* Starts zeroed but for `record_size`. A record's first member is its `const char *path`. */
struct path_table {
    size_t record_size;
    struct string_set paths;
    void *records; /* As many as there are paths. They move when one is added. */
    size_t capacity;
};

/* Adds a zeroed record if the path is new. NULL without memory. */
void *path_table_get(struct path_table *table, const char *path);
void path_table_free(struct path_table *table);

#endif
