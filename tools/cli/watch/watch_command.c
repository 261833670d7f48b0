/* gclog watch: one loop polls the logs, answers requests, and takes keys and signals. */
#include "html/page.h"
#include "inputs.h"
#include "messages.h"
#include "render/values.h"
#include "running_jvm.h"
#include "watch/watch_session.h"

#include <event2/event.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

static const double FIRST_READING_S = 2;

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};
_Static_assert(COUNT_OF(handled_signals) == HANDLED_SIGNALS, "one event for each");

/* Returns whether more is waiting to be read. */
static bool poll_logs(struct watch_session *session)
{
    gclog_watch_news news;
    gclog_error error;
    if (!goes_well(session, gclog_watch_poll(&news, session->watch, &error), &error))
        return false;
    if (!session->has_caught_up && !news.behind)
        session->next_show_s = 0;
    session->has_caught_up |= !news.behind;
    session->has_changed |= news.changed;
    session->is_over = news.over;
    return news.behind;
}

static bool has_current_run(json_t *document)
{
    size_t i;
    json_t *run;
    json_array_foreach (value_at(document, "runs"), i, run)
        if (!json_is_true(value_at(run, "live.past")))
            return true;
    return false;
}

static void tick(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct watch_session *session = context;
    bool is_behind = poll_logs(session);
    if (session->status != EXIT_DONE)
        return;
    show_if_due(session);
    /* A server stays until the last figures have had time to be scraped. */
    if (session->is_over &&
        !(session->server && (session->has_changed || has_current_run(session->told))))
        event_base_loopbreak(session->base);
    evtimer_add(session->tick,
                &((struct timeval){.tv_usec = is_behind ? 0 : GCLOG_WATCH_POLL_MS * 1000}));
}

static void take_keys(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct watch_session *session = context;
    if (full_screen_read_keys(&session->terminal))
        redraw(session);
    else
        event_base_loopbreak(session->base);
}

static void take_signal(evutil_socket_t number, short what, void *context)
{
    (void)what;
    struct watch_session *session = context;
    if (number == SIGTSTP) {
        full_screen_give_back(&session->terminal);
        raise(SIGSTOP);
    } else if (number != SIGCONT && number != SIGWINCH) {
        event_base_loopbreak(session->base);
    } else if (session->is_drawn) {
        full_screen_take(&session->terminal);
        redraw(session);
    }
}

static bool add_events(struct watch_session *session)
{
    struct event_base *base = session->base;
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        /* So that nohup works. */
        struct sigaction before;
        if (handled_signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
            before.sa_handler == SIG_IGN)
            continue;
        session->signals[i] = evsignal_new(base, handled_signals[i], take_signal, session);
        if (!session->signals[i] || event_add(session->signals[i], NULL) != 0)
            return false;
    }
    if (session->is_drawn && session->terminal.key_fd >= 0) {
        session->keys =
            event_new(base, session->terminal.key_fd, EV_READ | EV_PERSIST, take_keys, session);
        if (!session->keys || event_add(session->keys, NULL) != 0)
            return false;
    }
    session->tick = evtimer_new(base, tick, session);
    return session->tick && evtimer_add(session->tick, &(struct timeval){0}) == 0;
}

/* The first scrape and the first lines are of the logs to their ends, unless those are long. */
static void read_at_first(struct watch_session *session)
{
    bool is_behind = true;
    for (double end_s = monotonic_s() + FIRST_READING_S; is_behind && monotonic_s() < end_s;)
        is_behind = poll_logs(session);
    /* A last record counts from the poll after the one that read it. */
    if (!is_behind && !session->is_over && session->status == EXIT_DONE) {
        poll(NULL, 0, GCLOG_WATCH_POLL_MS);
        poll_logs(session);
    }
}

static enum exit_status serve_and_show(struct watch_session *session,
                                       const struct listen_address *address)
{
    if (address) {
        signal(SIGPIPE, SIG_IGN);
        if (!(session->server = http_server_start(session->base, address, answer_request, session)))
            return file_failure(option_value(session->arguments, "listen"));
        say("listening on %s/", http_server_url(session->server));
    } else if ((session->is_drawn = has_full_screen())) {
        full_screen_open(&session->terminal);
    }
    if (!add_events(session))
        return out_of_memory();
    if (session->is_drawn)
        full_screen_take(&session->terminal);
    if (!session->is_drawn)
        read_at_first(session);
    if (session->status == EXIT_DONE)
        event_base_dispatch(session->base);
    show_the_end(session);
    return session->status;
}

