/*
 * A log without collections, such as one of safepoints alone, shares none with its JVM's GC log.
 * It is that JVM's if its safepoints enclose that log's pauses, or by the launch or the pid.
 */
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>

enum {
    /* Pauses are sampled at each end of a part, since two logs may be rotated at any times. */
    SAMPLED_IN_ALL = 16384,
    FEWEST_SAMPLED = 8,
    ENOUGH_ENCLOSED = 4
};

/* What a safepoint takes beside its pause, and what rounding does to two stamps. */
static const int64_t SAFEPOINT_OVERHEAD_NS = NS_PER_MS;
static const int64_t ROUNDING_NS = 2 * NS_PER_MS;

struct side_search {
    gclog_db *db;
    struct catalog *catalog;
    struct part_index pauses; /* The sampled ones by their ends, with their lengths. */
    struct part_index pauses_by_process;
    struct part_index launches; /* By that of each part with collections, and then by its pid. */
    struct part_index enclosed; /* By process, an entry for each pause. */
};

enum {
    BY_LAUNCH,
    BY_PID
};

static gclog_status finish_part(gclog_db *db, sqlite3_stmt *statement, gclog_error *error)
{
    return sqlite3_reset(statement) == SQLITE_OK ? GCLOG_OK : db_failure(db, error);
}

/* Marks each chain that has any, and its process. A chain may well have a quiet file. */
static gclog_status find_collections(const struct side_search *search, sqlite3_stmt *any,
                                     gclog_error *error)
{
    const struct catalog *catalog = search->catalog;
    EACH_PART (first, catalog) {
        if (gclog_known(first->previous_id))
            continue;
        bool collects = false;
        for (struct part *part = first; part && !collects;
             part = catalog_part(catalog, part->next_id)) {
            bind_rows_of(any, 1, part);
            collects = sqlite3_step(any) == SQLITE_ROW;
            TRY(finish_part(search->db, any, error));
        }
        for (struct part *part = first; part; part = catalog_part(catalog, part->next_id)) {
            const struct stretch *stretch = &part->stretch;
            struct process_facts facts = {.collects = collects,
                                          .first_ns = known_or(stretch->first_ns, INT64_MAX),
                                          .last_ns = stretch->last_ns};
            add_facts(&process_of(catalog, part)->process, &facts);
            part->chain_collects = collects;
        }
    }
    return GCLOG_OK;
}

static void confirm_links(const struct catalog *catalog, bool of_gc_logs)
{
    EACH_PART (part, catalog) {
        if (part->chain_collects == of_gc_logs)
            confirm_link(catalog, part);
    }
}

static gclog_status index_gc_logs(struct side_search *search, sqlite3_stmt *sample,
                                  gclog_error *error)
{
    EACH_PART (part, search->catalog) {
        if (!part->chain_collects)
            continue;
        int64_t process_id = process_of(search->catalog, part)->id;
        for (bind_rows_of(sample, 1, part); sqlite3_step(sample) == SQLITE_ROW;) {
            int64_t end_ns = column_integer(sample, 0), length_ns = column_integer(sample, 1);
            TRY(index_add(&search->pauses,
                          (struct index_entry){{end_ns, length_ns, process_id}, part->id}, error));
            TRY(index_add(&search->pauses_by_process,
                          (struct index_entry){{process_id, end_ns}, part->id}, error));
        }
        TRY(finish_part(search->db, sample, error));
        const struct stretch *stretch = &part->stretch;
        TRY(index_add(&search->launches,
                      (struct index_entry){{BY_LAUNCH, stretch->last_origin_ms}, part->id}, error));
        TRY(index_add(&search->launches, (struct index_entry){{BY_PID, stretch->jvm.pid}, part->id},
                      error));
    }
    index_sort(&search->pauses);
    index_sort(&search->pauses_by_process);
    index_sort(&search->launches);
    return GCLOG_OK;
}

/* Notes the sampled pauses that fill a safepoint, which took `length_ns` once it was reached. */
static gclog_status note_enclosed(struct side_search *search, const struct part *side,
                                  int64_t end_ns, int64_t length_ns, gclog_error *error)
{
    const struct part_index *pauses = &search->pauses;
    int64_t from_ns = end_ns - ROUNDING_NS;
    for (size_t i = index_find(pauses, &from_ns, 1).first;
         i < pauses->count && pauses->entries[i].keys[0] <= end_ns + ROUNDING_NS; i++) {
        const struct index_entry *pause = &pauses->entries[i];
        int64_t overhead_ns = length_ns - pause->keys[1];
        if (overhead_ns < 0 || overhead_ns > SAFEPOINT_OVERHEAD_NS)
            continue;
        const struct part *part = catalog_part(search->catalog, pause->part_id);
        struct index_entry entry = {{pause->keys[2]}, part->id};
        if (may_be_one_jvm(search->catalog, part, side))
            TRY(index_add(&search->enclosed, entry, error));
    }
    return GCLOG_OK;
}

/* Whether so many of a process's pauses in that time are no chance. Not all fill their safepoint.
 */
static bool are_enough(const struct side_search *search, const struct part *side,
                       int64_t process_id, int64_t enclosed)
{
    int64_t from[] = {process_id, side->stretch.first_ns},
            to[] = {process_id, side->stretch.last_ns};
    int64_t sampled = (int64_t)index_find(&search->pauses_by_process, to, 2).end -
                      (int64_t)index_find(&search->pauses_by_process, from, 2).first;
    return enclosed >= min_i64(ENOUGH_ENCLOSED, sampled) && enclosed >= sampled / 3;
}

