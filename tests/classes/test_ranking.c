/* Which type comes first: on real logs and saved output, and on histograms made to mislead. */
#include "support/reports.h"

#include "base/common.h"
#include "jvm/type_name.h"

#include <stdlib.h>

static const gclog_analysis_options in_depth = {.in_depth = GCLOG_TOPIC_CLASSES};

static void real_logs_name_the_leak(void **state)
{
    static const char *const logs[] = {FIXTURE("classes/jdk8-serial.log.xz"),
                                       FIXTURE("classes/jdk17-g1.log.xz"),
                                       FIXTURE("classes/jdk25-parallel.log.xz")};
    /* A round leaks so much, and takes 100 ms and the time of its collections. */
    const double round_bytes = 16000 * 96;
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        json_t *run = run_in(logs[i], NULL);
        assert_string_equal(word(run, "classes.basis"), "after-full");
        assert_int_equal(json_array_size(member(run, "classes.suspects")), 1);
        assert_string_equal(word(run, "classes.suspects.0.name"), "Leak$Order");
        assert_near(round_bytes / figure(run, "classes.suspects.0.growth_bytes_per_s"), 0.14, 0.04);
        json_decref(run);
    }
}

struct row {
    const char *name;
    double bytes;
};

/* The rows end with one without a name. One of no bytes is left out, as the JVM does. */
static void log_histogram(FILE *log, int id, double uptime_s, const struct row *rows)
{
    log_line(log, uptime_s, "gc,classhisto,start", "Class Histogram (after full gc)");
    log_line(log, uptime_s, "gc,classhisto", "GC(%d)  num  #instances  #bytes  class name", id);
    int rank = 0;
    for (; rows->name; rows++)
        if (rows->bytes > 0)
            log_line(log, uptime_s, "gc,classhisto", "GC(%d) %4d: 10 %.0f  %s", id, ++rank,
                     rows->bytes, rows->name);
    log_line(log, uptime_s, "gc,classhisto", "GC(%d) %4d: 1 16  Main", id, ++rank);
}

static void steady_growth_beats_size_spikes_and_warm_up(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int hour = 0; hour < 500; hour++)
        log_histogram(log, hour, 1 + hour * 3600,
                      (struct row[]){{"[J", 900 * MB},
                                     {"shop.Cache", fmin(hour, 10) * 50 * MB},
                                     {"shop.Batch", hour == 499 ? 400 * MB : MB},
                                     {"shop.Wave", (hour % 7) * 40 * MB},
                                     {"[B (java.base@21)", hour * 0.3 * MB},
                                     {"[Lshop.Session;", hour * 0.005 * MB},
                                     {"[Lshop.Session;", hour * 0.005 * MB},
                                     {0}});
    fclose(log);
    json_t *run = run_in("gc.log", &in_depth);
    assert_figure(run, "classes.histogram_count", 500);
    assert_int_equal(json_array_size(member(run, "classes.suspects")), 2);
    assert_string_equal(word(run, "classes.suspects.0.name"), "byte[]");
    assert_near(figure(run, "classes.suspects.0.growth_bytes_per_s"), 0.3 * MB / 3600, 0.01);
    /* Small, but the application's own; and its two class loaders count together. */
    assert_string_equal(word(run, "classes.suspects.1.name"), "shop.Session[]");
    assert_near(figure(run, "classes.suspects.1.growth_bytes"), 499 * 0.01 * MB, 100);
    assert_contains(word(run, "classes.summary"), "Outside the JDK, shop.Session[] does");
    assert_string_equal(word(run, "classes.types.2.name"), "long[]");
    assert_true(json_is_false(member(run, "classes.types.2.growing")));
    assert_in_range(json_array_size(member(run, "classes.histograms")), 16, 32);
    json_decref(run);
}

