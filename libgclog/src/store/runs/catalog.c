#include "store/runs/catalog.h"

#include "base/hash.h"
#include "store/record_map.h"

#include <stdlib.h>
#include <string.h>

#define FILE_MEMBER(type, name) RECORD_MEMBER(struct stored_file, type, name)
#define PART_MEMBER(type, name) RECORD_MEMBER(struct part, type, name)

static const struct record_member file_members[] = {
    FILE_MEMBER(INTEGER, id),          FILE_MEMBER(STRING, name),   FILE_MEMBER(INTEGER, family),
    FILE_MEMBER(INTEGER, modified_ns), FILE_MEMBER(INTEGER, bytes), FILE_MEMBER(INTEGER, head_hash),
    FILE_MEMBER(INTEGER, tail_hash),
};

static const struct record_member part_members[] = {
    PART_MEMBER(INTEGER, id),
    PART_MEMBER(INTEGER, file_id),
    PART_MEMBER(INTEGER, run_id),
    PART_MEMBER(INTEGER, position),
    PART_MEMBER(INTEGER, previous_id),
    PART_MEMBER(BOOL, after_gap),
    PART_MEMBER(BOOL, trimmed),
    PART_MEMBER(BOOL, beside),
    PART_MEMBER(BOOL, has_head),
    PART_MEMBER(BOOL, has_tail),
    PART_MEMBER(BOOL, resumable),
    PART_MEMBER(INTEGER, first_collection_hash),
    PART_MEMBER(INTEGER, opening_hash),
    PART_MEMBER(INTEGER, stretch.first_line),
    PART_MEMBER(INTEGER, stretch.last_line),
    PART_MEMBER(INTEGER, stretch.collector_lines),
    PART_MEMBER(INTEGER, stretch.ignored_lines),
    PART_MEMBER(INTEGER, stretch.first_ns),
    PART_MEMBER(INTEGER, stretch.last_ns),
    PART_MEMBER(INTEGER, stretch.first_origin_ms),
    PART_MEMBER(INTEGER, stretch.last_origin_ms),
    PART_MEMBER(INTEGER, stretch.longest_silence_ns),
    PART_MEMBER(INTEGER, stretch.first_gc_id),
    PART_MEMBER(INTEGER, stretch.highest_gc_id),
    PART_MEMBER(INTEGER, stretch.head_end_line),
    PART_MEMBER(INTEGER, stretch.resume_line),
    PART_MEMBER(INTEGER, stretch.resume_offset),
    PART_MEMBER(INTEGER, stretch.resume_ignored_lines),
    PART_MEMBER(JVM, stretch.jvm),
};

static const struct record_map file_map = {"files", file_members, COUNT_OF(file_members),
                                           sizeof(struct stored_file)};
static const struct record_map part_map = {"parts", part_members, COUNT_OF(part_members),
                                           sizeof(struct part)};

/* Both kinds of entry start with their id. */
static int compare_ids(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static void *find_entry(void *entries, size_t count, size_t size, int64_t id)
{
    if (id < 1 || count == 0)
        return NULL;
    /* Ids count from 1, and few are ever dropped. */
    void *likely = (char *)entries + ((size_t)min_i64(id, (int64_t)count) - 1) * size;
    return *(int64_t *)likely == id ? likely : bsearch(&id, entries, count, size, compare_ids);
}

struct stored_file *catalog_file(const struct catalog *catalog, int64_t id)
{
    return find_entry(catalog->files, catalog->file_count, sizeof *catalog->files, id);
}

struct part *catalog_part(const struct catalog *catalog, int64_t id)
{
    return find_entry(catalog->parts, catalog->part_count, sizeof *catalog->parts, id);
}

/* False without memory. */
static bool note_head(struct catalog *catalog, const struct stored_file *file)
{
    catalog->head_lengths[max_i64(min_i64(file->bytes, HEAD_WINDOW), 0)] = true;
    return string_set_intern(&catalog->head_hashes, &file->head_hash, sizeof file->head_hash);
}

gclog_status catalog_load(struct catalog *catalog, gclog_db *db, gclog_error *error)
{
    *catalog = (struct catalog){0};
    TRY(records_load(&catalog->files, &catalog->file_count, &catalog->file_capacity, db, &file_map,
                     error));
    for (size_t i = 0; i < catalog->file_count; i++)
        if (!note_head(catalog, &catalog->files[i]))
            return FAIL_NO_MEMORY(error);
    TRY(records_load(&catalog->parts, &catalog->part_count, &catalog->part_capacity, db, &part_map,
                     error));
    EACH_PART (part, catalog) {
        struct part *previous = catalog_part(catalog, part->previous_id);
        if (!catalog_file(catalog, part->file_id) || part->id < 1 || part->id > MAX_PART_ID ||
            (previous && previous->next_id))
            return FAIL(error, GCLOG_EFORMAT, "%s: its list of log files is damaged", db->name);
        if (previous)
            previous->next_id = part->id;
        part->held_by_link = previous && !part->beside;
        part->gap_was_told = part->after_gap;
    }
    return GCLOG_OK;
}

gclog_status catalog_save(struct catalog *catalog, gclog_db *db, gclog_error *error)
{
    gclog_status status = GCLOG_OK;
    sqlite3_stmt *save_file = NULL, *save_part = NULL;
    for (size_t i = 0; i < catalog->file_count && status == GCLOG_OK; i++)
        if (catalog->files[i].changed)
            status = record_save(&save_file, db, &file_map, &catalog->files[i], error);
    EACH_PART (part, catalog) {
        if (status == GCLOG_OK && (part->changed || part->moved))
            status = record_save(&save_part, db, &part_map, part, error);
    }
    sqlite3_finalize(save_file);
    sqlite3_finalize(save_part);
    TRY(status);
    return db_exec(db, error,
                   "DELETE FROM files WHERE id NOT IN (SELECT file_id FROM parts);"
                   "DELETE FROM run_rows WHERE id NOT IN (SELECT run_id FROM parts)");
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->file_count; i++)
        free_string(catalog->files[i].name);
    free(catalog->files);
    free(catalog->parts);
    string_set_free(&catalog->head_hashes);
    *catalog = (struct catalog){0};
}

