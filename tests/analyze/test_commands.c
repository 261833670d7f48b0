/* The report commands, as a user runs them. */
#include "support/reports.h"

#include <sys/stat.h>

/* A marking cycle and a mixed pause every 10 minutes, with a live set that grows by `leak`. */
static void write_log(const char *path, int leak, double ms)
{
    FILE *log = start_log(path, "G1", 21);
    for (int i = 0, id = 0; i < 60; i++) {
        int live = 100 + leak * i;
        double start_s = 600.0 * (i + 1) + leak + ms;
        log_g1_pause(log, id++,
                     (struct g1_pause){start_s,
                                       ms,
                                       "Young (Concurrent Start) (G1 Evacuation Pause)",
                                       100,
                                       {2, 2},
                                       {live, live + 2},
                                       {5, 1}});
        log_line(log, start_s + 1, "gc", "GC(%d) Pause Remark %dM->%dM(1000M) 1.000ms", id,
                 live + 5, live + 5);
        log_line(log, start_s + 2, "gc", "GC(%d) Pause Cleanup %dM->%dM(1000M) 1.000ms", id++,
                 live + 5, live + 5);
        log_g1_pause(log, id++,
                     (struct g1_pause){start_s + 300,
                                       ms,
                                       "Young (Mixed) (G1 Evacuation Pause)",
                                       100,
                                       {2, 2},
                                       {live + 2, live + leak},
                                       {1, 1}});
    }
    fclose(log);
}

static int enter(void **state)
{
    int failed = enter_scratch(state) || mkdir("logs", 0700);
    write_log("logs/calm.log", 0, 10);
    write_log("logs/leak.log", 10, 40);
    return failed;
}

#define logs_test(test) cmocka_unit_test_setup_teardown(test, enter, leave_scratch)

/* `part` is in what the command printed: on stderr after wrong usage, else on stdout. */
static void expect(const char *command, int status, const char *part)
{
    assert_command(command, status, status == 2 ? "" : part, status == 2 ? part : "");
}

static void the_verdict_comes_first_on_one_calm_screen(void **state)
{
    expect("gclog logs/calm.log | head -1", 0, "STABLE  No leak");
    expect("gclog logs/leak.log | head -1", 0, "LEAKING  ");
    expect("test $(gclog logs/calm.log | wc -l) -le 24", 0, "");
    expect("gclog logs/calm.log | tr '\\n' ' ' | tr -s ' '", 0, "Nothing needs attention");
}

static void the_most_urgent_run_comes_first(void **state)
{
    expect("gclog logs | head -1", 0, "2 JVM runs: 1 leaking, 1 stable");
    expect("gclog logs | sed -n 4p", 0, "leak.log");
    expect("gclog logs | grep -c STABLE", 1, "0");
    expect("gclog --all logs | grep -c STABLE", 0, "1");
}

static void colour_is_for_terminals_only(void **state)
{
    const char *count = "| grep -c \"$(printf '\\033')\"";
    struct outcome piped = shell("gclog logs %s", count);
    struct outcome shown =
        shell("NO_COLOR= TERM=xterm script -qc 'gclog logs' /dev/null %s", count);
    struct outcome plain =
        shell("NO_COLOR=1 TERM=xterm script -qc 'gclog logs 2>/dev/null' /dev/null %s", count);
    assert_string_equal(piped.out, "0\n");
    assert_int_equal(shown.status, 0);
    assert_string_equal(plain.out, "0\n");
    outcome_free(&piped);
    outcome_free(&shown);
    outcome_free(&plain);
}

