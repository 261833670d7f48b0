#include "store/ingest/committer.h"

#include <inttypes.h>
#include <string.h>

/* Takes back the rows that the end of the file may have cut short: their lines were read again. */
static gclog_status reopen_part(struct ingest *ingest, struct part *part, gclog_error *error)
{
    bool settled = stretch_is_settled(&part->stretch);
    TRY(recorder_drain(&ingest->recorder, error));
    unlink_part(&ingest->catalog, catalog_part(&ingest->catalog, part->next_id));
    part->has_head &= settled;
    return delete_rows(ingest->db, part->id, settled ? part->stretch.resume_line : HEAD_LINE,
                       TAIL_LINE, error);
}

/* Makes the first `count` of the reading's parts ready to take rows. */
static gclog_status open_parts(struct committer *committer, size_t count, gclog_error *error)
{
    struct ingest *ingest = committer->ingest;
    for (; committer->opened_count < count; committer->opened_count++) {
        int64_t earlier_id = committer->reading->parts[committer->opened_count].earlier_id;
        committer->part_id = earlier_id ? earlier_id : committer->next_new_id++;
        if (earlier_id)
            TRY(reopen_part(ingest, catalog_part(&ingest->catalog, earlier_id), error));
    }
    return GCLOG_OK;
}

static gclog_status store_event(void *context, size_t part_index, const gclog_event *event,
                                gclog_error *error)
{
    struct committer *committer = context;
    if (part_index >= committer->opened_count)
        TRY(open_parts(committer, part_index + 1, error));
    TRY(record_event(&committer->ingest->recorder, committer->part_id, event->line, event, error));
    bool opens_new_file = part_index == 0 && !committer->reading->file.id;
    return committer->early && opens_new_file
               ? early_collections_take(committer->early, committer->part_id, event, error)
               : GCLOG_OK;
}

void committer_start(struct committer *committer, struct ingest *ingest,
                     struct log_reading *reading)
{
    int64_t id = catalog_next_part_id(&ingest->catalog);
    *committer = (struct committer){ingest, reading, .first_new_id = id, .next_new_id = id};
    reading->take_early = store_event;
    reading->early_context = committer;
}

static gclog_status store_edge(struct ingest *ingest, int64_t part_id, int64_t line,
                               const struct edge *edge, gclog_error *error)
{
    if (edge->lost)
        return GCLOG_OK;
    return record_blob(&ingest->recorder, EDGE_TABLE, row_id(part_id, line), edge->bytes,
                       edge->length, error);
}

static gclog_status store_part(struct ingest *ingest, struct part part,
                               const struct read_part *read, gclog_error *error)
{
    part.stretch = read->stretch;
    part.first_collection_hash = read->first_collection_hash;
    part.opening_hash = read->opening_hash;
    part.has_head |= !read->head.lost;
    part.has_tail = !read->tail.lost;
    part.resumable = read->resumable;
    TRY(catalog_put_part(&ingest->catalog, &part, error));
    TRY(store_edge(ingest, part.id, HEAD_LINE, &read->head, error));
    return store_edge(ingest, part.id, TAIL_LINE, &read->tail, error);
}

static void note_disorder(const struct ingest *ingest, const struct log_reading *reading)
{
    for (size_t i = 0; i < reading->part_count; i++) {
        const struct stretch *stretch = &reading->parts[i].stretch;
        if (!reading->parts[i].follows_cut || stretch->jvm.starts_at_launch ||
            stretch->jvm.format != GCLOG_FORMAT_UNIFIED)
            continue;
        ingest_note(
            ingest,
            "%s:%" PRId64 ": time goes back here, so the lines from here on "
            "were placed by their own stamps. That fails if several JVMs wrote to the file at once",
            reading->file.name, stretch->first_line);
        return;
    }
}

