#include "store/record_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JVM_MEMBER(type, name) RECORD_MEMBER(gclog_jvm, type, name)

static const struct record_member jvm_members[] = {
    JVM_MEMBER(COLLECTOR, collector),
    JVM_MEMBER(CLOCK, clock),
    JVM_MEMBER(FORMAT, format),
    JVM_MEMBER(BOOL, generational),
    JVM_MEMBER(BOOL, starts_at_launch),
    JVM_MEMBER(BOOL, exited),
    JVM_MEMBER(INTEGER, jdk),
    JVM_MEMBER(INTEGER, pid),
    JVM_MEMBER(INTEGER, cpus),
    JVM_MEMBER(INTEGER, memory_bytes),
    JVM_MEMBER(INTEGER, heap_initial_bytes),
    JVM_MEMBER(INTEGER, heap_max_bytes),
    JVM_MEMBER(INTEGER, metaspace_max_bytes),
    JVM_MEMBER(INTEGER, region_bytes),
    JVM_MEMBER(INTEGER, inferred_region_bytes),
    JVM_MEMBER(INTEGER, utc_offset_s),
    JVM_MEMBER(CHARS, version),
    JVM_MEMBER(CHARS, host),
    JVM_MEMBER(CHARS, source),
};
static const struct record_map jvm_map = {.members = jvm_members, COUNT_OF(jvm_members)};

#define EACH_MEMBER(each, map)                                                                     \
    for (const struct record_member *(each) = (map)->members;                                      \
         (each) < (map)->members + (map)->member_count; (each)++)

/* A statement, and the column or parameter that is next. */
struct next_column {
    sqlite3_stmt *statement;
    int index;
};

static void append_columns(sqlite3_str *list, const struct record_map *map, const char *prefix)
{
    EACH_MEMBER (member, map) {
        const char *dot = strrchr(member->path, '.');
        if (member->type == MEMBER_JVM)
            append_columns(list, &jvm_map, prefix);
        else
            sqlite3_str_appendf(list, "%s%s%s", sqlite3_str_length(list) ? "," : "", prefix,
                                dot ? dot + 1 : member->path);
    }
}

/* The names of the columns, each after `prefix`, for "%z". */
static char *column_list(const struct record_map *map, const char *prefix)
{
    sqlite3_str *list = sqlite3_str_new(NULL);
    append_columns(list, map, prefix);
    return sqlite3_str_finish(list);
}

/* The three enumerations are stored by name. */
static const char *code_name(enum member_type type, unsigned code)
{
    return type == MEMBER_COLLECTOR ? gclog_collector_name((gclog_collector)code)
           : type == MEMBER_CLOCK   ? gclog_clock_name((gclog_clock)code)
                                    : gclog_format_name((gclog_format)code);
}

static unsigned code_named(enum member_type type, const char *name)
{
    for (unsigned code = 1; code_name(type, code); code++)
        if (strcmp(name, code_name(type, code)) == 0)
            return code;
    return 0;
}

static const char *next_text(struct next_column *next)
{
    const char *text = column_text(next->statement, next->index++);
    return text ? text : "";
}

static bool read_members(struct next_column *next, const struct record_map *map, char *record)
{
    EACH_MEMBER (member, map) {
        void *field = record + member->offset;
        if (member->type == MEMBER_INTEGER)
            *(int64_t *)field = column_integer(next->statement, next->index++);
        else if (member->type == MEMBER_BOOL)
            *(bool *)field = sqlite3_column_int(next->statement, next->index++);
        else if (member->type == MEMBER_JVM)
            read_members(next, &jvm_map, field);
        else if (member->type == MEMBER_CHARS)
            snprintf(field, member->size, "%s", next_text(next));
        else if (member->type != MEMBER_STRING)
            *(unsigned *)field = code_named(member->type, next_text(next));
        else if (!(*(char **)field = strdup(next_text(next))))
            return false;
    }
    return true;
}

gclog_status records_load(void *array_pointer, size_t *count, size_t *capacity, gclog_db *db,
                          const struct record_map *map, gclog_error *error)
{
    sqlite3_stmt *rows;
    char *columns = column_list(map, "");
    if (!columns)
        return FAIL_NO_MEMORY(error);
    TRY(db_prepare(&rows, db, error, "SELECT %z FROM %s ORDER BY id", columns, map->table));
    bool enough_memory = true;
    while (enough_memory && sqlite3_step(rows) == SQLITE_ROW) {
        enough_memory = reserve(array_pointer, capacity, *count + 1, map->record_size);
        if (enough_memory) {
            char *record;
            memcpy(&record, array_pointer, sizeof record);
            record = memset(record + (*count)++ * map->record_size, 0, map->record_size);
            enough_memory = read_members(&(struct next_column){rows, 0}, map, record);
        }
    }
    return db_finish(db, rows, enough_memory ? GCLOG_OK : FAIL_NO_MEMORY(error), error);
}

static void bind_text(struct next_column *next, const char *text)
{
    sqlite3_bind_text(next->statement, next->index++, text && *text ? text : NULL, -1,
                      SQLITE_STATIC);
}

void bind_integer(sqlite3_stmt *statement, int parameter, int64_t value)
{
    if (gclog_known(value))
        sqlite3_bind_int64(statement, parameter, value);
    else
        sqlite3_bind_null(statement, parameter);
}

static void bind_members(struct next_column *next, const struct record_map *map, const char *record)
{
    EACH_MEMBER (member, map) {
        const void *field = record + member->offset;
        if (member->type == MEMBER_INTEGER)
            bind_integer(next->statement, next->index++, *(const int64_t *)field);
        else if (member->type == MEMBER_BOOL)
            bind_integer(next->statement, next->index++, *(const bool *)field);
        else if (member->type == MEMBER_JVM)
            bind_members(next, &jvm_map, field);
        else if (member->type == MEMBER_CHARS)
            bind_text(next, field);
        else if (member->type == MEMBER_STRING)
            bind_text(next, *(char *const *)field);
        else
            bind_text(next, code_name(member->type, *(const unsigned *)field));
    }
}

static gclog_status prepare_save(sqlite3_stmt **statement, gclog_db *db,
                                 const struct record_map *map, gclog_error *error)
{
    char *columns = column_list(map, ""), *parameters = column_list(map, ":");
    gclog_status status =
        columns && parameters
            ? db_prepare(statement, db, error, "INSERT OR REPLACE INTO %s (%s) VALUES (%s)",
                         map->table, columns, parameters)
            : FAIL_NO_MEMORY(error);
    sqlite3_free(columns);
    sqlite3_free(parameters);
    return status;
}

gclog_status record_save(sqlite3_stmt **statement, gclog_db *db, const struct record_map *map,
                         const void *record, gclog_error *error)
{
    if (!*statement)
        TRY(prepare_save(statement, db, map, error));
    bind_members(&(struct next_column){*statement, 1}, map, record);
    sqlite3_step(*statement);
    return sqlite3_reset(*statement) == SQLITE_OK ? GCLOG_OK : db_failure(db, error);
}

void free_string(const char *text)
{
    char *owned;
    memcpy(&owned, &text, sizeof owned);
    free(owned);
}
