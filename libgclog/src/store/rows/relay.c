#include "store/rows/relay.h"

void relay_init(struct relay *relay)
{
    *relay = (struct relay){0};
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
}

gclog_status relay_start(struct relay *relay, void *(*work)(void *), void *context,
                         gclog_error *error)
{
    if (!relay->running && pthread_create(&relay->thread, NULL, work, context) != 0)
        return FAIL(error, GCLOG_ENOMEM, "a thread could not be started");
    relay->running = true;
    return GCLOG_OK;
}

static void unlock_and_tell(struct relay *relay)
{
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_signal(&relay->changed);
}

void relay_close(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->closed = true;
    unlock_and_tell(relay);
}

void relay_destroy(struct relay *relay)
{
    relay_close(relay);
    if (relay->running)
        pthread_join(relay->thread, NULL);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    for (size_t i = 0; i < RELAY_LENGTH; i++)
        batch_free(&relay->ring[i]);
}

static bool wait_for_backlog(struct relay *relay, size_t most)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->sent - relay->done > most && !relay->closed)
        pthread_cond_wait(&relay->changed, &relay->lock);
    bool open = !relay->closed;
    pthread_mutex_unlock(&relay->lock);
    return open;
}

bool relay_flush(struct relay *relay)
{
    return wait_for_backlog(relay, 0);
}

bool relay_send(struct relay *relay, struct batch *batch)
{
    if (!wait_for_backlog(relay, RELAY_LENGTH - 1))
        return false;
    struct batch *slot = &relay->ring[relay->sent % RELAY_LENGTH];
    struct batch used = *slot;
    *slot = *batch;
    *batch = used;
    batch->cell_count = batch->text_length = 0;
    pthread_mutex_lock(&relay->lock);
    relay->sent++;
    unlock_and_tell(relay);
    return true;
}

const struct batch *relay_receive(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->done == relay->sent && !relay->closed)
        pthread_cond_wait(&relay->changed, &relay->lock);
    const struct batch *batch =
        relay->done < relay->sent ? &relay->ring[relay->done % RELAY_LENGTH] : NULL;
    pthread_mutex_unlock(&relay->lock);
    return batch;
}

void relay_done(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->done++;
    unlock_and_tell(relay);
}