/* A stream that goes on in a new part no longer goes on in its last. */
static void close_earlier_parts(const struct committer *committer, const struct read_part *read)
{
    const struct log_reading *reading = committer->reading;
    for (size_t i = 0; i < reading->bookmark.count && !read->earlier_id; i++) {
        struct part *part = catalog_part(&committer->ingest->catalog, reading->open_ids[i]);
        if (part->resumable && part->stretch.last_line < read->stretch.first_line &&
            strcmp(part->stretch.jvm.source, read->stretch.jvm.source) == 0) {
            part->resumable = false;
            part->changed = true;
        }
    }
}

static gclog_status store_parts(struct committer *committer, gclog_error *error)
{
    struct ingest *ingest = committer->ingest;
    const struct log_reading *reading = committer->reading;
    TRY(open_parts(committer, reading->part_count, error));
    int64_t id = committer->first_new_id;
    for (size_t i = 0; i < reading->part_count; i++) {
        const struct read_part *read = &reading->parts[i];
        close_earlier_parts(committer, read);
        const struct part *earlier = catalog_part(&ingest->catalog, read->earlier_id);
        TRY(store_part(ingest, earlier ? *earlier : part_new(id++, reading->file.id), read, error));
    }
    note_disorder(ingest, reading);
    return GCLOG_OK;
}

/* Drops a file's parts. Its runs keep their ids, if `heir_id` is a file that repeats it. */
static gclog_status drop_file(struct ingest *ingest, int64_t file_id, int64_t heir_id,
                              gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    TRY(recorder_drain(&ingest->recorder, error));
    EACH_PART (part, catalog) {
        if (part->file_id != file_id)
            continue;
        EACH_PART (heir, catalog) {
            if (heir->file_id == heir_id && heir->stretch.first_line == part->stretch.first_line)
                heir->run_id = part->run_id;
        }
        TRY(drop_part(catalog, ingest->db, part, error));
    }
    catalog_file(catalog, file_id)->bytes = 0;
    return GCLOG_OK;
}

/* Rotation renames a file; the database follows, so that its lines can still be found. */
static gclog_status follow_rename(struct ingest *ingest, const struct stored_file *file,
                                  const char *name, gclog_error *error)
{
    if (strcmp(file->name, name) == 0 || file->family != family_of(name) || file->changed)
        return GCLOG_OK;
    struct stored_file renamed = *file;
    renamed.name = name;
    EACH_PART (part, &ingest->catalog) {
        part->moved |= part->file_id == file->id;
    }
    return catalog_put_file(&ingest->catalog, &renamed, error);
}

/* The `index`th stored file that the reading may begin with, if it does and is another. */
static const struct stored_file *repeated_file(const struct committer *committer, size_t index)
{
    const struct file_prefix *prefix = &committer->reading->fingerprint.prefixes[index];
    if (!prefix->confirmed || prefix->file_id == committer->reading->file.id)
        return NULL;
    return catalog_file(&committer->ingest->catalog, prefix->file_id);
}

gclog_status committer_finish(struct committer *committer, gclog_error *error)
{
    struct ingest *ingest = committer->ingest;
    struct log_reading *reading = committer->reading;
    struct stored_file *file = &reading->file;
    committer->early = NULL;
    if (reading->outcome == READ_NO_LOG)
        return GCLOG_OK;
    if (reading->outcome == READ_NOTHING_NEW)
        return follow_rename(ingest, catalog_file(&ingest->catalog, file->id), file->name, error);

    const struct stored_file *twin = NULL;
    for (size_t i = 0; i < reading->fingerprint.prefix_count && !twin; i++)
        if ((twin = repeated_file(committer, i)) && twin->bytes != file->bytes)
            twin = NULL;
    if (twin)
        TRY(follow_rename(ingest, twin, file->name, error));
    else
        TRY(event_spool_drain(&reading->events, store_event, committer, error));
    file->id = file->id ? file->id : catalog_next_file_id(&ingest->catalog);
    TRY(catalog_put_file(&ingest->catalog, file, error));
    TRY(store_parts(committer, error));
    if (twin)
        return drop_file(ingest, file->id, 0, error);
    for (size_t i = 0; i < reading->fingerprint.prefix_count; i++)
        if (repeated_file(committer, i))
            TRY(drop_file(ingest, repeated_file(committer, i)->id, file->id, error));
    return GCLOG_OK;
}
