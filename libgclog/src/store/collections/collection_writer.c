#include "store/collections/collection_writer.h"

#include <stdlib.h>
#include <string.h>

/* A row of collection_kinds: what many collections share. */
struct collection_kind {
    struct kind_key {
        enum collection_scope scope;
        enum cause cause;
        int examined_old;
        int allocation_estimated;
        int promotion_estimated;
        int cause_only;
    } key;
    int64_t id;
};

gclog_status collection_writer_open(struct collection_writer *writer, gclog_db *db,
                                    gclog_error *error)
{
    *writer = (struct collection_writer){db, .batch.table = COLLECTION_TABLE};
    TRY(inserter_new(&writer->inserter, db, error));
    return batch_reserve(&writer->batch, 0) ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

void collection_writer_close(struct collection_writer *writer)
{
    inserter_free(writer->inserter);
    batch_free(&writer->batch);
    free(writer->kinds);
}

static gclog_status store_kind(struct collection_kind *kind, gclog_db *db, gclog_error *error)
{
    const struct kind_key *key = &kind->key;
    char *values = sqlite3_mprintf(
        "%Q, %Q, %d, %d, %d, %d", scope_name(key->scope), cause_name(key->cause), key->examined_old,
        key->allocation_estimated, key->promotion_estimated, key->cause_only);
    if (!values)
        return FAIL_NO_MEMORY(error);
    gclog_status status =
        db_integer(&kind->id, db, error,
                   "SELECT id FROM collection_kinds WHERE (scope, cause,"
                   " examined_old, allocation_estimated, promotion_estimated, cause_only) IS (%s)",
                   values);
    if (status == GCLOG_OK && !gclog_known(kind->id)) {
        status = db_exec(db, error, "INSERT INTO collection_kinds VALUES (NULL, %s)", values);
        kind->id = sqlite3_last_insert_rowid(db->sqlite);
    }
    sqlite3_free(values);
    return status;
}

static gclog_status find_kind(int64_t *id, struct collection_writer *writer,
                              const struct collection *collection, gclog_error *error)
{
    struct collection_kind kind = {{
        collection->scope,
        collection->cause,
        collection->examined_old,
        collection->allocation_estimated && gclog_known(collection->allocated.bytes),
        collection->promotion_estimated && gclog_known(collection->promoted_bytes),
        !has_own_figures(collection),
    }};
    size_t i = 0;
    while (i < writer->kind_count && memcmp(&writer->kinds[i].key, &kind.key, sizeof kind.key) != 0)
        i++;
    if (i == writer->kind_count) {
        if (!RESERVE(writer->kinds, writer->kind_capacity, i + 1))
            return FAIL_NO_MEMORY(error);
        if (writer->recorder)
            TRY(writer_drain(writer->recorder->writer, error));
        TRY(store_kind(&kind, writer->db, error));
        writer->kinds[writer->kind_count++] = kind;
    }
    *id = writer->kinds[i].id;
    return GCLOG_OK;
}

gclog_status collection_writer_flush(struct collection_writer *writer, gclog_error *error)
{
    if (writer->batch.cell_count > 0)
        TRY(inserter_insert(writer->inserter, &writer->batch, error));
    writer->batch.cell_count = 0;
    return GCLOG_OK;
}

static gclog_status write_row(struct collection_writer *writer, int64_t event_id,
                              gclog_event_type type, const struct collection *collection,
                              gclog_error *error)
{
    /* It has its event's id, unless an event of another table on that line has taken it. */
    bool same_line = writer->latest_id >> LINE_SHIFT == event_id >> LINE_SHIFT;
    int64_t id = same_line ? max_i64(event_id, writer->latest_id + 1) : event_id, kind_id;
    if (id >> LINE_SHIFT != event_id >> LINE_SHIFT)
        return FAIL(error, GCLOG_ELIMIT, "more than %d collections on one line", EVENTS_PER_LINE);
    writer->latest_id = id;
    TRY(find_kind(&kind_id, writer, collection, error));
    const int64_t row[] = {
        id,
        kind_id,
        collection->before.total,
        collection->after.total,
        collection->live_bytes,
        collection->allocated.bytes,
        collection->promoted_bytes,
        type == GCLOG_EVENT_PAUSE ? event_id : GCLOG_UNKNOWN,
        type == GCLOG_EVENT_CYCLE ? event_id : GCLOG_UNKNOWN,
        type == GCLOG_EVENT_CONCURRENT_PHASE ? event_id : GCLOG_UNKNOWN,
        type == GCLOG_EVENT_SAMPLE ? event_id : GCLOG_UNKNOWN,
    };
    struct batch *batch = &writer->batch;
    if (writer->recorder)
        TRY(writer_room(&batch, writer->recorder->writer, COLLECTION_TABLE, 0, error));
    else if (batch_is_full(batch))
        TRY(collection_writer_flush(writer, error));
    memcpy(batch->cells + batch->cell_count, row, sizeof row);
    batch->cell_count += COUNT_OF(row);
    return GCLOG_OK;
}

gclog_status collection_write(struct collection_writer *writer, struct interpreter *interpreter,
                              int64_t event_id, const gclog_event *event, gclog_error *error)
{
    struct collection collection;
    if (!interpret(interpreter, event, &collection) ||
        !(has_own_figures(&collection) || collection.repeats))
        return GCLOG_OK;
    return write_row(writer, event_id, event->type, &collection, error);
}
