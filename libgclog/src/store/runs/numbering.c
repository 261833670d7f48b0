/* Puts the parts of each process in order, and makes a run of them. */
#include "store/runs/link_evidence.h"
#include "store/runs/part_index.h"
#include "store/runs/run_rows.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>

/* The parts of one process, in their order. */
struct run_parts {
    const struct catalog *catalog;
    const struct index_entry *entries;
    size_t count;
};

static struct part *part_at(struct run_parts parts, size_t place)
{
    return catalog_part(parts.catalog, parts.entries[place].part_id);
}

/* The first part with collections, if any has. */
static const struct part *first_in_sequence(struct run_parts parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (!part_at(parts, i)->beside)
            return part_at(parts, i);
    return part_at(parts, 0);
}

/* A log beside the collections makes the run longer only by a time in which there may have been
 * none. */
static void add_side_logs(gclog_run *run, struct run_parts parts, int64_t silence_ns)
{
    int64_t latest_ns = known_sum(run->last_ns, silence_ns);
    for (size_t i = 0; i < parts.count; i++) {
        const struct stretch *stretch = &part_at(parts, i)->stretch;
        if (!part_at(parts, i)->beside)
            continue;
        jvm_merge(&run->jvm, &stretch->jvm);
        if (stretch->jvm.starts_at_launch &&
            known_difference(run->first_ns, stretch->last_ns) <= NS_PER_S) {
            run->first_ns = min_i64(run->first_ns, known_or(stretch->first_ns, INT64_MAX));
            run->jvm.starts_at_launch = true;
        }
        if (stretch->last_ns <= latest_ns)
            run->last_ns = max_i64(run->last_ns, stretch->last_ns);
    }
}

static struct stored_run describe(struct run_parts parts)
{
    const struct part *first = first_in_sequence(parts);
    gclog_run run = {.id = first->run_id, .jvm = first->stretch.jvm};
    run.first_ns = run.last_ns = run.origin_epoch_ms = GCLOG_UNKNOWN;
    int64_t silence_ns = 0;
    bool exited = false;
    for (size_t i = 0; i < parts.count; i++) {
        const struct part *part = part_at(parts, i);
        exited |= part->stretch.jvm.exited && !part->next_id;
        run.origin_epoch_ms = known_or(part->stretch.last_origin_ms, run.origin_epoch_ms);
        if (part->beside && part != first)
            continue;
        jvm_merge(&run.jvm, &part->stretch.jvm);
        run.name = catalog_file(parts.catalog, part->file_id)->name;
        run.first_ns = known_or(run.first_ns, part->stretch.first_ns);
        run.last_ns = max_i64(run.last_ns, part->stretch.last_ns);
        silence_ns = max_i64(silence_ns, longest_likely_silence_ns(&part->stretch));
    }
    add_side_logs(&run, parts, silence_ns);
    run.jvm.exited = exited;
    return run_on_its_clock(run);
}

struct renumbering {
    struct ingest *ingest;
    sqlite3_stmt *save;
    int64_t highest_id;
    bool *taken; /* For each id that was in use, whether a process has it now. */
    int64_t taken_count;
};

/* The id of the run that the part was in, if no other has taken it. Else INT64_MAX. */
static int64_t free_id_of(const struct renumbering *renumbering, const struct part *part)
{
    int64_t id = part->run_id;
    return id > 0 && id < renumbering->taken_count && !renumbering->taken[id] ? id : INT64_MAX;
}

/* A run keeps its id as it grows. Runs that turn out to be one keep the lowest. */
static int64_t choose_id(struct renumbering *renumbering, struct run_parts parts)
{
    int64_t id = free_id_of(renumbering, process_of(parts.catalog, part_at(parts, 0)));
    for (size_t i = 0; i < parts.count; i++)
        id = min_i64(id, free_id_of(renumbering, part_at(parts, i)));
    if (id == INT64_MAX)
        return ++renumbering->highest_id;
    renumbering->taken[id] = true;
    return id;
}

