#include "store/record_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Between the two names and the format at the start of a gclog_jvm's columns and the two texts at
 * their end. */
static const struct member jvm_members[] = {
    {MEMBER_BOOL, offsetof(gclog_jvm, generational)},
    {MEMBER_BOOL, offsetof(gclog_jvm, starts_at_launch)},
    {MEMBER_BOOL, offsetof(gclog_jvm, exited)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, jdk)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, pid)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, cpus)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, memory_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, heap_initial_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, heap_max_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, metaspace_max_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, region_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, inferred_region_bytes)},
    {MEMBER_INTEGER, offsetof(gclog_jvm, utc_offset_s)},
};

enum {
    JVM_COLUMNS = COUNT_OF(jvm_members) + 5
};

/* A statement, and the column or parameter that is next. */
struct place {
    sqlite3_stmt *statement;
    int index;
};

static bool read_members(struct place *place, const struct member *members, size_t count,
                         char *record);
static void bind_members(struct place *place, const struct member *members, size_t count,
                         const char *record);

static const char *next_text(struct place *place)
{
    const char *text = column_text(place->statement, place->index++);
    return text ? text : "";
}

static void read_jvm(struct place *place, gclog_jvm *jvm)
{
    const char *collector = next_text(place), *clock = next_text(place);
    for (gclog_collector code = GCLOG_SERIAL; gclog_collector_name(code); code++)
        if (strcmp(collector, gclog_collector_name(code)) == 0)
            jvm->collector = code;
    for (gclog_clock code = GCLOG_CLOCK_UPTIME; gclog_clock_name(code); code++)
        if (strcmp(clock, gclog_clock_name(code)) == 0)
            jvm->clock = code;
    jvm->format = (gclog_format)sqlite3_column_int(place->statement, place->index++);
    read_members(place, jvm_members, COUNT_OF(jvm_members), (char *)jvm);
    snprintf(jvm->version, sizeof jvm->version, "%s", next_text(place));
    snprintf(jvm->host, sizeof jvm->host, "%s", next_text(place));
}

static bool read_members(struct place *place, const struct member *members, size_t count,
                         char *record)
{
    for (const struct member *member = members; member < members + count; member++) {
        void *field = record + member->offset;
        if (member->type == MEMBER_INTEGER)
            *(int64_t *)field = column_integer(place->statement, place->index++);
        else if (member->type == MEMBER_BOOL)
            *(bool *)field = sqlite3_column_int(place->statement, place->index++);
        else if (member->type == MEMBER_JVM)
            read_jvm(place, field);
        else if (!(*(char **)field = strdup(next_text(place))))
            return false;
    }
    return true;
}

gclog_status records_load(void *array_pointer, size_t *count, size_t *capacity, gclog_db *db,
                          const struct record_map *map, gclog_error *error)
{
    sqlite3_stmt *rows;
    TRY(db_prepare(&rows, db, error, "SELECT * FROM %s ORDER BY id", map->table));
    bool enough_memory = true;
    while (enough_memory && sqlite3_step(rows) == SQLITE_ROW) {
        enough_memory = reserve(array_pointer, capacity, *count + 1, map->record_size);
        if (enough_memory) {
            char *record;
            memcpy(&record, array_pointer, sizeof record);
            record = memset(record + (*count)++ * map->record_size, 0, map->record_size);
            enough_memory =
                read_members(&(struct place){rows, 0}, map->members, map->member_count, record);
        }
    }
    return db_finish(db, rows, enough_memory ? GCLOG_OK : FAIL_NO_MEMORY(error), error);
}

static void bind_text(struct place *place, const char *text)
{
    sqlite3_bind_text(place->statement, place->index++, text && *text ? text : NULL, -1,
                      SQLITE_STATIC);
}

static void bind_integer(struct place *place, int64_t value)
{
    if (gclog_known(value))
        sqlite3_bind_int64(place->statement, place->index++, value);
    else
        sqlite3_bind_null(place->statement, place->index++);
}

static void bind_jvm(struct place *place, const gclog_jvm *jvm)
{
    bind_text(place, gclog_collector_name(jvm->collector));
    bind_text(place, gclog_clock_name(jvm->clock));
    bind_integer(place, jvm->format);
    bind_members(place, jvm_members, COUNT_OF(jvm_members), (const char *)jvm);
    bind_text(place, jvm->version);
    bind_text(place, jvm->host);
}

static void bind_members(struct place *place, const struct member *members, size_t count,
                         const char *record)
{
    for (const struct member *member = members; member < members + count; member++) {
        const void *field = record + member->offset;
        if (member->type == MEMBER_INTEGER)
            bind_integer(place, *(const int64_t *)field);
        else if (member->type == MEMBER_BOOL)
            bind_integer(place, *(const bool *)field);
        else if (member->type == MEMBER_JVM)
            bind_jvm(place, field);
        else
            bind_text(place, *(char *const *)field);
    }
}

static gclog_status prepare_save(sqlite3_stmt **statement, gclog_db *db,
                                 const struct record_map *map, gclog_error *error)
{
    sqlite3_str *parameters = sqlite3_str_new(NULL);
    for (size_t i = 0; i < map->member_count; i++)
        for (int n = map->members[i].type == MEMBER_JVM ? JVM_COLUMNS : 1; n > 0; n--)
            sqlite3_str_appendall(parameters, sqlite3_str_length(parameters) ? ",?" : "?");
    return db_prepare(statement, db, error, "INSERT OR REPLACE INTO %s VALUES (%z)", map->table,
                      sqlite3_str_finish(parameters));
}

gclog_status record_save(sqlite3_stmt **statement, gclog_db *db, const struct record_map *map,
                         const void *record, gclog_error *error)
{
    if (!*statement)
        TRY(prepare_save(statement, db, map, error));
    bind_members(&(struct place){*statement, 1}, map->members, map->member_count, record);
    sqlite3_step(*statement);
    return sqlite3_reset(*statement) == SQLITE_OK ? GCLOG_OK : db_failure(db, error);
}

void free_string(const char *text)
{
    char *owned;
    memcpy(&owned, &text, sizeof owned);
    free(owned);
}
