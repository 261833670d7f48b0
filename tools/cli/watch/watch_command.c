/* gclog watch: one loop polls the logs, answers requests, and takes keys and signals. */
#include "html/page.h"
#include "messages.h"
#include "report/figures.h"
#include "report/overview.h"
#include "running_jvm.h"
#include "watch/change_lines.h"
#include "watch/http_server.h"
#include "watch/live_report.h"

#include <gclog/watch.h>

#include <event2/event.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static const double SHOW_EVERY_S = 0.35;
/* With many busy logs, summing them up takes no more than this share of the time. */
static const double SHOWING_SHARE = 0.02;
static const double NOTE_SHOWN_S = 30;
/* A scrape that comes as soon as the port is open gets an answer, unless the logs are long. */
static const double FIRST_READING_S = 2;

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};

struct watching {
    const struct arguments *arguments;
    gclog_watch *watch;
    unsigned in_depth; /* The same for metrics and for lines, so that one summary serves both. */
    enum exit_status status;
    struct event_base *base;
    struct event *tick, *keys, *signals[COUNT_OF(handled_signals)];
    struct http_server *server;
    bool is_drawn;
    struct full_screen terminal;

    bool has_caught_up, has_changed, is_over;
    double next_show_s, drawn_s;
    json_t *told; /* The report that the last lines were about. */
    char note[sizeof(gclog_error)];
    double note_s;
};

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void take_note(void *context, const char *message)
{
    struct watching *watching = context;
    if (!watching->terminal.is_taken) {
        say("%s", message);
        return;
    }
    snprintf(watching->note, sizeof watching->note, "%s", message);
    watching->note_s = now_s();
}

/* False after a failure, which ends the command. */
static bool goes_well(struct watching *watching, gclog_status status, const gclog_error *error)
{
    if (status == GCLOG_OK)
        return true;
    full_screen_give_back(&watching->terminal);
    watching->status = exit_for(status, error);
    event_base_loopbreak(watching->base);
    return false;
}

/* NULL after a failure. */
static json_t *report_of(struct watching *watching, unsigned in_depth, bool with_past)
{
    json_t *document;
    gclog_error error;
    gclog_watch_view view = {in_depth, with_past};
    goes_well(watching, gclog_watch_report_tree(&document, watching->watch, &view, &error), &error);
    return document;
}

/* When every JVM has gone, the last is better to look at than nothing. */
static json_t *report_to_draw(struct watching *watching)
{
    json_t *document = report_of(watching, 0, false);
    if (!document || value_at(document, "runs.0"))
        return document;
    json_decref(document);
    return report_of(watching, 0, true);
}

