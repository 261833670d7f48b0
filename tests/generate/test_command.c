/* gclog generate, as a user runs it. */
#include "support/reports.h"

#include "base/common.h"

#include <gclog/generate.h>

#define SHORT_RUN "gclog generate --preset steady --duration 20s "

static void expect(int status, const char *out, const char *err, const char *command)
{
    assert_command(command, status, out, err);
}

#define PARALLEL_RUN                                                                               \
    "gclog generate --collector parallel -Xms64m -Xmx64m --duration 5s --alloc rate=20m "          \
    "--system-gc-every 4s "

static void the_seed_alone_decides_the_bytes(void **state)
{
    expect(0, "", "", SHORT_RUN "> a; " SHORT_RUN "> b; cmp a b");
    expect(1, "differ", "", SHORT_RUN "--seed 2 | cmp a -");
}

static void each_jdk_has_its_own_lines(void **state)
{
    expect(0, "] GC(0) Archive regions: 2->2\n", "", SHORT_RUN "--jdk 17");
    expect(0, "[gc,init] CardTable entry size: 512\n", "", SHORT_RUN "--jdk 21");
    expect(0, "]  garbage-first heap   total reserved 524288K, committed 524288K, used ", "",
           SHORT_RUN "--jdk 25");
    expect(0, "]  def new generation   total 157248K, used ", "", SHORT_RUN "-XX:+UseSerialGC");
}

static void parallel_has_its_own_lines_and_its_own_error(void **state)
{
    expect(0, "] Alignments: Space 512K, Generation 512K, Heap 2M\n", "", PARALLEL_RUN);
    expect(0, "] GC(0) Heap before GC invocations=1 (full 0):\n", "",
           PARALLEL_RUN "-Xlog:gc+heap=debug");
    expect(0, "] GC(0) Desired survivor size 2621440 bytes, new threshold 7 (max threshold 15)\n",
           "", PARALLEL_RUN "-Xlog:gc+age=trace");
    expect(0, " Adjust Roots 0.", "", PARALLEL_RUN "--jdk 17");
    expect(0, " Adjust Pointers ", "", PARALLEL_RUN "--jdk 25");
    expect(0, " Pause Full (Ergonomics) ", "OutOfMemoryError: GC overhead limit exceeded\n",
           PARALLEL_RUN "-Xlog:gc --duration 1h --alloc rate=100k,life=forever");
}

static void decorators_keep_their_order_and_only_widen(void **state)
{
    expect(0, "[2027-01-02T16:30:00.00", "",
           SHORT_RUN "--start 2027-01-02T16:30+05:30 -Xlog:gc::tags,utc,time");
    expect(0, "+0530][2027-01-02T11:00:00.00", "",
           SHORT_RUN "--start 2027-01-02T16:30+05:30 -Xlog:gc::tags,utc,time");
    expect(0, "[info][gc] Using G1\n[debug][gc,age] GC(0) Desired", "",
           SHORT_RUN "-Xlog:gc,gc+age=debug::level,tags");
    expect(0, "\n[info ][gc    ] GC(0) Pause Young", "",
           SHORT_RUN "-Xlog:gc,gc+age=debug::level,tags");
}

static void selections_choose_tag_sets(void **state)
{
    expect(0, "[gc,phases,start]\n[gc,start]\n", "",
           SHORT_RUN "--system-gc-every 5s '-Xlog:start*::tags' | cut -d] -f1 | tr -d ' ' | "
                     "sed 's/$/]/' | LC_ALL=C sort -u");
    expect(1, "0\n", "", SHORT_RUN "'-Xlog:gc*,gc+cpu=off' | grep -c User=");
    expect(0, "", "Safepoint \"G1CollectForAllocation\"", SHORT_RUN "-Xlog:safepoint:stderr");
}

static void files_rotate_without_losing_a_line(void **state)
{
    expect(0, "gc.log\ngc.log.00\ngc.log.01\n", "",
           SHORT_RUN "'-Xlog:gc*' '-Xlog:gc*:file=gc.log::filecount=11,filesize=4k' > all && "
                     "cat gc.log.* gc.log | cmp all - && LC_ALL=C ls gc.log*");
    expect(0, "3\n", "", SHORT_RUN "'-Xlog:gc*:x.log::filecount=2,filesize=1k'; ls x.log* | wc -l");
    expect(0, "2026-01-05_00-00-00.log\n", "", SHORT_RUN "-Xlog:gc:file=%t.log; ls");
}

static void a_real_log_is_not_replaced_unasked(void **state)
{
    write_text("gc.log", "precious\n");
    write_text("app.log.3", "precious\n");
    expect(1, "", "gc.log exists", SHORT_RUN "-Xlog:gc:file=gc.log::filecount=0");
    expect(1, "", "app.log.3 exists", SHORT_RUN "-Xlog:gc:file=app.log");
    expect(0, "precious\n", "", SHORT_RUN "--reuse-files -Xlog:gc:file=gc.log && cat gc.log.0");
}

static void a_failed_write_is_a_failure(void **state)
{
    expect(1, "", "No space left", SHORT_RUN "-Xlog:gc:file=/dev/full");
    expect(1, "", "missing/gc.log: No such file", SHORT_RUN "-Xlog:gc:file=missing/gc.log");
}

static void a_pasted_command_line_runs_with_warnings(void **state)
{
    expect(0, "Heap Max Capacity: 1G", "-XX:+AlwaysPreTouch is not modelled",
           SHORT_RUN "-server -Xmx1g -Xss1m -XX:+AlwaysPreTouch -Dkey=value -jar app.jar");
    expect(0, "", "-Xlog:gc+tlab=debug asks for more", SHORT_RUN "-Xlog:gc+tlab=debug");
}

