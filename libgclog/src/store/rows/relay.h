/* Passes batches from one thread to another. Their buffers go round, and are allocated once. */
#ifndef STORE_ROWS_RELAY_H
#define STORE_ROWS_RELAY_H

#include "store/rows/batch.h"

#include <pthread.h>

enum {
    RELAY_LENGTH = 16
};

struct relay {
    struct batch ring[RELAY_LENGTH];
    size_t sent;
    size_t done;
    bool closed;
    bool running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

void relay_init(struct relay *relay);
/* Starts the other thread, unless it is running. */
gclog_status relay_start(struct relay *relay, void *(*work)(void *), void *context,
                         gclog_error *error);
/* Closes the relay, waits for the other thread, and frees the batches. */
void relay_destroy(struct relay *relay);

/* Either side may: nothing more can be sent. */
void relay_close(struct relay *relay);

/* Swaps the batch for an empty one. False if the relay is closed. */
bool relay_send(struct relay *relay, struct batch *batch);
/* Waits until every batch has been dealt with. False if the relay is closed. */
bool relay_flush(struct relay *relay);

/* The next batch, to be followed by relay_done(); NULL once the relay is closed and empty. */
const struct batch *relay_receive(struct relay *relay);
void relay_done(struct relay *relay);

#endif
