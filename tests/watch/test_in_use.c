/* `gclog watch` as a user runs it: with a server on the loopback, in a pipe and on a terminal. */
#include "watch/watching.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define LEAK FIXTURE("jdk17-g1-leak.log")
#define LABELS "{run=\"1\",log=\"gc.log\""

enum {
    PATIENCE_MS = 60000,
    ANSWER_BYTES = 1 << 20
};

static pid_t child;
static int port;
static char answer[ANSWER_BYTES];

static int stop_child(int signal_number)
{
    int status = -1;
    kill(child, signal_number);
    waitpid(child, &status, 0);
    child = 0;
    return status;
}

static int leave(void **state)
{
    if (child)
        stop_child(SIGKILL);
    return leave_scratch(state);
}

/* Adds to `answer` what comes from `fd`, until it has `end`, or to its end if that is NULL. */
static void read_until(int fd, const char *end)
{
    for (size_t length = strlen(answer); !end || !strstr(answer, end);) {
        assert_int_equal(poll(&(struct pollfd){fd, POLLIN}, 1, PATIENCE_MS), 1);
        ssize_t got = read(fd, answer + length, sizeof answer - 1 - length);
        if (got <= 0 && end)
            fail_msg("no \"%s\" in:\n%s", end, answer);
        if (got <= 0)
            return;
        answer[length += (size_t)got] = '\0';
    }
}

static void start_server(void)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    if ((child = fork()) == 0) {
        dup2(ends[1], STDERR_FILENO);
        dup2(creat("lines", 0600), STDOUT_FILENO);
        execl(GCLOG_BINARY, "gclog", "watch", "--listen", "0", "gc.log", NULL);
        _exit(1);
    }
    close(ends[1]);
    answer[0] = '\0';
    read_until(ends[0], "/\n");
    close(ends[0]);
    assert_contains(answer, "listening on http://127.0.0.1:");
    port = (int)strtol(strrchr(answer, ':') + 1, NULL, 10);
}

static int send_to_server(const char *request)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    send(fd, request, strlen(request), MSG_NOSIGNAL);
    return fd;
}

static const char *ask(const char *request)
{
    int fd = send_to_server(request);
    answer[0] = '\0';
    read_until(fd, NULL);
    close(fd);
    return answer;
}

#define GET(path) "GET " path " HTTP/1.1\r\nHost: localhost\r\n\r\n"

static void await_metric(const char *sample)
{
    for (int waited_ms = 0; !strstr(ask(GET("/metrics")), sample); waited_ms += 50) {
        if (waited_ms > PATIENCE_MS)
            fail_msg("no \"%s\" in:\n%s", sample, answer);
        poll(NULL, 0, 50);
    }
}

static void metrics_follow_the_log_and_agree_with_the_report(void **state)
{
    must_run("sed '/GC(3) User/q' " LEAK " >gc.log");
    start_server();
    await_metric("gclog_pause_seconds_count" LABELS "} 4\n");
    assert_contains(answer, "Content-Type: text/plain; version=0.0.4");
    assert_contains(answer, "gclog_gc_pauses_total" LABELS ",kind=\"full\"} 0\n");
    assert_contains(answer, "gclog_ended" LABELS "} 0\n");

    must_run("mv gc.log gc.log.0; sed '1,/GC(3) User/d' " LEAK " >gc.log");
    await_metric("gclog_pause_seconds_bucket" LABELS ",le=\"+Inf\"} 359\n");
    char *expected = text_of_command(
        "gclog --format prometheus gc.log.0 gc.log\n"
        "gclog sql --format csv \"SELECT count(*) FROM pauses WHERE duration_ms <= 5\" gc.log* |"
        " sed -n '2s/^/gclog_pause_seconds_bucket" LABELS ",le=\"0.005\"} /p'");
    assert_contains(expected, "le=\"0.005\"");
    for (char *rest = expected, *line; *(line = strsep(&rest, "\n"));)
        assert_contains(answer, line);
    free(expected);

    must_run("mv gc.log gc.log.1; sed '/GC(3) User/q' " LEAK " >gc.log");
    await_metric("gclog_previous_verdict{run=\"2\",log=\"gc.log\",verdict=\"exhausted\"} 1\n");
    assert_null(strstr(answer, "run=\"1\""));
    assert_int_equal(stop_child(SIGTERM), 0);
    assert_tells("cat lines", 0, "gc.log, run 1: verdict exhausted: The heap ran out");
    assert_tells("cat lines", 0, "gc.log, run 2: verdict ");
}

static void it_serves_the_page_and_nothing_else(void **state)
{
    must_run("cp " LEAK " gc.log");
    start_server();
    await_metric("gclog_watched_runs 1\n");
    assert_contains(ask(GET("/")), "Content-Type: text/html");
    assert_contains(answer, "\"timeline\":");
    assert_contains(ask(GET("/metrics?x=1")), "HTTP/1.1 200");
    assert_contains(ask(GET("/gc.log")), "HTTP/1.1 404");
    assert_contains(ask(GET("/../gc.log")), "HTTP/1.1 404");
    assert_contains(ask("DELETE / HTTP/1.1\r\n\r\n"), "HTTP/1.1 405");
    assert_null(strstr(ask("HEAD /metrics HTTP/1.1\r\n\r\n"), "gclog_"));
    assert_contains(answer, "HTTP/1.1 200");

    struct outcome second = shell("gclog watch --listen %d gc.log", port);
    assert_int_equal(second.status, 1);
    assert_contains(second.err, "Address already in use");
    outcome_free(&second);
    assert_int_equal(stop_child(SIGINT), 0);
}