static void draw(struct watching *watching)
{
    json_t *document = watching->terminal.is_taken ? report_to_draw(watching) : NULL;
    watching->drawn_s = now_s();
    if (!document)
        return;
    char reading[80];
    snprintf(reading, sizeof reading, "reading; %.0f lines so far",
             number_at(document, "input.lines"));
    bool has_note = watching->note[0] && now_s() - watching->note_s < NOTE_SHOWN_S;
    const char *remark = !watching->has_caught_up ? reading : has_note ? watching->note : NULL;
    if (!draw_live_report(&watching->terminal, watching->arguments, document, remark))
        goes_well(watching, GCLOG_ENOMEM, &(gclog_error){"out of memory"});
    json_decref(document);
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

static void tell_changes(struct watching *watching)
{
    json_t *document = report_of(watching, watching->in_depth, true);
    if (!document)
        return;
    write_changes(stdout, watching->told, document);
    if (watching->told || value_at(document, "runs.0")) {
        json_decref(watching->told);
        watching->told = document;
    } else {
        json_decref(document);
    }
    /* main() tells of the failure. */
    if (fflush(stdout) != 0)
        event_base_loopbreak(watching->base);
}

static void show_if_due(struct watching *watching)
{
    double start_s = now_s();
    bool has_aged = watching->is_drawn && start_s - watching->drawn_s > 1;
    if (start_s < watching->next_show_s || !(watching->has_changed || has_aged))
        return;
    if (watching->is_drawn)
        draw(watching);
    else if (watching->has_caught_up)
        tell_changes(watching);
    else
        return;
    watching->has_changed = false;
    watching->next_show_s = start_s + fmax(SHOW_EVERY_S, (now_s() - start_s) / SHOWING_SHARE);
}

/* Returns whether more is waiting to be read. */
static bool poll_logs(struct watching *watching)
{
    gclog_watch_news news;
    gclog_error error;
    if (!goes_well(watching, gclog_watch_poll(&news, watching->watch, &error), &error))
        return false;
    if (!watching->has_caught_up && !news.behind)
        watching->next_show_s = 0;
    watching->has_caught_up |= !news.behind;
    watching->has_changed |= news.changed;
    watching->is_over = news.over;
    return news.behind;
}

static void tick(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct watching *watching = context;
    bool is_behind = poll_logs(watching);
    if (watching->status != EXIT_DONE)
        return;
    show_if_due(watching);
    /* A server stays until the last figures have had time to be scraped. */
    if (watching->is_over &&
        !(watching->server && (watching->has_changed || has_current_run(watching->told))))
        event_base_loopbreak(watching->base);
    evtimer_add(watching->tick,
                &((struct timeval){.tv_usec = is_behind ? 0 : GCLOG_WATCH_POLL_MS * 1000}));
}

static enum http_status answer(void *context, const char *path, FILE *body,
                               const char **content_type)
{
    struct watching *watching = context;
    bool is_page = strcmp(path, "/") == 0;
    if (!is_page && strcmp(path, "/metrics") != 0) {
        fputs("There is only /metrics, and the report at /.\n", body);
        return STATUS_NOT_FOUND;
    }
    if (!watching->has_caught_up) {
        fputs("gclog is still reading what the logs held when it started.\n", body);
        return STATUS_UNAVAILABLE;
    }
    json_t *document = report_of(watching, is_page ? GCLOG_TOPIC_ALL : watching->in_depth, is_page);
    if (!document)
        return STATUS_FAILED;
    struct screen screen = {body, .arguments = watching->arguments};
    if (!is_page) {
        *content_type = "text/plain; version=0.0.4; charset=utf-8";
        write_live_metrics(&screen, document);
    } else if (value_at(document, "runs.0")) {
        *content_type = "text/html; charset=utf-8";
        write_html(&screen, document);
    } else {
        fprintf(body, "%s\n", text_at(document, "health.headline"));
    }
    json_decref(document);
    return STATUS_OK;
}

static void take_keys(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct watching *watching = context;
    if (full_screen_read_keys(&watching->terminal))
        draw(watching);
    else
        event_base_loopbreak(watching->base);
}

static void take_signal(evutil_socket_t number, short what, void *context)
{
    (void)what;
    struct watching *watching = context;
    if (number == SIGTSTP) {
        full_screen_give_back(&watching->terminal);
        raise(SIGSTOP);
    } else if (number != SIGCONT && number != SIGWINCH) {
        event_base_loopbreak(watching->base);
    } else if (watching->is_drawn) {
        full_screen_take(&watching->terminal);
        draw(watching);
    }
}

static bool add_events(struct watching *watching)
{
    struct event_base *base = watching->base;
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        /* So that nohup works. */
        struct sigaction before;
        if (handled_signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
            before.sa_handler == SIG_IGN)
            continue;
        watching->signals[i] = evsignal_new(base, handled_signals[i], take_signal, watching);
        if (!watching->signals[i] || event_add(watching->signals[i], NULL) != 0)
            return false;
    }
    if (watching->is_drawn && watching->terminal.key_fd >= 0) {
        watching->keys =
            event_new(base, watching->terminal.key_fd, EV_READ | EV_PERSIST, take_keys, watching);
        if (!watching->keys || event_add(watching->keys, NULL) != 0)
            return false;
    }
    watching->tick = evtimer_new(base, tick, watching);
    return watching->tick && evtimer_add(watching->tick, &(struct timeval){0}) == 0;
}