static void stop_watching(struct watch_session *session)
{
    http_server_stop(session->server);
    for (size_t i = 0; i < COUNT_OF(session->signals); i++)
        if (session->signals[i])
            event_free(session->signals[i]);
    if (session->keys)
        event_free(session->keys);
    if (session->tick)
        event_free(session->tick);
    if (session->base)
        event_base_free(session->base);
    json_decref(session->told);
    free(session->page);
    gclog_watch_free(session->watch);
}

/* Each log keeps a file open. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool read_options(gclog_watch_options *options, int64_t *run_id,
                         const struct arguments *arguments)
{
    static const struct report_format formats[] = {{.name = "text"}, {0}};
    struct report_plan plan;
    if (plan_report(&plan, arguments, formats) != EXIT_DONE)
        return false;
    *run_id = plan.options.run_id;
    /* A limit from the command line of --pid says nothing of the JVM after it. */
    options->present_max_heap_bytes = plan.options.max_heap_bytes;
    options->present_max_metaspace_bytes = plan.options.max_metaspace_bytes;
    if (option_value(arguments, "max-heap"))
        options->max_heap_bytes = plan.options.max_heap_bytes;
    if (option_value(arguments, "max-metaspace"))
        options->max_metaspace_bytes = plan.options.max_metaspace_bytes;
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *listen = option_value(arguments, "listen");
    struct watch_session session = {arguments, .in_depth = listen ? GCLOG_TOPIC_PAUSES : 0};
    gclog_watch_options options = {&session, take_note, .in_depth = listen ? GCLOG_TOPIC_ALL : 0,
                                   .series_points = listen ? PAGE_POINTS : 0};
    struct listen_address address;
    if (listen && !parse_listen_address(&address, listen))
        return usage_error(arguments->command,
                           "--listen takes a port, or an IP address and a port such as "
                           "0.0.0.0:9400 or [::1]:9400, not '%s'.",
                           listen);
    if (!read_options(&options, &session.run_id, arguments))
        return EXIT_USAGE;
    if (arguments->operand_count == 0)
        return usage_error(arguments->command, "watch needs a log, a folder, a pipe or a --pid.");
    allow_many_files();
    gclog_error error;
    enum exit_status status = exit_for(gclog_watch_new(&session.watch, arguments->operands,
                                                       arguments->operand_count, &options, &error),
                                       &error);
    if (status == EXIT_DONE)
        status = (session.base = event_base_new())
                     ? serve_and_show(&session, listen ? &address : NULL)
                     : out_of_memory();
    stop_watching(&session);
    return status;
}

static const struct option_spec options[] = {
    {"listen", 0, "ADDRESS:PORT",
     "Serve /metrics, and the HTML report at /. A bare\nport is on the loopback only"},
    {"all", 0, NULL, "Every finding and every run in full"},
    PID_OPTION,
    {"run", 0, "N", "Only this JVM run of several"},
    {"max-heap", 0, "SIZE", "-Xmx, if the log does not show it"},
    {"max-metaspace", 0, "SIZE", "-XX:MaxMetaspaceSize, likewise"},
    {0},
};

const struct command watch_command = {
    .name = "watch",
    .summary = "The report, live; or metrics for Prometheus",
    .usage = "[OPTION...] INPUT...",
    .details =
        "It follows files, folders and pipes as they grow, through rotation and restarts.\n"
        "On a terminal it redraws the report: q quits, and the arrow keys scroll.\n"
        "Elsewhere, and with --listen, it prints a line when a verdict or a finding changes.",
    .examples = "gclog watch /var/log/app/gc.log\n"
                "gclog watch --pid 4411\n"
                "kubectl logs -f orders | gclog watch -\n"
                "gclog watch --listen 0.0.0.0:9400 /var/log/app",
    .options = {options},
    .run = run,
};