static void slow_and_malformed_requests_hold_up_nobody(void **state)
{
    static const char *const slow[] = {"", "GET /metr", GET("/"),
                                       "GET / HTTP/1.1\r\nHost: localhost\r\nX-Slow: "};
    static char huge[100000];
    int held[150];
    must_run("head -n 300 " LEAK " >gc.log");
    start_server();
    for (size_t i = 0; i < COUNT_OF(held); i++)
        held[i] = send_to_server(slow[i % 50 ? i % 2 : 2 + i / 100]);
    assert_contains(ask("\001\377 what\r\n\r\n"), " 400 ");
    assert_contains(ask("POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"), " 413 ");
    memset(huge, 'a', sizeof huge - 1);
    assert_null(strstr(ask(huge), " 200 "));
    close(send_to_server(GET("/")));
    assert_contains(ask(GET("/metrics")), "gclog_pause_seconds_count");

    /* The oldest have been let go. */
    answer[0] = '\0';
    read_until(held[1], NULL);
    assert_int_equal(stop_child(SIGTERM), 0);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        close(held[i]);
}

static void off_a_terminal_it_prints_each_change_once(void **state)
{
    struct outcome outcome = shell(
        "{ head -n 1500 %s; until [ -s lines ]; do sleep 0.05; done; tail -n +1501 %s; } |"
        " gclog watch - >lines && cut -d ' ' -f 2- lines | cut -d : -f 1,2 >changes &&"
        " grep verdict changes | uniq -d; grep -m 1 -c 'verdict [^e]' changes; tail -n 1 changes",
        LEAK, LEAK);
    assert_string_equal(outcome.out, "1\n(standard input), run 1: ended\n");
    outcome_free(&outcome);
    assert_tells("grep -c 'run 1: critical heap-exhausted$' changes", 0, "1\n");
}

static size_t widest_row(const char *frame)
{
    size_t widest = 0, width = 0;
    for (const char *at = frame; *at; at++) {
        if (*at == '\033') {
            at += strcspn(at, "mHKhl");
            width = *at == 'H' ? 0 : width;
        } else if ((*at & 0xc0) != 0x80 && ++width > widest) {
            widest = width;
        }
    }
    return widest;
}

static void a_terminal_is_fitted_and_given_back(void **state)
{
    must_run("cp " LEAK " gc.log");
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 60, .ws_col = 80});
    if ((child = fork()) == 0) {
        setsid();
        dup2(open(ptsname(terminal), O_RDWR), STDOUT_FILENO);
        setenv("TERM", "xterm", 1);
        execl(GCLOG_BINARY, "gclog", "watch", "gc.log", NULL);
        _exit(1);
    }
    answer[0] = '\0';
    read_until(terminal, "ended; last line");
    assert_contains(answer, "\033[?1049h");
    assert_contains(answer, "EXHAUSTED");
    struct termios modes;
    assert_true(tcgetattr(terminal, &modes) == 0 && !(modes.c_lflag & ECHO));

    ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 70, .ws_col = 36});
    read_until(terminal, "\033[70H");
    answer[0] = '\0';
    read_until(terminal, "\033[70H");
    *strstr(answer, "\033[70H") = '\0';
    assert_contains(answer, "Throughput");
    assert_in_range(widest_row(answer), 30, 36);

    assert_int_equal(write(terminal, "q", 1), 1);
    read_until(terminal, NULL);
    const char *after = strstr(answer, "\033[?25h\033[?1049l");
    assert_non_null(after);
    assert_contains(after, "EXHAUSTED");
    assert_int_equal(stop_child(0), 0);
    assert_true(tcgetattr(terminal, &modes) == 0 && modes.c_lflag & ECHO && modes.c_lflag & ICANON);
    close(terminal);
}

static void what_cannot_be_watched_is_refused(void **state)
{
    must_run("cp " LEAK " gc.log; tar cf logs.tar gc.log; gclog ingest -o gc.db gc.log");
    assert_tells("gclog watch", 2, "needs a log");
    assert_tells("gclog watch missing.log", 1, "No such file");
    assert_tells("gclog watch logs.tar", 1, "an archive does not grow");
    assert_tells("gclog watch gc.db", 1, "a database");
    assert_tells("echo hello | gclog watch -", 1, "ended without a GC log");
    assert_tells("gclog watch --listen 65536 gc.log", 2, "--listen takes a port");
    assert_tells("gclog watch --listen name:80 gc.log", 2, "--listen takes a port");
    assert_tells("gclog watch --listen localhost: gc.log", 2, "--listen takes a port");
}

#define watch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        watch_test(metrics_follow_the_log_and_agree_with_the_report),
        watch_test(it_serves_the_page_and_nothing_else),
        watch_test(slow_and_malformed_requests_hold_up_nobody),
        watch_test(off_a_terminal_it_prints_each_change_once),
        watch_test(a_terminal_is_fitted_and_given_back),
        watch_test(what_cannot_be_watched_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
