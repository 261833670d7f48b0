/* Events that wait for the committer, with copies of their words. */
#ifndef STORE_INGEST_EVENT_SPOOL_H
#define STORE_INGEST_EVENT_SPOOL_H

#include "base/spool.h"

#include <gclog/events.h>

/* Takes an event of the reading's part with that index. */
typedef gclog_status (*part_event_fn)(void *context, size_t part_index, const gclog_event *event,
                                      gclog_error *error);

/* The name of the event's file is not copied. */
gclog_status event_spool_add(struct spool *spool, size_t part_index, const gclog_event *event,
                             gclog_error *error);
/* Passes on all the events, and leaves the spool empty. */
gclog_status event_spool_drain(struct spool *spool, part_event_fn take, void *context,
                               gclog_error *error);

#endif