/* `before` is the part before it in the run, or NULL. That may be of another of the JVM's logs. */
static void mark_gap(const struct ingest *ingest, const struct part *before, struct part *part)
{
    const struct catalog *catalog = &ingest->catalog;
    if (part->after_gap && before && part->previous_id != before->id)
        unlink_part(catalog, part);
    if (!gclog_known(part->previous_id)) {
        bool touches = before && gclog_known(part->stretch.first_ns) &&
                       part->stretch.first_ns <= before->stretch.last_ns;
        bool gap = before && !touches && is_gap_between(catalog, before, part);
        part->changed |= part->after_gap != gap;
        part->after_gap = gap;
    }
    if (before && part->after_gap && !part->gap_was_told)
        ingest_note(ingest, "part of the log is missing between %s and %s; no rate crosses the gap",
                    catalog_file(catalog, before->file_id)->name,
                    catalog_file(catalog, part->file_id)->name);
}

static gclog_status update_run(struct renumbering *renumbering, struct run_parts parts,
                               gclog_error *error)
{
    int64_t id = choose_id(renumbering, parts);
    bool changed = false;
    const struct part *before = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        struct part *part = part_at(parts, i);
        int64_t position = (int64_t)i + 1;
        if (!part->beside) {
            mark_gap(renumbering->ingest, before, part);
            before = part;
        }
        part->moved |= part->run_id != id || part->position != position;
        part->run_id = id;
        part->position = position;
        changed |= part->changed || part->moved;
    }
    if (!changed)
        return GCLOG_OK;
    const struct part *first = first_in_sequence(parts);
    struct run_key key =
        key_of_run(&first->stretch, first->opening_hash, first->first_collection_hash,
                   catalog_file(parts.catalog, first->file_id)->head_hash);
    struct stored_run stored = describe(parts);
    stored.run.key = key.text;
    return save_run(&renumbering->save, renumbering->ingest->db, &stored, error);
}

/* Sorts the parts by process, and within it by time, but never against the order of a chain. */
static gclog_status order_parts(struct part_index *order, struct catalog *catalog,
                                gclog_error *error)
{
    EACH_PART (first, catalog) {
        if (gclog_known(first->previous_id))
            continue;
        int64_t time_ns = GCLOG_UNKNOWN, gc_id = GCLOG_UNKNOWN;
        for (const struct part *part = first; part; part = catalog_part(catalog, part->next_id)) {
            time_ns = max_i64(time_ns, part->stretch.first_ns);
            gc_id = max_i64(gc_id, part->stretch.first_gc_id);
            struct index_entry entry = {
                {process_of(catalog, part)->id, time_ns, gc_id, (int64_t)order->count}, part->id};
            TRY(index_add(order, entry, error));
        }
    }
    index_sort(order);
    return GCLOG_OK;
}

static gclog_status update_runs(struct renumbering *renumbering, struct part_index *order,
                                gclog_error *error)
{
    struct catalog *catalog = &renumbering->ingest->catalog;
    TRY(db_integer(&renumbering->highest_id, renumbering->ingest->db, error,
                   "SELECT coalesce(max(id), 0) FROM run_rows"));
    renumbering->taken_count = renumbering->highest_id + 1;
    if (!(renumbering->taken = calloc((size_t)renumbering->taken_count, sizeof(bool))))
        return FAIL_NO_MEMORY(error);
    TRY(order_parts(order, catalog, error));
    /* New runs are numbered in the order in which their first parts were read. */
    EACH_PART (part, catalog) {
        struct index_range range = index_find(order, &process_of(catalog, part)->id, 1);
        struct run_parts parts = {catalog, order->entries + range.first, range.end - range.first};
        if (parts.count > 0 && part_at(parts, 0) == part)
            TRY(update_run(renumbering, parts, error));
    }
    return GCLOG_OK;
}

gclog_status number_runs(struct ingest *ingest, gclog_error *error)
{
    struct renumbering renumbering = {ingest};
    struct part_index order = {0};
    gclog_status status = update_runs(&renumbering, &order, error);
    sqlite3_finalize(renumbering.save);
    free(renumbering.taken);
    free(order.entries);
    return status;
}