/* What was on the screen stays there, and the last lines of a log still count. */
static void show_the_end(struct watching *watching)
{
    gclog_error error;
    full_screen_give_back(&watching->terminal);
    if (watching->status != EXIT_DONE || !watching->has_caught_up || ferror(stdout) ||
        !goes_well(watching, gclog_watch_finish(watching->watch, &error), &error))
        return;
    if (!watching->is_drawn) {
        tell_changes(watching);
        return;
    }
    json_t *document = report_to_draw(watching);
    struct screen screen = screen_on(stdout, watching->arguments);
    if (value_at(document, "runs.0"))
        write_overview(&screen, document);
    json_decref(document);
}

static enum exit_status serve_and_show(struct watching *watching,
                                       const struct listen_address *address)
{
    if (address) {
        signal(SIGPIPE, SIG_IGN);
        if (!(watching->server = http_server_start(watching->base, address, answer, watching)))
            return file_failure(option_value(watching->arguments, "listen"));
        say("listening on %s/", http_server_url(watching->server));
    } else if ((watching->is_drawn = has_full_screen())) {
        full_screen_open(&watching->terminal);
    }
    if (!add_events(watching))
        return out_of_memory();
    if (watching->is_drawn)
        full_screen_take(&watching->terminal);
    for (double end_s = now_s() + FIRST_READING_S; address && now_s() < end_s;)
        if (!poll_logs(watching))
            break;
    if (watching->status == EXIT_DONE)
        event_base_dispatch(watching->base);
    show_the_end(watching);
    return watching->status;
}

static void stop_watching(struct watching *watching)
{
    http_server_stop(watching->server);
    for (size_t i = 0; i < COUNT_OF(watching->signals); i++)
        if (watching->signals[i])
            event_free(watching->signals[i]);
    if (watching->keys)
        event_free(watching->keys);
    if (watching->tick)
        event_free(watching->tick);
    if (watching->base)
        event_base_free(watching->base);
    json_decref(watching->told);
    gclog_watch_free(watching->watch);
}

/* Each log keeps a file open. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool read_options(gclog_watch_options *options, const struct arguments *arguments)
{
    static const struct report_format formats[] = {{.name = "text"}, {0}};
    struct report_plan plan;
    if (plan_report(&plan, arguments, formats) != EXIT_DONE)
        return false;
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
    struct watching watching = {arguments, .in_depth = listen ? GCLOG_TOPIC_PAUSES : 0};
    gclog_watch_options options = {&watching, take_note, .in_depth = listen ? GCLOG_TOPIC_ALL : 0,
                                   .series_points = listen ? PAGE_POINTS : 0};
    struct listen_address address;
    if (listen && !parse_listen_address(&address, listen))
        return usage_error(arguments->command,
                           "--listen takes a port, or an IP address and a port such as "
                           "0.0.0.0:9400 or [::1]:9400, not '%s'.",
                           listen);
    if (!read_options(&options, arguments))
        return EXIT_USAGE;
    if (arguments->operand_count == 0)
        return usage_error(arguments->command, "watch needs a log, a folder, a pipe or a --pid.");
    allow_many_files();
    gclog_error error;
    enum exit_status status = exit_for(gclog_watch_new(&watching.watch, arguments->operands,
                                                       arguments->operand_count, &options, &error),
                                       &error);
    if (status == EXIT_DONE)
        status = (watching.base = event_base_new())
                     ? serve_and_show(&watching, listen ? &address : NULL)
                     : out_of_memory();
    stop_watching(&watching);
    return status;
}

static const struct option_spec options[] = {
    {"listen", 0, "ADDRESS:PORT",
     "Serve /metrics, and the HTML report at /. A bare\nport is on the loopback only"},
    {"all", 0, NULL, "Every finding and every run in full"},
    PID_OPTION,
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
