#include "watch/runs/event_queue.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

bool queue_push(struct event_queue *queue, struct packed_event *packed)
{
    const size_t size = sizeof(struct packed_event *);
    if (queue->first > 0 && queue->first >= queue_length(queue)) {
        memmove(queue->items, queue->items + queue->first, queue_length(queue) * size);
        queue->end -= queue->first;
        queue->first = 0;
    }
    if (!reserve(&queue->items, &queue->capacity, queue->end + 1, size)) {
        free(packed);
        return false;
    }
    queue->items[queue->end++] = packed;
    return true;
}

bool queue_push_copy(struct event_queue *queue, const gclog_event *event, size_t tag)
{
    struct packed_event *packed = malloc(packed_size(event));
    if (!packed)
        return false;
    pack_event(packed, event);
    packed->tag = tag;
    return queue_push(queue, packed);
}

struct packed_event *queue_pop(struct event_queue *queue)
{
    return queue->first < queue->end ? queue->items[queue->first++] : NULL;
}

static bool is_after(const struct packed_event *a, const struct packed_event *b)
{
    return a->tag != b->tag ? a->tag > b->tag : a->event.type > b->event.type;
}

/* By insertion: only a pause or a cycle comes late, once it is known to be over. */
void queue_sort(struct event_queue *queue)
{
    for (size_t i = queue->first + 1; i < queue->end; i++) {
        struct packed_event *moved = queue->items[i];
        size_t place = i;
        for (; place > queue->first && is_after(queue->items[place - 1], moved); place--)
            queue->items[place] = queue->items[place - 1];
        queue->items[place] = moved;
    }
}

void queue_clear(struct event_queue *queue)
{
    while (queue_length(queue) > 0)
        free(queue_pop(queue));
    free(queue->items);
    *queue = (struct event_queue){0};
}
