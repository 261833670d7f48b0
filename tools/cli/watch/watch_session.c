#include "watch/watch_session.h"

#include "messages.h"

#include <event2/event.h>

bool goes_well(struct watch_session *session, gclog_status status, const gclog_error *error)
{
    if (status == GCLOG_OK)
        return true;
    full_screen_give_back(&session->terminal);
    session->status = exit_for(status, error);
    event_base_loopbreak(session->base);
    return false;
}

json_t *report_of(struct watch_session *session, unsigned in_depth, bool with_past)
{
    json_t *document;
    gclog_error error;
    gclog_watch_view view = {in_depth, with_past, session->run_id};
    goes_well(session, gclog_watch_report_tree(&document, session->watch, &view, &error), &error);
    return document;
}
