#include "store/runs/sorting.h"

#include "base/hash.h"
#include "store/runs/same_process.h"

#include <fnmatch.h>
#include <string.h>

static bool came_through_pipe(const struct stored_file *file)
{
    static const char *const names[] = {"(standard input)*", "/dev/stdin*", "/dev/fd/*",
                                        "/proc/*/fd/*"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fnmatch(names[i], file->name, 0) == 0)
            return true;
    return !gclog_known(file->modified_ns);
}

/* A pipe has the same name whatever comes through it. Only the files of one archive belong
 * together. */
static void separate_pipes(struct catalog *catalog)
{
    const struct stored_file *first = NULL;
    for (size_t i = 0; i < catalog->file_count; i++) {
        struct stored_file *file = &catalog->files[i];
        if (!file->changed || !came_through_pipe(file))
            continue;
        if (!first || strcmp(first->name, file->name) == 0)
            first = file;
        file->family = hash_integer(hash_integer(file->family, first->head_hash), first->tail_hash);
    }
}

static bool has_changed(const struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->part_count; i++)
        if (catalog->parts[i].changed || catalog->parts[i].moved)
            return true;
    return false;
}

/* Cutting a part leaves new ends, which may overlap in their turn. */
static gclog_status remove_copies(bool *has_outputs, struct ingest *ingest, gclog_error *error)
{
    unsigned found;
    do {
        TRY(link_by_shared_lines(ingest, error));
        TRY(mend_seams(ingest, error));
        TRY(remove_overlaps(&found, ingest, OF_COPIES, error));
    } while (found & OF_COPIES);
    *has_outputs = found & OF_OUTPUTS;
    return GCLOG_OK;
}

static gclog_status link_sequels(struct ingest *ingest, gclog_error *error)
{
    TRY(chain_parts(ingest, error));
    return mend_seams(ingest, error);
}

static bool has_process_of_two_chains(const struct catalog *catalog)
{
    EACH_PART (part, catalog) {
        struct part *process = process_of(catalog, part);
        if (!gclog_known(part->previous_id) && ++process->process.chain_count > 1)
            return true;
    }
    return false;
}

/* Each of a JVM's logs is made whole first, so that their records can be compared whole. */
static gclog_status join_parts(struct ingest *ingest, gclog_error *error)
{
    bool has_outputs;
    TRY(recall_processes(&ingest->catalog, error));
    TRY(remove_copies(&has_outputs, ingest, error));
    TRY(link_sequels(ingest, error));
    if (has_outputs || has_process_of_two_chains(&ingest->catalog)) {
        for (unsigned found = OF_OUTPUTS; found & OF_OUTPUTS;)
            TRY(remove_overlaps(&found, ingest, OF_OUTPUTS, error));
        /* One log may have shown that two files of another are one JVM's. */
        TRY(link_sequels(ingest, error));
    }
    TRY(place_side_logs(ingest, error));
    return remove_repeated_events(ingest, error);
}

gclog_status sort_into_runs(struct ingest *ingest, gclog_error *error)
{
    TRY(recorder_drain(&ingest->recorder, error));
    TRY(titles_save(ingest->recorder.titles, ingest->db, error));
    separate_pipes(&ingest->catalog);
    if (has_changed(&ingest->catalog)) {
        if (ingest->catalog.part_count > 1)
            TRY(join_parts(ingest, error));
        TRY(number_runs(ingest, error));
    }
    return catalog_save(&ingest->catalog, ingest->db, error);
}
