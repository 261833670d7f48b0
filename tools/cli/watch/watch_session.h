/* What the parts of `gclog watch` share while it runs. */
#ifndef CLI_WATCH_WATCH_SESSION_H
#define CLI_WATCH_WATCH_SESSION_H

#include "command.h"
#include "watch/full_screen.h"
#include "watch/http_server.h"

#include <gclog/watch.h>

#include <jansson.h>

enum {
    HANDLED_SIGNALS = 7
};

struct watch_session {
    const struct arguments *arguments;
    gclog_watch *watch;
    unsigned in_depth; /* The same for metrics and for lines, so that one summary serves both. */
    int64_t run_id;
    enum exit_status status;
    bool has_caught_up, has_changed, is_over;

    struct event_base *base;
    struct event *tick, *keys, *signals[HANDLED_SIGNALS];

    bool is_drawn;
    struct full_screen terminal;
    double next_show_s, drawn_s;
    json_t *told; /* The report that the last lines were about. */
    char note[sizeof(gclog_error)];
    double note_s;

    struct http_server *server;
    char *page; /* NULL while there is no run. */
    double page_expires_s;
};

/* False after a failure, which has been reported and ends the command. */
bool goes_well(struct watch_session *session, gclog_status status, const gclog_error *error);
/* The caller releases it. NULL after a failure. */
json_t *report_of(struct watch_session *session, unsigned in_depth, bool with_past);

/* watch_output.c: the terminal, or the lines in its place. */
void take_note(void *context, const char *message);
void redraw(struct watch_session *session);
void show_if_due(struct watch_session *session);
/* What was on the screen stays there, and the last lines of a log still count. */
void show_the_end(struct watch_session *session);

/* watch_pages.c: an http_answer_fn. */
enum http_status answer_request(void *context, const char *path, FILE *body,
                                const char **content_type);

#endif
