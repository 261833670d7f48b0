#include "store/ingest/event_spool.h"

#include "base/common.h"
#include "base/packed_event.h"

#include <string.h>

gclog_status event_spool_add(struct spool *spool, size_t part_index, const gclog_event *event,
                             gclog_error *error)
{
    void *record;
    TRY(spool_append(&record, spool, packed_size(event), event->line, error));
    /* What the event's type does not use may go to the file too. */
    struct packed_event *packed = memset(record, 0, sizeof *packed);
    pack_event(packed, event);
    packed->tag = part_index;
    return GCLOG_OK;
}

gclog_status event_spool_drain(struct spool *spool, part_event_fn take, void *context,
                               gclog_error *error)
{
    for (size_t i = 0; i < spool->count; i++) {
        char *records;
        TRY(spool_load(&records, spool, i, error));
        for (size_t at = 0; at < spool->chunks[i].length;) {
            struct packed_event *packed = (void *)(records + at);
            repoint_event(packed);
            TRY(take(context, packed->tag, &packed->event, error));
            at += spooled_size(packed->size);
        }
    }
    spool_clear(spool);
    return GCLOG_OK;
}
