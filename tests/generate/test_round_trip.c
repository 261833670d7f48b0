/* The writer and the parser share nothing, so each checks the other. */
#include "support/reports.h"

#include "base/common.h"

static const char every_line[] =
    "'-Xlog:gc*,gc+age=trace,gc+heap=debug,gc+humongous=debug,gc+classhisto*=trace,safepoint'";

static const char every_record[] =
    "-Xloggc:/dev/stdout -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintTenuringDistribution "
    "-XX:+PrintHeapAtGC -XX:+PrintGCApplicationStoppedTime -XX:+PrintGCApplicationConcurrentTime "
    "-XX:+PrintClassHistogramBeforeFullGC -XX:+PrintClassHistogramAfterFullGC";

struct trip {
    json_t *truth;
    json_t *report;
    json_t *run;
};

static struct trip make_trip(const char *log_flag, const char *arguments)
{
    struct outcome outcome =
        shell("gclog generate %s %s --truth truth.json > gc.log", log_flag, arguments);
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
    struct trip trip = {json_load_file("truth.json", 0, NULL), report_on("gc.log", NULL), NULL};
    assert_int_equal(json_array_size(member(trip.report, "runs")), 1);
    trip.run = member(trip.report, "runs.0");

    double count = figure(trip.truth, "pauses.count");
    assert_true(count > 0);
    assert_figure(trip.report, "input.unrecognized_lines", 0);
    assert_string_equal(word(trip.run, "collector"), word(trip.truth, "collector"));
    assert_figure(trip.run, "pauses.count", count);
    assert_figure(trip.run, "pauses.full_count", figure(trip.truth, "pauses.full_count"));
    assert_near(figure(trip.run, "pauses.total_ms"), figure(trip.truth, "pauses.total_ms"),
                0.0005 * count);
    assert_near(figure(trip.run, "pauses.max_ms"), figure(trip.truth, "pauses.max_ms"), 0.0005);
    return trip;
}

static void end_trip(struct trip *trip)
{
    json_decref(trip->truth);
    json_decref(trip->report);
}

static void for_each_jvm(const char *workload, void (*check)(const struct trip *trip))
{
    static const char *const collectors[] = {"serial", "parallel", "g1"};
    static const int jdks[] = {8, 11, 17, 21, 25};
    for (size_t i = 0; i < COUNT_OF(collectors) * COUNT_OF(jdks); i++) {
        char arguments[512];
        int jdk = jdks[i % COUNT_OF(jdks)];
        snprintf(arguments, sizeof arguments, "--jdk %d --collector %s %s", jdk,
                 collectors[i / COUNT_OF(jdks)], workload);
        struct trip trip = make_trip(jdk == 8 ? every_record : every_line, arguments);
        check(&trip);
        end_trip(&trip);
    }
}

/* Sizes are cut to whole MiB or KiB, or counted in regions; the errors fall on both sides. */
static void check_rates(const struct trip *trip)
{
    double spread = sqrt(figure(trip->truth, "pauses.count"));
    bool g1 = strcmp(word(trip->truth, "collector"), "g1") == 0;
    assert_unknown(trip->truth, "oom");
    assert_near(figure(trip->run, "allocation.bytes"),
                figure(trip->truth, "consumed_bytes_at_last_gc"),
                MB * (2 + figure(trip->truth, "pauses.count") / 2));
    /* JDK 8 has no count of humongous regions, so reclaiming them hides promotion. */
    if (g1 && figure(trip->truth, "jdk") == 8) {
        assert_true(json_is_true(member(trip->run, "promotion.estimated")));
        assert_true(figure(trip->run, "promotion.bytes") < figure(trip->truth, "promoted_bytes"));
        return;
    }
    /* JDK 25 frees stranded regions in later young pauses, which hides some of them from the log.
     */
    double stranded = figure(trip->truth, "stranded_bytes");
    double hidden = figure(trip->truth, "jdk") == 25 ? stranded / 2 : 0;
    assert_near(figure(trip->run, "promotion.bytes"),
                figure(trip->truth, "promoted_bytes") + stranded - hidden,
                hidden + spread * (g1 ? MB : 1024));
}

static void rates_agree_with_the_truth(void **state)
{
    for_each_jvm("-Xms256m -Xmx256m --duration 2m --live 30m --alloc rate=80m "
                 "--alloc rate=2m,life=30s --alloc every=1s,size=600k..3m --system-gc-every 100s",
                 check_rates);
}

static void without_humongous_objects_jdk_8_shows_g1s_promotion(void **state)
{
    struct trip trip =
        make_trip("--jdk 8 -XX:+UseG1GC", "-Xms256m -Xmx256m --duration 2m --live 30m "
                                          "--alloc rate=80m --alloc rate=2m,life=30s");
    double promoted = figure(trip.truth, "promoted_bytes");
    assert_near(figure(trip.run, "promotion.bytes"), promoted, 0.05 * promoted);
    end_trip(&trip);
}

static void check_death(const struct trip *trip)
{
    assert_string_equal(word(trip->run, "oom.verdict"), "exhausted");
    assert_string_equal(word(trip->run, "oom.area"), word(trip->truth, "oom.area"));
}

static void a_heap_leak_ends_as_the_report_says(void **state)
{
    for_each_jvm("-Xmx32m --alloc rate=10m --alloc rate=2m,life=forever", check_death);
}

static void a_metaspace_leak_ends_as_the_report_says(void **state)
{
    for_each_jvm("-Xmx64m -XX:MaxMetaspaceSize=48m --alloc rate=10m --metaspace-leak 1m",
                 check_death);
}

static void every_decorator_is_read_back(void **state)
{
    static const char *const flags[] = {"-Xlog:gc::none",
                                        "-Xlog:gc::time",
                                        "'-Xlog:gc*::um,tags'",
                                        "-Xlog:gc::tn,un,level",
                                        "'-Xlog:gc*::t,utc,u,tm,um,tn,un,hn,p,ti,l,tg'",
                                        "-Xlog:gc --heap-map"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct trip trip = make_trip(flags[i], "--preset sawtooth --duration 3m");
        end_trip(&trip);
    }
}

static void each_choice_of_jdk_8s_flags_is_read_back(void **state)
{
    static const char *const flags[] = {
        "",
        "-XX:+UseSerialGC -XX:+PrintGCDetails -XX:+PrintGCID -XX:-PrintGCCause",
        "-XX:+UseG1GC -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:ParallelGCThreads=1",
        "-XX:+UseG1GC -Xloggc:/dev/stdout -XX:+PrintGCID -XX:+PrintTenuringDistribution",
        "-XX:+UseParallelGC -Xloggc:/dev/stdout -XX:+PrintHeapAtGC",
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct trip trip = make_trip(
            flags[i], "--jdk 8 -Xmx32m --alloc rate=10m,life=500ms --alloc rate=2m,life=forever");
        end_trip(&trip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rates_agree_with_the_truth),
        scratch_test(without_humongous_objects_jdk_8_shows_g1s_promotion),
        scratch_test(a_heap_leak_ends_as_the_report_says),
        scratch_test(a_metaspace_leak_ends_as_the_report_says),
        scratch_test(every_decorator_is_read_back),
        scratch_test(each_choice_of_jdk_8s_flags_is_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