static void wrong_usage_is_named(void **state)
{
    expect(2, "", "--preset steady", "gclog generate");
    expect(2, "", "no preset 'leek'", "gclog generate --preset leek");
    expect(2, "", "invalid tag 'gcc'", SHORT_RUN "-Xlog:gcc");
    expect(2, "", "invalid level 'loud'", SHORT_RUN "-Xlog:gc=loud");
    expect(2, "", "invalid decorator 'date'", SHORT_RUN "-Xlog:gc::date");
    expect(2, "", "invalid option 'filecount'", SHORT_RUN "-Xlog:gc:stdout::filecount=2");
    expect(2, "", "--start takes", SHORT_RUN "--start 2027-02-30");
    expect(2, "", "--alloc rate=x: rate takes", SHORT_RUN "--alloc rate=x");
    expect(2, "", "--load ramp: a ramp needs", SHORT_RUN "--load ramp");
    expect(2, "", "--freed needs", SHORT_RUN "--freed");
}

static void a_scenario_file_stands_for_its_options(void **state)
{
    write_text("shop", "# A shop with a sale.\r\n--duration 20s -Xmx64m '-Xlog:gc::uptime'\n"
                       "--alloc=rate=50m  # Requests.\n--load \"burst,every=5s,for=1s\"");
    expect(0, "", "",
           "gclog generate --scenario shop --duration 30s -Xmx96m --alloc rate=1m,cache=8m > a && "
           "gclog generate --duration 30s -Xmx96m -Xlog:gc::uptime --alloc rate=50m "
           "--alloc rate=1m,cache=8m --load burst,every=5s,for=1s | cmp a -");
    expect(1, "", "absent: No such file", "gclog generate --scenario absent");
    expect(2, "", "only once", "gclog generate --scenario shop --scenario shop");
    expect(2, "", "never closed", "echo \"'\" > s; gclog generate --scenario s");
    expect(2, "", "--force belongs on", "echo --force > s; gclog generate --scenario s");
    expect(2, "", "no option '--lode'", "echo --lode > s; gclog generate --scenario s");
    expect(1, "", "is no scenario", "gzip < shop > s; gclog generate --scenario s");
}

static void the_map_shows_the_leak_in_regions(void **state)
{
    expect(0, "OOHHHHHHHHHHHH", "", "gclog generate --preset leaky-agent --duration 2m --heap-map");
    expect(0, "\n    old OOOO", "", SHORT_RUN "-XX:+UseSerialGC --heap-map");
}

static void a_histogram_counts_garbage_before_and_not_after(void **state)
{
    struct outcome outcome =
        shell("gclog generate -Xmx1g --duration 3s --system-gc-every 2s "
              "--alloc every=1ms,size=1000,from=500ms,until=1500500us,type=a.Dead "
              "--alloc every=1ms,size=2000,life=forever,from=500ms,until=1500500us,type=a.Kept "
              "-Xlog:gc+classhisto=trace::none | grep ' a[.]'");
    assert_string_equal(outcome.out, "GC(0)    1:          1000        2000000  a.Kept\n"
                                     "GC(0)    3:          1000        1000000  a.Dead\n"
                                     "GC(0)    1:          1000        2000000  a.Kept\n");
    outcome_free(&outcome);
}

static void the_walk_through_quotes_the_real_log(void **state)
{
    expect(0, "", "",
           "grep '^\\[' " SOURCE_DIR "/docs/leaky-agent.md > quoted && "
           "gclog generate --preset leaky-agent | grep -Fxf quoted | cmp quoted -");
}

static void realtime_lines_come_before_the_run_is_over(void **state)
{
    expect(124, "Using G1", "", "timeout 1 " GCLOG_BINARY " generate --preset steady --realtime");
}

/* A leak fills a smaller heap sooner. */
static void presets_end_as_their_names_say(void **state)
{
    size_t count;
    const gclog_preset *presets = gclog_presets(&count);
    for (const gclog_preset *preset = presets; preset < presets + count; preset++) {
        bool leaks = strstr(preset->name, "leak") && !strstr(preset->name, "weekly");
        bool fatal = leaks || strstr("spike fragmentation", preset->name);
        struct outcome outcome =
            shell("gclog generate --preset %s --jdk 17 --duration 35m -Xlog:disable %s",
                  preset->name, leaks ? "-Xmx128m --live 8m" : "");
        assert_int_equal(outcome.status, 0);
        if (fatal != (strstr(outcome.err, "OutOfMemoryError") != NULL))
            fail_msg("%s: '%s'", preset->name, outcome.err);
        outcome_free(&outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_seed_alone_decides_the_bytes),
        scratch_test(each_jdk_has_its_own_lines),
        scratch_test(parallel_has_its_own_lines_and_its_own_error),
        scratch_test(decorators_keep_their_order_and_only_widen),
        scratch_test(selections_choose_tag_sets),
        scratch_test(files_rotate_without_losing_a_line),
        scratch_test(a_real_log_is_not_replaced_unasked),
        scratch_test(a_failed_write_is_a_failure),
        scratch_test(a_pasted_command_line_runs_with_warnings),
        scratch_test(wrong_usage_is_named),
        scratch_test(a_scenario_file_stands_for_its_options),
        scratch_test(the_map_shows_the_leak_in_regions),
        scratch_test(a_histogram_counts_garbage_before_and_not_after),
        scratch_test(the_walk_through_quotes_the_real_log),
        scratch_test(realtime_lines_come_before_the_run_is_over),
        scratch_test(presets_end_as_their_names_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
