/* `gclog why` on real JVMs, in each of which one cause was provoked for a known time. */
#include "support/reports.h"

static void assert_named_first(const char *log, const char *from, const char *to, const char *id)
{
    json_t *run = run_in(log, &(gclog_analysis_options){.from = from, .to = to});
    assert_string_equal(word(run, "why.causes.0.id"), id);
    json_decref(run);
}

static void phases_name_the_cause(void **state)
{
    assert_named_first(FIXTURE("why/survivors.log.xz"), "504ms", "580ms", "object-copy");
    assert_named_first(FIXTURE("why/finalizers.log.xz"), "460ms", "720ms", "reference-processing");
    assert_named_first(FIXTURE("why/stacks.log.xz"), "449ms", "710ms", "root-scanning");
    assert_named_first(FIXTURE("why/dirty-cards.log.xz"), "453ms", "638ms", "remembered-sets");
    assert_named_first(FIXTURE("why/loaders.log.xz"), "447ms", "983ms", "class-unloading");
}

static void a_log_that_has_the_phases_is_not_asked_for_them(void **state)
{
    json_t *run = run_in(FIXTURE("why/finalizers.log.xz"), NULL);
    assert_string_equal(word(run, "why.causes.1.id"), "unexplained");
    assert_contains(word(run, "why.causes.1.advice"), "gclog pauses");
    json_decref(run);
}

static void cpu_times_name_the_machine(void **state)
{
    assert_named_first(FIXTURE("why/neighbours.log.xz"), "565ms", "1029ms", "cpu-starved");
    assert_named_first(FIXTURE("why/fresh-pages.log.xz"), "330ms", "388ms", "kernel-time");
}

static void a_failed_evacuation_is_not_mere_copying(void **state)
{
    assert_named_first(FIXTURE("why/no-room.log.xz"), "472ms", "619ms", "evacuation-failure");
}

static void the_wait_for_a_thread_is_not_the_collectors(void **state)
{
    assert_named_first(FIXTURE("why/counted-loop.log.xz"), "498ms", "1210ms", "time-to-safepoint");
}

static void the_causes_add_up_to_the_time_lost(void **state)
{
    json_t *run = run_in(FIXTURE("why/no-room.log.xz"), NULL);
    const json_t *causes = member(run, "why.causes");
    double lost_ms = figure(run, "why.lost_ms");
    double explained_ms = 0;
    for (size_t i = 0; i < json_array_size(causes); i++)
        explained_ms += number_in(json_array_get(causes, i), "lost_ms");
    /* Causes under 1% are left out. */
    assert_near(explained_ms, 0.985 * lost_ms, 0.016 * lost_ms);
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(phases_name_the_cause),
        scratch_test(a_log_that_has_the_phases_is_not_asked_for_them),
        scratch_test(cpu_times_name_the_machine),
        scratch_test(a_failed_evacuation_is_not_mere_copying),
        scratch_test(the_wait_for_a_thread_is_not_the_collectors),
        scratch_test(the_causes_add_up_to_the_time_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
