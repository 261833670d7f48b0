/* Lines that were delivered twice count once, and lines that the JVM wrote twice count twice. */
#include "forms.h"

static const char *const fixtures[] = {
    FIXTURE("jdk17-g1-leak.log"),
    FIXTURE("jdk21-genzgc-sawtooth.log.xz"),
    FIXTURE("jdk21-shenandoah-leak.log.xz"),
    FIXTURE("jdk8/g1.log.xz"),
    FIXTURE("jdk8/cms.log.xz"),
    FIXTURE("openj9/gencon.log"),
};

/* Every third batch comes again, `delay` batches late. */
static void assert_resent(const struct pod_log *log, size_t batch, size_t delay,
                          const char *expected)
{
    FILE *out = fopen("resent.log", "w");
    assert_non_null(out);
    for (size_t i = 0; i < log->count; i++) {
        put_line(out, "^L\n", log, i);
        size_t done = (i + 1) / batch;
        if ((i + 1) % batch == 0 && done > delay && (batch == 1 || done % 3 == 0))
            for (size_t j = 0; j < batch; j++)
                put_line(out, "^L\n", log, (done - delay - 1) * batch + j);
    }
    fclose(out);
    char what[64];
    snprintf(what, sizeof what, "batches of %zu, %zu late", batch, delay);
    assert_gist("resent.log", expected, what);
}

static void lines_or_batches_that_come_again(void **state)
{
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        struct pod_log log = pod_log_of("", fixtures[i], 0, 2000);
        char *expected = clean_gist(&log, 1);
        assert_resent(&log, 1, 0, expected);
        assert_resent(&log, 53, 0, expected);
        assert_resent(&log, 211, 2, expected);
        free(expected);
        pod_log_free(&log);
    }
}

#define STOPPED "1.000: Total time for which application threads were stopped: 0.0001000 seconds\n"
#define BARE_PAUSE "[GC (Allocation Failure)  9000K->1000K(30000K), 0.0010000 secs]\n"
#define BRIEF_PAUSE "1.000: [GC pause (young) 31M->31M(32M), 0.0003144 secs]\n"
#define FLUSH "[1.000s] GC(2) Concurrent Mark Try Flush (ZWorker#0) 0.012ms\n"
#define OOM "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n"

static void a_jvm_may_write_a_line_again(void **state)
{
    assert_rows(STOPPED STOPPED STOPPED STOPPED STOPPED, "SELECT count(*) FROM safepoints", "5\n");
    assert_rows("[0.001s] Using The Z Garbage Collector\n" FLUSH FLUSH,
                "SELECT count(*) FROM concurrent_phases", "2\n");
    assert_rows(BRIEF_PAUSE BRIEF_PAUSE STOPPED BRIEF_PAUSE, "SELECT count(*) FROM pauses", "3\n");
    assert_rows(BARE_PAUSE BARE_PAUSE BARE_PAUSE BARE_PAUSE OOM OOM OOM,
                "SELECT count(*), (SELECT count(*) FROM notices) FROM pauses", "4|3\n");
}

#define LIFE(last)                                                                                 \
    "Using Serial\nGC(0) Pause Young (Allocation Failure)\n" last                                  \
    "GC(1) Pause Young (Allocation Failure) 9M->1M(30M) 2.000ms\n"
#define FIRST_PAUSE(ms) "GC(0) Pause Young (Allocation Failure) 9M->1M(30M) " #ms ".000ms\n"

static void the_next_jvm_may_write_what_the_last_did(void **state)
{
    assert_rows(LIFE(FIRST_PAUSE(3)) LIFE(FIRST_PAUSE(4)) LIFE(FIRST_PAUSE(5)),
                "SELECT sum(duration_ms) FROM pauses GROUP BY run_id", "5.0\n6.0\n7.0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(lines_or_batches_that_come_again),
        scratch_test(a_jvm_may_write_a_line_again),
        scratch_test(the_next_jvm_may_write_what_the_last_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
