/* Structs to rows and back, for the small tables that describe files, parts and runs. */
#ifndef STORE_RECORD_MAP_H
#define STORE_RECORD_MAP_H

#include "store/db.h"

enum member_type {
    MEMBER_INTEGER,
    MEMBER_BOOL,
    MEMBER_STRING, /* A const char *, which free_string() frees. */
    MEMBER_CHARS,  /* An array of them. Empty is NULL. */
    MEMBER_COLLECTOR,
    MEMBER_CLOCK,
    MEMBER_FORMAT,
    MEMBER_JVM /* A gclog_jvm, which takes a column for each of its fields. */
};

struct record_member {
    enum member_type type;
    size_t offset;
    size_t size;
    const char *path; /* What follows its last dot is the name of its column. */
};

/* clang-format off */
#define RECORD_MEMBER(record, type, path)                                                          \
    {MEMBER_##type, offsetof(record, path), sizeof(((record *)0)->path), #path}
/* clang-format on */

struct record_map {
    const char *table;
    const struct record_member *members;
    size_t member_count;
    size_t record_size;
};

/* Binds NULL for GCLOG_UNKNOWN. */
void bind_integer(sqlite3_stmt *statement, int parameter, int64_t value);

/* Appends every row, by id, to a malloc'ed array. Members that are not mapped are zero. */
gclog_status records_load(void *array_pointer, size_t *count, size_t *capacity, gclog_db *db,
                          const struct record_map *map, gclog_error *error);
void free_string(const char *text);
/* Inserts or replaces a row. `statement` starts NULL, and the caller finalizes it. */
gclog_status record_save(sqlite3_stmt **statement, gclog_db *db, const struct record_map *map,
                         const void *record, gclog_error *error);

#endif