/* The process with the most enclosed pauses, if they are enough and no other has as many. */
static const struct part *most_enclosed(struct side_search *search, const struct part *side)
{
    const struct part_index *enclosed = &search->enclosed;
    index_sort(&search->enclosed);
    const struct part *best = NULL;
    int64_t most = 1;
    for (struct index_range range = {0}; range.end < enclosed->count;) {
        const struct index_entry *entry = &enclosed->entries[range.end];
        range = index_find(enclosed, entry->keys, 1);
        int64_t count = (int64_t)(range.end - range.first);
        if (count >= most && are_enough(search, side, entry->keys[0], count)) {
            best = count > most ? catalog_part(search->catalog, entry->part_id) : NULL;
            most = count;
        }
    }
    return best;
}

/* The one process that has the same launch or pid, and ran at the same time. */
static const struct part *same_launch_or_pid(const struct side_search *search,
                                             const struct part *side)
{
    const struct stretch *b = &side->stretch;
    const struct part *found = NULL;
    const int64_t lowest[][2] = {{BY_LAUNCH, known_difference(b->first_origin_ms, SAME_LAUNCH_MS)},
                                 {BY_PID, b->jvm.pid}};
    const int64_t highest[][2] = {{BY_LAUNCH, known_sum(b->first_origin_ms, SAME_LAUNCH_MS)},
                                  {BY_PID, b->jvm.pid}};
    const bool can_tell[] = {have_same_launch(b, b), have_same_pid(b, b)};
    for (size_t by = BY_LAUNCH; by <= BY_PID; by++) {
        size_t end = can_tell[by] ? index_find(&search->launches, highest[by], 2).end : 0;
        for (size_t i = index_find(&search->launches, lowest[by], 2).first; i < end; i++) {
            const struct part *part =
                catalog_part(search->catalog, search->launches.entries[i].part_id);
            const struct stretch *a = &part->stretch;
            if (a->first_ns > known_sum(b->last_ns, ROUNDING_NS) ||
                b->first_ns > known_sum(a->last_ns, NS_PER_S) ||
                !may_be_one_jvm(search->catalog, part, side))
                continue;
            if (found && process_of(search->catalog, found) != process_of(search->catalog, part))
                return NULL;
            found = part;
        }
    }
    return found;
}

static bool lacks_gc_log(const struct catalog *catalog, const struct part *part)
{
    return !process_of(catalog, part)->process.collects && gclog_known(part->stretch.first_ns);
}

static gclog_status find_gc_logs(struct side_search *search, sqlite3_stmt *safepoints,
                                 gclog_error *error)
{
    EACH_PART (side, search->catalog) {
        if (!lacks_gc_log(search->catalog, side))
            continue;
        search->enclosed.count = 0;
        for (bind_rows_of(safepoints, 1, side); sqlite3_step(safepoints) == SQLITE_ROW;)
            TRY(note_enclosed(search, side, column_integer(safepoints, 0),
                              column_integer(safepoints, 1), error));
        TRY(finish_part(search->db, safepoints, error));
        const struct part *gc_log = most_enclosed(search, side);
        gc_log = gc_log ? gc_log : same_launch_or_pid(search, side);
        if (gc_log)
            join_processes(search->catalog, gc_log, side);
    }
    return GCLOG_OK;
}

static gclog_status attach_side_logs(struct side_search *search, gclog_error *error)
{
    sqlite3_stmt *statement;
    TRY(db_prepare(&statement, search->db, error,
                   "SELECT 1 FROM pause_rows WHERE id BETWEEN ?1 AND ?2"
                   " UNION ALL SELECT 1 FROM cycle_rows WHERE id BETWEEN ?1 AND ?2"));
    TRY(db_finish(search->db, statement, find_collections(search, statement, error), error));
    confirm_links(search->catalog, true);
    bool any_alone = false;
    EACH_PART (part, search->catalog) {
        any_alone |= lacks_gc_log(search->catalog, part);
    }
    if (!any_alone)
        return GCLOG_OK;
    int sampled = FEWEST_SAMPLED + (int)(SAMPLED_IN_ALL / 2 / search->catalog->part_count);
#define PAUSES_OF_PART                                                                             \
    "SELECT * FROM (SELECT clock_ns + duration_ns, duration_ns FROM pause_rows WHERE id BETWEEN "  \
    "?1 AND ?2"
    TRY(db_prepare(&statement, search->db, error,
                   PAUSES_OF_PART " ORDER BY id LIMIT %d) UNION " PAUSES_OF_PART
                                  " ORDER BY id DESC LIMIT %d)",
                   sampled, sampled));
    TRY(db_finish(search->db, statement, index_gc_logs(search, statement, error), error));
    if (search->launches.count == 0)
        return GCLOG_OK;
    TRY(db_prepare(&statement, search->db, error,
                   "SELECT clock_ns + total_ns, total_ns - ifnull(reach_ns, 0) FROM safepoint_rows"
                   " WHERE id BETWEEN ? AND ? AND clock_ns + total_ns NOTNULL"));
    return db_finish(search->db, statement, find_gc_logs(search, statement, error), error);
}

gclog_status place_side_logs(struct ingest *ingest, gclog_error *error)
{
    struct side_search search = {ingest->db, &ingest->catalog};
    gclog_status status = attach_side_logs(&search, error);
    confirm_links(search.catalog, false);
    free(search.pauses.entries);
    free(search.pauses_by_process.entries);
    free(search.launches.entries);
    free(search.enclosed.entries);
    EACH_PART (part, search.catalog) {
        bool beside = !part->chain_collects && process_of(search.catalog, part)->process.collects;
        part->changed |= part->beside != beside;
        part->after_gap &= !beside || gclog_known(part->previous_id);
        part->beside = beside;
    }
    return status;
}
