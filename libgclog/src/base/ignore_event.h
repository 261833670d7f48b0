/* The callback of a sink that only wants to know whether a text is a log, and whose. */
#ifndef BASE_IGNORE_EVENT_H
#define BASE_IGNORE_EVENT_H

#include <gclog/events.h>

static inline bool ignore_event(void *context, const gclog_event *event)
{
    (void)context, (void)event;
    return true;
}

#endif
