/* Rows back to events. */
#ifndef STORE_READ_EVENT_REPLAY_H
#define STORE_READ_EVENT_REPLAY_H

#include "store/rows/tables.h"

/* Passes on one part's events as the parser raised them. */
gclog_status replay_part(gclog_db *db, int64_t part_id, gclog_event_fn receive, void *context,
                         gclog_error *error);

/* `id` is that of the event's row. It may use the database, but not to replay. */
typedef gclog_status (*stored_event_fn)(void *context, int64_t id, const gclog_event *event,
                                        gclog_error *error);

/*
 * Passes on the events of some lines, with region counts converted to bytes. Of a pause it reads
 * only the title and what the heap and its generations held, which takes a third as long.
 */
gclog_status replay_heap_sizes(gclog_db *db, struct line_range lines, const gclog_jvm *jvm,
                               unsigned wanted, stored_event_fn take, void *context,
                               gclog_error *error);

void replay_cache_free(struct replay_cache *cache);

#endif
