/* When to redraw the report, or to print what has changed. */
#include "inputs.h"
#include "messages.h"
#include "render/values.h"
#include "report/overview.h"
#include "watch/change_lines.h"
#include "watch/live_report.h"
#include "watch/watch_session.h"

#include <event2/event.h>

static const double SHOW_EVERY_S = 0.35;
/* With many busy logs, summing them up takes no more than this share of the time. */
static const double SHOWING_SHARE = 0.02;
static const double LONGEST_WAIT_S = 5;
static const double NOTE_SHOWN_S = 30;

void take_note(void *context, const char *message)
{
    struct watch_session *session = context;
    if (!session->terminal.is_taken) {
        say("%s", message);
        return;
    }
    snprintf(session->note, sizeof session->note, "%s", message);
    session->note_s = monotonic_s();
}

/* When every JVM has gone, the last is better to look at than nothing. */
static json_t *report_to_draw(struct watch_session *session)
{
    json_t *document = report_of(session, 0, false);
    if (!document || value_at(document, "runs.0"))
        return document;
    json_decref(document);
    return report_of(session, 0, true);
}

void redraw(struct watch_session *session)
{
    json_t *document = session->terminal.is_taken ? report_to_draw(session) : NULL;
    session->drawn_s = monotonic_s();
    if (!document)
        return;
    char reading[80];
    snprintf(reading, sizeof reading, "reading; %.0f lines so far",
             number_at(document, "input.lines"));
    bool has_note = session->note[0] && monotonic_s() - session->note_s < NOTE_SHOWN_S;
    const char *remark = !session->has_caught_up ? reading : has_note ? session->note : NULL;
    if (!draw_live_report(&session->terminal, session->arguments, document, remark))
        goes_well(session, GCLOG_ENOMEM, &(gclog_error){"out of memory"});
    json_decref(document);
}

static void tell_changes(struct watch_session *session)
{
    json_t *document = report_of(session, session->in_depth, true);
    if (!document)
        return;
    write_changes(stdout, session->told, document);
    if (session->told || value_at(document, "runs.0")) {
        json_decref(session->told);
        session->told = document;
    } else {
        json_decref(document);
    }
    /* main() tells of the failure. */
    if (fflush(stdout) != 0)
        event_base_loopbreak(session->base);
}

void show_if_due(struct watch_session *session)
{
    double start_s = monotonic_s();
    bool has_aged = session->is_drawn && start_s - session->drawn_s > 1;
    if (start_s < session->next_show_s || !(session->has_changed || has_aged))
        return;
    if (session->is_drawn)
        redraw(session);
    else if (session->has_caught_up)
        tell_changes(session);
    else
        return;
    session->has_changed = false;
    double wait_s = fmax((monotonic_s() - start_s) / SHOWING_SHARE, SHOW_EVERY_S);
    session->next_show_s = start_s + fmin(wait_s, LONGEST_WAIT_S);
}

void show_the_end(struct watch_session *session)
{
    gclog_error error;
    full_screen_give_back(&session->terminal);
    if (session->status != EXIT_DONE || !session->has_caught_up || ferror(stdout) ||
        !goes_well(session, gclog_watch_finish(session->watch, &error), &error))
        return;
    if (!session->is_drawn) {
        tell_changes(session);
        return;
    }
    json_t *document = report_to_draw(session);
    struct screen screen = screen_on(stdout, session->arguments);
    if (value_at(document, "runs.0"))
        write_overview(&screen, document);
    json_decref(document);
}
