/* Events that wait, the first in the first out. Each is a block of its own, which it owns. */
#ifndef WATCH_RUNS_EVENT_QUEUE_H
#define WATCH_RUNS_EVENT_QUEUE_H

#include "base/packed_event.h"

/* Starts zeroed. */
struct event_queue {
    struct packed_event **items;
    size_t first, end, capacity;
};

static inline size_t queue_length(const struct event_queue *queue)
{
    return queue->end - queue->first;
}

static inline struct packed_event *queue_front(const struct event_queue *queue)
{
    return queue->first < queue->end ? queue->items[queue->first] : NULL;
}

/* These are false without memory. The first frees `packed` then. */
bool queue_push(struct event_queue *queue, struct packed_event *packed);
bool queue_push_copy(struct event_queue *queue, const gclog_event *event, size_t tag);
/* NULL if it is empty. The caller frees the event, or pushes it on. */
struct packed_event *queue_pop(struct event_queue *queue);
/* By tag and then by type, as a replay orders the events of lines. Equal ones keep their order. */
void queue_sort(struct event_queue *queue);
/* Leaves it zeroed. */
void queue_clear(struct event_queue *queue);

#endif
