/* Which runs are of one service, and which took the place of another. */
#include "store/read/services.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

/* It lasts 100 s, and ends without an exit. */
static gclog_run run_of(const char *name, const char *source, int64_t start_s)
{
    gclog_run run = {.name = name,
                     .jvm.starts_at_launch = true,
                     .last_ns = 100 * NS_PER_S,
                     .origin_epoch_ms = start_s * 1000};
    snprintf(run.jvm.source, sizeof run.jvm.source, "%s", source);
    return run;
}

static void a_service_is_a_name_less_its_instance(void **state)
{
    static const char *const cases[][3] = {
        {"all.log", "pod/web-7d9f8b6c5d-x2k4p/app", "pod/web/app"},
        {"all.log", "kafka-2", "kafka"},
        {"logs/orders/gc-2027-01-02_10-57-46.log.3.gz", "", "logs/orders/gc.log"},
        {"gc-pid4411.log.0.current", "", "gc.log"},
        {"jdk17/httpd.log", "", "jdk17/httpd.log"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gclog_run run = run_of(cases[i][0], cases[i][1], 0);
        struct service_history *history = find_services(&run, 1);
        assert_string_equal(history->service, cases[i][2]);
        free(history);
    }
}

static void replicas_do_not_replace_each_other(void **state)
{
    const gclog_run runs[] = {
        run_of("all.log", "web-1", 0),   run_of("all.log", "web-2", 110),
        run_of("all.log", "web-1", 110), run_of("all.log", "web-1", 220),
        run_of("gc-1.log", "", 0),       run_of("gc-2.log", "", 50),
    };
    struct service_history *histories = find_services(runs, COUNT_OF(runs));
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_int_equal(histories[i].replaced, i == 0 || i == 2);
    assert_int_equal(histories[1].restarts, 0);
    assert_int_equal(histories[3].restarts, 2);
    free(histories);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_service_is_a_name_less_its_instance),
        cmocka_unit_test(replicas_do_not_replace_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
