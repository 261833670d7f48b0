/* Rows back to events. */
#ifndef STORE_READ_EVENT_REPLAY_H
#define STORE_READ_EVENT_REPLAY_H

#include "store/rows/tables.h"

/* Passes on one part's events as the parser raised them. */
gclog_status replay_part(gclog_db *db, int64_t part_id, gclog_event_fn receive, void *context,
                         gclog_error *error);

void replay_cache_free(struct replay_cache *cache);

#endif
