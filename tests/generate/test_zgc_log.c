/* Generated logs of ZGC: their lines against a real JVM's, and what a report reads back from them.
 */
#include "support/reports.h"

#include "base/common.h"

#include <stdio.h>

static const char *const jvms[] = {"--jdk 21 -XX:+UseZGC -XX:+ZGenerational",
                                   "--jdk 25 --collector zgc"};

static void run_quietly(struct outcome outcome)
{
    assert_string_equal(outcome.out, "");
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
}

static void for_both_jdks(const char *arguments, void (*check)(json_t *truth, json_t *run))
{
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        run_quietly(shell("gclog generate %s '-Xlog:gc*,safepoint' %s --truth truth.json > gc.log",
                          jvms[i], arguments));
        json_t *truth = json_load_file("truth.json", 0, NULL), *report = report_on("gc.log", NULL);
        json_t *run = member(report, "runs.0");
        double pauses = figure(truth, "pauses.count");
        assert_true(pauses > 0);
        assert_figure(report, "input.unrecognized_lines", 0);
        assert_string_equal(word(run, "collector"), "zgc");
        assert_figure(run, "pauses.count", pauses);
        assert_near(figure(run, "pauses.total_ms"), figure(truth, "pauses.total_ms"),
                    0.0005 * pauses);
        check(truth, run);
        json_decref(truth);
        json_decref(report);
    }
}

/* Each table cuts its sizes to whole MiB. */
static void check_rates(json_t *truth, json_t *run)
{
    double cycles = figure(truth, "cycles.minor_count") + 2 * figure(truth, "cycles.major_count");
    assert_unknown(truth, "oom");
    /* As in a real log, the unused ends of the pages that relocation fills count as allocated. */
    assert_near(figure(run, "allocation.bytes") / figure(truth, "consumed_bytes_at_last_gc"), 1.025,
                0.025);
    assert_near(figure(run, "promotion.bytes"), figure(truth, "promoted_bytes"), cycles * MB);
}

static void rates_agree_with_the_truth(void **state)
{
    for_both_jdks(
        "-Xms32m -Xmx512m -XX:ConcGCThreads=4 -XX:ZUncommitDelay=5 --duration 1m --live 60m "
        "--alloc rate=900m,until=30s --alloc rate=20m,life=10s --alloc every=1s,size=600k..3m "
        "--system-gc-every 25s",
        check_rates);
}

static void check_death(json_t *truth, json_t *run)
{
    assert_string_equal(word(run, "oom.verdict"), "exhausted");
    assert_string_equal(word(run, "oom.area"), word(truth, "oom.area"));
}

static void check_stalls_and_death(json_t *truth, json_t *run)
{
    double stalls = figure(truth, "stalls.count");
    assert_figure(run, "stalls.count", stalls);
    assert_near(figure(run, "stalls.total_ms"), figure(truth, "stalls.total_ms"), 0.0005 * stalls);
    check_death(truth, run);
}

static void leaks_end_as_the_report_says(void **state)
{
    for_both_jdks("-Xmx32m --alloc rate=10m --alloc rate=2m,life=forever", check_stalls_and_death);
    for_both_jdks("-Xmx64m -XX:MaxMetaspaceSize=48m --alloc rate=10m --metaspace-leak 1m",
                  check_death);
}

/* Each kind of line once: its tags and text without numbers, and for a table's row its width. */
#define SHAPES                                                                                     \
    "| sed -E 's/^(\\[[^]]*\\])*\\[([a-z,]+) *\\] (GC\\([0-9]+\\))?/\\2 /' | awk '"                \
    "/^gc/ && !/Version|Relocation Stall/ { width = /^gc,(heap|reloc|alloc|ref|stats) .*   / ? "   \
    "length : 0; gsub(/0x[0-9a-f]+|[0-9.]+/, \"#\"); $1 = $1; print $0, width }' | LC_ALL=C sort " \
    "-u"

static void it_has_every_line_of_a_real_log(void **state)
{
    run_quietly(
        shell("xzcat %s %s > real && test $(wc -l < real) -gt 150 && "
              "gclog generate %s -Xms64m -Xmx160m --duration 20s --live 20m --alloc rate=400m "
              "--alloc rate=30m,life=1s %s > ours && LC_ALL=C comm -23 real ours",
              FIXTURE("jdk21-genzgc-sawtooth.log.xz"), SHAPES, jvms[0], SHAPES));
}

static void a_collection_that_runs_at_the_exit_is_aborted(void **state)
{
    struct outcome outcome = shell("gclog generate %s -Xmx4g --live 3g --duration 3300ms "
                                   "-XX:ZCollectionInterval=0.001 | grep -A2 'Stopping ZGC'",
                                   jvms[1]);
    assert_contains(outcome.out, "Generation Aborted\n");
    assert_contains(outcome.out, "Major Collection (Timer) Aborted\n");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rates_agree_with_the_truth),
        scratch_test(leaks_end_as_the_report_says),
        scratch_test(it_has_every_line_of_a_real_log),
        scratch_test(a_collection_that_runs_at_the_exit_is_aborted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