static void a_death_hides_nothing(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    int id = 0;
    for (int step = 1; step <= 3; step++)
        log_histogram(log, id++, step * 1000, (struct row[]){{"shop.Order", step * 300 * MB}, {0}});
    for (int storm = 1; storm <= 100; storm++)
        log_histogram(log, id++, 3000 + storm * 0.1, (struct row[]){{"shop.Order", 900 * MB}, {0}});
    fputs("java.lang.OutOfMemoryError: Java heap space\n", log);
    for (int after = 1; after <= 5; after++)
        log_histogram(log, id++, 3000 + after * 1000, (struct row[]){{"[B", MB}, {0}});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "classes.suspects.0.name"), "shop.Order");
    assert_near(figure(run, "classes.suspects.0.growth_bytes_per_s"), 0.3 * MB, 0.003 * MB);
    assert_figure(run, "classes.last.time_s", 3010);
    json_decref(run);
}

static void a_level_heap_has_no_suspect(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    unsigned seed = 1;
    for (int i = 0; i < 20; i++)
        log_histogram(log, i, 1 + i * 60,
                      (struct row[]){{"[B", (200 + rand_r(&seed) % 50) * MB},
                                     {"java.lang.Class", MB + i * 100},
                                     {0}});
    fclose(log);
    json_t *run = run_in("gc.log", NULL);
    assert_int_equal(json_array_size(member(run, "classes.suspects")), 0);
    assert_contains(word(run, "classes.summary"), "No type grows");
    json_decref(run);
}

static void a_type_below_the_cut_is_unknown_not_empty(void **state)
{
    write_text("histo.txt", " num  #instances  #bytes  class name\n"
                            "   1:  9  9000000  [B\n   2:  9  5000000  [C\n"
                            " num  #instances  #bytes  class name\n"
                            "   1:  9  9500000  [B\n   2:  9  5000001  shop.Order\n");
    json_t *document = report_on("histo.txt", &in_depth);
    assert_int_equal(json_array_size(member(document, "runs")), 0);
    assert_string_equal(word(document, "saved_histograms.types.0.name"), "byte[]");
    assert_figure(document, "saved_histograms.types.0.growth_bytes", 500000);
    assert_unknown(document, "saved_histograms.types.0.growth_bytes_per_s");
    assert_unknown(document, "saved_histograms.types.1.first_bytes");
    assert_unknown(document, "saved_histograms.types.1.growth_bytes");
    json_decref(document);
}

static void a_log_without_histograms_says_how_to_get_them(void **state)
{
    json_t *run = run_in(FIXTURE("jdk8/cms-brief.log"), NULL);
    assert_unknown(run, "classes.basis");
    assert_contains(word(run, "classes.advice"), "-XX:+PrintClassHistogramAfterFullGC");
    json_decref(run);
    run = run_in(FIXTURE("jdk17-g1-leak.log"), NULL);
    assert_contains(word(run, "classes.advice"), "gc+classhisto*=trace");
    json_decref(run);
}

static void names_are_written_as_in_java(void **state)
{
    static const char *const names[][2] = {
        {"[[Z", "boolean[][]"}, {"[La.B$C;", "a.B$C[]"}, {"B", "B"}, {"[", "["}, {"[L", "[L"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct type_name name = readable_name(names[i][0]);
        assert_string_equal(name.text, names[i][1]);
    }
    assert_true(is_jdk_type("[[I") && is_jdk_type("[Ljava.lang.String;"));
    assert_false(is_jdk_type("[Ljavalin.Route;") || is_jdk_type("I"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_logs_name_the_leak),
        scratch_test(steady_growth_beats_size_spikes_and_warm_up),
        scratch_test(a_death_hides_nothing),
        scratch_test(a_level_heap_has_no_suspect),
        scratch_test(a_type_below_the_cut_is_unknown_not_empty),
        cmocka_unit_test(a_log_without_histograms_says_how_to_get_them),
        cmocka_unit_test(names_are_written_as_in_java),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