static void text_from_a_log_stays_text(void **state)
{
    FILE *log = start_log("=a\"\033[2J\xff.log", "G1", 21);
    log_g1_pause(log, 0, (struct g1_pause){1, 2000, "Young (Normal) (=1+1\033[2J%s\xff)", 9});
    fclose(log);
    expect("for c in report pauses promotion humongous; do gclog $c =a*; done |"
           "grep -c \"$(printf '\\033')\"",
           1, "0");
    expect("gclog pauses --format csv =a*", 0, "young,\"'=1+1");
    expect("gclog --format csv =a*", 0, "1,\"'=a\"\"");
    expect("gclog --format prometheus =a*", 0, "log=\"=a\\\"?[2J?.log\"}");
}

static void each_subject_in_text_and_csv(void **state)
{
    expect("gclog pauses logs/calm.log", 0, "240, 1.32 s in all");
    expect("gclog pauses --format csv logs/calm.log", 0,
           "\n1,mixed,G1 Evacuation Pause,60,600,10,10,10,10,10,10\n");
    expect("gclog promotion logs/calm.log", 0, "120 MiB in all");
    expect("gclog promotion --format csv logs/calm.log | wc -l", 0, "65");
    expect("gclog humongous logs/calm.log", 0, "1 MiB in 1 region ");
    expect("gclog humongous --format csv logs/calm.log | tail -1", 0, ",1048576,5242880\n");
    expect("gclog --format csv logs/calm.log", 0, ",g1,,,stable,,,");
}

static void prometheus_has_base_units(void **state)
{
    expect("gclog --format prometheus logs/calm.log", 0,
           "# TYPE gclog_pause_max_seconds gauge\n"
           "gclog_pause_max_seconds{run=\"1\",log=\"logs/calm.log\"} 0.01\n");
    expect("gclog --format prometheus logs/leak.log", 0, "verdict=\"leaking\"} 1\n");
    expect("gclog --format prometheus logs/calm.log | grep -c remaining", 1, "0");
}

static void check_holds_each_limit(void **state)
{
    expect(
        "gclog check --max-pause 10ms --max-percentile 25=1ms --min-throughput 99.9 --max-full 0 "
        "--no-leak --min-time-left 1w logs/calm.log",
        0, "Passed: 6 of 6");
    expect("gclog check --max-pause 9.9ms logs/calm.log", 1, "fail     --max-pause 9.9ms: 10.0 ms");
    expect("gclog check --max-percentile 75=9ms logs/calm.log", 1, "fail");
    expect("gclog check --min-throughput 99.999 logs/calm.log", 1, "fail");
    expect("gclog check --no-leak logs", 1, "Failed: 1 of 2");
    expect("gclog check --min-time-left 1h logs/leak.log", 0, "pass");
    expect("gclog check --min-time-left 1d --format json logs/leak.log", 1, "\"result\": \"fail\"");
}

static void check_does_not_pass_what_the_log_cannot_tell(void **state)
{
    write_text("zgc.log",
               "[1.000s][info][gc] GC(4) Garbage Collection (Warmup) 50M(50%)->10M(10%)\n");
    expect("gclog check --max-pause 1s zgc.log", 1, "unknown");
    expect("gclog check --max-full 0 zgc.log", 1, "unknown");
    expect("gclog check --no-leak zgc.log", 1, "unknown");
    expect("gclog check --min-time-left 1s zgc.log", 1, "unknown");
    expect(
        "sed '100a [3600.000s][warning][] 12 messages dropped due to async logging' logs/calm.log"
        "| gclog check --max-pause 1s -",
        1, "part of the log is missing");
}

static void wrong_usage_says_what_to_do(void **state)
{
    expect("gclog check logs", 2, "needs a limit");
    expect("gclog check --max-pause 200 logs", 2, "such as 200ms");
    expect("gclog check --max-percentile 101=1s logs", 2, "99.9=200ms");
    expect("gclog --from yesterday missing.log", 2, "'yesterday' is no point");
    expect("gclog --run 0 logs", 2, "more than 0");
    expect("gclog pauses --format prometheus logs", 2, "takes text, json");
    expect("gclog compare logs", 2, "two inputs");
    expect("gclog compare logs/calm.log logs", 2, "--run-b");
}

