/* Which runs a watch makes of its logs, and for how long it shows them. */
#include "watch/rotating.h"
#include "watch/watch_state.h"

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

static void a_file_that_cannot_be_parsed_holds_up_no_other(void **state)
{
    must_run("mkdir logs; head -n 300 " LEAK " >logs/good.log; head -n 100 " LEAK " >logs/gc.log;"
             " { printf '[1s][gc] GC(1) '; head -c 1100000 /dev/zero | tr '\\0' x; echo; } "
             ">>logs/gc.log");
    gclog_watch *watch = watch_on("logs/gc.log");
    gclog_watch_news news = {.behind = true};
    gclog_error error;
    gclog_status status = GCLOG_OK;
    while (status == GCLOG_OK && news.behind)
        status = gclog_watch_poll(&news, watch, &error);
    assert_int_equal(status, GCLOG_ELIMIT);
    assert_contains(error.message, "logs/gc.log:101: the line is longer");
    gclog_watch_free(watch);

    watch = watch_on("logs");
    catch_up(watch);
    assert_contains(notes, "skipped up to the next file: logs/gc.log:101: ");
    assert_int_equal(count_runs(watch, true), 1);
    must_run("mv logs/gc.log logs/gc.log.0; " GENERATED "--duration 20s >logs/gc.log");
    catch_up(watch);
    assert_int_equal(count_runs(watch, false), 2);
    gclog_watch_free(watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_restart_is_a_new_run_in_place_of_the_old),
        scratch_test(a_restart_that_overwrites_the_file),
        scratch_test(a_restart_under_another_name),
        scratch_test(files_that_differ_in_the_middle_of_their_names_are_two_logs),
        scratch_test(a_log_of_safepoints_joins_its_jvm),
        scratch_test(of_two_gc_logs_of_one_jvm_the_fuller_counts),
        scratch_test(only_the_latest_of_many_past_runs_are_kept),
        scratch_test(ended_runs_linger_and_then_go),
        scratch_test(a_deleted_log_has_ended),
        scratch_test(a_file_that_cannot_be_parsed_holds_up_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
