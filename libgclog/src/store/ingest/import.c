/* Another database as an input: its parts are copied, and then sorted out like any others. */
#include "store/ingest/ingest.h"
#include "store/read/event_replay.h"

#include <stdlib.h>

struct import {
    struct ingest *ingest;
    gclog_db *source;
    struct catalog catalog;
    /* The ids here are those there, plus these. */
    int64_t file_shift;
    int64_t part_shift;
    int64_t run_shift;
    int64_t part_id;
};

static bool copy_event(void *context, const gclog_event *event)
{
    struct import *import = context;
    return ingest_record(import->ingest, import->part_id, event->line, event);
}

static gclog_status copy_edge(struct import *import, int64_t part_id, int64_t line,
                              gclog_error *error)
{
    struct edge edge = {0};
    gclog_status status = load_edge(&edge, import->source, part_id, line, error);
    if (status == GCLOG_OK)
        status = record_blob(&import->ingest->recorder, EDGE_TABLE, row_id(import->part_id, line),
                             edge.bytes, edge.length, error);
    free(edge.bytes);
    return status;
}

static gclog_status copy_part(struct import *import, const struct part *original,
                              gclog_error *error)
{
    struct ingest *ingest = import->ingest;
    struct part part = *original;
    import->part_id = part.id += import->part_shift;
    part.file_id += import->file_shift;
    part.previous_id = known_sum(part.previous_id, import->part_shift);
    part.next_id += part.next_id ? import->part_shift : 0;
    /* No run here has a negative id, so this only keeps the parts of one run together. */
    part.run_id = -part.run_id - import->run_shift;
    TRY(catalog_put_part(&ingest->catalog, &part, error));
    if (part.has_head)
        TRY(copy_edge(import, original->id, HEAD_LINE, error));
    if (part.has_tail)
        TRY(copy_edge(import, original->id, TAIL_LINE, error));
    gclog_status status = replay_part(import->source, original->id, copy_event, import, error);
    return ingest_outcome(ingest, status, error);
}

/* Files that both databases have are left out of the source's catalog. */
static void leave_out_known_files(struct import *import)
{
    const struct catalog *own = &import->ingest->catalog;
    EACH_PART (part, &import->catalog) {
        const struct stored_file *file = catalog_file(&import->catalog, part->file_id);
        for (size_t i = 0; i < own->file_count && !part->dropped; i++)
            part->dropped = same_content(file, &own->files[i]);
        if (part->dropped)
            isolate_part(&import->catalog, part);
    }
}

static gclog_status copy_all(struct import *import, gclog_error *error)
{
    struct catalog *own = &import->ingest->catalog;
    TRY(catalog_load(&import->catalog, import->source, error));
    leave_out_known_files(import);
    import->file_shift = catalog_next_file_id(own) - 1;
    import->part_shift = catalog_next_part_id(own) - 1;
    import->run_shift = import->part_shift << 32;
    for (size_t i = 0; i < import->catalog.file_count; i++) {
        struct stored_file file = import->catalog.files[i];
        file.id += import->file_shift;
        TRY(catalog_put_file(own, &file, error));
    }
    EACH_PART (part, &import->catalog) {
        TRY(copy_part(import, part, error));
    }
    return GCLOG_OK;
}

gclog_status import_database(struct ingest *ingest, const char *path, gclog_error *error)
{
    struct import import = {ingest};
    TRY(db_open_read_only(&import.source, path, error));
    gclog_status status = copy_all(&import, error);
    catalog_free(&import.catalog);
    gclog_db_close(import.source);
    return status;
}
