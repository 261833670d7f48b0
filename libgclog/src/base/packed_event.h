/* An event in one block of memory with all that it points to, but for the name of its file. */
#ifndef BASE_PACKED_EVENT_H
#define BASE_PACKED_EVENT_H

#include <gclog/events.h>

/* It is followed by a pause's phases and ages, and then by each of its words that is not NULL. */
struct packed_event {
    size_t size; /* A multiple of its alignment. */
    size_t tag;  /* The owner's. */
    gclog_event event;
};

size_t packed_size(const gclog_event *event);
/* Fills room of at least that size. */
void pack_event(struct packed_event *packed, const gclog_event *event);
/* After the block has been moved: points the event at the copies behind it. */
void repoint_event(struct packed_event *packed);

/* Packed events in a row, in room that must not move: pauses share the names of their phases. */
struct event_pack {
    char *bytes;
    size_t length, capacity;
    const gclog_event *with_phases; /* The latest that has names of its own, or NULL. */
};

/* False if there is no room. */
bool event_pack_add(struct event_pack *pack, const gclog_event *event);

#endif
