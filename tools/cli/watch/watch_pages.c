/* What `gclog watch --listen` serves. */
#include "html/page.h"
#include "inputs.h"
#include "report/figures.h"
#include "watch/watch_session.h"

#include <stdlib.h>
#include <string.h>

static const double PAGE_SHARE = 0.1; /* Of the time, at most. */

/* The page of a fleet takes long to make, and a crowd of requests must not hold up the rest. */
static bool refresh_page(struct watch_session *session)
{
    double start_s = monotonic_s();
    if (start_s < session->page_expires_s)
        return true;
    free(session->page);
    session->page = NULL;
    json_t *document = report_of(session, GCLOG_TOPIC_ALL, true);
    bool has_runs = value_at(document, "runs.0"), is_made = document && !has_runs;
    size_t length;
    FILE *out = has_runs ? open_memstream(&session->page, &length) : NULL;
    if (out) {
        write_html(&(struct screen){out, .arguments = session->arguments}, document);
        is_made = !(ferror(out) | fclose(out));
    }
    json_decref(document);
    session->page_expires_s = is_made ? start_s + (monotonic_s() - start_s) / PAGE_SHARE : 0;
    return is_made;
}

static enum http_status answer_with_page(struct watch_session *session, FILE *body,
                                         const char **content_type)
{
    if (!refresh_page(session))
        return STATUS_FAILED;
    if (session->page)
        *content_type = "text/html; charset=utf-8";
    fputs(session->page ? session->page : "No JVM has written a GC log there so far.\n", body);
    return STATUS_OK;
}

enum http_status answer_request(void *context, const char *path, FILE *body,
                                const char **content_type)
{
    struct watch_session *session = context;
    bool is_page = strcmp(path, "/") == 0;
    if (!is_page && strcmp(path, "/metrics") != 0) {
        fputs("There is only /metrics, and the report at /.\n", body);
        return STATUS_NOT_FOUND;
    }
    if (!session->has_caught_up) {
        fputs("gclog is still reading what the logs held when it started.\n", body);
        return STATUS_UNAVAILABLE;
    }
    if (is_page)
        return answer_with_page(session, body, content_type);
    json_t *document = report_of(session, session->in_depth, false);
    if (!document)
        return STATUS_FAILED;
    *content_type = "text/plain; version=0.0.4; charset=utf-8";
    write_live_metrics(&(struct screen){body}, document);
    json_decref(document);
    return STATUS_OK;
}
