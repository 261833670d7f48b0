#include "store/collections/early_collections.h"

#include "base/event_copy.h"

static bool store_checkpoint(struct early_collections *early, int64_t line)
{
    struct checkpoint now = {early->jvm_hash, early->interpreter.memory};
    early->status = record_blob(early->writer.recorder, CHECKPOINT_TABLE,
                                row_id(early->part_id, line), &now, sizeof now, &early->error);
    return early->status == GCLOG_OK;
}

static bool start_interpreting(void *context, const gclog_run *run, struct event_outlet *outlet)
{
    struct early_collections *early = context;
    /* Among other files, one without a header most likely gets that of its rotated set. */
    if (!run->jvm.starts_at_launch && early->part_id > 1)
        return false;
    interpreter_init(&early->interpreter, &run->jvm, GCLOG_UNKNOWN);
    early->jvm_hash = hash_of_jvm(&run->jvm);
    outlet->wanted = events_to_interpret(&early->interpreter);
    outlet->zero_ns = 0;
    return store_checkpoint(early, HEAD_LINE);
}

static bool interpret_early(void *context, const gclog_event *event)
{
    struct early_collections *early = context;
    early->checkpoint_line = known_or(early->checkpoint_line, checkpoint_after(event->line));
    for (; early->checkpoint_line <= event->line; early->checkpoint_line += CHECKPOINT_LINES)
        if (!store_checkpoint(early, early->checkpoint_line))
            return false;
    int64_t id = event->type == GCLOG_EVENT_GAP
                     ? 0
                     : next_row_id(&early->latest_ids[event->type], early->part_id, event->line);
    early->status = collection_write(&early->writer, &early->interpreter, id, event, &early->error);
    return early->status == GCLOG_OK;
}

void early_collections_start(struct early_collections *early, gclog_db *db,
                             struct recorder *recorder, const struct source *source,
                             const struct log_reading *reading)
{
    *early = (struct early_collections){
        .replay = {early, start_interpreting, interpret_early, source, reading},
        .writer = {db, recorder},
        .checkpoint_line = GCLOG_UNKNOWN,
        /* A temporary database has its collections only once a query reads them. */
        .has_ended = db->temporary,
    };
}

gclog_status early_collections_take(struct early_collections *early, int64_t part_id,
                                    const gclog_event *event, gclog_error *error)
{
    unsigned wanted = early->replay.has_started ? early->replay.outlet.wanted : INTERPRETED_EVENTS;
    if (early->has_ended || !((wanted | GCLOG_WANT(GCLOG_EVENT_NOTICE)) & GCLOG_WANT(event->type)))
        return GCLOG_OK;
    early->part_id = part_id;
    gclog_event brief;
    event_copy(&brief, event);
    keep_only_occupancy(&brief);
    gclog_status status = early_replay_take(&early->replay, &brief, error);
    early->has_ended = status != GCLOG_OK;
    if (early->status != GCLOG_OK)
        return FAIL(error, early->status, "%s", early->error.message);
    return status == GCLOG_STOPPED ? GCLOG_OK : status;
}

void early_collections_release(struct early_collections *early)
{
    early_replay_release(&early->replay);
    collection_writer_close(&early->writer);
}
