#ifndef BASE_EVENT_COPY_H
#define BASE_EVENT_COPY_H

#include <gclog/events.h>

/* Copies only what the event's type uses, which is quicker than an assignment. */
void event_copy(gclog_event *copy, const gclog_event *event);

#endif
