/* However a log is rotated, and whenever its JVM restarts, no line is lost or counted twice. */
#include "watch/watch_state.h"
#include "watch/watching.h"

#define LEAK FIXTURE("jdk17-g1-leak.log") /* 359 pauses. */
#define GENERATED                                                                                  \
    "gclog generate -Xmx256m --live 40m --alloc rate=40m '-Xlog:gc*::time,uptime,level,tags' "

enum {
    FILES = 6,
    PIECES_A_FILE = 4
};

/* The next `count` lines. */
static size_t length_of_lines(const char *text, size_t count)
{
    const char *end = text;
    for (; count > 0 && *end; count--)
        end = strchr(end, '\n') + 1;
    return (size_t)(end - text);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/*
 * Writes logs/gc.log, and between files runs `rotate` with $n counting from 0. The last piece of a
 * file is not seen before it has been rotated, nor is every third file.
 */
static void write_rotating(gclog_watch *watch, const char *text, const char *rotate, int first)
{
    size_t lines = count_lines(text) / (FILES * PIECES_A_FILE) + 1;
    for (int file = 0; file < FILES; file++) {
        for (int piece = 0; piece < PIECES_A_FILE; piece++) {
            size_t length = length_of_lines(text, lines);
            append_to("logs/gc.log", text, length);
            text += length;
            if (watch && piece + 1 < PIECES_A_FILE && file % 3 != 2)
                catch_up(watch);
        }
        if (file + 1 == FILES)
            break;
        struct outcome outcome = shell("cd logs; n=%d; %s", first + file, rotate);
        assert_int_equal(outcome.status, 0);
        outcome_free(&outcome);
    }
}

static void assert_survives(const char *rotate, const char *input, const char *skipped)
{
    char *text = read_file(LEAK, NULL);
    must_run("rm -rf logs; mkdir logs; : >logs/gc.log; cp " LEAK " whole.log");
    gclog_watch *watch = watch_on(input);
    write_rotating(watch, text, rotate, 0);
    await_figure(watch, 1, "pauses.count", 359);
    json_t *document = report_so_far(watch, false);
    assert_string_equal(word(document, "runs.0.live.log"), "logs/gc.log");
    assert_figure(document, "runs.0.id", 1);
    json_decref(document);
    assert_ends_as_report(watch, skipped ? "whole.log" : "logs", skipped ? skipped : OWN_KEYS);
    assert_string_equal(notes, "");
    free(text);
}

/* With every file kept, even the places that the report names are the same. */
static void renaming_as_a_jvm_does(void **state)
{
    assert_survives("mv gc.log gc.log.$n; : >gc.log", "logs/gc.log", NULL);
    assert_survives("mv gc.log gc.log.$n", "logs", NULL);
}

static void a_ring_that_overwrites_its_files(void **state)
{
    assert_survives("rm -f gc.log.$((n % 2)); mv gc.log gc.log.$((n % 2)); : >gc.log",
                    "logs/gc.log", PLACES);
}

#define SHIFT(suffix)                                                                              \
    "for i in 5 4 3 2 1; do [ ! -e gc.log.$i" suffix " ] ||"                                       \
    " mv gc.log.$i" suffix " gc.log.$((i + 1))" suffix "; done;"

static void logrotate_in_its_several_ways(void **state)
{
    assert_survives(SHIFT("") "cp gc.log gc.log.1; : >gc.log", "logs/gc.log", NULL);
    assert_survives(SHIFT(".gz") "cp gc.log gc.log.1; : >gc.log; gzip gc.log.1", "logs/gc.log",
                    NULL);
    assert_survives(
        SHIFT(".gz") "[ ! -e gc.log.0 ] || { gzip gc.log.0; mv gc.log.0.gz gc.log.1.gz; };"
                     "mv gc.log gc.log.0",
        "logs", NULL);
}

static void a_writer_that_keeps_its_place_after_truncation(void **state)
{
    assert_survives("size=$(stat -c %s gc.log); cp gc.log gc.log.$n; : >gc.log;"
                    " truncate -s $size gc.log",
                    "logs/gc.log", PLACES);
}

static void a_longer_copy_in_place_of_the_file(void **state)
{
    assert_survives("cp gc.log new; mv new gc.log", "logs/gc.log", PLACES);
}

static void a_set_that_is_there_at_the_start(void **state)
{
    char *text = read_file(LEAK, NULL);
    must_run("mkdir logs copy");
    write_rotating(NULL, text, "mv gc.log gc.log.$((n % 5)); [ $n -gt 3 ] || xz gc.log.$((n % 5))",
                   3);
    assert_ends_as_report(watch_on("logs/gc.log"), "logs", OWN_KEYS);
    must_run("cp logs/* copy; touch -d '1 minute ago' copy/gc.log");
    assert_ends_as_report(watch_on("copy"), "copy", OWN_KEYS);
    free(text);
}

static void a_missing_file_is_a_gap(void **state)
{
    char *text = read_file(LEAK, NULL);
    must_run("mkdir logs");
    write_rotating(NULL, text, "mv gc.log gc.log.$n; rm -f gc.log.2", 0);
    assert_ends_as_report(watch_on("logs/gc.log"), "logs", OWN_KEYS);
    assert_contains(notes, "part of the log is missing before logs/gc.log.3");
    free(text);
}

static void a_restart_is_a_new_run_in_place_of_the_old(void **state)
{
    char *first = text_of_command(GENERATED "--alloc rate=2m,life=forever --duration 5m"
                                            " --start 2027-01-01T10:00 | head -n -12");
    char *second = text_of_command(GENERATED "--duration 1m --seed 2 --start 2027-01-01T11:00");
    must_run("mkdir logs");
    gclog_watch *watch = watch_on("logs");
    write_rotating(watch, first, "mv gc.log gc.log.$n", 0);
    must_run("printf '[2027-01-01T10:' >>logs/gc.log; mv logs/gc.log logs/gc.log.5");
    write_rotating(watch, second, "mv gc.log gc.log.$n", 6);
    catch_up(watch);
    json_t *document = report_so_far(watch, false);
    assert_int_equal(json_array_size(member(document, "runs")), 1);
    assert_figure(document, "runs.0.id", 2);
    assert_figure(document, "runs.0.live.restarts", 1);
    assert_string_equal(word(document, "runs.0.live.previous_verdict"), "exhausted");
    json_decref(document);
    assert_ends_as_report(watch, "logs", " key input ");
    free(first);
    free(second);
}

static void a_restart_that_overwrites_the_file(void **state)
{
    must_run("xz -dc " FIXTURE("jdk8/parallel.log.xz") " | head -n 200 >gc.log");
    gclog_watch *watch = watch_on("gc.log");
    catch_up(watch);
    must_run("xz -dc " FIXTURE("jdk8/serial.log.xz") " >gc.log");
    catch_up(watch);
    json_t *document = report_so_far(watch, true);
    assert_string_equal(word(document, "runs.0.collector"), "parallel");
    assert_string_equal(word(document, "runs.0.name"), "gc.log (deleted)");
    assert_true(json_is_true(member(document, "runs.0.live.past")));
    assert_string_equal(word(document, "runs.1.collector"), "serial");
    assert_true(json_is_true(member(document, "runs.1.jvm.starts_at_launch")));
    json_decref(document);
    gclog_watch_free(watch);
}

static void a_restart_under_another_name(void **state)
{
    must_run("mkdir logs; " GENERATED "--duration 20s --start 2027-01-01T10:00 >logs/gc-4411.log;"
             " echo hello >logs/app.txt; cp " FIXTURE("format-1.db.xz") " logs");
    gclog_watch *watch = watch_on("logs");
    await_figure(watch, 1, "id", 1);
    must_run("mkdir logs/other; cp " LEAK " logs/other");
    await_figure(watch, 2, "id", 2);
    must_run(GENERATED "--duration 20s --seed 2 --start 2027-01-01T11:00 >logs/gc-4502.log");
    await_figure(watch, 2, "id", 3);
    gclog_watch_free(watch);
}

static void numbered_files_that_are_overwritten_in_turn(void **state)
{
    must_run("mkdir logs; split -n l/5 -d -a 1 " LEAK " part; cp part0 logs/gc.log.001");
    gclog_watch *watch = watch_on("logs/gc.log.001");
    catch_up(watch);
    must_run("cp part1 logs/gc.log.002");
    must_run("cp part2 logs/gc.log.003; cat part0 part1 part2 >three.log");
    json_t *three = run_in("three.log", NULL);
    await_figure(watch, 1, "pauses.count", figure(three, "pauses.count"));
    json_decref(three);
    must_run("cat part3 >logs/gc.log.001");
    catch_up(watch);
    must_run("cat part4 >logs/gc.log.002");
    assert_ends_as_report(watch, LEAK, PLACES);
}

static void files_that_differ_in_the_middle_of_their_names_are_two_logs(void **state)
{
    must_run("mkdir logs; head -n 1000 " LEAK " >logs/gc.1.log;" GENERATED
             "--duration 20s >logs/gc.2.log");
    gclog_watch *watch = watch_on("logs");
    catch_up(watch);
    must_run("tail -n +1001 " LEAK " >>logs/gc.1.log");
    assert_ends_as_report(watch, "logs", OWN_KEYS);
}

static void a_log_of_safepoints_joins_its_jvm(void **state)
{
    must_run("mkdir logs; cd logs; gclog generate -Xmx64m --alloc rate=400m --duration 6m"
             " '-Xlog:gc:file=gc.log:time,uptime,level,tags'"
             " '-Xlog:safepoint:file=stops.log:time,uptime,level,tags'");
    assert_ends_as_report(watch_on("logs"), "logs", OWN_KEYS);
}

static void of_two_gc_logs_of_one_jvm_the_fuller_counts(void **state)
{
    must_run("mkdir logs; cd logs; gclog generate -Xmx256m --alloc rate=40m --duration 2m"
             " -Xlog:gc:file=brief.log '-Xlog:gc*:file=full.log'");
    assert_ends_as_report(watch_on("logs"), "logs/full.log", " key input ");
}

static void only_the_latest_of_many_past_runs_are_kept(void **state)
{
    char *text = text_of_command("head -n 150 " LEAK);
    must_run(": >gc.log");
    gclog_watch *watch = watch_on("gc.log");
    for (int i = 0; i < 30; i++) {
        assert_int_equal(rename("gc.log", "gc.log.0"), 0);
        append_to("gc.log", text, length_of_lines(text, 150 - (size_t)i));
        catch_up(watch);
    }
    json_t *document = report_so_far(watch, true);
    assert_int_equal(json_array_size(member(document, "runs")), 9);
    assert_figure(document, "runs.8.id", 30);
    assert_figure(document, "runs.8.live.restarts", 29);
    json_decref(document);
    gclog_watch_free(watch);
    free(text);
}

static size_t count_runs(gclog_watch *watch, bool with_past)
{
    json_t *document = report_so_far(watch, with_past);
    size_t count = json_array_size(member(document, "runs"));
    json_decref(document);
    return count;
}

static void ended_runs_linger_and_then_go(void **state)
{
    must_run("for i in 0 1 2 3 4 5 6 7 8 9; do mkdir -p logs/$i;"
             " sed 's/^/[pod\\/p'$i'\\/app] /; /GC(8) User/q' " LEAK " >logs/$i/gc.log; done;"
             " touch -d '2 days ago' logs/*/gc.log; sed 's|^|[pod/x/app] |; /GC(8) User/q' " LEAK
             " >logs/gc.log");
    gclog_watch *watch = watch_on("logs");
    await_figure(watch, 11, "pauses.count", 9);
    struct run_roster *roster = &watch->commons.roster;
    assert_true(roster_review(roster, monotonic_ms() + 4 * 60 * 1000));
    assert_int_equal(count_runs(watch, false), 11);
    assert_true(roster_review(roster, monotonic_ms() + 6 * 60 * 1000));
    assert_int_equal(count_runs(watch, false), 1);
    assert_int_equal(count_runs(watch, true), 9);

    /* One that had only been idle comes back, as a new run if it had been forgotten. */
    must_run("sed '1,/GC(8) User/d; s/^/[pod\\/p0\\/app] /; /GC(10) User/q' " LEAK
             " >>logs/0/gc.log");
    await_figure(watch, 10, "pauses.count", 2);
    gclog_watch_free(watch);
}

static void a_deleted_log_has_ended(void **state)
{
    must_run("head -n 300 " LEAK " >gc.log");
    gclog_watch *watch = watch_on("gc.log");
    catch_up(watch);
    must_run("rm gc.log");
    catch_up(watch);
    bool has_read = false;
    assert_int_equal(watched_log_read(&has_read, watch->commons.logs, monotonic_ms() + 3000, NULL),
                     GCLOG_OK);
    catch_up(watch);
    json_t *document = report_so_far(watch, false);
    assert_true(json_is_true(member(document, "runs.0.live.ended")));
    json_decref(document);
    must_run(GENERATED "--duration 20s >gc.log");
    await_figure(watch, 1, "id", 2);
    gclog_watch_free(watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(renaming_as_a_jvm_does),
        scratch_test(a_ring_that_overwrites_its_files),
        scratch_test(logrotate_in_its_several_ways),
        scratch_test(a_writer_that_keeps_its_place_after_truncation),
        scratch_test(a_longer_copy_in_place_of_the_file),
        scratch_test(a_set_that_is_there_at_the_start),
        scratch_test(a_missing_file_is_a_gap),
        scratch_test(a_restart_is_a_new_run_in_place_of_the_old),
        scratch_test(a_restart_that_overwrites_the_file),
        scratch_test(a_restart_under_another_name),
        scratch_test(numbered_files_that_are_overwritten_in_turn),
        scratch_test(files_that_differ_in_the_middle_of_their_names_are_two_logs),
        scratch_test(a_log_of_safepoints_joins_its_jvm),
        scratch_test(of_two_gc_logs_of_one_jvm_the_fuller_counts),
        scratch_test(ended_runs_linger_and_then_go),
        scratch_test(a_deleted_log_has_ended),
        scratch_test(only_the_latest_of_many_past_runs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
