#include "store/writer.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BATCH_CELLS = 32768,
    BATCH_TEXT_BYTES = 256 * 1024,
    QUEUE_LENGTH = 16
};

struct writer {
    struct inserter *inserter;
    struct batch filling[ROW_TABLES];
    /* A ring. A full batch is swapped for the slot's old one, so buffers go round with it. */
    struct batch queue[QUEUE_LENGTH];
    size_t queued;
    size_t written;
    bool closing;
    gclog_status status;
    gclog_error error;
    bool running; /* A small log never fills a batch, and is written without the thread. */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void *write_batches(void *context)
{
    struct writer *writer = context;
    pthread_mutex_lock(&writer->lock);
    while (!writer->closing && writer->status == GCLOG_OK) {
        if (writer->written == writer->queued) {
            pthread_cond_wait(&writer->changed, &writer->lock);
            continue;
        }
        const struct batch *batch = &writer->queue[writer->written % QUEUE_LENGTH];
        pthread_mutex_unlock(&writer->lock);
        gclog_status status = inserter_insert(writer->inserter, batch, &writer->error);
        pthread_mutex_lock(&writer->lock);
        writer->status = status;
        writer->written++;
        pthread_cond_signal(&writer->changed);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

gclog_status writer_new(struct writer **out, gclog_db *db, gclog_error *error)
{
    struct writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer)
        return FAIL_NO_MEMORY(error);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    return inserter_new(&writer->inserter, db, error);
}

static void free_batches(struct batch *batches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(batches[i].cells);
        free(batches[i].text);
    }
}

void writer_free(struct writer *writer)
{
    if (!writer)
        return;
    if (writer->running) {
        pthread_mutex_lock(&writer->lock);
        writer->closing = true;
        pthread_cond_signal(&writer->changed);
        pthread_mutex_unlock(&writer->lock);
        pthread_join(writer->thread, NULL);
    }
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    inserter_free(writer->inserter);
    free_batches(writer->filling, ROW_TABLES);
    free_batches(writer->queue, QUEUE_LENGTH);
    free(writer);
}

static gclog_status wait_for_backlog(struct writer *writer, size_t most, gclog_error *error)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->queued - writer->written > most && writer->status == GCLOG_OK)
        pthread_cond_wait(&writer->changed, &writer->lock);
    gclog_status status = writer->status;
    pthread_mutex_unlock(&writer->lock);
    if (status != GCLOG_OK && error)
        *error = writer->error;
    return status;
}

static gclog_status hand_over(struct writer *writer, struct batch *batch, gclog_error *error)
{
    if (!writer->running && pthread_create(&writer->thread, NULL, write_batches, writer) != 0)
        return FAIL(error, GCLOG_ENOMEM, "a thread could not be started");
    writer->running = true;
    TRY(wait_for_backlog(writer, QUEUE_LENGTH - 1, error));
    struct batch *slot = &writer->queue[writer->queued % QUEUE_LENGTH];
    struct batch used = *slot;
    *slot = *batch;
    *batch = used;
    batch->cell_count = batch->text_length = 0;
    pthread_mutex_lock(&writer->lock);
    writer->queued++;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    return GCLOG_OK;
}

gclog_status writer_room(struct batch **out, struct writer *writer, size_t table, size_t text_bytes,
                         gclog_error *error)
{
    struct batch *batch = *out = &writer->filling[table];
    if (batch->cell_count > BATCH_CELLS - MAX_COLUMNS || batch->text_length > BATCH_TEXT_BYTES)
        TRY(hand_over(writer, batch, error));
    if (batch->cell_count == 0) {
        batch->table = table;
        batch->width = integer_columns(&row_tables[table]) + row_tables[table].text_count;
        if (!batch->cells && !(batch->cells = malloc(BATCH_CELLS * sizeof *batch->cells)))
            return FAIL_NO_MEMORY(error);
    }
    if (batch->text_length + text_bytes >= batch->text_capacity &&
        !RESERVE(batch->text, batch->text_capacity, batch->text_length + text_bytes + 1))
        return FAIL_NO_MEMORY(error);
    return GCLOG_OK;
}

gclog_status writer_drain(struct writer *writer, gclog_error *error)
{
    TRY(wait_for_backlog(writer, 0, error));
    for (struct batch *batch = writer->filling; batch < writer->filling + ROW_TABLES; batch++) {
        if (batch->cell_count > 0)
            TRY(inserter_insert(writer->inserter, batch, error));
        batch->cell_count = batch->text_length = 0;
    }
    return GCLOG_OK;
}
