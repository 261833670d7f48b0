#include "store/write/writer.h"

#include "store/rows/relay.h"
#include "store/write/inserter.h"

#include <stdlib.h>

struct writer {
    struct inserter *inserter;
    struct batch filling[ROW_TABLES];
    struct relay relay; /* A small log never fills a batch, and is written without the thread. */
    /* The thread's, to be read once it has closed the relay. */
    gclog_status status;
    gclog_error error;
};

static void *write_batches(void *context)
{
    struct writer *writer = context;
    for (const struct batch *batch; (batch = relay_receive(&writer->relay));) {
        writer->status = inserter_insert(writer->inserter, batch, &writer->error);
        if (writer->status != GCLOG_OK)
            break;
        relay_done(&writer->relay);
    }
    relay_close(&writer->relay);
    return NULL;
}

static gclog_status thread_failure(const struct writer *writer, gclog_error *error)
{
    return FAIL(error, writer->status, "%s", writer->error.message);
}

gclog_status writer_new(struct writer **out, gclog_db *db, gclog_error *error)
{
    struct writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer)
        return FAIL_NO_MEMORY(error);
    relay_init(&writer->relay);
    return inserter_new(&writer->inserter, db, error);
}

void writer_free(struct writer *writer)
{
    if (!writer)
        return;
    relay_destroy(&writer->relay);
    inserter_free(writer->inserter);
    for (size_t i = 0; i < ROW_TABLES; i++)
        batch_free(&writer->filling[i]);
    free(writer);
}

gclog_status writer_room(struct batch **out, struct writer *writer, size_t table, size_t text_bytes,
                         gclog_error *error)
{
    struct batch *batch = *out = &writer->filling[table];
    if (batch_is_full(batch)) {
        TRY(relay_start(&writer->relay, write_batches, writer, error));
        if (!relay_send(&writer->relay, batch))
            return thread_failure(writer, error);
    }
    batch->table = table;
    return batch_reserve(batch, text_bytes) ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status writer_drain(struct writer *writer, gclog_error *error)
{
    if (!relay_flush(&writer->relay))
        return thread_failure(writer, error);
    for (struct batch *batch = writer->filling; batch < writer->filling + ROW_TABLES; batch++) {
        if (batch->cell_count > 0)
            TRY(inserter_insert(writer->inserter, batch, error));
        batch->cell_count = batch->text_length = 0;
    }
    return GCLOG_OK;
}
