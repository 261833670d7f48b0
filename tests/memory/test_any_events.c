/* Whatever events arrive, in whatever order, the answer is whole and agrees with itself. */
#include "memory/feed.h"

enum {
    SEEDS = 300,
    MOST_EVENTS = 3000
};

static int64_t below(uint64_t *random, int64_t bound)
{
    return (int64_t)(next_random(random) * (double)bound);
}

static int64_t size_near(uint64_t *random, int64_t bytes)
{
    switch (below(random, 40)) {
    case 0:
        return GCLOG_UNKNOWN;
    case 1:
        return 0;
    default:
        return bytes + below(random, bytes / 8 + 1);
    }
}

static gclog_event any_event(uint64_t *random, int64_t used)
{
    gclog_pool pool = {size_near(random, 2 * used), size_near(random, used),
                       size_near(random, GIB)};
    gclog_event event = pause_event((gclog_pause_kind)below(random, GCLOG_PAUSE_OTHER), NULL, pool);
    event.pause.metaspace = event.pause.old = pool;
    switch (below(random, 400)) {
    case 0:
        gclog_event_init(&event, GCLOG_EVENT_GAP);
        break;
    case 1:
        event.pause.flags = (unsigned)below(random, GCLOG_IN_REGIONS);
        break;
    default:
        if (below(random, 4) == 0) {
            gclog_event_init(&event, GCLOG_EVENT_CYCLE);
            event.cycle.heap = pool;
            event.cycle.within_collection = below(random, 2);
        }
    }
    return event;
}

static void check_area(json_t *area)
{
    const char *summary = word(area, "summary");
    assert_int_equal(summary[strlen(summary) - 1], '.');
    assert_null(strstr(summary, "nan"));
    assert_null(strstr(summary, " inf"));
    assert_false(number_in(area, "safe_s") <= 0);
    double left = number_in(area, "remaining_s");
    if (isnan(left))
        return;
    assert_true(text_is(area, "verdict", "leaking") || text_is(area, "verdict", "rising"));
    assert_true(figure(area, "growth_bytes_per_s") > 0);
    assert_true(figure(area, "remaining_low_s") >= 0 && figure(area, "remaining_low_s") <= left);
    assert_false(number_in(area, "remaining_high_s") < left);
}

static void the_answer_is_consistent(void **state)
{
    int forecasts = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed;
        struct feed feed;
        feed_begin(&feed, (gclog_collector)(seed % GCLOG_CHUNK), size_near(&random, GIB));
        if (seed % 5 == 0)
            feed.run.jvm.clock = GCLOG_CLOCK_NONE;
        int64_t count = below(&random, seed % 2 ? MOST_EVENTS : 12);
        double time_s = 10;
        for (int64_t i = 0; i < count; i++) {
            gclog_event event = any_event(&random, 100 * MIB + i * 700 * MIB / count);
            /* Time may stand still, or go back. */
            time_s = fmax(time_s + (double)below(&random, 5) - 1, 0);
            feed_event(&feed, time_s, &event);
        }
        json_t *oom = feed_answer(&feed);
        check_area(member(oom, "heap"));
        check_area(member(oom, "metaspace"));
        forecasts += !isnan(number_in(oom, "remaining_s"));
        feed_end(&feed);
    }
    assert_true(forecasts > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_answer_is_consistent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
