/* Real logs of JDK 8, with every flag that puts text into the middle of a record. */
#include "support/support.h"

#include "base/common.h"

#include <gclog/parser.h>

#include <stdlib.h>
#include <string.h>

struct totals {
    int64_t pauses, full, pause_ns, safepoints, unrecognized, runs;
    int64_t without_times, without_generations, unbalanced, out_of_order, last_line;
    gclog_jvm jvm;
};

static bool count(void *context, const gclog_event *event)
{
    struct totals *totals = context;
    totals->safepoints += event->type == GCLOG_EVENT_SAFEPOINT;
    totals->unrecognized += event->type == GCLOG_EVENT_UNRECOGNIZED;
    if (event->type != GCLOG_EVENT_PAUSE)
        return true;
    const gclog_pause *pause = &event->pause;
    totals->pauses++;
    totals->full += pause->kind == GCLOG_PAUSE_FULL;
    totals->pause_ns += pause->duration_ns;
    totals->without_times += !gclog_known(pause->real_ns);
    totals->out_of_order += event->line < totals->last_line;
    totals->last_line = event->line;
    if (pause->kind > GCLOG_PAUSE_FULL)
        return true;
    int64_t parts = known_sum(pause->young.after, pause->old.after);
    totals->without_generations += !gclog_known(parts) || !gclog_known(pause->survivor.after);
    totals->unbalanced += llabs(known_or(known_difference(parts, pause->heap.after), 0)) > KIB;
    return true;
}

static bool end_run(void *context, const gclog_jvm *jvm)
{
    struct totals *totals = context;
    totals->jvm = *jvm;
    totals->runs++;
    return true;
}

static void every_pause_is_read_once(void **state)
{
    /* Counted apart from gclog, with regular expressions. */
    static const struct {
        const char *path;
        gclog_collector collector;
        int64_t pauses, full, pause_ns, safepoints;
    } logs[] = {
        {FIXTURE("jdk8/serial.log.xz"), GCLOG_SERIAL, 48, 40, 218795400, 44},
        {FIXTURE("jdk8/parallel.log.xz"), GCLOG_PARALLEL, 116, 100, 883454400, 109},
        {FIXTURE("jdk8/cms.log.xz"), GCLOG_CMS, 69, 37, 261287200, 66},
        {FIXTURE("jdk8/g1.log.xz"), GCLOG_G1, 126, 25, 353309000, 120},
        {FIXTURE("jdk8/cms-brief.log"), GCLOG_CMS, 74, 37, 260454400, 0},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        struct totals totals = {0};
        gclog_sink sink = {&totals, count, end_run};
        assert_int_equal(gclog_read(&logs[i].path, 1, &sink, NULL), GCLOG_OK);
        assert_int_equal(totals.runs, 1);
        assert_int_equal(totals.jvm.collector, logs[i].collector);
        assert_int_equal(totals.jvm.heap_max_bytes, 32 * MIB);
        assert_int_equal(totals.pauses, logs[i].pauses);
        assert_int_equal(totals.full, logs[i].full);
        assert_int_equal(totals.pause_ns, logs[i].pause_ns);
        assert_int_equal(totals.safepoints, logs[i].safepoints);
        assert_int_equal(totals.unrecognized + totals.unbalanced + totals.out_of_order, 0);
        if (logs[i].safepoints > 0)
            assert_int_equal(totals.without_times + totals.without_generations, 0);
    }
}

/* Whatever bytes are changed, the parser stays within its bounds and the pauses stay in order. */
static void damage_is_survived(void **state)
{
    static const char bytes[] = "[[]]()):,. -0123456789KM\n";
    static const char *const names[] = {"cms", "g1"};
    unsigned seed = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (int round = 0; round < 10; round++) {
            struct outcome log = shell("xz -dc '%s/%s.log.xz'", FIXTURE("jdk8"), names[i]);
            size_t length = strlen(log.out);
            for (int change = 0; change < 200; change++)
                log.out[(size_t)rand_r(&seed) % length] =
                    bytes[(size_t)rand_r(&seed) % strlen(bytes)];
            struct totals totals = {0};
            gclog_sink sink = {&totals, count, end_run};
            gclog_parser *parser;
            assert_int_equal(gclog_parser_new(&parser, "gc.log", &sink, NULL), GCLOG_OK);
            assert_int_equal(gclog_parser_feed(parser, log.out, length, NULL), GCLOG_OK);
            assert_int_equal(gclog_parser_finish(parser, NULL), GCLOG_OK);
            gclog_parser_free(parser);
            assert_true(totals.pauses > 20);
            assert_int_equal(totals.out_of_order, 0);
            outcome_free(&log);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pause_is_read_once),
        scratch_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