int64_t catalog_next_file_id(const struct catalog *catalog)
{
    return catalog->file_count ? catalog->files[catalog->file_count - 1].id + 1 : 1;
}

int64_t catalog_next_part_id(const struct catalog *catalog)
{
    return catalog->part_count ? catalog->parts[catalog->part_count - 1].id + 1 : 1;
}

gclog_status catalog_put_file(struct catalog *catalog, const struct stored_file *file,
                              gclog_error *error)
{
    struct stored_file copy = *file;
    if (!RESERVE(catalog->files, catalog->file_capacity, catalog->file_count + 1) ||
        !note_head(catalog, file) || !(copy.name = strdup(file->name)))
        return FAIL_NO_MEMORY(error);
    copy.changed = true;
    struct stored_file *entry = catalog_file(catalog, copy.id);
    if (entry)
        free_string(entry->name);
    *(entry ? entry : &catalog->files[catalog->file_count++]) = copy;
    return GCLOG_OK;
}

gclog_status catalog_put_part(struct catalog *catalog, const struct part *part, gclog_error *error)
{
    if (part->id >= MAX_PART_ID)
        return FAIL(error, GCLOG_ELIMIT, "a database holds at most %d files and restarts",
                    MAX_PART_ID);
    if (!RESERVE(catalog->parts, catalog->part_capacity, catalog->part_count + 1))
        return FAIL_NO_MEMORY(error);
    struct part *entry = catalog_part(catalog, part->id);
    entry = entry ? entry : &catalog->parts[catalog->part_count++];
    *entry = *part;
    entry->changed = true;
    return GCLOG_OK;
}

struct part part_new(int64_t id, int64_t file_id)
{
    return (struct part){.id = id,
                         .file_id = file_id,
                         .previous_id = GCLOG_UNKNOWN,
                         .first_collection_hash = GCLOG_UNKNOWN,
                         .opening_hash = EMPTY_HASH};
}

void link_parts(struct part *earlier, struct part *later, bool gap)
{
    earlier->next_id = later->id;
    later->previous_id = earlier->id;
    later->after_gap = gap;
    later->changed = true;
    later->mended = false;
}

struct part *sequel_of(const struct catalog *catalog, const struct part *part)
{
    struct part *next = catalog_part(catalog, part->next_id);
    return next && !next->after_gap ? next : NULL;
}

bool leads_to(const struct catalog *catalog, const struct part *from, const struct part *to)
{
    /* Time goes back only a little along a chain, so there is no need to go to its end. */
    int64_t too_late_ns = known_or(known_sum(to->stretch.last_ns, 60 * NS_PER_S), INT64_MAX);
    while (from && from != to && from->stretch.first_ns <= too_late_ns)
        from = catalog_part(catalog, from->next_id);
    return from == to;
}

int64_t lines_between(const struct catalog *catalog, int64_t from_row, int64_t to_row)
{
    const struct part *part = catalog_part(catalog, part_of_row(from_row));
    int64_t lines = -max_i64(line_of_row(from_row), part->stretch.first_line);
    while (part->id != part_of_row(to_row)) {
        lines += part->stretch.last_line + 1;
        part = catalog_part(catalog, part->next_id);
        lines -= part->stretch.first_line;
    }
    return lines + min_i64(line_of_row(to_row), part->stretch.last_line + 1);
}

void unlink_part(const struct catalog *catalog, struct part *part)
{
    struct part *previous = part ? catalog_part(catalog, part->previous_id) : NULL;
    if (!previous)
        return;
    previous->next_id = 0;
    previous->changed = part->changed = true;
    part->previous_id = GCLOG_UNKNOWN;
    part->after_gap = false;
}

void isolate_part(const struct catalog *catalog, struct part *part)
{
    unlink_part(catalog, part);
    unlink_part(catalog, catalog_part(catalog, part->next_id));
}

gclog_status drop_part(const struct catalog *catalog, gclog_db *db, struct part *part,
                       gclog_error *error)
{
    struct part *next = catalog_part(catalog, part->next_id);
    if (next)
        next->held_by_link = false;
    isolate_part(catalog, part);
    part->dropped = true;
    TRY(delete_rows(db, part->id, HEAD_LINE, TAIL_LINE, error));
    return db_exec(db, error, "DELETE FROM parts WHERE id = %lld", (long long)part->id);
}
