/* However a log is rotated, no line is lost or counted twice. */
#include "watch/rotating.h"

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
        scratch_test(numbered_files_that_are_overwritten_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