static void compare_says_what_got_worse(void **state)
{
    expect("gclog compare --format csv logs/calm.log logs/leak.log", 0,
           "\npause_max_ms,10,40,300,worse\n");
    expect("gclog compare --format csv logs/leak.log logs/calm.log | grep throughput", 0, "better");
    expect("gclog compare logs/calm.log logs/leak.log | grep -A1 'New in B'", 0, "heap-leak");
    expect("gclog compare logs/calm.log logs/calm.log | grep -c 'worse\\|better'", 1, "0");
}

static void compare_draws_nothing_from_a_missing_figure(void **state)
{
    fclose(start_log("empty.log", "G1", 21));
    expect("gclog compare logs/leak.log empty.log", 0,
           "cannot be compared: B's log shows no pauses");
    expect("gclog compare logs/leak.log empty.log | grep -c 'better\\|Gone'", 1, "0");
    expect("gclog compare logs/calm.log logs/leak.log | head -1", 0,
           "WORSE  B leaks, and A did not.");
    expect("gclog compare --format csv '" FIXTURE("jdk21-genzgc-sawtooth.log.xz") "' '" FIXTURE(
               "jdk17-zgc-leak.log.xz") "' | grep ^stalled_percent",
           0, ",worse");
}

static void a_mere_rise_has_no_time_left_among_many_runs(void **state)
{
    FILE *log = start_log("logs/filling.log", "G1", 21);
    for (int i = 0; i < 60; i++)
        log_g1_pause(log, i,
                     (struct g1_pause){10.0 * (i + 1), 5, .eden = 100, .old = {5 * i, 5 * i + 5}});
    fclose(log);
    expect("gclog logs/filling.log | head -1", 0, "RISING");
    expect("gclog logs/filling.log logs/calm.log | grep '^run' | tr -s ' '", 0,
           "run health if a leak worst");
    expect("gclog logs | grep '^run' | tr -s ' '", 0, "run health time left if a leak worst");
}

static void a_full_heap_that_is_smaller_is_no_better(void **state)
{
    expect("gclog compare --format csv '" FIXTURE("jdk17-zgc-leak.log.xz") "' '" FIXTURE(
               "jdk8/serial.log.xz") "' | grep -c '^heap_live_bytes,.*,-[0-9.]*,$'",
           0, "1");
}

static void a_jvm_that_ran_out_passes_no_gate(void **state)
{
    expect("gclog check --max-pause 1h '" FIXTURE("jdk17-zgc-leak.log.xz") "'", 1,
           "fail     --no-oom: The heap ran out");
    expect("gclog check --max-stall 1ms '" FIXTURE("jdk17-zgc-leak.log.xz") "'", 1,
           "fail     --max-stall");
    expect("gclog check --no-oom --max-stall 1ms --max-allocation 1m logs/calm.log", 0,
           "3 of 3 met");
    expect("gclog check --max-allocation 100k logs/calm.log", 1, "fail");
    expect("gclog check --max-safepoint 1s logs/calm.log", 1, "unknown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        logs_test(the_verdict_comes_first_on_one_calm_screen),
        logs_test(the_most_urgent_run_comes_first),
        logs_test(colour_is_for_terminals_only),
        logs_test(text_from_a_log_stays_text),
        logs_test(each_subject_in_text_and_csv),
        logs_test(prometheus_has_base_units),
        logs_test(check_holds_each_limit),
        logs_test(check_does_not_pass_what_the_log_cannot_tell),
        logs_test(wrong_usage_says_what_to_do),
        logs_test(compare_says_what_got_worse),
        logs_test(compare_draws_nothing_from_a_missing_figure),
        logs_test(a_mere_rise_has_no_time_left_among_many_runs),
        logs_test(a_full_heap_that_is_smaller_is_no_better),
        logs_test(a_jvm_that_ran_out_passes_no_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
