#include "store/runs/sorting.h"

#include "store/runs/same_process.h"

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

/* Each of a JVM's logs is made whole first, so that their records can be compared whole. */
static gclog_status join_parts(struct ingest *ingest, gclog_error *error)
{
    bool has_outputs;
    TRY(recall_processes(&ingest->catalog, error));
    TRY(remove_copies(&has_outputs, ingest, error));
    TRY(chain_parts(&ingest->catalog, error));
    TRY(mend_seams(ingest, error));
    for (unsigned found = has_outputs ? OF_OUTPUTS : 0; found & OF_OUTPUTS;)
        TRY(remove_overlaps(&found, ingest, OF_OUTPUTS, error));
    return GCLOG_OK;
}

gclog_status sort_into_runs(struct ingest *ingest, gclog_error *error)
{
    TRY(recorder_drain(&ingest->recorder, error));
    if (ingest->catalog.part_count > 1)
        TRY(join_parts(ingest, error));
    TRY(titles_save(ingest->recorder.titles, ingest->db, error));
    TRY(number_runs(ingest, error));
    return catalog_save(&ingest->catalog, ingest->db, error);
}
